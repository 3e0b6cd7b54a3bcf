"""The memory and CPU time of each service while a run lasts."""

import re
import statistics
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import psutil

from load.servers import Server


class Usage:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._megabytes: dict[str, list[float]] = defaultdict(list)
        self._cpu_before = self._cpu()

    def sample(self) -> None:
        for name, processes in self._server.processes().items():
            self._megabytes[name].append(_megabytes(processes))

    def memory_by_fifths(self) -> dict[str, list[float]]:
        """The median of each fifth of the run, since a sandbox comes and goes."""
        return {
            name: [statistics.median(samples[len(samples) * n // 5 : len(samples) * (n + 1) // 5]) for n in range(5)]
            for name, samples in self._megabytes.items()
        }

    def cpu_seconds(self) -> dict[str, float]:
        return {name: seconds - self._cpu_before[name] for name, seconds in self._cpu().items()}

    def _cpu(self) -> dict[str, float]:
        return {name: _cpu_seconds(processes) for name, processes in self._server.processes().items()}


def busy_seconds() -> float:
    """Of all the machine's cores."""
    times = psutil.cpu_times()
    return float(times.user + times.nice + times.system + times.irq + times.softirq)


def _cpu_seconds(processes: Iterable[psutil.Process]) -> float:
    total = 0.0
    for process in processes:
        with suppress(psutil.Error):
            total += sum(process.cpu_times()[:4])  # With the children that have ended.
    return total


def _megabytes(processes: Iterable[psutil.Process]) -> float:
    """Heaps, with pages that forks share counted once. Not files, nor PostgreSQL's buffers, which have a set size."""
    kilobytes = 0
    for process in processes:
        with suppress(OSError):
            sizes = Path(f"/proc/{process.pid}/smaps_rollup").read_text()
            kilobytes += sum(map(int, re.findall(r"Pss_Anon: +(\d+)", sizes)))
    return kilobytes / 1024
