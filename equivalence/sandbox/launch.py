"""One started sandbox, as its owner sees it."""

import json
import os
import selectors
import socket
import subprocess
import threading
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from equivalence.errors import Unavailable
from equivalence.language import Text
from equivalence.sandbox import channel, reply
from equivalence.sandbox.command import command_for
from equivalence.sandbox.limits import Limits
from equivalence.sandbox.plan import ORDER, READY, Plan, Report
from equivalence.sandbox.reply import Ending, Reply

SECONDS_TO_WARM = 300
# How long the trusted side may take over something that normally takes milliseconds.
SECONDS_OF_GRACE = 30


class Lost(Exception):
    """The parent went away during a call, perhaps through another call's doing."""

    def __init__(self, messages: list[object]) -> None:
        self.messages = messages


class Launch:
    def __init__(self, plan: Plan, import_folders: Sequence[Path]) -> None:
        self._plan = plan
        self._control, their_control = socket.socketpair()
        self._lifeline, their_lifeline = socket.socketpair()
        self._process: subprocess.Popen[bytes] | None = None
        self._complaint = b""
        self._ready = False
        self._turn = threading.Lock()  # at the control socket
        self._ending = threading.Lock()
        # bwrap dies with the thread that started it, so that thread has to last as long as the sandbox.
        self._thread = threading.Thread(
            target=self._attend, args=(import_folders, their_control, their_lifeline), name="sandbox", daemon=True
        )
        self._thread.start()

    def _attend(self, import_folders: Sequence[Path], control: socket.socket, lifeline: socket.socket) -> None:
        try:
            with control, lifeline, ExitStack() as passed:
                command = command_for(self._plan, import_folders, control.fileno())
                for descriptor in command.descriptors:
                    passed.callback(os.close, descriptor)
                self._process = subprocess.Popen(
                    command.arguments,
                    env=command.environment,
                    cwd="/",
                    stdin=lifeline.fileno(),
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.PIPE,
                    pass_fds=[control.fileno(), *command.descriptors],
                    start_new_session=True,  # Ctrl-C is for the owner to handle
                )
        except OSError as error:
            self._complaint = str(error).encode(errors="replace")
            return
        with self._process as process:
            if process.stderr:
                self._listen(process.stderr.fileno())

    def _listen(self, complaints: int) -> None:
        while more := os.read(complaints, 65536):
            self._complaint = (self._complaint + more)[-2000:]

    @property
    def has_died(self) -> bool:
        """Not true of one that never started: starting it again would fail again."""
        return self._ready and not self._thread.is_alive()

    def call(self, request: bytes, seconds: float) -> Reply:
        limits = replace(self._plan.limits, seconds=seconds)
        self._wait_until_warm()
        data, their_data = socket.socketpair()
        reports, their_reports = socket.socketpair()
        with data, reports:
            try:
                with their_data, their_reports, self._turn:
                    socket.send_fds(self._control, [ORDER.pack(seconds)], [their_data.fileno(), their_reports.fileno()])
            except OSError:
                raise Lost([]) from None
            return _Exchange(request, limits, data, reports).finish()

    def _wait_until_warm(self) -> None:
        with self._turn:
            if not self._ready:
                with suppress(OSError):
                    self._control.settimeout(SECONDS_TO_WARM)
                    self._ready = self._control.recv(1) == READY
                    self._control.settimeout(SECONDS_OF_GRACE)
                    if not self._ready:  # The parent has died. Let the keeper say of what.
                        self._thread.join(SECONDS_OF_GRACE)
            if self._ready:
                return
        raise cannot_start(self._why_not_started().decode(errors="replace").strip().rpartition("\n")[2])

    def _why_not_started(self) -> bytes:
        self.end()
        return self._complaint

    def _kill(self) -> None:
        if self._process:
            self._process.kill()

    def hang_up(self) -> None:
        """Tells the keeper to end everything, without waiting for it."""
        with suppress(OSError):
            self._lifeline.shutdown(socket.SHUT_RDWR)

    def end(self) -> None:
        """Returns when nothing is left of it. Any thread may call this, at any time and more than once."""
        with self._ending:
            self.hang_up()
            self._thread.join(SECONDS_OF_GRACE)
            if self._thread.is_alive():
                self._kill()
                self._thread.join(SECONDS_OF_GRACE)
            self._lifeline.close()
            with suppress(OSError):
                self._control.shutdown(socket.SHUT_RDWR)  # wakes whoever waits for the warm-up
            with self._turn:
                self._control.close()


