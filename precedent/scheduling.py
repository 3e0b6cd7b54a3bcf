"""`precedent scheduler`: the sweep, with no worker beside it."""

import time
from contextlib import suppress
from pathlib import Path

import click
from django.conf import settings

from precedent import heartbeat
from precedent.startup import django_started
from precedent.workers.command import stop_on_signals
from precedent.workers.supervisor import supervising
from precedent.workers.waiting import prepare_patiently


def schedule(heartbeat_file: Path | None) -> None:
    """Sweep until SIGTERM or Ctrl-C."""
    stop_on_signals()
    with suppress(KeyboardInterrupt):
        with django_started():
            if heartbeat_file:
                heartbeat.keep(heartbeat_file)
        prepare_patiently()
        with supervising([]):
            click.echo(f"Sweeping every {settings.SWEEP_SECONDS:g} s.\nPress Ctrl-C to stop.")
            while True:
                time.sleep(3600)
