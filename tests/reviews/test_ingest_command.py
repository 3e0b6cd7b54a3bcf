"""`precedent ingest` as a process of its own."""

import json
import subprocess

from tests.jobs.live import query
from tests.reviews.payloads import inline
from tests.server.processes import COMMAND, environment, with_database
from tests.waiting import until


def test_a_kill_bad_records_and_bad_files_lose_and_double_nothing(tmp_path):
    command = [*COMMAND, "ingest", "--lang", "en", "--format", "json"]
    env = environment(with_database(tmp_path))
    lines = [json.dumps(inline(id, reply_to=id - 1 if id % 2 == 0 else None)) + "\n" for id in range(1, 3001)]

    def stored():
        return len(query(tmp_path, "SELECT 1 FROM reviews_comment"))

    with subprocess.Popen([*command, "-"], stdin=subprocess.PIPE, text=True, env=env) as first:
        first.stdin.write("".join(lines[:2500]))
        first.stdin.flush()
        until(stored)
        first.kill()
    assert 0 < (before := stored()) < 3000

    def ingest(*paths):
        done = subprocess.run([*command, *paths], capture_output=True, text=True, env=env, check=False)
        return done.returncode, json.loads(done.stdout), done.stderr

    (tmp_path / "in").mkdir()
    export = tmp_path / "in/评论.jsonl"
    export.write_text("".join([*lines[:10], "{oops\n", *lines[10:]]))
    status, tally, said = ingest(tmp_path / "in")
    assert (status, tally["comments"], tally["skipped"], stored()) == (1, 3000 - before, 1, 3000)
    assert f"{export}: Record 11 (line 11): It is not valid JSON" in said

    status, tally, said = ingest(tmp_path / "gone\x1b.json", export)
    assert (status, tally["threads"], tally["comments"], len(tally["errors"])) == (2, 0, 0, 1)
    assert "cannot be read: No such file" in said
    assert "\x1b" not in said
