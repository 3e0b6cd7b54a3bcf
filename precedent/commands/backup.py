"""`precedent backup`."""

import sys
from pathlib import Path

import click

from precedent.commands.help import examples

_EXAMPLES = examples(
    "precedent backup precedent.jsonl.gz",
    "docker compose exec -T web precedent backup - > precedent.jsonl.gz",
)


@click.command(epilog=_EXAMPLES)
@click.argument("path", metavar="FILE")
def backup(path: str) -> None:
    """Write the whole database to FILE, or with - to standard output, while the server runs.

    The file restores on SQLite and on PostgreSQL, in this and any later version. It holds password hashes, drafts
    and private threads, and is not encrypted. The secret key is not in it.
    """
    from precedent import environment
    from precedent.backup import BackupError, files
    from precedent.startup import django_started

    if path == "-" and sys.stdout.isatty():
        raise click.ClickException("A backup is not text: redirect it to a file. With `docker compose exec`, give -T.")
    if (embedded := environment.embedded_database()) and not embedded.exists():
        raise click.ClickException(f"There is no database at {embedded}: set PRECEDENT_DATA_DIR or DATABASE_URL.")
    with django_started():
        from precedent.backup.saving import save

        try:
            if path == "-":
                rows = save(sys.stdout.buffer)
                sys.stdout.buffer.flush()
            else:
                with files.replacing(Path(path)) as file:
                    rows = save(file)
        except BackupError as error:
            raise click.ClickException(str(error)) from error
        except OSError as error:
            if path == "-":
                raise
            raise click.ClickException(f"{path} cannot be written: {error.strerror or error}.") from error
    click.echo(f"Backed up {rows:,} rows.", err=True)
