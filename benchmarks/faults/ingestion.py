"""One `precedent ingest` that lasts the whole drill: it reads a pipe, and is run again whenever it is cut off."""

import subprocess
import threading
from contextlib import suppress
from typing import Self

from stack import Stack

from .waiting import until

REPOSITORY = "drill/command"
# The command reads a megabyte at a time, and must have stored something before the first kill.
FIRST_SHARE = 0.55
_PIECE_BYTES = 1 << 16


class SlowIngestion:
    def __init__(self, stack: Stack, export: bytes) -> None:
        self._stack, self._export = stack, export
        self._process: subprocess.Popen[bytes] | None = None
        self._leaving = threading.Event()
        self._thread = threading.Thread(target=self._run_until_done, daemon=True)
        # The exit status of each run.
        self.endings: list[int] = []
        self.allow(0)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_error: object) -> None:
        self._leaving.set()
        self.kill()
        self._thread.join()

    @property
    def is_running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def allow(self, progress: float) -> None:
        """From 0 to 1: how much of the rest of the export it is given."""
        self._allowed = round(len(self._export) * (1 - (1 - FIRST_SHARE) * (1 - progress)))

    def kill(self) -> None:
        if self._process:
            self._process.kill()

    def finish(self) -> None:
        self.allow(1)
        until("`precedent ingest` to succeed", lambda: not self._thread.is_alive())

    def _run_until_done(self) -> None:
        while 0 not in self.endings and not self._leaving.wait(2 if self.endings else 0):
            self.endings.append(self._run())

    def _run(self) -> int:
        command, environment = ["precedent", "ingest", "-"], self._stack.environment("web")
        with (self._stack.folder / "ingest.log").open("ab") as log:
            process = subprocess.Popen(
                command, bufsize=0, stdin=subprocess.PIPE, stdout=log, stderr=log, env=environment
            )
        self._process, sent = process, 0
        assert process.stdin
        with suppress(BrokenPipeError), process.stdin:
            while sent < len(self._export) and process.poll() is None and not self._leaving.is_set():
                if sent < self._allowed:
                    sent += process.stdin.write(self._export[sent : min(sent + _PIECE_BYTES, self._allowed)])
                else:
                    self._leaving.wait(0.05)
        return process.wait()
