"""Telling workers that a queue has work, from a thread, so that a broker that is down delays nobody."""

import logging
import threading
from contextlib import suppress
from functools import cache
from queue import Full
from queue import Queue as Outbox

logger = logging.getLogger(__name__)

# A message that does not fit is not missed: the next sweep sends another.
OUTBOX_SIZE = 100
# Set while this process's latest message could not be sent.
broker_is_down = threading.Event()


def wake(queue: str) -> None:
    with suppress(Full):
        _outbox().put_nowait(str(queue))


@cache
def _outbox() -> Outbox[str]:
    outbox: Outbox[str] = Outbox(OUTBOX_SIZE)
    threading.Thread(target=_send_forever, args=[outbox], name="waking", daemon=True).start()
    return outbox


def _send_forever(outbox: Outbox[str]) -> None:
    from jobs import broker  # Celery is slow to import, and most commands never need it.

    while True:
        queue = outbox.get()
        try:
            broker.send_wake_up(queue)
        except Exception as error:  # Each transport has its own.
            if not broker_is_down.is_set():
                logger.warning("The broker cannot be reached, so jobs wait until it can: %s", error)
            broker_is_down.set()
        else:
            broker_is_down.clear()
