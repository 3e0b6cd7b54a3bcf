import click

from precedent.commands.help import examples


@click.command(epilog=examples("precedent migrate"))
def migrate() -> None:
    """Make or upgrade the database, and load the catalogue."""
    from precedent.startup import django_started, prepare_database

    with django_started():
        prepare_database()
    click.echo("The database is up to date.", err=True)
