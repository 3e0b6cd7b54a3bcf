"""The first process in the sandbox. It starts the parent, and ends everything when either that or the owner goes.

Standard input is the owner's lifeline. The parent could not watch it while it is busy importing.
"""

import os
import select
import shutil
import signal
import socket
import sys
import tempfile
import traceback
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from equivalence.sandbox import copier, kernel, parent
from equivalence.sandbox.plan import Plan


def main(plan: Plan, control: socket.socket) -> None:
    control.set_inheritable(False)
    folder = None
    if plan.isolated:
        _gain_namespaces()
    else:
        folder = os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = tempfile.mkdtemp(prefix="precedent-")
        os.chdir(folder)
    pid = os.fork()
    if not pid:
        _be_parent(plan, control)
    control.close()
    try:
        _wait_for_an_end(pid)
    finally:
        for kill in (os.killpg, os.kill):
            with suppress(OSError):
                kill(pid, signal.SIGKILL)
        if folder:
            shutil.rmtree(folder, ignore_errors=True)


def _gain_namespaces() -> None:
    """Lets the parent make namespaces for its children. The rights hold in here only, and bwrap's mounts are locked."""
    user, group = os.getuid(), os.getgid()
    kernel.unshare(kernel.NEW_USERS | kernel.NEW_MOUNTS | kernel.NEW_PIDS)
    Path("/proc/self/setgroups").write_text("deny")
    Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
    Path("/proc/self/gid_map").write_text(f"{group} {group} 1")


def _be_parent(plan: Plan, control: socket.socket) -> NoReturn:
    try:
        os.setpgid(0, 0)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        if plan.is_template:
            copier.serve(plan, control, keep=main)
        else:
            parent.serve(plan, control)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def _wait_for_an_end(pid: int) -> None:
    """A stopped parent watches nobody, so that counts as an end too."""
    woken, waker = socket.socketpair()
    waker.setblocking(False)
    signal.set_wakeup_fd(waker.fileno())
    signal.signal(signal.SIGCHLD, lambda *_: None)
    while not (change := os.waitpid(pid, os.WNOHANG | os.WUNTRACED))[0]:
        readable, _, _ = select.select([sys.stdin.fileno(), woken.fileno()], [], [])
        if woken.fileno() not in readable:
            break
        woken.recv(4096)
    signal.set_wakeup_fd(-1)
    if os.WIFSIGNALED(change[1]):  # The owner quotes the last line, which would otherwise be some import's warning.
        print(signal.strsignal(os.WTERMSIG(change[1])), file=sys.stderr)


if __name__ == "__main__":
    main(Plan.loads(sys.argv[1]), socket.socket(fileno=int(sys.argv[2])))
