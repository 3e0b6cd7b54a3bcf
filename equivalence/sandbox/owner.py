"""The sandbox as its callers use it."""

import json
import os
import threading
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from equivalence.errors import Unavailable
from equivalence.language import Text
from equivalence.sandbox.launch import Launch, Lost
from equivalence.sandbox.limits import Limits
from equivalence.sandbox.plan import Plan
from equivalence.sandbox.probe import missing_parts
from equivalence.sandbox.reply import PARENT_LOST, Ending, Reply
from equivalence.sandbox.templates import Templates

CLOSED = Text("沙箱已关闭。", "The sandbox was closed.")


class Sandbox:
    """Calls `entry`, a generator function named as "module:function", in a fresh process each time.

    `warm` names a function that runs once, before any fork. The constructor does not wait for it.
    Both are imported from this package, the installed packages or `import_folders`.
    `isolated=False` keeps the protocol and some limits, but has no walls.
    With `templates`, an isolated sandbox is copied from one of them, and needs no warm-up of its own.

    It belongs to the process that made it: a fork of that process must make its own.
    """

    def __init__(
        self,
        entry: str,
        *,
        warm: str | None = None,
        limits: Limits = Limits(),  # noqa: B008
        gpu: bool = False,
        isolated: bool = True,
        import_folders: Sequence[Path] = (),
        templates: Templates | None = None,
    ) -> None:
        self._plan = Plan(entry, warm, limits, gpu, isolated)
        self._import_folders = tuple(import_folders)
        self._start = templates.copy if templates and isolated else Launch
        self._lock = threading.Lock()
        self._launches: set[Launch] = set()
        self._closed = False
        self._missing = missing_parts(isolated=isolated)
        self._shared = None if self._missing else self._launch()
        weakref.finalize(self, _end_forgotten, self._launches, os.getpid())

    def run(self, request: object, *, seconds: float | None = None) -> Reply:
        """Safe to call from several threads at once. The time for warming up is not part of `seconds`."""
        line = json.dumps(request).encode("ascii") + b"\n"
        seconds = self._plan.limits.seconds if seconds is None else max(seconds, 0.001)
        try:
            with self._lock:
                shared = self._running()
            try:
                return shared.call(line, seconds)
            except Lost:
                self._end(shared)
            return self._run_alone(line, seconds)
        except Unavailable:
            if self._closed:
                raise Unavailable(CLOSED) from None
            raise

    def close(self) -> None:
        with self._lock:
            self._closed = True
            launches = list(self._launches)
        for launch in launches:
            self._end(launch)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def _run_alone(self, line: bytes, seconds: float) -> Reply:
        """Nobody can tell which call brought a parent down, so each of them gets one to itself."""
        with self._lock:
            alone = self._launch()
        try:
            return alone.call(line, seconds)
        except Lost as lost:
            if self._closed:
                raise Unavailable(CLOSED) from None
            return Reply(lost.messages, Ending.CRASH, PARENT_LOST)
        finally:
            self._end(alone)

    def _running(self) -> Launch:
        if self._missing:
            raise Unavailable(self._missing)
        if self._shared and self._shared.has_died:
            self._shared.end()
            self._launches.discard(self._shared)
        if not self._shared or self._shared not in self._launches:
            self._shared = self._launch()
        return self._shared

    def _launch(self) -> Launch:
        if self._closed:
            raise Unavailable(CLOSED)
        launch = self._start(self._plan, self._import_folders)
        self._launches.add(launch)
        return launch

    def _end(self, launch: Launch) -> None:
        launch.end()
        with self._lock:
            self._launches.discard(launch)


def _end_forgotten(launches: set[Launch], owner: int) -> None:
    if os.getpid() == owner:
        for launch in list(launches):
            launch.hang_up()
