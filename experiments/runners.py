"""A worker process's sandboxes. One is warmed ahead of time, serves one run, and is closed."""

from collections.abc import Iterator
from contextlib import contextmanager

from equivalence.language import Text
from equivalence.pair import Device
from equivalence.runner import Runner, engine_version, unavailable
from experiments.signals import engine_started

_spares: dict[Device, Runner] = {}
_open: set[Runner] = set()


def prepare(device: Device) -> Text | None:
    """From now on keep a sandbox ready, or say why there can be none."""
    if problem := unavailable(device):
        return problem
    _spares[device] = _new(device)
    if device == "cpu":
        engine_started.send(None, version=engine_version())
    return None


@contextmanager
def borrow(device: Device, *, warmed: bool) -> Iterator[Runner]:
    """The next spare is made only afterwards, so that warming it takes neither time nor memory from this run."""
    spare = _spares.pop(device, None) if warmed else None
    runner = spare or _new(device)
    try:
        yield runner
    finally:
        runner.close()
        _open.discard(runner)
        if spare:
            _spares[device] = _new(device)


def close_all() -> None:
    _spares.clear()
    for runner in list(_open):
        runner.close()
    _open.clear()


def _new(device: Device) -> Runner:
    runner = Runner(device)
    _open.add(runner)
    return runner
