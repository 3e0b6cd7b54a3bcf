import shutil
import sys

import pytest

from bootstrap import environment as module
from bootstrap.environment import INPUTS, Environment
from bootstrap.processes import SetupError


@pytest.fixture
def checkout(tmp_path):
    root = tmp_path / "checkout"
    (root / "requirements").mkdir(parents=True)
    for name in INPUTS:
        (root / name).write_text(name)
    return root


@pytest.fixture
def ensure(monkeypatch):
    """Environment.ensure with venv and pip replaced. Returns "created", "updated" or "reused"."""

    def ensure(root, pins="run", pip=lambda: 0):
        environment, commands = Environment(root), []

        def run(command, cwd):
            commands.append(command)
            environment.programs.mkdir(parents=True, exist_ok=True)
            for name in ("python", "precedent"):
                environment.program(name).touch()
            return pip() if "pip" in command else 0

        monkeypatch.setattr(module, "run", run)
        environment.ensure(pins)
        if not commands:
            return "reused"
        assert any(f"requirements/{pins}.txt" in command for command in commands)
        return "created" if "--clear" in commands[0] else "updated"

    return ensure


def test_each_set_of_pins_is_installed_once(checkout, ensure):
    results = [ensure(checkout, pins) for pins in ("run", "run", "dev", "dev", "run", "dev")]
    assert results == ["created", "reused", "updated", "reused", "reused", "reused"]


@pytest.mark.parametrize("name", INPUTS)
def test_a_changed_input_updates_in_place(checkout, ensure, name):
    ensure(checkout)
    (checkout / name).write_text("changed")
    assert ensure(checkout) == "updated"


def test_another_python_starts_afresh(checkout, ensure, monkeypatch):
    ensure(checkout)
    monkeypatch.setattr(sys, "version", "3.99.0")
    assert ensure(checkout) == "created"


def test_a_moved_checkout_starts_afresh(checkout, ensure):
    ensure(checkout)
    assert ensure(checkout.rename(checkout.with_name("moved"))) == "created"


def test_a_damaged_environment_starts_afresh(checkout, ensure):
    ensure(checkout)
    shutil.rmtree(Environment(checkout).programs)
    assert ensure(checkout) == "created"
    Environment(checkout).stamp.write_text('{"base"')
    assert ensure(checkout) == "created"


@pytest.mark.parametrize(("pip", "error"), [(lambda: 1, SetupError), (lambda: sys.exit(130), SystemExit)])
def test_a_failed_or_interrupted_install_starts_afresh(checkout, ensure, pip, error):
    ensure(checkout)
    with pytest.raises(error):
        ensure(checkout, "dev", pip)
    assert ensure(checkout) == "created"
