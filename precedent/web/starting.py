"""What gunicorn's master does before it forks, and each process before its first request.

Django's apps can be imported only once it is set up, hence the imports inside functions.
"""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from wsgiref.types import WSGIApplication

import click
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import connection, connections

from precedent import environment
from precedent.commands.options import COULD_NOT_RUN
from precedent.greeting import how_to_sign_in
from precedent.startup import django_started, prepare_search, prepared
from precedent.web.bodies import with_known_length
from precedent.web.frames import with_room_for_frames

DEFAULT_THREADS = 4
# For the workers, the scheduler and an operator's commands.
SPARE_CONNECTIONS = 30


@contextmanager
def or_exit() -> Iterator[None]:
    """gunicorn would print a traceback."""
    try:
        yield
    except (click.ClickException, ImproperlyConfigured) as error:
        click.ClickException(str(error)).show()
        sys.exit(COULD_NOT_RUN)


def read_settings() -> None:
    """Before gunicorn sets up the log, which reads some of them and would end in a traceback."""
    environment.prepare_data_dir()
    import_module("precedent.settings")


def processes_and_threads() -> tuple[int, int]:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return _count("PRECEDENT_WEB_PROCESSES", min(max(cores, 2), 8)), _count("PRECEDENT_WEB_THREADS", DEFAULT_THREADS)


def _count(name: str, default: int) -> int:
    count = environment.whole_number(name, default)
    if not 1 <= count <= 64:
        raise ImproperlyConfigured(f"{name} must be from 1 to 64, not {count}.")
    return count


def application() -> WSGIApplication:
    with or_exit(), prepared():
        from precedent import wsgi

        check_connections(*processes_and_threads())
        _warm_up()
    connections.close_all()
    return with_room_for_frames(with_known_length(wsgi.application))


def _warm_up() -> None:
    """Done once and shared, or else every process does it during its first requests."""
    from conventions import search, showcase
    from conventions.related import related
    from conventions.selectors import rulebook_for

    import_module(settings.ROOT_URLCONF)
    rulebook = rulebook_for(None)
    for convention in rulebook.conventions:
        showcase.of(convention)
        related(convention, rulebook)
    if not settings.EMBEDDING_MODEL:
        search.warm_up()


def check_connections(processes: int, threads: int) -> None:
    """Each thread keeps a connection, and each process opens one more to save its counts of findings."""
    if connection.vendor != "postgresql":
        return
    with connection.cursor() as cursor:
        cursor.execute("SHOW max_connections")
        most = int(cursor.fetchone()[0])
    if (needed := processes * (threads + 1)) > most - min(SPARE_CONNECTIONS, most // 3):
        raise ImproperlyConfigured(
            f"{processes} processes of {threads} threads need {needed} of PostgreSQL's {most} connections, which "
            "leaves too few for the workers: lower PRECEDENT_WEB_PROCESSES or PRECEDENT_WEB_THREADS, "
            "or raise max_connections."
        )


def greeting(address: tuple[str, int] | str) -> str:
    """Before the fork, so that every process knows the first maintainer's link."""
    with django_started():
        local = "http://localhost" if isinstance(address, str) else f"http://127.0.0.1:{address[1]}"
        origin = settings.PUBLIC_URL or local
        text = f"Precedent is running at {origin}/\n{how_to_sign_in(origin)}"
    connections.close_all()
    return text


def prepare_model(while_waiting: Callable[[], object]) -> None:
    """After the fork, which PyTorch's threads do not survive. The first download may outlast gunicorn's patience."""

    def prepare() -> None:
        try:
            prepare_search()
        finally:
            connection.close()

    preparing = threading.Thread(target=prepare, name="search", daemon=True)
    preparing.start()
    while preparing.is_alive():
        while_waiting()
        preparing.join(1)
