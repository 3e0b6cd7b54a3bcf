"""Looks at a sandbox's processes from outside."""

from contextlib import suppress

import psutil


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
