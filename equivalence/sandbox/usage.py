"""Measures a call from outside, through /proc. It needs no control group."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from equivalence.sandbox.limits import Limits
from equivalence.sandbox.reply import Ending

SCRATCH = "/tmp"
_BYTES_IN_A_SOCKET = 512 * 1024  # a default buffer of 208 KiB, and a last message as large


class Meter:
    """Holds a call's own /proc and /tmp open, so that nothing the call does can hide them."""

    SOURCES = ("/proc", SCRATCH, "/proc/self/net/sockstat")  # which the child opens, before it runs anything

    def __init__(self, proc: int, scratch: int, sockets: int) -> None:
        self._sockets = sockets
        self._proc = proc
        self._scratch = scratch

    def exceeded(self, limits: Limits) -> Ending | None:
        disk = os.fstatvfs(self._scratch)
        if not disk.f_bfree or not disk.f_ffree:
            return Ending.DISK
        proc = Path(f"/proc/self/fd/{self._proc}")
        # Process 1 only holds the namespace open.
        processes = [path for path in proc.iterdir() if path.name.isdigit() and path.name != "1"]
        sockets = int(os.pread(self._sockets, 100, 0).split()[2])  # "sockets: used 3"
        files = (disk.f_blocks - disk.f_bfree) * disk.f_frsize
        return exceeded_by(processes, limits, elsewhere=files + sockets * _BYTES_IN_A_SOCKET)

    def close(self) -> None:
        for descriptor in (self._proc, self._scratch, self._sockets):
            os.close(descriptor)


def family(pid: int) -> list[Path]:
    """A process and its descendants, as far as they can be traced without a namespace."""
    found = [Path(f"/proc/{pid}")]
    for process in found:
        for thread in _threads(process):
            with suppress(OSError):
                found += [Path("/proc", child) for child in (thread / "children").read_text().split()]
    return found


def exceeded_by(processes: Iterable[Path], limits: Limits, *, elsewhere: int = 0) -> Ending | None:
    """`elsewhere` is memory that the call holds outside its processes."""
    threads = [_threads(process) for process in processes]
    if sum(map(len, threads)) > limits.processes:
        return Ending.PROCESSES
    resident = dict(filter(None, map(_resident, threads)))
    # Forks share most of their pages. Dividing those up is slow, so it waits until the plain sum is too high.
    room = limits.memory - elsewhere
    if sum(map(_whole, resident.values())) > room and sum(_share(*each) for each in resident.items()) > room:
        return Ending.MEMORY
    return None


def sizes(path: Path) -> dict[str, int]:
    """The lines of a /proc file that give a size, in bytes."""
    rows = (row.split() for row in path.read_bytes().split(b"\n"))
    return {
        row[0].decode().removesuffix(":"): int(row[1]) * 1024
        for row in rows
        if len(row) == 3 and row[1].isdigit() and row[2] == b"kB"
    }


def _threads(process: Path) -> list[Path]:
    try:
        return list((process / "task").iterdir())
    except OSError:
        return []


def _resident(threads: list[Path]) -> tuple[Path, dict[str, int]] | None:
    # A main thread that has left shows no memory, although the others still hold it.
    for thread in threads:
        with suppress(OSError):
            if "VmRSS" in (status := sizes(thread / "status")):
                return thread, status
    return None


def _whole(status: dict[str, int]) -> int:
    return status["VmRSS"] - status.get("RssFile", 0) + status.get("VmSwap", 0) + status.get("VmPTE", 0)


def _share(thread: Path, status: dict[str, int]) -> int:
    try:
        shares = sizes(thread / "smaps_rollup")
        return shares["Pss_Anon"] + shares["Pss_Shmem"] + shares["SwapPss"] + status["VmPTE"]
    except (OSError, KeyError):
        return _whole(status) if _resident([thread]) else 0