class _Exchange:
    """Sends one request, and reads until the parent reports that the call's last process has gone."""

    def __init__(self, request: bytes, limits: Limits, data: socket.socket, reports: socket.socket) -> None:
        self._unsent = memoryview(request)
        self._limits = limits
        self._data = data
        self._reports = reports
        self._reader = channel.Reader(limits.output)
        self._fault: channel.TooMuch | channel.Garbage | None = None
        data.setblocking(False)

    def finish(self) -> Reply:
        deadline = time.monotonic() + self._limits.seconds + SECONDS_OF_GRACE
        with selectors.DefaultSelector() as selector:
            selector.register(self._reports, selectors.EVENT_READ)
            selector.register(self._data, selectors.EVENT_READ | selectors.EVENT_WRITE)
            while events := selector.select(deadline - time.monotonic()):
                if any(key.fileobj is self._reports for key, _mask in events):
                    return self._conclude()
                if self._unsent and not self._send():
                    selector.modify(self._data, selectors.EVENT_READ)
                with suppress(BlockingIOError):
                    if not self._receive():
                        selector.unregister(self._data)
        raise Lost(self._reader.messages)

    def _send(self) -> bool:
        """Whether there is more to send."""
        try:
            self._unsent = self._unsent[self._data.send(self._unsent) :]
        except BlockingIOError:
            pass
        except OSError:  # The child has gone, and the report will say why.
            self._unsent = memoryview(b"")
        return bool(self._unsent)

    def _receive(self) -> bool:
        """Whether more may come."""
        if self._fault:
            return False
        try:
            data = self._data.recv(2**18)
            self._reader.feed(data)
        except ConnectionError:
            return False
        except (channel.TooMuch, channel.Garbage) as fault:
            self._fault = fault
            with suppress(OSError):
                self._reports.shutdown(socket.SHUT_WR)
            return False
        return bool(data)

    def _conclude(self) -> Reply:
        with suppress(BlockingIOError):
            while self._receive():
                pass
        try:
            report = Report(**json.loads(self._reports.recv(65536)))
        except (OSError, ValueError):
            raise Lost(self._reader.messages) from None
        if report.failure:
            raise cannot_start(report.failure)
        return Reply(self._reader.messages, *self._ending(report))

    def _ending(self, report: Report) -> tuple[Ending, Text]:
        mark, value = self._reader.last or (None, None)
        if report.limit:
            limit = Ending(report.limit)
        elif isinstance(self._fault, channel.TooMuch):
            limit = Ending.OUTPUT
        elif self._fault:
            return Ending.CRASH, reply.GARBAGE
        elif mark == channel.OUT_OF_MEMORY:
            limit = Ending.MEMORY
        elif mark == channel.RAISED:
            return Ending.CRASH, reply.raised(str(value))
        elif mark == channel.RETURNED and report.code == 0:
            return Ending.FINISHED, reply.FINISHED
        else:
            return Ending.CRASH, reply.exited(report.code)
        return limit, reply.over_limit(limit, self._limits)


def cannot_start(cause: str) -> Unavailable:
    if cause := reply.printable(cause):
        return Unavailable(Text(f"沙箱无法启动（{cause}）。", f"The sandbox could not start ({cause})."))
    return Unavailable(
        Text(
            f"沙箱在启动时被终止，或未能在 {SECONDS_TO_WARM} 秒内就绪。",
            f"The sandbox was killed while starting, or was not ready within {SECONDS_TO_WARM} s.",
        )
    )
