"""A worker process's sandboxes. One is warmed ahead of time, serves one run, and is closed."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from equivalence.pair import Device

if TYPE_CHECKING:
    from equivalence.runner import Runner

_spares: dict[Device, "Runner"] = {}
_open: set["Runner"] = set()


def warm(device: Device) -> None:
    """From now on keep a sandbox ready for `device`."""
    _spares[device] = _new(device)


@contextmanager
def borrow(device: Device, *, warmed: bool) -> Iterator["Runner"]:
    """The next spare is made only afterwards, so that warming it takes neither time nor memory from this run."""
    spare = _spares.pop(device, None) if warmed else None
    runner = spare or _new(device)
    try:
        yield runner
    finally:
        runner.close()
        _open.discard(runner)
        if spare:
            warm(device)


def close_all() -> None:
    _spares.clear()
    for runner in list(_open):
        runner.close()
    _open.clear()


def _new(device: Device) -> "Runner":
    from equivalence.runner import Runner

    runner = Runner(device)
    _open.add(runner)
    return runner
