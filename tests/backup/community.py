"""An invented community with a row in every table, and the way to save it as another guard.

python -m tests.backup.community tests/backup/saved/NUMBER.jsonl.gz
"""

import sys
import tempfile
from pathlib import Path

from tests.server.processes import run, with_database

POPULATE = "from tests.backup import rows; rows.populate()"
PASSWORD = "a phrase for the guard"
TOKEN = "prec_" + "0123456789abcdef" * 3
PUBLIC, PRIVATE = "example/handbook", "example/internal"
OWN_RULE = "house-no-obviously"
FINISHED, INTERRUPTED = "00000000-0000-4000-8000-000000000001", "00000000-0000-4000-8000-000000000002"
# No double holds it.
LARGE_ID = 2**53 + 1
REMARK = '先说明 quokka 的用法 \\N "再"\t举例\r\n\u2028😀'
EVERY_BYTE = bytes(range(256))
# As a sorted or a jsonb object would not have them.
PARAMETERS = {"zebra": ["后"], "a": ["先"]}
# The last of each was deleted.
LAST_USER, LAST_THREAD = 90, 80


def main(path):
    if path.exists():
        sys.exit(f"{path} exists. A guard is never made again: add another.")
    with tempfile.TemporaryDirectory() as folder:
        done = run(with_database(Path(folder), f"{POPULATE}; rows.thin_out()"), "backup", str(path))
    sys.exit(done.stderr if done.returncode else 0)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
