"""Where a run spends its CPU time, where it failed, and an end to one that takes too long."""

import signal
import time
import traceback
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType

_ROOT = f"{Path(__file__).parents[2]}/"
_TICK_SECONDS = 0.004


class Stalled(BaseException):
    """Not an Exception, which the code under test may catch."""


@contextmanager
def watched(cpu_seconds: float, microseconds: Counter[str]) -> Iterator[None]:
    """Adds up the time by function. A regular expression can be interrupted too."""
    began = last = time.process_time()

    def tick(number: int, frame: FrameType | None) -> None:
        nonlocal last
        now = time.process_time()
        microseconds[_first_of_ours(traceback.walk_stack(frame))] += round((now - last) * 1e6)
        last = now
        if now - began > cpu_seconds:
            signal.setitimer(signal.ITIMER_PROF, 0)
            raise Stalled(f"no end after {cpu_seconds} s of CPU")

    signal.signal(signal.SIGPROF, tick)
    signal.setitimer(signal.ITIMER_PROF, _TICK_SECONDS, _TICK_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def place_of(error: BaseException) -> str:
    """What tells one fault from another: the last function of ours that it passed, or the invariant that it broke."""
    place = _first_of_ours(reversed(list(traceback.walk_tb(error.__traceback__))))
    return f"{type(error).__name__} in {place}" if place else f"{type(error).__name__}: {str(error)[:60]}"


def _first_of_ours(frames: Iterable[tuple[FrameType, int]]) -> str:
    for frame, _ in frames:
        path = frame.f_code.co_filename
        if path.startswith(_ROOT) and "site-packages" not in path and not path.startswith(f"{_ROOT}benchmarks"):
            return f"{path.removeprefix(_ROOT)} {frame.f_code.co_qualname.partition('.<locals>')[0]}"
    return ""
