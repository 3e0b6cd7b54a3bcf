"""Runs a command under a seccomp profile in Docker's format: confining.py PROFILE COMMAND...

As in a container, the command is not root, has no capabilities and can gain none.
"""

import ctypes
import json
import os
import sys
from pathlib import Path
from typing import Any

USER = 10001
_ACTIONS = {"SCMP_ACT_ALLOW": 0x7FFF_0000, "SCMP_ACT_ERRNO": 0x0005_0000}
_OPERATORS = {"SCMP_CMP_EQ": 4}


class _Comparison(ctypes.Structure):
    _fields_ = (("index", ctypes.c_uint), ("op", ctypes.c_int), ("value", ctypes.c_uint64), ("mask", ctypes.c_uint64))


def confined(profile: Path, command: list[str]) -> list[str]:
    """Root becomes an ordinary user in a user namespace, where it still owns its Python and its checkout."""
    ordinary = ["unshare", f"--map-user={USER}", f"--map-group={USER}"] if os.geteuid() == 0 else []
    return [*ordinary, sys.executable, "-IS", __file__, str(profile), *command]


def _load(profile: dict[str, Any]) -> None:
    """libseccomp also sets no_new_privs."""
    library = ctypes.CDLL("libseccomp.so.2")
    library.seccomp_init.restype = ctypes.c_void_p
    context = ctypes.c_void_p(library.seccomp_init(_ACTIONS[profile["defaultAction"]] | profile["defaultErrnoRet"]))
    for rule in profile["syscalls"]:
        tests = [_Comparison(one["index"], _OPERATORS[one["op"]], one["value"]) for one in rule.get("args", [])]
        array = (_Comparison * len(tests))(*tests)
        for name in rule["names"]:
            # Docker would pass over a misspelt name.
            number = library.seccomp_syscall_resolve_name(name.encode())
            if library.seccomp_rule_add_array(context, _ACTIONS[rule["action"]], number, len(tests), array):
                sys.exit(f"libseccomp refuses the rule for {name}")
    if library.seccomp_load(context):
        sys.exit("The kernel refuses the profile")


if __name__ == "__main__":
    _load(json.loads(Path(sys.argv[1]).read_text(encoding="utf-8")))
    os.execvp(sys.argv[2], sys.argv[2:])
