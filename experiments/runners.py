"""A worker process's sandboxes. Each serves one run, and is copied from a template that was warmed ahead of time."""

from collections.abc import Iterator
from contextlib import contextmanager

from equivalence.language import Text
from equivalence.pair import Device
from equivalence.runner import Runner, engine_version, unavailable
from equivalence.sandbox import Templates
from experiments.signals import engine_started
from jobs.outages import outlast

_templates: dict[Device, Templates] = {}
_open: set[Runner] = set()


def prepare(device: Device) -> Text | None:
    """From now on keep a template ready, or say why there can be none."""
    if problem := unavailable(device):
        return problem
    _templates[device] = Templates()
    with borrow(device):  # The first sandbox starts the warm-up, which outlasts it.
        pass
    if device == "cpu":
        outlast(lambda: engine_started.send(None, version=engine_version()))
    return None


@contextmanager
def borrow(device: Device) -> Iterator[Runner]:
    runner = Runner(device, templates=_templates.get(device))
    _open.add(runner)
    try:
        yield runner
    finally:
        runner.close()
        _open.discard(runner)


def close_all() -> None:
    for runner in list(_open):
        runner.close()
    _open.clear()
    while _templates:
        _templates.popitem()[1].close()
