"""The process that the supervisor starts for one slot. Its arguments are the queue and its own name."""

import gc
import logging
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

logger = logging.getLogger(__name__)

# Done in reverse order as the process ends.
_last_duties: list[Callable[[], object]] = []
_ending = threading.Lock()


def main(queue: str, name: str) -> None:
    # As in the command itself: loading Django makes many objects and little garbage.
    gc.set_threshold(50_000, 10, 10)
    threading.Thread(target=_end_with_the_supervisor, daemon=True).start()
    for number in (signal.SIGINT, signal.SIGTERM):
        # From another thread, because this one may be in the middle of a job's transaction.
        signal.signal(number, lambda *_: threading.Thread(target=_end, args=[0]).start())

    from precedent.startup import django_started

    try:
        # The process that started this one has warned.
        with django_started(warns=False):
            _work(queue, name)
    except Exception:
        logger.exception("Worker %s cannot go on", name)
    _end(1)


def _work(queue: str, name: str) -> None:
    problem = None
    if queue in ("examples", "gpu"):
        from experiments import runners

        # First, so that the sandbox warms while Celery loads.
        _last_duties.append(runners.close_all)
        problem = runners.prepare("gpu" if queue == "gpu" else "cpu")

    from jobs.worker import QueueWorker

    worker = QueueWorker(name, queue, problem, when_stuck=lambda: _end(1))
    _last_duties.append(worker.leave)
    worker.serve()


def _end_with_the_supervisor() -> None:
    os.read(sys.stdin.fileno(), 1)
    _end(0)


def _end(status: int) -> NoReturn:
    """Ends the process even while a handler runs: its job is handed back first, and another attempt resumes it."""
    _ending.acquire()
    for duty in reversed(_last_duties):
        with suppress(Exception):  # Without the database, the job's lease runs out instead.
            duty()
    os._exit(status)


if __name__ == "__main__":
    main(*sys.argv[1:])
