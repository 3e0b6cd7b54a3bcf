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
    postgres.create_cluster(programs(), folder, user, environment["POSTGRES_PASSWORD"])
    options: dict[str, Any] = {"cwd": folder, "capture_output": True, "text": True} | postgres.unprivileged(folder)
    single_user = [str(programs() / "postgres"), "--single", "-F", "-D", "data", "postgres"]
    done = subprocess.run(single_user, input=f'CREATE DATABASE "{user}"\n', check=False, **options)
    if done.returncode:
        raise StackError(f"postgres failed:\n{done.stderr}")
