"""Running the real command, on a data folder of its own."""

import atexit
import os
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from tests import production

COMMAND = [sys.executable, "-m", "precedent"]
fetch = build_opener(ProxyHandler({})).open


def environment(folder, **settings):
    """Where the tests run on PostgreSQL and Redis, so do the folder's processes, with a database of their own."""
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    services = production.services_of(folder) if production.POSTGRESQL_URL else {}
    return {**inherited, **services, "PYTHONUTF8": "1", "PRECEDENT_DATA_DIR": str(folder / "data"), **settings}


def run(folder, *arguments, **settings):
    return subprocess.run(
        [*COMMAND, *arguments], env=environment(folder, **settings), capture_output=True, encoding="utf-8", timeout=120
    )


def with_database(folder, script=""):
    """The folder, with a copy of what a first start and then this Python script leave, which takes seconds to make.

    Its disputes' experiments are queued for hours later, so no worker runs them behind the test's back.
    """
    original = Path(_original(script).name)
    shutil.copytree(original / "data", folder / "data")
    if production.POSTGRESQL_URL:
        production.services_of(folder, copy_of=original)
    return folder


@cache
def _original(script):
    original = tempfile.TemporaryDirectory(prefix="precedent-original-")
    command = ["migrate"]
    if script:
        with_database(Path(original.name))
        command = ["manage", "shell", "--no-imports", "--command", script]
    done = run(Path(original.name), *command, PRECEDENT_SWEEP_SECONDS="3600")
    assert done.returncode == 0, done.stderr
    atexit.register(original.cleanup)
    return original


@dataclass
class Server:
    process: subprocess.Popen
    greeting: str
    log: Path

    @property
    def origin(self):
        return re.search(r"http://[^/]+", self.greeting)[0]

    @property
    def setup_link(self):
        return re.search(r"http://\S+/setup/\S+", self.greeting)[0]


@contextmanager
def serving(folder, *arguments, **settings):
    log = folder / "stderr.txt"
    with (
        log.open("w") as stderr,
        subprocess.Popen(
            [*COMMAND, "serve", "--port", "0", *arguments],
            env=environment(folder, **settings),
            stdout=subprocess.PIPE,
            stderr=stderr,
            encoding="utf-8",
        ) as process,
    ):
        try:
            greeting = ""
            while "Ctrl-C" not in greeting:
                line = process.stdout.readline()
                assert line, log.read_text()
                greeting += line
            yield Server(process, greeting, log)
        finally:
            process.kill()
