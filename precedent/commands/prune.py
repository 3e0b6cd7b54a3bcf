"""`precedent prune`."""

import click

from precedent.commands.help import examples


@click.command(epilog=examples("precedent prune --dry-run", "precedent prune"))
@click.option("--dry-run", is_flag=True, help="Count, and delete nothing.")
def prune(dry_run: bool) -> None:
    """Delete old drafts, old jobs and expired sessions now, as the server does every hour.

    Drafts and jobs are kept for ever unless PRECEDENT_KEEP_DRAFTS_DAYS and PRECEDENT_KEEP_JOBS_DAYS say otherwise.
    """
    from precedent.startup import prepared

    with prepared():
        from jobs.retention import POLICIES

        for name, policy in POLICIES.items():
            outcome = f"{policy.expired().count()} to delete" if dry_run else f"{policy.prune_all()} deleted"
            click.echo(f"{name}: {outcome}")
