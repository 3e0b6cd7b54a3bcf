import os
import shutil
import sys
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import pytest

from bootstrap import checks, processes, system, tools
from bootstrap.environment import Environment

URL = "postgres://throwaway"


@pytest.fixture
def run_checks(monkeypatch, tmp_path):
    """run_checks with its programs replaced. Returns the status and the variables that each step was given."""
    monkeypatch.delenv("CI", raising=False)
    monkeypatch.setattr(checks.postgres, "throwaway_server", lambda: nullcontext(URL))

    def run_checks(statuses=(0,) * 6, arguments=(), missing=(), lacking=()):
        steps = []

        def run(command, stop_signal, cwd, env):
            steps.append(env | {"command": command})
            return statuses[len(steps) - 1]

        def started(command, stop_signal, cwd, env, stdout, stderr):
            stdout.write(f"What {Path(command[0]).name} found".encode())
            status = run(command, None, cwd, env)
            return nullcontext(SimpleNamespace(pid=None, wait=lambda: status))

        monkeypatch.setattr(checks, "run", run)
        monkeypatch.setattr(checks, "started", started)
        monkeypatch.setattr(checks, "give_way", lambda pid: None)
        monkeypatch.setattr(Environment, "lacking_frameworks", lambda _: lacking)
        return checks.run_checks(Environment(tmp_path), arguments, missing), steps

    return run_checks


@pytest.mark.parametrize("failing", range(6))
def test_any_failure_fails_the_run_and_stops_no_other_step(run_checks, failing, capsys):
    status, steps = run_checks([int(index == failing) for index in range(6)])
    assert (status, len(steps)) == (1, 6)
    printed = capsys.readouterr().err
    assert printed.count("FAILED") == 1
    assert "What mypy found" in printed and "What pytest found" in printed


def test_only_one_step_gets_a_database_and_never_the_callers(run_checks, monkeypatch):
    for name in ("DATABASE_URL", "TEST_DATABASE_URL", "PRECEDENT_DATA_DIR", "PGHOST", "REDIS_URL"):
        monkeypatch.setenv(name, "the caller's")
    status, steps = run_checks()
    assert status == 0
    assert [step.get("TEST_DATABASE_URL") for step in steps] == [None] * 4 + [URL, None]
    assert ["--database-only" in step["command"] for step in steps] == [False] * 4 + [True, False]
    assert not any("the caller's" in step.values() for step in steps)


@pytest.mark.parametrize(
    "part",
    [{"missing": [package]} for package in (system.POSTGRESQL, system.CHROMIUM, system.BUBBLEWRAP, system.REDIS)]
    + [{"missing": [system.NEOVIM]}, {"lacking": ["torch"]}],
)
def test_a_missing_part_fails_only_in_ci(run_checks, monkeypatch, part):
    assert run_checks(**part)[0] == 0
    monkeypatch.setenv("CI", "true")
    assert run_checks(**part)[0] == 1
    assert run_checks()[0] == 0


@pytest.mark.parametrize(("arguments", "status"), [(["tests/validator"], 0), ([], 1)])
def test_an_empty_postgresql_pass_is_allowed_only_for_a_chosen_subset(run_checks, arguments, status):
    assert run_checks([0, 0, 0, 0, checks.PYTEST_SELECTED_NOTHING, 0], arguments)[0] == status


def test_a_missing_tool_is_named_and_fails_nothing(run_checks, monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("CI", "true")
    monkeypatch.setenv("PATH", str(tmp_path))
    tools.ensure(tmp_path)
    assert run_checks()[0] == 0
    said = capsys.readouterr().err
    assert "actionlint            not run" in said and "docker-compose        not run" in said


def test_the_checkouts_own_actionlint_is_on_the_tests_path(run_checks, monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    program = tools.folder(tmp_path) / "actionlint"
    program.parent.mkdir(parents=True)
    program.touch(0o755)
    program.with_name("docker-compose").touch(0o755)
    _, steps = run_checks()
    assert {shutil.which("actionlint", path=step["PATH"]) for step in steps} == {str(program)}
    assert "not run" not in capsys.readouterr().err


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX priorities")
def test_only_the_process_that_gives_way_loses_priority():
    before = os.getpriority(os.PRIO_PROCESS, 0)
    with processes.started([sys.executable, "-c", "import time; time.sleep(600)"]) as child:
        processes.give_way(child.pid)
        assert os.getpriority(os.PRIO_PROCESS, child.pid) == processes.LOWEST_PRIORITY
    assert os.getpriority(os.PRIO_PROCESS, 0) == before
