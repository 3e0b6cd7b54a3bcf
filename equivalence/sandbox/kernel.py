"""The Linux calls that Python 3.11's `os` lacks."""

import ctypes
import functools
import os
import struct

NEW_MOUNTS = 0x0002_0000
NEW_IPC = 0x0800_0000
NEW_USERS = 0x1000_0000
NEW_PIDS = 0x2000_0000
NEW_NETWORK = 0x4000_0000

NO_SUID_OR_DEVICES = 0x2 | 0x4
NO_EXEC = 0x8
BIND = 0x1000
RECURSIVE = 0x4000
SLAVE = 0x8_0000

# Calls added since Linux 5.1 have one number on all common processors.
_OPEN_TREE, _MOVE_MOUNT, _MOUNT_SETATTR = 428, 429, 442
_CURRENT_FOLDER = -100


def unshare(namespaces: int) -> None:
    _call("unshare", namespaces)


def put_children_in(pid_namespace: int) -> None:
    _call("setns", pid_namespace, NEW_PIDS)


def mount(source: str, target: str, kind: str = "", flags: int = 0, options: str = "") -> None:
    _call("mount", os.fsencode(source), os.fsencode(target), kind.encode(), flags, options.encode())


def mount_with_other_owners(source: int, target: str, user_namespace: int) -> None:
    """Binds an open path so that its files' owners are translated as in the namespace (an idmapped mount)."""
    clone, empty_path, recursive, idmap, from_descriptor = 0x1, 0x1000, 0x8000, 0x10_0000, 0x4
    tree = _call("syscall", _OPEN_TREE, source, b"", clone | empty_path | recursive | os.O_CLOEXEC)
    try:
        attributes = struct.pack("4Q", idmap, 0, 0, user_namespace)
        _call("syscall", _MOUNT_SETATTR, tree, b"", empty_path | recursive, attributes, len(attributes))
        _call("syscall", _MOVE_MOUNT, tree, b"", _CURRENT_FOLDER, os.fsencode(target), from_descriptor)
    finally:
        os.close(tree)


def drop_capabilities() -> None:
    version_3, this_process = 0x2008_0522, 0
    _call("capset", struct.pack("Ii", version_3, this_process), bytes(24))


@functools.cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def _call(name: str, *arguments: int | bytes) -> int:
    words = (ctypes.c_long(argument) if isinstance(argument, int) else argument for argument in arguments)
    result: int = getattr(_libc(), name)(*words)
    if result < 0:
        code = ctypes.get_errno()
        raise OSError(code, f"{name}: {os.strerror(code)}")
    return result
