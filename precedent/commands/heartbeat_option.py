from pathlib import Path

import click

heartbeat_option = click.option(
    "--heartbeat",
    type=click.Path(dir_okay=False, path_type=Path),
    help="While all is well, keep a Unix time in this file that lies ahead. For health checks.",
)
