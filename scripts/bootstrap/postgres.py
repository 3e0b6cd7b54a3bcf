"""A throwaway PostgreSQL server."""

import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from bootstrap.processes import SetupError, is_root, run, started

HOST = "127.0.0.1"
USER = "precedent"
START_SECONDS = 60


def find_programs() -> Path | None:
    """The folder of the server's programs. Debian keeps them off PATH, one folder for each version."""
    if initdb := shutil.which("initdb"):
        return Path(initdb).resolve().parent
    folders = [initdb.parent for initdb in Path("/usr/lib/postgresql").glob("*/bin/initdb")]
    return max(folders, key=lambda folder: float(folder.parent.name), default=None)


@contextmanager
def throwaway_server() -> Iterator[str]:
    """Yield the URL of a new server on loopback, then stop it and remove its files."""
    programs = find_programs()
    if programs is None:
        raise SetupError("PostgreSQL is not installed")
    with cluster_folder() as folder:
        password, port = secrets.token_hex(), free_port()
        create_cluster(programs, folder, USER, password)
        log = folder / "log"
        with log.open("wb") as output:
            options: dict[str, Any] = {"cwd": folder, "stdout": output, "stderr": output} | unprivileged(folder)
            # SIGINT is PostgreSQL's fast shutdown, which does not wait for clients.
            with started([programs / "postgres", *arguments(port), "--fsync=off"], signal.SIGINT, **options) as server:
                if not becomes_ready(server, programs, port):
                    raise SetupError(f"PostgreSQL did not start:\n{log.read_text(errors='replace')}")
                yield f"postgres://{USER}:{password}@{HOST}:{port}/postgres"


@contextmanager
def cluster_folder() -> Iterator[Path]:
    """PostgreSQL refuses to run as root, and root's own TMPDIR may be closed to other users."""
    with tempfile.TemporaryDirectory(prefix="precedent-postgres-", dir="/tmp" if is_root() else None) as name:
        yield Path(name)


def create_cluster(programs: Path, folder: Path, user: str, password: str) -> None:
    """In `folder`/data."""
    (folder / "password").write_text(password, encoding="utf-8")
    initdb = ["--pgdata=data", f"--username={user}", "--pwfile=password", "--auth=scram-sha-256", "--no-sync"]
    initdb += ["--encoding=UTF8", "--locale=C.UTF-8" if sys.platform == "linux" else "--locale=C"]
    log = folder / "log"
    with log.open("wb") as output:
        if run([programs / "initdb", *initdb], cwd=folder, stdout=output, stderr=output, **unprivileged(folder)) != 0:
            raise SetupError(f"initdb failed:\n{log.read_text(errors='replace')}")


def arguments(port: int) -> list[str]:
    """For a server that starts in the cluster's folder."""
    return ["-D", "data", "-h", HOST, "-p", str(port), "--unix_socket_directories="]


def unprivileged(folder: Path) -> dict[str, Any]:
    """For root, hand the folder to `nobody` and return the options that start a process as that user."""
    if sys.platform == "win32" or not is_root():
        return {}
    import pwd

    nobody = pwd.getpwnam("nobody")
    for path in (folder, *folder.iterdir()):
        shutil.chown(path, nobody.pw_uid, nobody.pw_gid)
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return int(probe.getsockname()[1])


def becomes_ready(server: subprocess.Popen[bytes], programs: Path, port: int) -> bool:
    deadline = time.monotonic() + START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        if run([programs / "pg_isready", "--quiet", "-h", HOST, "-p", str(port), "-U", USER]) == 0:
            return True
        time.sleep(0.1)
    return False
