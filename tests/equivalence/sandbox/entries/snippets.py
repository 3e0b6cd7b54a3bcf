"""What the tests run inside a sandbox."""

import errno
import os
import signal
import textwrap
import time
from pathlib import Path

MODULES = "ctypes, mmap, os, pathlib, resource, signal, socket, subprocess, sys, threading, time"


def run(request):
    """Runs the request's code as the body of a generator, with its other keys as variables."""
    names = {"attempt": attempt, "become": become, "wait_as": wait_as, "MIB": 2**20, **request}
    body = textwrap.indent(textwrap.dedent(request["code"]), "    ")
    exec(f"import {MODULES}\ndef snippet():\n    yield from ()\n{body}", names)
    yield from names["snippet"]()


def attempt(action):
    try:
        action()
    except OSError as error:
        return errno.errorcode[error.errno]
    return "done"


def become(name):
    Path("/proc/self/comm").write_text(name)


def wait_as(name):
    """Waits until the test has found this process by its name and sent SIGUSR1."""
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
    become(name)
    signal.sigwait([signal.SIGUSR1])


warmed_in = []


def warm():
    warmed_in.append(os.getpid())


def warm_for_ever():
    become("warming")
    time.sleep(600)


def warm_badly():
    raise RuntimeError("no such framework")


def warm_fatally():
    import ctypes

    ctypes.string_at(0)


def import_frameworks():
    import paddle  # noqa: F401
    import torch  # noqa: F401
