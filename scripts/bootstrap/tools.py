"""Programs that check our files, and that Debian 12 lacks. They come from conda-forge where that can be."""

import shutil
import subprocess
from pathlib import Path

from bootstrap.processes import run, say

# Each is the name of a program and of its package.
NAMES = ("actionlint", "docker-compose")


def folder(root: Path) -> Path:
    return root / ".tools" / "bin"


def command(name: str, root: Path) -> list[str] | None:
    """Compose is usually a plugin of Docker's. A docker-compose on PATH may be version 1, and so comes last."""
    if name == "docker-compose" and (docker := shutil.which("docker")):
        plugin = [docker, "compose"]
        if subprocess.run([*plugin, "version"], capture_output=True, check=False).returncode == 0:
            return plugin
    program = shutil.which(name, path=folder(root)) or shutil.which(name)
    return [program] if program else None


def missing(root: Path) -> list[str]:
    return [name for name in NAMES if not command(name, root)]


def ensure(root: Path) -> None:
    """If one cannot be had, this only says so: the other checks work without it."""
    if not (names := missing(root)) or not shutil.which("micromamba"):
        return
    prefix = folder(root).parent
    say(f"Installing {' and '.join(names)} from conda-forge into {prefix}.")
    if not (has_some := (prefix / "conda-meta" / "history").exists()):
        shutil.rmtree(prefix, ignore_errors=True)  # micromamba refuses what an interrupted install left.
    install = ["micromamba", "install" if has_some else "create", "--yes", "--quiet", "--prefix", str(prefix)]
    if run([*install, "--override-channels", "--channel", "conda-forge", *names], stdin=subprocess.DEVNULL) != 0:
        say(f"Could not install {' and '.join(names)}. The next run tries again.")
