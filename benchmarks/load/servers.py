"""The two ways to run Precedent. Inside either, this process has Django on the server's own database."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import psutil

from bootstrap.postgres import free_port
from precedent.startup import django_started, prepare_database
from stack import Stack

# Requests are counted, and none is refused.
RATE_LIMIT = {"PRECEDENT_RATE_LIMIT": "1000000"}
SERVICES = ("web", "checks", "examples", "reviews", "scheduler", "db", "redis")


class Server(NamedTuple):
    origin: str
    # By service.
    processes: Callable[[], dict[str, list[psutil.Process]]]
    log: Callable[[], str]


@contextmanager
def database_of_a_stack(dump: Path | None = None, **env: str) -> Iterator[Stack]:
    """Migrated, after restoring the dump if there is one. No other service runs yet."""
    with tempfile.TemporaryDirectory() as folder, Stack(Path(folder), RATE_LIMIT | env, ["db", "redis"]) as stack:
        _adopt(stack.environment("web") | env)
        if dump and dump.exists():
            _postgres("pg_restore", "--jobs=2", "--no-owner", str(dump))
            _postgres("psql", "--quiet", "--command=VACUUM ANALYZE", "--command=CHECKPOINT")
        stack.up("migrate")
        with django_started():
            yield stack


@contextmanager
def production(keep: Path, fill: Callable[[], None]) -> Iterator[Server]:
    dump = keep / "postgresql.dump"
    with database_of_a_stack(dump) as stack:
        if not dump.exists():
            fill()
            _postgres("pg_dump", "--format=custom", "--compress=0", f"--file={dump}.part")
            Path(f"{dump}.part").rename(dump)
        stack.up(*SERVICES)
        yield Server(
            stack.origin,
            lambda: {name: stack.processes(name) for name in SERVICES},
            lambda: "".join(map(stack.log, SERVICES)),
        )


@contextmanager
def embedded(keep: Path, fill: Callable[[], None]) -> Iterator[Server]:
    kept = keep / "precedent.sqlite3"
    with tempfile.TemporaryDirectory() as folder:
        _adopt({"PRECEDENT_DATA_DIR": folder} | RATE_LIMIT)
        if kept.exists():
            shutil.copy(kept, folder)
        with django_started():
            from django.db import connection

            prepare_database()
            if not kept.exists():
                fill()
                connection.cursor().execute("VACUUM INTO %s", [f"{kept}.part"])
                Path(f"{kept}.part").rename(kept)
            with _serving(Path(folder, "log")) as server:
                yield server


@contextmanager
def _serving(log: Path) -> Iterator[Server]:
    port = free_port()
    command = [sys.executable, "-m", "precedent", "serve", "--port", str(port)]
    with log.open("w") as errors, subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors) as process:
        try:
            if not (process.stdout and process.stdout.readline()):
                raise SystemExit(f"The server did not start:\n{log.read_text()}")
            web = psutil.Process(process.pid)
            yield Server(
                f"http://127.0.0.1:{port}",
                lambda: {"web": [web], "workers": web.children(recursive=True)},
                log.read_text,
            )
        finally:
            process.terminate()


def _adopt(environment: dict[str, str]) -> None:
    for name in [name for name in os.environ if name.startswith(("PRECEDENT_", "DATABASE_URL", "REDIS_"))]:
        del os.environ[name]
    os.environ.update(environment | {"PRECEDENT_LOG_LEVEL": "warning"})


def _postgres(program: str, *arguments: str) -> None:
    subprocess.run([program, f"--dbname={os.environ['DATABASE_URL']}", *arguments], check=True)
