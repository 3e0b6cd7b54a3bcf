"""A template's process: warms up once, then forks a new sandbox for each order. It never sees a call."""

import os
import signal
import socket
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from equivalence.sandbox import parent
from equivalence.sandbox.plan import COPY, Plan

Keeper = Callable[[Plan, socket.socket], None]

# About a third of an ordinary process's share of a busy core. With much less, a call would run out of time.
NICENESS = 5


def serve(plan: Plan, control: socket.socket, keep: Keeper) -> None:
    """Returns when the owner hangs up."""
    os.nice(NICENESS)
    parent.warm_up(plan)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # The kernel clears away the copies that end.
    while True:
        order, descriptors, _flags, _address = socket.recv_fds(control, len(COPY), 3)
        if not order:
            return
        if not os.fork():
            control.close()
            _be_keeper(plan.of_a_copy(), keep, *descriptors)
        for descriptor in descriptors:
            os.close(descriptor)


def _be_keeper(plan: Plan, keep: Keeper, control: int, lifeline: int, complaints: int) -> NoReturn:
    try:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        for descriptor, standard in ((lifeline, 0), (complaints, 2)):
            os.dup2(descriptor, standard)
            os.close(descriptor)
        keep(plan, socket.socket(fileno=control))
        # The owner takes this process's end to mean that nothing of the copy is left.
        with suppress(ChildProcessError):
            os.wait()
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(0)
