"""Whether this machine can make a sandbox, and what to do if it cannot."""

import ctypes
import functools
import os
import shutil
import sys

from equivalence.errors import Unavailable
from equivalence.language import Text
from equivalence.sandbox.launch import Launch, Lost, cannot_start
from equivalence.sandbox.limits import Limits
from equivalence.sandbox.plan import Plan
from equivalence.sandbox.reply import Ending
from equivalence.sandbox.syscalls import LIBRARY

NO_FORK = Text(
    "此系统不支持 fork，无法运行示例。在 Windows 上请使用 WSL 2。",
    "This system has no fork, so it cannot run examples. On Windows, use WSL 2.",
)
NOT_LINUX = Text(
    "沙箱需要 Linux。请使用 Linux 主机、虚拟机或容器。",
    "The sandbox needs Linux. Use a Linux machine, virtual machine or container.",
)
NO_BUBBLEWRAP = Text(
    "未安装 bubblewrap（bwrap）。请安装它，例如 apt install bubblewrap。",
    "bubblewrap (bwrap) is not installed. Install it, for example with: apt install bubblewrap",
)
NO_SECCOMP = Text(
    "未安装 libseccomp。请安装它，例如 apt install libseccomp2。",
    "libseccomp is not installed. Install it, for example with: apt install libseccomp2",
)
REMEDY = Text(
    "系统须允许普通用户创建用户命名空间并挂载 /proc，且 Python 及其软件包对该用户可读。"
    "sysctl、AppArmor 与 Docker 的设置见 docs/sandbox.md。",
    "An unprivileged user must be allowed to make user namespaces, to mount /proc and to read Python and its packages. "
    "docs/sandbox.md has the settings for sysctl, AppArmor and Docker.",
)


@functools.cache
def missing_sandbox() -> Text | None:
    """Why no sandbox can be made here. It makes an empty call through a real one, once for each process."""
    if missing := missing_parts(isolated=True):
        return missing
    launch = Launch(Plan("builtins:iter", None, Limits(), gpu=False, isolated=True), ())
    try:
        reply = launch.call(b"[]\n", Limits().seconds)
        if reply.ending is Ending.FINISHED:
            return None
        cause = reply.detail
    except Unavailable as error:
        cause = error.reason
    except Lost:
        cause = cannot_start("").reason
    finally:
        launch.end()
    return Text(cause.zh + REMEDY.zh, f"{cause.en} {REMEDY.en}")


def missing_parts(*, isolated: bool) -> Text | None:
    """What can be told without starting anything."""
    if not hasattr(os, "fork"):
        return NO_FORK
    if not isolated:
        return None
    if not sys.platform.startswith("linux"):
        return NOT_LINUX
    if not shutil.which("bwrap"):
        return NO_BUBBLEWRAP
    try:
        ctypes.CDLL(LIBRARY)
    except OSError:
        return NO_SECCOMP
    return None
