"""A service's processes, which end together as a container's do."""

import time
from contextlib import suppress

import psutil


def is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def tree(root: psutil.Process) -> list[psutil.Process]:
    try:
        return [*filter(is_alive, [root, *root.children(recursive=True)])]
    except psutil.NoSuchProcess:
        return []


def kill(roots: list[psutil.Process]) -> None:
    """All are frozen first, so that none notices another's death, or starts a child that would be missed."""
    frozen: set[psutil.Process] = set()
    while fresh := [process for root in roots for process in tree(root) if process not in frozen]:
        for process in fresh:
            frozen.add(process)
            with suppress(psutil.NoSuchProcess):
                process.suspend()
    for process in frozen:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    while any(map(is_alive, frozen)):
        time.sleep(0.01)
