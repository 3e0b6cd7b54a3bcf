"""Starting, losing the parent, and ending."""

import gc
import signal
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from equivalence.errors import Unavailable
from equivalence.sandbox import Ending, Sandbox
from tests.equivalence.sandbox.conftest import ENTRIES, Snippets
from tests.equivalence.sandbox.processes import descendants, named
from tests.waiting import are_gone, until


@pytest.mark.parametrize(
    ("warm", "words"),
    [
        ("snippets:warm_badly", "no such framework"),
        ("absent:warm", "absent"),
        ("snippets:warm_fatally", "Segmentation"),
    ],
)
def test_a_failed_warm_up_says_why_each_time(start, warm, words):
    sandbox = start(warm=warm)
    for _ in range(2):
        with pytest.raises(Unavailable, match=words) as raised:
            sandbox.reply("yield 1")
        assert words in raised.value.reason.zh


def test_without_bubblewrap_nothing_runs(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with Sandbox("builtins:iter") as sandbox, pytest.raises(Unavailable, match="apt install bubblewrap"):
        sandbox.run([])


def test_it_outlives_the_thread_that_made_it(start):
    def make():
        sandbox = start()
        sandbox.value("yield 1")
        return sandbox

    before = descendants()
    with ThreadPoolExecutor() as pool:
        sandbox = pool.submit(make).result()
    processes = descendants() - before
    assert sandbox.value("yield 2") == 2
    assert descendants() - before == processes != set()


@pytest.mark.parametrize("isolated", [True, False])
@pytest.mark.parametrize(("warm", "name"), [(None, "running"), ("snippets:warm_for_ever", "warming")])
def test_closing_ends_a_call_and_leaves_nothing(start, monkeypatch, tmp_path, isolated, warm, name):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    gc.collect()
    before, descriptors = descendants(), psutil.Process().num_fds()
    sandbox = start(isolated=isolated, warm=warm)
    with ThreadPoolExecutor() as pool:
        call = pool.submit(sandbox.reply, "open('file', 'w')\nwait_as('running')")
        until(lambda: named(name))
        processes = descendants() - before
        sandbox.close()
    until(lambda: are_gone(processes))
    for again in (call.result, lambda: sandbox.reply("yield 1")):
        with pytest.raises(Unavailable, match="was closed"):
            again()
    assert list(tmp_path.iterdir()) == []
    assert psutil.Process().num_fds() <= descriptors


def test_a_forgotten_sandbox_ends():
    before = descendants()
    sandbox = Snippets()
    sandbox.value("yield 1")
    processes = descendants() - before
    assert not are_gone(processes)
    del sandbox
    gc.collect()
    until(lambda: are_gone(processes))


@pytest.mark.parametrize("option", ["isolated=True", "isolated=False", "templates=Templates()"])
def test_it_dies_with_an_owner_that_is_killed(option):
    script = f"""
        from pathlib import Path
        from equivalence.sandbox import Sandbox, Templates
        sandbox = Sandbox("snippets:run", {option}, import_folders=[Path({str(ENTRIES)!r})])
        sandbox.run({{"code": "wait_as('orphan')"}}, seconds=600)
    """
    with subprocess.Popen([sys.executable, "-c", textwrap.dedent(script)], cwd=Path(__file__).parents[3]) as owner:
        try:
            until(lambda: named("orphan"))
            processes = psutil.Process(owner.pid).children(recursive=True)
        finally:
            owner.kill()
    until(lambda: are_gone(processes))


@pytest.mark.parametrize("name", ["SIGKILL", "SIGSTOP"])
def test_only_the_call_that_ends_the_parent_is_blamed(start, name):
    """Only without walls can a snippet do this."""
    sandbox = start(isolated=False)
    with ThreadPoolExecutor() as pool:
        innocent = pool.submit(sandbox.value, "wait_as('innocent')\nyield 'fine'")
        (first,) = until(lambda: named("innocent"))
        guilty = sandbox.reply(f"yield 'before'\nos.kill(os.getppid(), signal.{name})\ntime.sleep(600)")
        (second,) = until(lambda: set(named("innocent")) - {first})
        second.send_signal(signal.SIGUSR1)
    assert (guilty.ending, guilty.messages) == (Ending.CRASH, ["before"])
    assert innocent.result() == "fine"
    assert sandbox.value("yield 'next'") == "next"


@pytest.mark.parametrize(
    ("is_copy", "ancestor"), [(False, 0), (True, 0), (True, 2)], ids=["parent", "copy's parent", "template"]
)
def test_a_call_is_run_again_if_the_machine_kills_a_process_above_it(start, templates, is_copy, ancestor):
    sandbox = start(templates=templates if is_copy else None)
    with ThreadPoolExecutor() as pool:
        call = pool.submit(sandbox.reply, "yield 'once'\nwait_as('unlucky')")
        (first,) = until(lambda: named("unlucky"))
        first.parents()[ancestor].kill()
        (second,) = until(lambda: set(named("unlucky")) - {first})
        second.send_signal(signal.SIGUSR1)
    assert (call.result().ending, call.result().messages) == (Ending.FINISHED, ["once"])
    assert sandbox.value("yield 'next'") == "next"
