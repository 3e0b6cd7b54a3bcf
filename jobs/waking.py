"""Telling workers that a queue has work, from a thread, so that a broker that is down delays nobody."""

import logging
import threading
from contextlib import suppress
from functools import cache
from queue import Empty, Full
from queue import Queue as Outbox
from typing import Any

from django.conf import settings

from jobs.reachability import broker_problem

logger = logging.getLogger(__name__)

# A message that does not fit is not missed: the next sweep sends another.
OUTBOX_SIZE = 100
# With nothing to send for this long, the thread asks whether Redis is there.
QUIET_SECONDS = 2
# Set while this process's latest try did not reach the broker.
broker_is_down = threading.Event()


def wake(queue: str) -> None:
    with suppress(Full):
        _outbox().put_nowait(str(queue))


def watch_redis(**_signal: Any) -> None:
    """For a web process, which is asked about the broker whether or not it sends anything."""
    if settings.REDIS_URL:
        _outbox()


@cache
def _outbox() -> Outbox[str]:
    outbox: Outbox[str] = Outbox(OUTBOX_SIZE)
    threading.Thread(target=_send_forever, args=[outbox], name="waking", daemon=True).start()
    return outbox


def _send_forever(outbox: Outbox[str]) -> None:
    while True:
        try:
            problem = _send(outbox.get(timeout=QUIET_SECONDS if settings.REDIS_URL else None))
        except Empty:
            problem = broker_problem()
        if problem is None:
            broker_is_down.clear()
        elif not broker_is_down.is_set():
            logger.warning("The broker cannot be reached, so jobs wait until it can: %s", problem)
            broker_is_down.set()


def _send(queue: str) -> str | None:
    """What went wrong, if anything."""
    from jobs import broker  # Celery is slow to import, and most commands never need it.

    try:
        broker.send_wake_up(queue)
    except Exception as error:  # Each transport has its own.
        return str(error)
    return None
