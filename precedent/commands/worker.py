from pathlib import Path

import click

from precedent.commands.heartbeat_option import heartbeat_option
from precedent.commands.help import examples

MAX_CONCURRENCY = 64


@click.command(epilog=examples("precedent worker", "precedent worker --queues checks,examples --concurrency 2"))
@click.option(
    "--queues",
    metavar="NAMES",
    help="Any of checks, examples, gpu and reviews, separated by commas.  [default: all, gpu only with a card]",
)
@click.option(
    "--concurrency",
    type=click.IntRange(1, MAX_CONCURRENCY),
    default=1,
    show_default=True,
    help="Worker processes for each queue.",
)
@click.option("--wait", is_flag=True, help="If PostgreSQL is down at the start, wait for it rather than exit.")
@heartbeat_option
def worker(queues: str | None, concurrency: int, wait: bool, heartbeat: Path | None) -> None:
    """Run background jobs until stopped."""
    from precedent.workers.command import work

    work(queues, concurrency, heartbeat, waits=wait)
