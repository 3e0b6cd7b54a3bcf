"""Waiting for a condition, with a limit that only a fault should reach."""

import time
from collections.abc import Callable
from typing import TypeVar

LONGEST_SECONDS = 180

Found = TypeVar("Found")


class NeverHappened(Exception):
    pass


def until(what: str, look: Callable[[], Found | None], *, every: float = 0.02) -> Found:
    deadline = time.monotonic() + LONGEST_SECONDS
    while not (found := look()):
        if time.monotonic() > deadline:
            raise NeverHappened(f"Waited {LONGEST_SECONDS} s in vain for {what}.")
        time.sleep(every)
    return found
