"""Starting Django: the web server, and management commands.

Django's apps can be imported only once it is set up, hence the imports inside functions.
"""

import ipaddress
import os
import socket
from contextlib import suppress

import click
from django.conf import settings
from django.core.management import execute_from_command_line
from django.db import connection, connections
from waitress.server import BaseWSGIServer, create_server

from precedent import environment
from precedent.greeting import how_to_sign_in
from precedent.startup import django_started, prepare_database, prepare_search
from precedent.web.bodies import MAX_BUFFERED_BODY
from precedent.workers.command import about_examples, default_queues, stop_on_signals
from precedent.workers.supervisor import supervising


def serve(host: str, port: int, *, with_workers: bool) -> None:
    """Migrate, load the catalogue and answer requests and run jobs until SIGTERM or Ctrl-C."""
    stop_on_signals()
    with suppress(KeyboardInterrupt), _listen(host, port) as listener:
        with django_started():
            prepare_database()
            prepare_search()
            name = _public_name(host, listener)
            settings.ALLOWED_HOSTS.append(name)
            queues = default_queues() if with_workers else []
            greeting = _greeting(f"http://{name}:{listener.getsockname()[1]}", queues)
        connections.close_all()
        server = _web_server(listener)
        with supervising(queues):
            click.echo(greeting)
            server.run()


def manage(arguments: list[str]) -> None:
    """Run a Django management command, making the embedded database first if it is missing."""
    with django_started():
        embedded = environment.embedded_database()
        if embedded and not embedded.exists():
            if arguments[:1] == ["makemigrations"]:
                # The models may be ahead of their migrations, and an empty file would later pass for a database.
                connection.settings_dict["NAME"] = ":memory:"
            else:
                prepare_database()
        execute_from_command_line(["precedent manage", *arguments])


def _web_server(listener: socket.socket) -> BaseWSGIServer:
    from precedent.early_errors import Channel
    from precedent.wsgi import application

    server = create_server(
        application,
        sockets=[listener],
        ident="Precedent",
        max_request_body_size=MAX_BUFFERED_BODY,
        # precedent.proxies decides whose headers count.
        clear_untrusted_proxy_headers=False,
    )
    assert isinstance(server, BaseWSGIServer)
    server.channel_class = Channel
    return server


def _listen(host: str, port: int) -> socket.socket:
    try:
        addresses = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        # Where a name has both kinds of address, IPv4 is the one that every client can reach.
        family, *_, address = min(addresses, key=lambda entry: entry[0] != socket.AF_INET)
        return socket.create_server(address, family=family)
    except (socket.gaierror, UnicodeError) as error:
        raise click.ClickException(f"Cannot listen on {host!r}: no such host. Choose another --host.") from error
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        raise click.ClickException(
            f"Cannot listen on {host}:{port}: {cause}. Choose another --port or --host."
        ) from error


def _public_name(host: str, listener: socket.socket) -> str:
    """The host as a browser on this machine would write it."""
    bound = ipaddress.ip_address(listener.getsockname()[0])
    if bound.is_unspecified:
        return "127.0.0.1" if bound.version == 4 else "[::1]"
    return f"[{host}]" if ":" in host else host


def _greeting(origin: str, queues: list[str]) -> str:
    how = how_to_sign_in(settings.PUBLIC_URL or origin)
    work = about_examples(on_gpu="gpu" in queues) if queues else "Jobs wait for `precedent worker`: none runs here."
    return f"Precedent is running at {origin}/\n{how}\n{work}\nPress Ctrl-C to stop."
