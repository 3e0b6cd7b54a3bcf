"""Checking many files, on every core."""

import signal
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any

from equivalence.machine import cores
from validator.project.checker import FILES_TOGETHER, Checker, Outcome
from validator.project.packing import pack, unpack
from validator.project.plan import Request
from validator.project.walking import files_in
from validator.report import Report

# Fewer files than this are done before a second process would have started.
_FILES_FOR_A_WORKER = 40
_MAX_WORKERS = 8

_checkers: dict[Request, Checker] = {}


def check_paths(paths: Sequence[str], request: Request) -> Iterator[Outcome]:
    """An outcome for each file, in order. Bad settings raise before any file is checked or fixed."""
    with closing(Checker(request)) as checker:
        found = files_in(paths)
        files = [path for path in found if isinstance(path, str) and checker.prepare(path)]
        yield from (Outcome(failure) for failure in found if isinstance(failure, Report))
        workers = min(cores(), len(files) // _FILES_FOR_A_WORKER, _MAX_WORKERS)
        if request.running:
            request.running.run_all(checker.pairs_to_run(files))
        # Another process could not ask this one's sandbox.
        if workers < 2 or request.running:
            yield from checker.check(files)
            return
        _checkers[request] = checker  # A forked worker starts from it.
        try:
            yield from _in_parallel(files, request, workers)
        finally:
            del _checkers[request]


def _in_parallel(files: Sequence[str], request: Request, workers: int) -> Iterator[Outcome]:
    from concurrent.futures import ProcessPoolExecutor

    batches = [(request, files[at : at + FILES_TOGETHER]) for at in range(0, len(files), FILES_TOGETHER)]
    pool = ProcessPoolExecutor(workers, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))
    try:
        for batch in pool.map(_check_batch, batches):
            yield from (replace(outcome, report=unpack(packed)) for outcome, packed in batch)
    finally:
        pool.shutdown(cancel_futures=True)


def _check_batch(batch: tuple[Request, Sequence[str]]) -> list[tuple[Outcome, Any]]:
    request, files = batch
    if request not in _checkers:
        _checkers[request] = Checker(request)
    # Packed reports cross to the parent several times faster than pickled ones.
    outcomes = _checkers[request].check(files)
    return [(replace(outcome, report=_NO_REPORT), pack(outcome.report)) for outcome in outcomes]


_NO_REPORT = Report("")
