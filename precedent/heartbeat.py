"""A file that says until when a process counts as healthy, so that a health check need not start Python."""

import math
import socket
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
from django.conf import settings

from jobs.signals import swept
from validator.project.writing import replacing

GRACE_SECONDS = 30


def keep(file: Path, queues: Sequence[str] = ()) -> None:
    """Renewed by each sweep that succeeds, if this host has an able worker for each of the queues."""

    def renew(**_signal: Any) -> None:
        if all(map(_is_served_here, queues)):
            _write(file, math.ceil(time.time() + settings.SWEEP_SECONDS + GRACE_SECONDS))

    try:
        _write(file, 0)
    except OSError as error:
        raise click.ClickException(f"--heartbeat cannot write {file}: {error.strerror}.") from error
    swept.connect(renew, weak=False, dispatch_uid=__name__)


def _is_served_here(queue: str) -> bool:
    from jobs import selectors

    return selectors.workers(queue).filter(name__endswith=f"@{socket.gethostname()}", problem_en="").exists()


def _write(file: Path, until: int) -> None:
    with replacing(file, mode=0o666) as new:
        new.write(b"%d\n" % until)
