"""`precedent restore`."""

from typing import IO

import click

from precedent.commands.help import examples

_EXAMPLES = examples(
    "precedent restore precedent.jsonl.gz",
    "precedent restore --check precedent.jsonl.gz",
    "precedent backup - | DATABASE_URL=postgresql://USER:PASSWORD@HOST/NAME precedent restore -",
)
_OTHER_KEY = (
    "The secret key is not the one that the old server had, so everyone signs in again. "
    "To avoid that, set PRECEDENT_SECRET_KEY to the old one before you start."
)


@click.command(epilog=_EXAMPLES)
@click.argument("stream", metavar="FILE", type=click.File("rb"))
@click.option("--replace", is_flag=True, help="Discard the accounts, reviews and edits that the database holds.")
@click.option("--alter-misfits", is_flag=True, help="Alter the texts that PostgreSQL cannot hold, and list them.")
@click.option("--check", is_flag=True, help="Only check that FILE is whole and that this version reads it.")
def restore(stream: IO[bytes], replace: bool, alter_misfits: bool, check: bool) -> None:
    """Put a backup, or with - standard input, into the database, and upgrade it to this version.

    Stop the server and its workers first. A restore that fails or is killed changes nothing.
    """
    from precedent import environment
    from precedent.backup import BackupError, files
    from precedent.backup.archive import Archive
    from precedent.startup import alone, django_started

    if stream.isatty():
        raise click.ClickException("Standard input is a terminal: redirect a backup into it.")
    with django_started():
        from precedent.backup import restoring, saving

        try:
            with files.rereadable(stream, environment.data_dir()) as file:
                archive = Archive(file)
                restoring.check_version(archive)
                header = archive.header
                contents = f"{archive.rows:,} rows, saved at {header.made_at} by version {header.version}"
                if check:
                    click.echo(f"The backup is whole: {contents}.", err=True)
                    return
                click.echo(f"Restoring {contents}.", err=True)
                with alone():
                    altered = restoring.restore(archive, replace=replace, alter_misfits=alter_misfits)
        except BackupError as error:
            raise click.ClickException(f"{error}\nNothing was changed.") from error
        except OSError as error:
            cause = error.strerror or error
            raise click.ClickException(f"The backup cannot be read: {cause}.\nNothing was changed.") from error
        if altered:
            click.echo(f"Altered, since PostgreSQL cannot hold them:\n{altered}", err=True)
        if header.key_fingerprint != saving.key_fingerprint():
            click.echo(_OTHER_KEY, err=True)
    click.echo("Restored. Start the server, or restart it if it was left running.", err=True)
