"""Looks at a sandbox's processes from outside."""

import time
from contextlib import suppress

import psutil


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, "The condition never came true."
        time.sleep(0.01)
    return result


def descendants():
    return set(psutil.Process().children(recursive=True))


def named(name):
    """This test's processes that have called `become(name)`."""
    found = []
    for process in descendants():
        with suppress(psutil.NoSuchProcess):
            if process.name() == name:
                found.append(process)
    return found


def are_gone(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                return False
    return True
