"""The steps of scripts/test, and its verdict."""

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Any

from bootstrap import postgres, system, tools
from bootstrap.environment import Environment
from bootstrap.processes import SetupError, give_way, run, say, started

LINTERS = (["ruff", "check"], ["ruff", "format", "--check"], ["lint-imports"])
ON_SQLITE = "tests on SQLite"
ON_POSTGRESQL = "tests on PostgreSQL"
TESTS_THAT_NEED = {
    system.CHROMIUM: "tests in Chromium",
    system.BUBBLEWRAP: "tests in the sandbox",
    system.REDIS: "tests on Redis",
    system.NEOVIM: "tests in Neovim",
}
# Each may hold a sandbox with both frameworks.
MOST_PROCESSES = 4
PYTEST_SELECTED_NOTHING = 5


class Outcome(StrEnum):
    PASSED = "passed"
    FAILED = "FAILED"
    MISSING = "not installed"
    NOT_SELECTED = "none selected"
    NOT_RUN = "not run: it is not on PATH, and micromamba did not install it"


def run_checks(environment: Environment, arguments: Sequence[str], missing: Sequence[system.Package]) -> int:
    """Run every step, whatever the earlier ones found, and return the exit status."""
    with tempfile.TemporaryDirectory(prefix="precedent-checks-") as folder:
        variables = isolated_variables(environment, folder)

        def step(title: str, command: Sequence[str], **extra: str) -> int:
            say(f"\n== {title}")
            program = environment.program(command[0])
            # On SIGINT pytest tears its fixtures down, and with them the servers that they started.
            return run([program, *command[1:]], signal.SIGINT, cwd=environment.root, env=variables | extra)

        outcomes = {" ".join(command): outcome(step(" ".join(command), command)) for command in LINTERS}

        @contextmanager
        def meanwhile(title: str, command: Sequence[str], **extra: str) -> Iterator[subprocess.Popen[bytes]]:
            """Its output is shown once it has ended."""
            report = Path(folder, f"{title}.txt")
            with report.open("wb") as output:
                options: dict[str, Any] = {"env": variables | extra, "stdout": output, "stderr": output}
                program = environment.program(command[0])
                with started([program, *command[1:]], signal.SIGINT, cwd=environment.root, **options) as process:
                    yield process
            say(f"\n== {title}\n{report.read_text(errors='replace').rstrip()}")

        # Side by side, each step gets the time in which the others wait for a server or a browser.
        with ExitStack() as running:
            mypy = running.enter_context(meanwhile("mypy", ["mypy"]))
            give_way(mypy.pid)  # It is the one step that no delay can make fail.
            on_postgresql = None
            try:
                if not {system.POSTGRESQL, system.REDIS}.intersection(missing):
                    url = running.enter_context(postgres.throwaway_server())
                    command = [*pytest_command(), "--database-only", *arguments]
                    on_postgresql = running.enter_context(meanwhile(ON_POSTGRESQL, command, TEST_DATABASE_URL=url))
                without_postgresql = Outcome.MISSING
            except (SetupError, OSError) as error:
                say(f"error: {error}")
                without_postgresql = Outcome.FAILED
            outcomes[ON_SQLITE] = outcome(step(ON_SQLITE, [*pytest_command(), *arguments]))
            if on_postgresql is None:
                outcomes[ON_POSTGRESQL] = without_postgresql
            elif on_postgresql.wait() == PYTEST_SELECTED_NOTHING and arguments:
                outcomes[ON_POSTGRESQL] = Outcome.NOT_SELECTED
            else:
                outcomes[ON_POSTGRESQL] = outcome(on_postgresql.wait())
            outcomes["mypy"] = outcome(mypy.wait())
    outcomes |= {title: Outcome.MISSING for package, title in TESTS_THAT_NEED.items() if package in missing}
    if environment.lacking_frameworks():
        outcomes["tests of examples"] = Outcome.MISSING
    outcomes |= dict.fromkeys(tools.missing(environment.root), Outcome.NOT_RUN)
    return summarise(outcomes)


def pytest_command() -> list[str]:
    """A file stays in one process, with its servers. Files go in order: the many quick ones at the end even it out."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return ["pytest", f"--numprocesses={min(cores, MOST_PROCESSES)}", "--dist=loadfile", "--no-loadscope-reorder"]


def isolated_variables(environment: Environment, folder: str) -> dict[str, str]:
    """mypy imports the settings too, so no step may see the caller's data, database or broker."""
    hidden = ["PRECEDENT_", "DATABASE_URL", "TEST_DATABASE_URL", "REDIS_URL", "CELERY_", "DJANGO_", "PG"]
    # The tests start Python hundreds of times.
    hidden.append("PYTHONDONTWRITEBYTECODE")
    return {name: value for name, value in os.environ.items() if not name.startswith(tuple(hidden))} | {
        "PRECEDENT_DATA_DIR": folder,
        "PRECEDENT_CACHE_DIR": folder,
        "PATH": os.pathsep.join([str(environment.programs), *os.get_exec_path(), str(tools.folder(environment.root))]),
    }


def outcome(status: int) -> Outcome:
    return Outcome.PASSED if status == 0 else Outcome.FAILED


def summarise(outcomes: Mapping[str, Outcome]) -> int:
    say("\n== Summary")
    for title, result in outcomes.items():
        say(f"{title:<22}{result}")
    if os.environ.get("CI") and Outcome.MISSING in outcomes.values():
        say("CI is set, so a part that is not installed is a failure.")
        return 1
    return int(Outcome.FAILED in outcomes.values())
