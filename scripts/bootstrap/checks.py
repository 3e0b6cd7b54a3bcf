"""The steps of scripts/test, and its verdict."""

import os
import signal
import tempfile
from collections.abc import Mapping, Sequence
from enum import StrEnum

from bootstrap import postgres, system
from bootstrap.environment import Environment
from bootstrap.processes import SetupError, run, say

LINTERS = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"])
WITHOUT_DATABASE = ("tests/validator/", "tests/cli/", "tests/scripts/")
PYTEST_SELECTED_NOTHING = 5


class Outcome(StrEnum):
    PASSED = "passed"
    FAILED = "FAILED"
    MISSING = "not installed"
    NOT_SELECTED = "none selected"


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
        outcomes["tests on SQLite"] = outcome(step("tests on SQLite", ["pytest", *arguments]))

        title = "tests on PostgreSQL"
        if system.POSTGRESQL in missing:
            outcomes[title] = Outcome.MISSING
        else:
            command = ["pytest", *(f"--deselect={prefix}" for prefix in WITHOUT_DATABASE), *arguments]
            try:
                with postgres.throwaway_server() as url:
                    status = step(title, command, TEST_DATABASE_URL=url)
                narrowed = arguments and status == PYTEST_SELECTED_NOTHING
                outcomes[title] = Outcome.NOT_SELECTED if narrowed else outcome(status)
            except (SetupError, OSError) as error:
                say(f"error: {error}")
                outcomes[title] = Outcome.FAILED
    if system.CHROMIUM in missing:
        outcomes["tests in Chromium"] = Outcome.MISSING
    return summarise(outcomes)


def isolated_variables(environment: Environment, folder: str) -> dict[str, str]:
    """mypy imports the settings too, so no step may see the caller's data or database."""
    hidden = ("PRECEDENT_", "DATABASE_URL", "TEST_DATABASE_URL", "DJANGO_", "PG")
    return {name: value for name, value in os.environ.items() if not name.startswith(hidden)} | {
        "PRECEDENT_DATA_DIR": folder,
        "PRECEDENT_CACHE_DIR": folder,
        "PATH": os.pathsep.join([str(environment.programs), *os.get_exec_path()]),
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
