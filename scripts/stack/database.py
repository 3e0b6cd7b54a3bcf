"""What PostgreSQL's image does around the file's command."""

import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from bootstrap import postgres
from stack.definition import StackError


def programs() -> Path:
    if folder := postgres.find_programs():
        return folder
    raise StackError("PostgreSQL is not installed")


def initialise(folder: Path, environment: Mapping[str, str]) -> None:
    """A cluster in `folder`/data, with the user and a database of the same name."""
    user = environment["POSTGRES_USER"]
    (folder / "password").write_text(environment["POSTGRES_PASSWORD"], encoding="utf-8")
    options: dict[str, Any] = {"cwd": folder, "capture_output": True, "text": True} | postgres.unprivileged(folder)
    initdb = [f"--username={user}", "--pwfile=password", "--auth=scram-sha-256", "--encoding=UTF8", "--locale=C.UTF-8"]
    for program, arguments, statements in [
        ("initdb", ["--pgdata=data", "--no-sync", *initdb], ""),
        ("postgres", ["--single", "-F", "-D", "data", "postgres"], f'CREATE DATABASE "{user}"\n'),
    ]:
        done = subprocess.run([programs() / program, *arguments], input=statements, check=False, **options)
        if done.returncode:
            raise StackError(f"{program} failed:\n{done.stderr}")


def arguments(port: int) -> list[str]:
    return ["-D", "data", "-h", postgres.HOST, "-p", str(port), "--unix_socket_directories="]
