"""Running the real command, on a data folder of its own."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

COMMAND = [sys.executable, "-m", "precedent"]
fetch = build_opener(ProxyHandler({})).open


def environment(folder, **settings):
    inherited = {name: value for name, value in os.environ.items() if name not in ("DATABASE_URL", "PYTHONUNBUFFERED")}
    return {**inherited, "PYTHONUTF8": "1", "PRECEDENT_DATA_DIR": str(folder / "data"), **settings}


def run(folder, *arguments, **settings):
    return subprocess.run(
        [*COMMAND, *arguments], env=environment(folder, **settings), capture_output=True, encoding="utf-8", timeout=120
    )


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
