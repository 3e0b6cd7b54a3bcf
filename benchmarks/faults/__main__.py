"""SIGKILL each part of the stack while drafts and ingestions are in flight, and see what is lost. Linux only.

python -m benchmarks.faults [--seed 1] [--drafts 200] [--rounds 3] [--comments 6000] [--keep FOLDER]

Exits with 1 on any violation, and with 2 if the drill could not be carried out.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from stack import StackError

from .drill import carry_out
from .plan import full_plan
from .report import printed
from .waiting import NeverHappened


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--drafts", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=3, help="each has six kills")
    parser.add_argument("--comments", type=int, default=6000, help="in the export that is ingested")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="a new folder for the services' logs")
    options = parser.parse_args()
    try:
        plan = full_plan(options.seed, options.drafts, options.rounds, options.comments)
    except ValueError as error:
        parser.error(str(error))
    if options.keep and options.keep.exists():
        parser.error(f"{options.keep} exists already")
    with tempfile.TemporaryDirectory(prefix="precedent-faults-") as scratch:
        try:
            outcome = carry_out(plan, options.keep or Path(scratch))
        except (StackError, NeverHappened) as error:
            print(error, file=sys.stderr)
            return 2
    print(printed(outcome))
    return 1 if outcome.violations else 0


if __name__ == "__main__":
    sys.exit(main())
