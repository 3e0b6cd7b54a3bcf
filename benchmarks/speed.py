"""Time and memory of `precedent check` over a folder of pages, as ratios to its peers in the same run.

    python benchmarks/speed.py PEERS_BIN FOLDER...

PEERS_BIN is the bin/ of an environment with sphinx-lint, dochooks and autocorrect-py. POSIX only.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

GROWTH = 10
_AUTOCORRECT = (
    "import pathlib, sys, autocorrect_py\n"
    "for page in map(pathlib.Path, sys.argv[1:]):\n"
    "    autocorrect_py.lint_for(page.read_text('utf-8'), 'md' if page.suffix == '.md' else 'txt')"
)


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def run(*command: str | Path, cache: Path | None = None) -> Cost:
    """Wall time, and the peak memory of the largest process."""
    env = os.environ | ({"PRECEDENT_CACHE_DIR": str(cache)} if cache else {})
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=env)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        sys.exit(f"{command[0]} exited with {process.returncode}")
    return Cost(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def check(cache: Path, *paths: Path) -> Cost:
    return run(Path(sys.executable).with_name("precedent"), "check", "--format", "json", *paths, cache=cache)


def cold(*paths: Path) -> Cost:
    with tempfile.TemporaryDirectory() as cache:
        return check(Path(cache), *paths)


def cold_seconds(*paths: Path) -> float:
    return cold(*paths).seconds


def peers(tools: Path, pages: Sequence[Path]) -> float:
    commands: tuple[tuple[str | Path, ...], ...] = (
        (tools / "sphinx-lint", *(page for page in pages if page.suffix == ".rst")),
        (tools / "check-whitespace-between-cn-and-en-char", *pages),
        (tools / "python", "-c", _AUTOCORRECT, *pages),
    )
    return sum(run(*command).seconds for command in commands)


def medians(rounds: int, *actions: Callable[[], float]) -> list[float]:
    """The actions take turns, so that a busy moment slows them all."""
    rows = [[action() for action in actions] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*rows, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tools", metavar="PEERS_BIN", type=Path)
    parser.add_argument("folders", metavar="FOLDER", type=Path, nargs="+")
    arguments = parser.parse_args()
    folders: list[Path] = arguments.folders
    pages = sorted(page for folder in folders for page in folder.rglob("*") if page.suffix in (".rst", ".md"))
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        memory = check(scratch / "warm", *folders).megabytes
        theirs, ours, warm = medians(
            3,
            lambda: peers(arguments.tools, pages),
            partial(cold_seconds, *folders),
            lambda: check(scratch / "warm", *folders).seconds,
        )
        print(f"{len(pages)} pages, peers {theirs:.2f} s: cold {ours / theirs:.2f}, warm {warm / theirs:.2f}")
        for suffix in (".rst", ".md"):
            by_size = sorted((page for page in pages if page.suffix == suffix), key=lambda page: page.stat().st_size)
            _one_page(by_size[len(by_size) // 2])
            _longer_page(by_size[-1], scratch)
        for copy in range(GROWTH):
            for folder in folders:
                shutil.copytree(folder, scratch / "many" / str(copy) / folder.resolve().relative_to(Path("/")))
        many = cold(scratch / "many")
        print(f"{GROWTH} times the pages: {many.seconds / ours:.1f} times the time")
        print(f"peak memory of a process: {memory:.0f} MB, and {many.megabytes:.0f} MB for {GROWTH} times the pages")


def _one_page(page: Path) -> None:
    bare, ours = medians(15, lambda: run(sys.executable, "-c", "").seconds, partial(cold_seconds, page))
    print(f"one {page.suffix} page from cold: {ours / bare:.1f} times a bare Python start ({bare * 1000:.0f} ms)")


def _longer_page(page: Path, scratch: Path) -> None:
    """Starting takes longer than checking most pages, so it is taken off both sides."""
    text = page.read_bytes() + b"\n"
    text *= max(150_000 // len(text), 1)
    files = [scratch / f"{times}{page.suffix}" for times in (0, 1, GROWTH)]
    for file in files:
        file.write_bytes(text * int(file.stem))
    empty, short, long = medians(3, *(partial(cold_seconds, file) for file in files))
    print(f"a {page.suffix} page {GROWTH} times as long: {(long - empty) / (short - empty):.1f} times the time")


if __name__ == "__main__":
    main()
