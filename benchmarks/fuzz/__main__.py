"""Fuzz the parsers, probe how their time grows, or show what a folder's runs came to. POSIX only.

python -m benchmarks.fuzz fuzz FOLDER [--seconds 2700] [--seeds MORE] [--only rst,export]
python -m benchmarks.fuzz growth FOLDER [--seconds 900] [--only rst,export]
python -m benchmarks.fuzz report FOLDER
"""

import argparse
import importlib
import multiprocessing
import pkgutil
import sys
from pathlib import Path

from .ledger import Ledger

_INSTRUMENTED = ["validator", "reviews", "equivalence"]


def _instrument() -> None:
    """Once for all targets, and with the modules that are otherwise imported at their first use."""
    import atheris

    with atheris.instrument_imports(include=_INSTRUMENTED, enable_loader_override=False):
        importlib.import_module(".targets", __package__)
        for module in pkgutil.walk_packages(importlib.import_module("validator").__path__, "validator."):
            if module.name.split(".")[1] in ("catalogue", "checks", "markup", "pages", "source", "signatures"):
                importlib.import_module(module.name)


def _spend(arguments: argparse.Namespace, name: str, seconds: float) -> None:
    if arguments.method == "fuzz":
        from .fuzzing import fuzz

        fuzz(name, seconds, Ledger(arguments.folder), arguments.seeds)
    else:
        from .growth import probe

        probe(name, seconds, Ledger(arguments.folder))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("method", choices=["fuzz", "growth", "report"])
    parser.add_argument("folder", type=Path, help="for the corpora, the faults and the time spent; runs add up in it")
    parser.add_argument("--seconds", type=float, default=600, help="of CPU, shared among the targets")
    parser.add_argument("--seeds", type=Path, help="a folder with more pages to start from")
    parser.add_argument("--only", help="targets, separated by commas")
    arguments = parser.parse_args()
    if arguments.method == "fuzz":
        _instrument()
    from .targets import TARGETS

    names = arguments.only.split(",") if arguments.only else list(TARGETS)
    if unknown := [name for name in names if name not in TARGETS]:
        parser.error(f"there is no target {unknown[0]}; choose from {', '.join(TARGETS)}")
    ledger = Ledger(arguments.folder)
    died = False
    for name in names if arguments.method != "report" else ():
        seconds = arguments.seconds * TARGETS[name].share / sum(TARGETS[one].share for one in names)
        process = multiprocessing.get_context("fork").Process(target=_spend, args=(arguments, name, seconds))
        process.start()
        process.join()
        if process.exitcode:
            died = True
            print(f"The process for {name} ended with {process.exitcode}.", file=sys.stderr)
    faults = ledger.places()
    print(ledger.table(list(TARGETS)), *faults, sep="\n")
    return int(died or bool(faults))


if __name__ == "__main__":
    sys.exit(main())
