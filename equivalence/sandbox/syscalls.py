"""The system calls that a child is refused, by way of libseccomp."""

import ctypes
import errno
import mmap
import os
import socket

from equivalence.sandbox.kernel import NEW_USERS

LIBRARY = "libseccomp.so.2"

# Ways to change the walls, to reach what namespaces do not divide, or into parts of the kernel that no example needs.
_REFUSED = (
    *("unshare", "setns", "mount", "umount2", "pivot_root", "chroot", "open_by_handle_at"),
    *("ptrace", "process_vm_readv", "process_vm_writev", "add_key", "keyctl", "request_key", "syslog"),
    *("bpf", "perf_event_open", "userfaultfd", "io_uring_setup", "inotify_init", "inotify_init1", "fanotify_init"),
)
# Ways to hold memory that shows in no process and in no folder, so that the parent could not count it.
_UNCOUNTED = ("memfd_create", "memfd_secret", "shmget", "msgget", "semget", "mq_open", "vmsplice")

_ALLOW, _FAIL_WITH = 0x7FFF_0000, 0x0005_0000
_GREATER, _MASKED_EQUAL = 6, 7


class _Test(ctypes.Structure):
    _fields_ = (
        ("argument", ctypes.c_uint),
        ("operator", ctypes.c_int),
        ("first", ctypes.c_uint64),
        ("second", ctypes.c_uint64),
    )


def _has_bits(argument: int, bits: int) -> _Test:
    return _Test(argument, _MASKED_EQUAL, bits, bits)


def _is(argument: int, value: int) -> _Test:
    """The kernel reads only the low half of an int's register, so the other must not matter here either."""
    return _Test(argument, _MASKED_EQUAL, 0xFFFF_FFFF, value)


class Filter:
    """Built once in the parent, and loaded by each child."""

    def __init__(self, *, gpu: bool) -> None:
        self._library = ctypes.CDLL(LIBRARY)
        self._library.seccomp_init.restype = ctypes.c_void_p
        self._context = ctypes.c_void_p(self._library.seccomp_init(_ALLOW))
        for name in _REFUSED:
            self._refuse(name)
        for name in _UNCOUNTED:
            if not (gpu and name == "memfd_create"):
                self._refuse(name)
        if not gpu:  # CUDA makes pinned memory like this.
            self._refuse("mmap", _has_bits(3, mmap.MAP_SHARED | mmap.MAP_ANONYMOUS))
        self._refuse("clone", _has_bits(0, NEW_USERS))
        # A filter cannot read clone3's flags. Told that there is no such call, the C library uses clone.
        self._refuse("clone3", code=errno.ENOSYS)
        # A network namespace does not hold in every family: AF_VSOCK reaches a virtual machine's host.
        for name in ("socket", "socketpair"):
            self._refuse(name, _Test(0, _GREATER, socket.AF_INET6), code=errno.EAFNOSUPPORT)
            for family in set(range(socket.AF_INET6)) - {socket.AF_UNIX, socket.AF_INET}:
                self._refuse(name, _is(0, family), code=errno.EAFNOSUPPORT)
        # The parent counts a socket at its default size, so a wish for more succeeds and does nothing.
        self._refuse("setsockopt", _is(1, socket.SOL_SOCKET), _is(2, socket.SO_SNDBUF), code=0)

    def load(self) -> None:
        """Also sets no_new_privs. Calls in another processor's convention (x32, i386) become fatal."""
        _check(self._library.seccomp_load(self._context))

    def _refuse(self, name: str, *tests: _Test, code: int = errno.EPERM) -> None:
        number = self._library.seccomp_syscall_resolve_name(name.encode())
        if number == -1:  # newer than the library
            return
        array = (_Test * len(tests))(*tests)
        _check(self._library.seccomp_rule_add_array(self._context, _FAIL_WITH | code, number, len(tests), array))


def _check(result: int) -> None:
    if result < 0:
        raise OSError(-result, f"seccomp: {os.strerror(-result)}")
