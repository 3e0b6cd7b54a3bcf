"""The checkout's .venv, installed again only when something that it was made from has changed."""

import hashlib
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from bootstrap.processes import Command, SetupError, run, say

Pins = Literal["run", "dev"]

ROOT = Path(__file__).resolve().parents[2]
INPUTS = ("pyproject.toml", "requirements/run.txt", "requirements/dev.txt")


class Environment:
    def __init__(self, root: Path = ROOT) -> None:
        self.root = root
        self.folder = root / ".venv"
        self.programs = self.folder / ("Scripts" if sys.platform == "win32" else "bin")
        self.stamp = self.folder / "installed.json"

    def program(self, name: str) -> Path:
        return self.programs / (f"{name}.exe" if sys.platform == "win32" else name)

    def ensure(self, pins: Pins) -> None:
        with self._lock():
            # A virtual environment survives neither a move nor another Python.
            base = [sys.base_prefix, sys.version, str(self.root)]
            inputs = hashlib.sha256(b"\0".join((self.root / name).read_bytes() for name in INPUTS)).hexdigest()
            installed = self._read_stamp()
            reusable = installed.get("base") == base and all(
                self.program(name).exists() for name in ("python", "precedent")
            )
            # The development pins include the others.
            if reusable and installed.get("inputs") == inputs and installed.get("pins") in (pins, "dev"):
                return
            # Written last, so an install that was cut short leaves none, and the next one starts afresh.
            self.stamp.unlink(missing_ok=True)
            self._install(pins, afresh=not reusable)
            self.stamp.write_text(json.dumps({"base": base, "inputs": inputs, "pins": pins}))

    def _read_stamp(self) -> dict[str, object]:
        try:
            return dict(json.loads(self.stamp.read_text()))
        except (OSError, ValueError):
            return {}

    def _install(self, pins: Pins, afresh: bool) -> None:
        say(f"Installing requirements/{pins}.txt into {self.folder}. Later runs skip this step.")
        if afresh:
            self._step("create the environment", [sys.executable, "-m", "venv", "--clear", self.folder])
        pip: Command = [self.program("python"), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        self._step("install the pinned packages", [*pip, "--requirement", f"requirements/{pins}.txt"])
        self._step("install Precedent", [*pip, "--no-deps", "--no-build-isolation", "--editable", "."])
        # pip compiles no editable install, and where Python may not write bytecode every start would do it again.
        run([self.program("python"), "-m", "compileall", "-qq", "precedent", "validator"], cwd=self.root)

    def _step(self, goal: str, command: Command) -> None:
        if run(command, cwd=self.root) != 0:
            raise SetupError(f"could not {goal}; the cause is above. Run this script again to retry.")

    @contextmanager
    def _lock(self) -> Iterator[None]:
        """Make two scripts that start together install one after the other."""
        if sys.platform == "win32":
            yield
            return
        import fcntl

        descriptor = os.open(self.root, os.O_RDONLY)
        try:
            with suppress(OSError):  # Some network file systems have no locks.
                fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield
        finally:
            os.close(descriptor)
