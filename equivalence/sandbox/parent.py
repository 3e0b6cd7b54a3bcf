"""The warm process: forks a child for each call, watches it, and reports its end. It never reads a request."""

import gc
import json
import os
import pkgutil
import select
import shutil
import signal
import socket
import tempfile
import time
from contextlib import suppress
from dataclasses import asdict

from equivalence.sandbox import child, kernel, usage
from equivalence.sandbox.plan import ORDER, READY, Plan, Report
from equivalence.sandbox.reply import Ending
from equivalence.sandbox.syscalls import Filter

SECONDS_BETWEEN_LOOKS = 0.02


class Call:
    """A child and whatever it starts."""

    def __init__(self, plan: Plan, seconds: float, to_owner: socket.socket) -> None:
        self.to_owner = to_owner
        self.from_child: socket.socket | None = None  # until the child has said whether its walls stand
        self._plan = plan
        self._deadline = time.monotonic() + seconds
        self._next_look = time.monotonic() + SECONDS_BETWEEN_LOOKS
        self._child = 0
        self._holder = 0  # process 1 of the child's namespace, whose death takes all the others along
        self._folder = ""
        self._meter: usage.Meter | None = None
        self._code: int | None = None
        self._stopped_by = 0
        self._limit: Ending | None = None
        self._failure: str | None = None
        self.killed = False

    def start(self, entry: child.Entry, syscalls: Filter | None, channel: socket.socket) -> None:
        try:
            self.from_child, to_parent = socket.socketpair()
            with to_parent:
                if not syscalls:
                    self._folder = tempfile.mkdtemp()
                self._child = self._fork_into_namespace() if syscalls else os.fork()
                if not self._child:
                    signal.set_wakeup_fd(-1)
                    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                    child.live(self._plan, entry, syscalls or self._folder, channel, to_parent)
        except OSError as error:
            self._failure, self._code = str(error), 1
            self.kill()

    def _fork_into_namespace(self) -> int:
        own = os.open("/proc/self/ns/pid", os.O_RDONLY)
        pid = None
        try:
            kernel.unshare(kernel.NEW_PIDS)
            # A second fork of this large process would double the cost of a call; a spawn copies nothing.
            self._holder = os.posix_spawnp("sleep", ["sleep", "2147483647"], {}, setsid=True)
            pid = os.fork()
            return pid
        finally:
            if pid != 0:
                kernel.put_children_in(own)
            os.close(own)

    def hear_child(self) -> None:
        if not self.from_child:
            return
        with self.from_child:
            said, handles, _flags, _address = socket.recv_fds(self.from_child, 1000, len(usage.Meter.SOURCES))
        self.from_child = None
        if handles:
            self._meter = usage.Meter(*handles)
        elif said != READY and not self.killed:
            self._failure = self._failure or said.decode(errors="replace") or "the child died while starting"

    def watch(self) -> None:
        if self._code is None:
            pid, status = os.waitpid(self._child, os.WNOHANG | os.WUNTRACED)
            if pid and os.WIFSTOPPED(status):
                self._stopped_by = os.WSTOPSIG(status)
                self.kill()
            elif pid:
                self._code = -self._stopped_by or os.waitstatus_to_exitcode(status)
                self.hear_child()
        if self.killed:
            return
        now, left = time.monotonic(), self._code is not None
        if left or now >= self._next_look:
            self._next_look = now + SECONDS_BETWEEN_LOOKS
            self._limit = self._exceeded() or (Ending.TIME if now >= self._deadline and not left else None)
        if left or self._limit:
            self.kill()

    def _exceeded(self) -> Ending | None:
        if self._meter:
            return self._meter.exceeded(self._plan.limits)
        if self._folder and self._code is None:
            return usage.exceeded_by(usage.family(self._child), self._plan.limits)
        return None

    def kill(self) -> None:
        self.killed = True
        if self._holder:
            os.kill(self._holder, signal.SIGKILL)
        elif self._code is None:
            for process in usage.family(self._child):
                with suppress(OSError):
                    os.kill(int(process.name), signal.SIGKILL)

    def report_if_over(self) -> bool:
        if self._code is None or (self._holder and not os.waitpid(self._holder, os.WNOHANG)[0]):
            return False
        if self._folder:
            shutil.rmtree(self._folder, ignore_errors=True)
        with self.to_owner, suppress(OSError):
            self.to_owner.sendall(json.dumps(asdict(Report(self._code, self._limit, self._failure))).encode())
        if self.from_child:
            self.from_child.close()
        if self._meter:
            self._meter.close()
        return True


def warm_up(plan: Plan) -> child.Entry:
    entry: child.Entry = pkgutil.resolve_name(plan.entry)
    if plan.warm:
        pkgutil.resolve_name(plan.warm)()
    gc.freeze()  # or a child's first collection would copy every page
    return entry


def serve(plan: Plan, control: socket.socket) -> None:
    """Returns when the owner hangs up."""
    syscalls = Filter(gpu=plan.gpu) if plan.isolated else None
    entry = warm_up(plan)

    woken, waker = socket.socketpair()
    waker.setblocking(False)
    signal.set_wakeup_fd(waker.fileno(), warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    control.sendall(READY)

    calls: list[Call] = []
    while True:
        sockets = [control, woken]
        sockets += [call.to_owner for call in calls if not call.killed]
        sockets += [call.from_child for call in calls if call.from_child]
        readable, _, _ = select.select(sockets, [], [], SECONDS_BETWEEN_LOOKS if calls else None)
        if woken in readable:
            woken.recv(4096)
        for call in calls:
            if call.from_child in readable:
                call.hear_child()
            if call.to_owner in readable:
                call.kill()
            call.watch()
        calls = [call for call in calls if not call.report_if_over()]
        if control in readable:
            order, descriptors, _flags, _address = socket.recv_fds(control, ORDER.size, 2)
            if not order:
                return
            for descriptor in descriptors:
                os.set_inheritable(descriptor, False)
            channel, to_owner = (socket.socket(fileno=descriptor) for descriptor in descriptors)
            calls.append(Call(plan, ORDER.unpack(order)[0], to_owner))
            with channel:
                calls[-1].start(entry, syscalls, channel)
