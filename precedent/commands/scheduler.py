from pathlib import Path

import click

from precedent.commands.heartbeat_option import heartbeat_option
from precedent.commands.help import examples


@click.command(epilog=examples("precedent scheduler", "precedent scheduler --heartbeat /tmp/healthy-until"))
@heartbeat_option
def scheduler(heartbeat: Path | None) -> None:
    """Queue what is due and recover abandoned jobs, until stopped. It runs no job."""
    from precedent.scheduling import schedule

    schedule(heartbeat)
