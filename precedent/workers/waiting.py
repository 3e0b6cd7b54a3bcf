"""Starting a command that may come up before PostgreSQL does."""

import time

import click
from django.db import connection

from precedent.startup import prepared

PAUSE_SECONDS = 1


def prepare_patiently() -> None:
    """As `prepared`, but a server that does not answer is waited for. One that refuses the password is not."""
    has_said, may_have_raced = False, True
    while True:
        try:
            with prepared():
                return
        except click.ClickException as error:
            from jobs.outages import is_outage

            if not is_outage(error) or connection.vendor != "postgresql":
                raise
            connection.close()
            takes_connections = _takes_connections()
            # It may have come up between the two looks, but not twice in a row.
            if takes_connections and not may_have_raced:
                raise
            may_have_raced = not takes_connections
            if not takes_connections and not has_said:
                click.echo(f"{error.message.rstrip('.')}. Waiting for it.", err=True)
                has_said = True
        time.sleep(PAUSE_SECONDS)


def _takes_connections() -> bool:
    """As pg_isready tells it: a failure to connect has no code, and its words are in the server's language."""
    from psycopg import pq
    from psycopg.conninfo import make_conninfo

    given = connection.get_connection_params()
    address = make_conninfo("", **{name: value for name, value in given.items() if isinstance(value, str | int)})
    return pq.PGconn.ping(address.encode()) not in (pq.Ping.REJECT, pq.Ping.NO_RESPONSE)
