"""Examining every part in turn, and waiting for none without end."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from typing import TypeVar

from precedent import environment
from precedent.doctor import configuration
from precedent.doctor.findings import Finding, Status
from precedent.logs.redaction import Redactor

# The clients give up on a dead host sooner. This is for a name that never resolves, or a query that never returns.
PATIENCE_SECONDS = 15

T = TypeVar("T")


def examine() -> list[Finding]:
    redact = Redactor()  # First, since a bad setting is taken out of the environment.
    of_settings, malformed = configuration.start_django()
    findings = [*of_settings, *examine_parts(malformed)]
    return [replace(one, detail=redact(one.detail)) for one in findings]


def examine_parts(malformed: set[str]) -> list[Finding]:
    from precedent.doctor import examples, stores, workers  # They need Django's apps.

    deadline = time.monotonic() + PATIENCE_SECONDS
    has_database, has_broker = "DATABASE_URL" not in malformed, "REDIS_URL" not in malformed
    of_database = _begin(stores.examine_database if has_database else lambda: (_unknown("database"), None))
    of_broker = _begin(stores.examine_broker if has_broker else lambda: _unknown("broker"))
    database, work = _result(of_database, deadline, lambda cause: (stores.unusable_database(cause), None))
    broker = _result(of_broker, deadline, stores.unusable_broker)
    runs_here = has_database and environment.embedded_database() is not None
    return [database, broker, *workers.examine(work), *examples.examine(work, runs_here=runs_here)]


def _unknown(part: str) -> Finding:
    return Finding(part, Status.UNKNOWN, "Its setting cannot be used.")


def _begin(probe: Callable[[], T]) -> Future[T]:
    """An executor's thread would keep the command from ending."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(probe())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def _result(future: Future[T], deadline: float, failed: Callable[[str], T]) -> T:
    try:
        return future.result(max(0, deadline - time.monotonic()))
    except TimeoutError:
        return failed(f"it gave no answer in {PATIENCE_SECONDS} s.")
    except Exception as error:  # Whatever it is, the other parts are still to be told.
        return failed(str(error))
