"""Owners other than this test's process: other layouts on disk, another user, a machine that refuses."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import textwrap
import venv
from pathlib import Path

import pytest

from equivalence.sandbox.view import PACKAGE
from tests.equivalence.sandbox.conftest import ENTRIES

ORDINARY_USER = 12345

OWNER = f"""
    import json, os, sys
    from pathlib import Path
    from equivalence.sandbox import Limits, Sandbox, missing_sandbox
    task = json.loads(sys.argv[1])
    if task["ordinary"] and os.geteuid() == 0:
        os.setgroups([])
        os.setgid({ORDINARY_USER})
        os.setuid({ORDINARY_USER})
    if reason := missing_sandbox():
        sys.exit(reason.en)
    limits = Limits(memory=64 * 2**20, processes=4)
    with Sandbox("snippets:run", limits=limits, import_folders=[Path({str(ENTRIES)!r})]) as sandbox:
        replies = [sandbox.run(dict(code=code)) for code in task["snippets"]]
    print(json.dumps([[reply.ending, *reply.messages] for reply in replies]))
"""


def own(python, snippets, *, ordinary=False, cwd=PACKAGE.parent, **environment):
    task = json.dumps({"snippets": snippets, "ordinary": ordinary})
    return subprocess.run(
        [*python, "-c", textwrap.dedent(OWNER), task],
        env={"PATH": os.environ["PATH"], **environment},
        cwd=cwd,
        umask=0o077,
        capture_output=True,
        text=True,
        check=False,
    )


def replies(result):
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


@pytest.mark.parametrize("layout", ["checkout", "wheel"])
def test_a_private_installation_in_a_home_folder(tmp_path, layout):
    checkout = tmp_path / "home" / "checkout"
    venv.create(checkout / ".venv", symlinks=True)
    site = Path(sysconfig.get_path("purelib", "venv", {"base": checkout / ".venv"}))
    package = (site if layout == "wheel" else checkout) / PACKAGE.name
    shutil.copytree(PACKAGE, package)
    (site / "installed.py").write_text("NAME = 'installed'")
    (site / "data").mkdir()
    for folder in (checkout, site / "data"):
        (folder / "secret.txt").write_text("made up")
    (site / "public.txt").write_text("the control")
    for path in tmp_path.rglob("*"):
        if not path.is_symlink():
            path.chmod(0o700 if path.is_dir() else 0o600)

    search = """
        import installed
        tops = [top for top in pathlib.Path('/').iterdir() if top.name not in ('proc', 'sys', 'usr', 'python')]
        found = {name for top in tops if not top.is_symlink() for _, _, names in os.walk(top) for name in names}
        yield [installed.NAME, 'public.txt' in found, 'secret.txt' in found]
    """
    result = own(
        [checkout / ".venv/bin/python"],
        [search],
        cwd=checkout if layout == "checkout" else tmp_path,
        HOME=str(tmp_path / "home"),
        PRECEDENT_DATA_DIR=str(site / "data"),
    )
    assert replies(result) == [["finished", ["installed", True, False]]]


def python_for_an_ordinary_user():
    """Root's Python may lie in a closed folder. This replaces such folders with open ones that hold only the Python."""
    if os.geteuid() != 0:
        return [sys.executable]
    needed = [Path(path) for path in (sys.base_prefix, sys.prefix, PACKAGE.parent)]
    closed = {folder for path in needed for folder in path.parents if not folder.stat().st_mode & 0o001}
    words = ["bwrap", "--dev-bind", "/", "/"]
    for folder in sorted(closed):
        words += ["--tmpfs", folder]
    for path in needed:
        words += ["--dir", path, "--ro-bind", path, path]
    return [*words, sys.executable]


def test_an_ordinary_user_gets_the_same_walls_and_limits():
    snippets = [
        f"yield [os.getppid(), os.path.exists({__file__!r}), attempt(lambda: open('/new', 'w'))]",
        "[attempt(lambda: os.fork() or time.sleep(60)) for _ in range(6)]\ntime.sleep(60)",
        "held = b'x' * (80 * MIB)\ntime.sleep(60)",
    ]
    result = own(python_for_an_ordinary_user(), snippets, ordinary=True)
    assert replies(result) == [["finished", [0, False, "EROFS"]], ["processes"], ["memory"]]


def test_a_machine_that_refuses_user_namespaces_is_told_the_remedy():
    refusing = ["bwrap", "--unshare-user", "--disable-userns", "--uid", str(ORDINARY_USER), "--cap-drop", "ALL"]
    result = own([*refusing, "--dev-bind", "/", "/", sys.executable], [])
    assert result.returncode == 1
    assert "could not start (bwrap: " in result.stderr
    assert "must be allowed to make user namespaces" in result.stderr
