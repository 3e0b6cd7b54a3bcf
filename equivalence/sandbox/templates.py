"""New sandboxes without a new warm-up: each is a fork of one that has warmed up and never runs a call."""

import socket
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from equivalence.sandbox.launch import Launch
from equivalence.sandbox.plan import COPY, Plan


class Templates:
    """One for each kind of isolated sandbox that is asked for. It starts with the first, and again if it has died."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._started: dict[tuple[Plan, tuple[Path, ...]], _Template] = {}

    def copy(self, plan: Plan, import_folders: Sequence[Path]) -> Launch:
        key = plan, tuple(import_folders)
        with self._lock:
            template = self._started.get(key)
            if not template or template.is_over:
                if template:
                    template.end()
                template = self._started[key] = _Template(replace(plan, is_template=True), import_folders)
            return _Copy(plan, template)

    def close(self) -> None:
        """Their copies end with them."""
        with self._lock:
            while self._started:
                self._started.popitem()[1].end()


class _Template(Launch):
    @property
    def is_over(self) -> bool:
        """Its socket closes before its copies die of that, while bwrap's end is heard of only after theirs."""
        try:
            return not self._control.recv(1, socket.MSG_DONTWAIT)
        except OSError as error:
            return not isinstance(error, BlockingIOError)

    def order(self, *ends: socket.socket) -> None:
        """The order waits in the socket until the warm-up is over."""
        with suppress(OSError), self._turn:  # If the template has gone, the copy's sockets just close.
            socket.send_fds(self._control, [COPY], [end.fileno() for end in ends])


class _Copy(Launch):
    def __init__(self, plan: Plan, template: _Template) -> None:
        self._template = template
        self._complaints, self._their_complaints = socket.socketpair()
        self._is_dismissed = False
        super().__init__(plan, ())

    def _attend(self, import_folders: Sequence[Path], control: socket.socket, lifeline: socket.socket) -> None:
        with control, lifeline, self._their_complaints:
            self._template.order(control, lifeline, self._their_complaints)
        with self._complaints, suppress(OSError):
            self._listen(self._complaints.fileno())

    def hang_up(self) -> None:
        self._is_dismissed = True
        super().hang_up()
        if not self._ready:  # No call has run, so there is nothing to wait for, least of all the warm-up.
            with suppress(OSError):
                self._complaints.shutdown(socket.SHUT_RD)

    def _kill(self) -> None:
        self._template.end()

    def _why_not_started(self) -> bytes:
        """The template may be at fault, so the next copy gets a new one."""
        if not self._is_dismissed:
            self._template.end()
        return super()._why_not_started() or self._template._complaint
