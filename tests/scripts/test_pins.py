import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))


def read_pins(name):
    """An index option, a URL or a range fails here."""
    pins = {}
    for line in (ROOT / "requirements" / name).read_text().splitlines():
        if not line.startswith("#"):
            requirement = Requirement(line)
            (specifier,) = requirement.specifier
            assert specifier.operator == "==", line
            pins.setdefault(canonicalize_name(requirement.name), set()).add(specifier.version)
    return pins


@pytest.mark.parametrize(("name", "extras"), [("run.txt", ["postgres"]), ("dev.txt", ["postgres", "dev"])])
def test_the_pins_satisfy_pyproject(name, extras):
    wanted = PYPROJECT["project"]["dependencies"] + PYPROJECT["build-system"]["requires"]
    wanted += PYPROJECT["dependency-groups"]["build"]
    wanted += [line for extra in extras for line in PYPROJECT["project"]["optional-dependencies"][extra]]
    pins = read_pins(name)
    for requirement in map(Requirement, wanted):
        versions = pins.get(canonicalize_name(requirement.name))
        assert versions, f"{requirement} is not pinned: see docs/development.md"
        assert all(version in requirement.specifier for version in versions), f"{requirement} is pinned to {versions}"


def test_the_tests_use_the_versions_that_users_run():
    assert read_pins("run.txt").items() <= read_pins("dev.txt").items()
