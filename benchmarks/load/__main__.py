"""Precedent under load, on loopback. Each command exits with 1 if it misses a target. Linux only.

mix      many users read, search, validate and submit
flood    one user fills the queue with examples, and another's waits are measured
scaling  two workers against one
"""

import argparse
import sys
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser("load", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    mix, flood, scaling = (commands.add_parser(name) for name in ("mix", "flood", "scaling"))
    for command in (mix, flood, scaling):
        command.add_argument("folders", metavar="FOLDER", type=Path, nargs="+", help="of pages to send as drafts")
    mix.add_argument("--export", type=Path, required=True, help="review comments, as for benchmarks/search.py")
    mix.add_argument("--keep", type=Path, required=True, metavar="FOLDER", help="where the threads are built once")
    mix.add_argument("--threads", type=int, default=100_000)
    mix.add_argument("--embedded", action="store_true", help="`precedent serve` on SQLite, not the production stack")
    mix.add_argument("--users", type=int, help="50, or 10 with --embedded")
    mix.add_argument("--seconds", type=int, default=300)
    mix.add_argument("--locust", default="locust", metavar="PROGRAM")
    flood.add_argument("--probes", type=int, default=10, help="drafts of each sort that the other user submits")
    scaling.add_argument("--examples", type=int, default=240, help="runs of examples in each round")
    scaling.add_argument("--checks", type=int, default=600, help="checks in each round")
    scaling.add_argument("--turns", type=int, default=3, help="pairs of rounds, with one worker and with two")
    options = parser.parse_args()

    root = Path(__file__).resolve().parents[2]
    sys.path[:1] = [str(root / "benchmarks"), str(root / "scripts")]
    from importlib import import_module

    targets: dict[str, bool] = import_module(f"load.{options.command}").run(options)
    print()
    for target, is_met in targets.items():
        print(f"{'met   ' if is_met else 'MISSED'}  {target}")
    sys.exit(not all(targets.values()))


if __name__ == "__main__":
    main()
