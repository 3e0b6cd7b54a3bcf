"""Becomes `nobody`, then bwrap. Started by root, bwrap would leave the sandbox root's user id, which no limit binds.

Python often lies where `nobody` cannot go (/root) or cannot read (a umask of 077). So its folders are first
mounted elsewhere, in a mount namespace that only this process has, and as `nobody`'s own where the kernel can.

Arguments: those folders, `--`, and bwrap's command line.
"""

import os
import signal
import sys
from pathlib import Path

from equivalence.sandbox import kernel
from equivalence.sandbox.plan import NOBODY

_STAGE = Path("/tmp")


def main(sources: list[str], command: list[str]) -> None:
    program = os.open(command[0], os.O_RDONLY)
    os.umask(0o022)
    try:
        kernel.unshare(kernel.NEW_MOUNTS)
    except PermissionError:  # root in a container, where Python is usually open to all
        staged = {}
    else:
        staged = _stage(sources)
    for position, word in enumerate(command[:-1]):
        if word == "--ro-bind":
            command[position + 1] = staged.get(command[position + 1], command[position + 1])
    os.setgroups([])
    os.setresgid(NOBODY, NOBODY, NOBODY)
    os.setresuid(NOBODY, NOBODY, NOBODY)
    os.execve(program, command, {})


def _stage(sources: list[str]) -> dict[str, str]:
    kernel.mount("", "/", flags=kernel.RECURSIVE | kernel.SLAVE)
    opened = {source: os.open(source, os.O_PATH) for source in sources}
    kernel.mount("tmpfs", str(_STAGE), "tmpfs", options="mode=755")
    staged = {}
    for number, (source, descriptor) in enumerate(opened.items()):
        handle, target = Path(f"/proc/self/fd/{descriptor}"), _STAGE / str(number)
        if handle.is_dir():
            target.mkdir()
        else:
            target.touch()
        staged[source] = str(target)
        status = handle.stat()
        try:
            kernel.mount_with_other_owners(descriptor, str(target), _as_nobody(status.st_uid, status.st_gid))
        except OSError:  # before Linux 5.12, or on a file system that cannot
            kernel.mount(str(handle), str(target), flags=kernel.BIND | kernel.RECURSIVE)
    return staged


def _as_nobody(user: int, group: int) -> int:
    """Opens a user namespace that turns this user and group into `nobody`."""
    pid = os.fork()
    if not pid:
        try:
            kernel.unshare(kernel.NEW_USERS)
        finally:
            os.kill(os.getpid(), signal.SIGSTOP)
            os._exit(0)
    try:
        os.waitpid(pid, os.WUNTRACED)
        Path(f"/proc/{pid}/uid_map").write_text(f"{user} {NOBODY} 1")
        Path(f"/proc/{pid}/gid_map").write_text(f"{group} {NOBODY} 1")
        return os.open(f"/proc/{pid}/ns/user", os.O_RDONLY)
    finally:
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)


if __name__ == "__main__":
    divide = sys.argv.index("--")
    main(sys.argv[1:divide], sys.argv[divide + 1 :])
