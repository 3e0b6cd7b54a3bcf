"""The command line that starts a sandbox."""

import os
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from equivalence.sandbox.plan import NOBODY, Plan
from equivalence.sandbox.view import INTERPRETER, PACKAGE, STANDARD_LIBRARY, View, site_folders, view_for

_ENVIRONMENT = {
    "LANG": "C.UTF-8",
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",
    # A thread pool does not survive a fork.
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "2",
    "USER": "nobody",
}
_GPU_VARIABLES = ("CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER")

_FILES = {
    "/venv/pyvenv.cfg": "home = /python/bin\ninclude-system-site-packages = false\n",
    "/etc/passwd": f"nobody:x:{NOBODY}:{NOBODY}::/tmp:/bin/false\n",
    "/etc/group": f"nogroup:x:{NOBODY}:\n",
    "/etc/hosts": "127.0.0.1 localhost sandbox\n",
}


@dataclass(frozen=True, slots=True)
class Command:
    arguments: list[str]
    environment: dict[str, str]
    descriptors: list[int]  # to pass on, and then to close


def command_for(plan: Plan, import_folders: Sequence[Path], control: int) -> Command:
    keeper = ["-P", "-m", "equivalence.sandbox.keeper", plan.dumps(), str(control)]
    inside = _ENVIRONMENT | (_inherited(*_GPU_VARIABLES) if plan.gpu else {"CUDA_VISIBLE_DEVICES": ""})
    outside = _inherited("PATH", "TMPDIR", "LD_LIBRARY_PATH")
    folders = [STANDARD_LIBRARY, PACKAGE.parent, *(folder.resolve() for folder in import_folders), *site_folders()]
    outside["PYTHONPATH"] = os.pathsep.join(map(str, folders))
    if not plan.isolated:
        return Command([sys.executable, *keeper], inside | outside, [])

    view = view_for(import_folders, gpu=plan.gpu)
    files = {path: _pipe_holding(text) for path, text in _FILES.items()}
    arguments = [*_bubblewrap(view, inside, files), "--", INTERPRETER, *keeper]
    if os.geteuid() == 0:
        sources = map(str, view.installation.values())
        arguments = [sys.executable, "-PS", "-m", "equivalence.sandbox.unroot", *sources, "--", *arguments]
    return Command(arguments, outside, list(files.values()))


def _bubblewrap(view: View, environment: dict[str, str], files: dict[str, int]) -> list[str]:
    words = [shutil.which("bwrap") or "bwrap", "--unshare-all", "--unshare-user", "--hostname", "sandbox"]
    words += ["--uid", str(NOBODY), "--gid", str(NOBODY), "--die-with-parent", "--new-session", "--as-pid-1"]
    for inside, source in (view.system | view.installation).items():
        words += ["--ro-bind", str(source), inside]
    for inside in view.covered():
        words += ["--tmpfs", inside, "--remount-ro", inside]
    for device in view.devices:
        words += ["--dev-bind", device, device]
    for inside, target in view.links.items():
        words += ["--symlink", target, inside]
    for inside, descriptor in files.items():
        words += ["--file", str(descriptor), inside]
    # This /tmp serves the warm-up. Each child mounts its own over it.
    words += ["--proc", "/proc", "--tmpfs", "/tmp", "--dir", "/dev/shm", "--remount-ro", "/", "--chdir", "/tmp"]
    paths = {"PATH": "/venv/bin:/usr/bin:/bin", "HOME": "/tmp", "PYTHONPATH": ":".join(view.import_path)}
    if view.library_path:
        paths["LD_LIBRARY_PATH"] = ":".join(view.library_path)
    words.append("--clearenv")
    for name, value in (environment | paths).items():
        words += ["--setenv", name, value]
    return words


def _inherited(*names: str) -> dict[str, str]:
    return {name: os.environ[name] for name in names if name in os.environ}


def _pipe_holding(text: str) -> int:
    reading, writing = os.pipe()
    with os.fdopen(writing, "w") as pipe:
        pipe.write(text)
    return reading
