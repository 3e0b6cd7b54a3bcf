"""One call: puts up its own walls, then runs the entry. Untrusted code runs here and nowhere else."""

import json
import os
import re
import resource
import socket
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from equivalence.sandbox import channel, kernel
from equivalence.sandbox.limits import FILES, GIB, OPEN_FILES
from equivalence.sandbox.plan import READY, Plan
from equivalence.sandbox.syscalls import Filter
from equivalence.sandbox.usage import SCRATCH, Meter, sizes

Entry = Callable[[Any], Iterable[object]]

_CHANNEL = 3


def live(plan: Plan, entry: Entry, walls: Filter | str, to_owner: socket.socket, to_parent: socket.socket) -> NoReturn:
    """`walls` is the filter to load, or without isolation only a folder to work in."""
    try:
        try:
            handles = _isolate(plan, walls) if isinstance(walls, Filter) else _move_into(walls)
        except Exception as error:
            to_parent.sendall(str(error).encode(errors="replace") or b"?")
        else:
            socket.send_fds(to_parent, [READY], handles)
            _keep_only(to_owner.fileno())
            _set_limits(plan)
            _answer(entry)
            os._exit(0)
    finally:
        os._exit(1)


def _isolate(plan: Plan, syscalls: Filter) -> list[int]:
    """Returns what the parent needs for a Meter. The fork has already brought a new process namespace."""
    os.setsid()
    kernel.unshare(kernel.NEW_MOUNTS | kernel.NEW_IPC | kernel.NEW_NETWORK)
    kernel.mount("proc", "/proc", "proc", kernel.NO_SUID_OR_DEVICES | kernel.NO_EXEC)
    options = f"size={plan.limits.disk},nr_inodes={FILES},mode=700"
    kernel.mount("tmpfs", SCRATCH, "tmpfs", kernel.NO_SUID_OR_DEVICES, options)
    kernel.mount(SCRATCH, "/dev/shm", flags=kernel.BIND)
    os.chdir(SCRATCH)
    # If the machine runs short before the parent looks, the kernel should pick this process.
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")
    handles = [os.open(source, os.O_RDONLY) for source in Meter.SOURCES]
    # The kernel counts processes for each user namespace. This one maps no user, so none can be made inside it.
    kernel.unshare(kernel.NEW_USERS)
    kernel.drop_capabilities()
    syscalls.load()
    return handles


def _move_into(folder: str) -> list[int]:
    os.chdir(folder)
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = folder
    return []


def _set_limits(plan: Plan) -> None:
    """The parent's watch names the limit that was passed. These bound what can happen between two of its looks."""
    limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_NOFILE: OPEN_FILES}
    if plan.isolated:
        limits[resource.RLIMIT_NPROC] = plan.limits.processes + _spare_processes()
    else:
        limits[resource.RLIMIT_FSIZE] = plan.limits.disk
    status = Path("/proc/self/status")
    if not plan.gpu and status.exists():  # CUDA reserves far more addresses than there is memory.
        limits[resource.RLIMIT_AS] = sizes(status)["VmSize"] + 2 * plan.limits.memory + GIB
    for kind, wanted in limits.items():
        _soft, hard = resource.getrlimit(kind)
        value = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        resource.setrlimit(kind, (value, value))


def _spare_processes() -> int:
    """One, for the parent to notice. Before Linux 5.14 all the user's processes on the machine count as well."""
    version = tuple(map(int, re.findall(r"\d+", os.uname().release)[:2]))
    return 1 if version >= (5, 14) else 4096


def _keep_only(descriptor: int) -> None:
    """Above all, this closes the parent's sockets to the owner and to other calls."""
    os.dup2(descriptor, _CHANNEL, inheritable=False)
    null = os.open(os.devnull, os.O_RDWR)
    for standard in range(_CHANNEL):
        os.dup2(null, standard)
    os.closerange(_CHANNEL + 1, max(map(int, os.listdir("/dev/fd"))) + 1)  # noqa: PTH208


def _answer(entry: Entry) -> None:
    pid = os.getpid()
    with open(_CHANNEL, "rb", closefd=False) as requests, open(_CHANNEL, "wb", closefd=False) as replies:

        def send(mark: bytes, value: object = None) -> None:
            if os.getpid() != pid:  # The snippet forked, and its copy has run on to here.
                os._exit(0)
            replies.write(channel.line(mark, value))
            replies.flush()

        try:
            for message in entry(json.loads(requests.readline())):
                send(channel.YIELDED, message)
        except MemoryError:
            send(channel.OUT_OF_MEMORY)
        except BaseException as error:
            send(channel.RAISED, f"{type(error).__name__}: {error}"[:1000])
        else:
            send(channel.RETURNED)
