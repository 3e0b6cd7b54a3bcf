"""Keeping a worker process alive for each slot, and sweeping."""

import logging
import secrets
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.db import connection

logger = logging.getLogger(__name__)

STOP_SECONDS = 10
# A worker that keeps dying young is restarted ever more slowly, up to this pause.
MAX_PAUSE_SECONDS = 15


@contextmanager
def supervising(queues: list[str]) -> Iterator[None]:
    """One worker for each entry. On leaving, all are gone."""
    stopping = threading.Event()
    slots = [_Slot(queue, stopping) for queue in queues]
    broker_is_ready = threading.Event()
    threading.Thread(target=_sweep, args=[stopping, broker_is_ready], name="sweeper", daemon=True).start()
    for slot in slots:
        threading.Thread(target=slot.keep_filled, args=[broker_is_ready], name=slot.queue, daemon=True).start()
    try:
        yield
    finally:
        stopping.set()
        for process in [process for slot in slots if (process := slot.ask_to_stop())]:
            with suppress(subprocess.TimeoutExpired):
                process.wait(STOP_SECONDS)
            process.kill()


def _sweep(stopping: threading.Event, broker_is_ready: threading.Event) -> None:
    from jobs import broker, recovery

    chores = (broker.tidy, recovery.Sweeper().sweep)
    failing: set[object] = set()
    while not stopping.is_set():
        for chore in chores:
            try:
                chore()
                failing.discard(chore)
            except Exception as error:  # Whatever is down, the sweep must be there when it comes back.
                if chore not in failing and not stopping.is_set():
                    _log_failure("A sweep failed, and will be tried until it works", error)
                failing.add(chore)
                connection.close()
            broker_is_ready.set()
        stopping.wait(settings.SWEEP_SECONDS)


def _log_failure(what: str, error: Exception) -> None:
    from jobs.outages import outage_behind

    if cause := outage_behind(error):
        logger.warning("%s. The database is away: %s", what, cause)
    else:
        logger.error("%s", what, exc_info=error)


class _Slot:
    def __init__(self, queue: str, stopping: threading.Event) -> None:
        self.queue, self._stopping = queue, stopping
        self._starting = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def keep_filled(self, broker_is_ready: threading.Event) -> None:
        broker_is_ready.wait()  # Or the workers would race to make the embedded broker's tables.
        pause = 0.0
        while not self._stopping.wait(pause):
            began = time.monotonic()
            try:
                self._run_one()
            except Exception as error:
                _log_failure(f"The worker for {self.queue} could not be started or cleared away", error)
            finally:
                connection.close()
            died_young = time.monotonic() - began < MAX_PAUSE_SECONDS
            pause = min(2 * pause + 0.1, MAX_PAUSE_SECONDS) if died_young else 0

    def _run_one(self) -> None:
        from jobs import recovery

        name = f"{self.queue}-{secrets.token_hex(4)}@{socket.gethostname()}"
        with self._starting:
            if self._stopping.is_set():
                return
            # A worker leaves when its standard input closes, which happens however this process ends.
            # In a session of its own, Ctrl-C does not reach its sandbox before it has handed its job back.
            self._process = process = subprocess.Popen(
                _command(self.queue, name), stdin=subprocess.PIPE, start_new_session=True
            )
        status = process.wait()
        self.ask_to_stop()
        if not self._stopping.is_set():
            logger.warning("Worker %s ended with status %d, and is being replaced", name, status)
            recovery.bury(name)

    def ask_to_stop(self) -> subprocess.Popen[bytes] | None:
        with self._starting:
            if self._process and self._process.stdin:
                self._process.stdin.close()
            return self._process


def _command(queue: str, name: str) -> list[str]:
    # Nothing is imported from the current folder, unless that is where Precedent itself is.
    safe_path = [] if Path(__file__).resolve().parents[2] == Path.cwd() else ["-P"]
    return [sys.executable, *safe_path, "-m", "precedent.workers.celery_worker", queue, name]
