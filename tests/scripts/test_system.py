import sys

import pytest

from bootstrap import system

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")

APT_GET = """#!/bin/sh
echo "$DEBIAN_FRONTEND $*" >> "$PATH/calls"
case "$*" in *install*chromium*) echo > "$PATH/chromium"; /bin/chmod +x "$PATH/chromium";; esac
"""


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """The only folder on PATH. Its apt-get records its calls, and can install nothing but chromium."""
    (tmp_path / "apt-get").write_text(APT_GET)
    (tmp_path / "apt-get").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(system, "CLUSTER_SETTINGS", tmp_path / "createcluster.d/precedent.conf")
    monkeypatch.setattr(system.postgres, "find_programs", lambda: None)
    monkeypatch.setattr(system, "is_root", lambda: True)
    return tmp_path


def test_root_updates_and_installs_once(programs):
    assert system.ensure([system.CHROMIUM]) == []
    assert system.ensure([system.CHROMIUM]) == []
    update, install = (programs / "calls").read_text().splitlines()
    assert update.endswith(" update")
    assert install.startswith("noninteractive ")
    assert install.endswith(" chromium")


def test_a_package_that_apt_did_not_install_is_still_missing(programs, capsys):
    assert system.ensure([system.POSTGRESQL, system.CHROMIUM]) == [system.POSTGRESQL]
    assert capsys.readouterr().err.endswith("    apt-get install postgresql\n")


def test_another_user_is_given_one_command(programs, monkeypatch, capsys):
    monkeypatch.setattr(system, "is_root", lambda: False)
    assert system.ensure([system.POSTGRESQL, system.CHROMIUM]) == [system.POSTGRESQL, system.CHROMIUM]
    assert "sudo apt-get install postgresql chromium\n" in capsys.readouterr().err
    assert not (programs / "calls").exists()


def test_root_without_apt_is_told_what_to_install(programs, capsys):
    (programs / "apt-get").unlink()
    assert system.ensure([system.CHROMIUM]) == [system.CHROMIUM]
    assert "your package manager" in capsys.readouterr().err


def test_the_system_cluster_is_switched_off_only_while_apt_runs(programs, monkeypatch):
    seen = set()
    monkeypatch.setattr(system, "run", lambda *_, **__: seen.add(system.CLUSTER_SETTINGS.read_text()))
    system.ensure([system.POSTGRESQL])
    assert seen == {"create_main_cluster = false\n"}
    assert not system.CLUSTER_SETTINGS.exists()
