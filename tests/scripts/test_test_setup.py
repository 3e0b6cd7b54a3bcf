"""The suite's own configuration, tried on a miniature project in a process of its own."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

SETTINGS = """
import os
SEEN_ON_IMPORT = dict(os.environ)
"""
SKIPPED_TESTS = """
import pytest

@pytest.mark.skip(reason="no browser")
def test_marked(): ...

def test_called():
    pytest.skip("no server")

@pytest.mark.xfail
def test_expected_to_fail():
    assert False
"""
ISOLATED_TEST = """
from django.conf import settings

def test_settings_see_nothing_of_the_user():
    seen = settings.SEEN_ON_IMPORT
    assert "precedent-tests-" in seen["PRECEDENT_DATA_DIR"]
    assert "precedent-tests-" in seen["PRECEDENT_CACHE_DIR"]
    assert "DATABASE_URL" not in seen
    assert "REDIS_URL" not in seen
"""
MIXED_TESTS = """
import pytest

@pytest.fixture
def user(db): ...

def test_plain(): ...
def test_fixture(user): ...
def test_commits(transactional_db): ...

@pytest.mark.django_db
def test_marked(): ...

@pytest.mark.database
def test_own_connection(): ...

@pytest.mark.gpu
def test_card(): ...
"""


@pytest.fixture
def project(tmp_path):
    (tmp_path / "tests").mkdir()
    for name in ("pyproject.toml", "tests/conftest.py", "tests/isolation.py"):
        shutil.copy(ROOT / name, tmp_path / name)
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    (tmp_path / "miniature_settings.py").write_text(SETTINGS)
    return tmp_path


def run_pytest(project, *arguments, **variables):
    command = [sys.executable, "-m", "pytest", "-q", "--ds=miniature_settings", "--continue-on-collection-errors"]
    environment = os.environ | {"TEST_DATABASE_URL": "", "PYTEST_ADDOPTS": ""} | variables
    return subprocess.run([*command, *arguments], cwd=project, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("ci", "status", "tally"), [("true", 1, "1 failed, 1 xfailed, 2 errors"), ("", 0, "3 skipped, 1 xfailed")]
)
def test_a_skip_fails_only_in_ci(project, ci, status, tally):
    (project / "tests/test_skipped.py").write_text(SKIPPED_TESTS)
    (project / "tests/test_module.py").write_text("import pytest\npytest.skip('no tool', allow_module_level=True)")
    result = run_pytest(project, CI=ci)
    assert tally in result.stdout
    assert result.returncode == status


def test_the_users_folders_and_database_are_replaced_before_the_settings_load(project):
    (project / "tests/test_isolated.py").write_text(ISOLATED_TEST)
    mine = str(project / "mine")
    services = {"DATABASE_URL": "sqlite:///mine.db", "REDIS_URL": f"redis+socket://{mine}"}
    result = run_pytest(project, "--numprocesses=1", PRECEDENT_DATA_DIR=mine, PRECEDENT_CACHE_DIR=mine, **services)
    assert "1 passed" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "selected"),
    [
        ([], {"plain", "fixture", "commits", "marked", "own_connection", "process"}),
        (["--database-only"], {"fixture", "commits", "marked", "own_connection", "process"}),
        (["-m", "gpu"], {"card"}),
    ],
)
def test_which_tests_are_selected(project, arguments, selected):
    (project / "tests/test_mixed.py").write_text(MIXED_TESTS)
    (project / "tests/test_served.py").write_text("from tests.server.processes import serving\ndef test_process(): ...")
    assert set(re.findall(r"::test_(\w+)", run_pytest(project, "--collect-only", *arguments).stdout)) == selected
