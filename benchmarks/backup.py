"""Time, size and memory of `precedent backup` and `restore`, as ratios to the database's own tools in the same run.

    python benchmarks/backup.py EXPORT.json.gz [--comments N]

EXPORT is one array of review comments, and --comments repeats it up to that many. They are ingested on SQLite, and
moved from there to a throwaway PostgreSQL server. The peers are Python's `iterdump` of SQLite with gzip, and pg_dump
and pg_restore in their custom format. POSIX only.
"""

import argparse
import os
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from ingest import PRECEDENT, write
from speed import Cost, run

sys.path.append(str(Path(__file__).parents[1] / "scripts"))
from bootstrap import postgres

# The search index is left out: `iterdump` cannot write a virtual table that can be read back.
_SQLITE_DUMP = """
import gzip, sqlite3, sys
with gzip.open(sys.argv[2], "wt", compresslevel=4, encoding="utf-8", newline="") as file:
    for statement in sqlite3.connect(sys.argv[1]).iterdump():
        if "_terms" not in statement[:120] and "sqlite_master" not in statement[:40]:
            file.write(statement + "\\0")
"""
_SQLITE_LOAD = """
import gzip, pathlib, sqlite3, sys
pathlib.Path(sys.argv[1]).unlink(missing_ok=True)
database, rest = sqlite3.connect(sys.argv[1], isolation_level=None), ""
with gzip.open(sys.argv[2], "rt", encoding="utf-8", newline="") as file:
    while piece := file.read(2**20):
        *statements, rest = (rest + piece).split("\\0")
        for statement in statements:
            database.execute(statement)
"""


def checked(*command: str | Path) -> Cost:
    """`run` takes status 1 for findings, and here it is a failure."""
    return run("sh", "-c", '"$@" || exit 2', "sh", *command)


def compare(name: str, own: Callable[[], Cost], peer: Callable[[], Cost], rounds: int) -> None:
    pairs = [(own(), peer()) for _ in range(rounds)]
    ours, theirs = (statistics.median(pair[side].seconds for pair in pairs) for side in (0, 1))
    memory = max(pair[0].megabytes for pair in pairs)
    print(f"{name}: {ours:.1f} s, {ours / theirs:.1f} times the peer's {theirs:.1f} s, {memory:.0f} MB", flush=True)


def measure(engine: str, file: Path, dump: list[str | Path], load: list[str | Path], rounds: int) -> None:
    """The peer's commands lack their last argument, the file."""
    peers = file.with_suffix(".peer")
    compare(f"{engine} backup", lambda: checked(PRECEDENT, "backup", file), lambda: checked(*dump, peers), rounds)
    size = file.stat().st_size
    print(f"{engine} file: {size / 2**20:.1f} MB, {size / peers.stat().st_size:.2f} times the peer's")
    restore: list[str | Path] = [PRECEDENT, "restore", "--replace", file]
    compare(f"{engine} restore", lambda: checked(*restore), lambda: checked(*load, peers), rounds)


def repeated(export: Path, folder: Path, comments: int) -> Path:
    # In a child, since a process starts with the peak memory of its parent.
    if not (child := os.fork()):
        write(export, folder / "plain.json", folder / "large.json", comments)
        os._exit(0)
    os.waitpid(child, 0)
    return folder / "large.json"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("export", type=Path)
    parser.add_argument("--comments", type=int)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    programs = postgres.find_programs() or sys.exit("PostgreSQL is not installed.")
    with tempfile.TemporaryDirectory() as name, postgres.throwaway_server() as url:
        folder, file = Path(name), Path(name, "backup.jsonl.gz")
        os.environ.update(PRECEDENT_DATA_DIR=name, DATABASE_URL="", REDIS_URL="")
        run(
            PRECEDENT,
            "ingest",
            repeated(options.export, folder, options.comments) if options.comments else options.export,
        )
        dump: list[str | Path] = [sys.executable, "-c", _SQLITE_DUMP, folder / "precedent.sqlite3"]
        measure("SQLite", file, dump, [sys.executable, "-c", _SQLITE_LOAD, folder / "peer.sqlite3"], options.rounds)

        os.environ["DATABASE_URL"] = url
        checked(PRECEDENT, "restore", file)
        dump = [programs / "pg_dump", "--format=custom", "--dbname", url, "--file"]
        load: list[str | Path] = [programs / "pg_restore", "--clean", "--single-transaction", "--dbname", url]
        measure("PostgreSQL", file, dump, load, options.rounds)


if __name__ == "__main__":
    main()
