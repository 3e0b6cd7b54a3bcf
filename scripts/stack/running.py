"""Starting, watching and ending the services. Nothing restarts by itself."""

import os
import re
import secrets
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Self

import psutil

from bootstrap import postgres
from stack import confining, database, definition, trees
from stack.definition import Service, StackError

START_SECONDS = 300
CHECK_SECONDS = 60
STOP_SECONDS = 30
_INHERITED = ("LANG", "LC_ALL", "LD_LIBRARY_PATH", "PYTHONPATH")


class Stack:
    """`env` stands for .env, and `extra` is added to the environment of every service of Precedent's own.

    With no `services`, those without a profile start. `checks-2` names a second copy of `checks`.
    With `seccomp`, a service that has a profile of its own runs under it.
    """

    def __init__(
        self,
        folder: Path,
        env: Mapping[str, str] | None = None,
        services: Sequence[str] | None = None,
        extra: Mapping[str, str] | None = None,
        *,
        seccomp: bool = False,
    ) -> None:
        self.folder, self.extra, self.seccomp = folder.resolve(), dict(extra or {}), seccomp
        self.env = {"POSTGRES_PASSWORD": secrets.token_hex(), **(env or {})}
        usual = [name for name, entry in definition.written().items() if "profiles" not in entry]
        self.services = usual if services is None else [*services]
        self.ports = {inside: postgres.free_port() for inside in ("8000", "5432", "6379")}
        self.origin = f"http://127.0.0.1:{self.ports['8000']}"
        self._started: dict[str, subprocess.Popen[bytes]] = {}
        self._roots: dict[str, psutil.Process] = {}

    def __enter__(self) -> Self:
        with ExitStack() as undo:
            self._cluster = undo.enter_context(postgres.cluster_folder())
            undo.callback(self._end_all)
            self.up(*self.services)
            self._undo = undo.pop_all()
        return self

    def __exit__(self, *_error: object) -> None:
        self._undo.close()

    def up(self, *names: str) -> None:
        """Start those that have never been started, after what they depend on, and wait for all."""
        if fresh := [name for name in dict.fromkeys(names) if name not in self._started]:
            self.up(*(need for name in fresh for need in self.service(name).needs))
            fresh = [name for name in fresh if name not in self._started]
            for name in fresh:
                self.start(name, wait=False)
            for name in fresh:
                self.wait_for(name)

    def start(self, name: str, *, wait: bool = True) -> None:
        """It reads `env` anew. Its volumes are as it left them, and its tmpfs folders are empty."""
        if self.processes(name):
            raise StackError(f"{name} is running already")
        shutil.rmtree(self.folder / name, ignore_errors=True)
        command = self._confined(name, self.service(name).command)
        options = self._options(name)
        if name == "db":
            if not (self._cluster / "data").exists():
                database.initialise(self._cluster, options["env"])
            command += postgres.arguments(self.ports["5432"])
            options |= {"cwd": self._cluster} | postgres.unprivileged(self._cluster)
        with self._log_file(name).open("ab") as log:
            self._started[name] = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True, **options
            )
        self._roots[name] = psutil.Process(self._started[name].pid)
        if wait:
            self.wait_for(name)

    def wait_for(self, name: str) -> None:
        """Until it passes its health check, or, having none, ends with success."""
        process, has_check = self._started[name], self.service(name).health_check is not None
        deadline = time.monotonic() + START_SECONDS
        while not (self.is_healthy(name) if has_check else process.poll() == 0):
            if process.poll() not in ((None,) if has_check else (None, 0)) or time.monotonic() > deadline:
                raise StackError(f"{name} did not come up (exit status {process.poll()}):\n{self.log(name)}")
            time.sleep(0.3)

    def is_healthy(self, name: str) -> bool:
        check = self.service(name).health_check
        with suppress(subprocess.TimeoutExpired):
            return bool(check and self.processes(name) and not self.run(name, *check, timeout=CHECK_SECONDS).returncode)
        return False

    def stop(self, name: str) -> int:
        """As `docker compose stop`, and returns the exit status. PostgreSQL's image asks for its fast shutdown."""
        process, before = self._started[name], self.processes(name)
        process.send_signal(signal.SIGINT if name == "db" else signal.SIGTERM)
        with suppress(subprocess.TimeoutExpired):
            process.wait(STOP_SECONDS)
        trees.kill(before)
        return process.wait()

    def kill(self, name: str) -> None:
        trees.kill([self._roots[name]])
        self._started[name].wait()

    def processes(self, name: str) -> list[psutil.Process]:
        """The command's own process comes first. Empty if it does not run."""
        return trees.tree(self._roots[name]) if name in self._roots else []

    def run(self, name: str, *command: str, **options: Any) -> subprocess.CompletedProcess[str]:
        """As `docker compose exec`, but the service need not be running."""
        options = self._options(name) | options
        return subprocess.run(self._confined(name, [*command]), capture_output=True, encoding="utf-8", **options)

    def log(self, name: str) -> str:
        return self._log_file(name).read_text(encoding="utf-8", errors="replace")

    def environment(self, name: str) -> dict[str, str]:
        path = [str(Path(sys.executable).parent), str(database.programs()), *os.get_exec_path()]
        machine = {variable: os.environ[variable] for variable in _INHERITED if variable in os.environ}
        machine |= {"PATH": os.pathsep.join(path), "HOME": str(self.folder / name)}
        if name in ("db", "redis"):
            return machine | self.service(name).environment
        return machine | {"TMPDIR": str(self._places(name)["/tmp"])} | self.service(name).environment | self.extra

    def service(self, name: str) -> Service:
        """With loopback for the containers' addresses, and folders for their mounts."""
        places = self._places(name)

        def move(text: str) -> str:
            text = re.sub(r"\b(db|redis)(?=:\d)|0\.0\.0\.0", postgres.HOST, text)
            text = re.sub(rf"\b({'|'.join(self.ports)})\b", lambda port: str(self.ports[port[0]]), text)
            return re.sub(rf"(?<![\w/])({'|'.join(places)})\b", lambda place: str(places[place[0]]), text)

        return definition.service(_original(name), self.env, move)

    def _confined(self, name: str, command: list[str]) -> list[str]:
        profile = definition.seccomp_profile(_original(name))
        return confining.confined(profile, command) if self.seccomp and profile else command

    def _places(self, name: str) -> dict[str, Path]:
        return {
            inside: self.folder / "volumes" / volume if volume else self.folder / name / inside.lstrip("/")
            for inside, volume in definition.mounts(_original(name)).items()
        }

    def _options(self, name: str) -> dict[str, Any]:
        for folder in (self.folder / name, *self._places(name).values()):
            folder.mkdir(parents=True, exist_ok=True)
        return {"env": self.environment(name), "cwd": self.folder / name}

    def _log_file(self, name: str) -> Path:
        return self.folder / f"{name}.log"

    def _end_all(self) -> None:
        for name, process in reversed(self._started.items()):
            if name == "db":
                # Its immediate shutdown, because one that is killed leaves its shared memory behind.
                process.send_signal(signal.SIGQUIT)
                with suppress(subprocess.TimeoutExpired):
                    process.wait(STOP_SECONDS)
            self.kill(name)


def _original(name: str) -> str:
    return re.sub(r"-\d+$", "", name)
