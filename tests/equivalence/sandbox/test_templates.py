"""Sandboxes that are copied from a template. The other files try their calls, walls and limits."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from equivalence.errors import Unavailable
from tests.equivalence.sandbox.processes import descendants, named
from tests.waiting import are_gone, until


def test_copies_share_one_warm_up_and_nothing_that_came_after(start, templates):
    first, second = (start(warm="snippets:warm", templates=templates) for _ in range(2))
    code = (
        "import snippets\nyield [len(snippets.warmed_in), id(snippets), os.listdir()]\nsnippets.warm()\nopen('f', 'w')"
    )
    assert first.value(code) == second.value(code) == [1, first.value(code)[1], []]
    with ThreadPoolExecutor() as pool:
        calls = [pool.submit(one.reply, "wait_as('copied')") for one in (first, second)]
        until(lambda: len(named("copied")) == 2)
        children = named("copied")
        parents = [child.parent() for child in children]
        for kind in ("user", "pid", "mnt"):
            assert len({Path(f"/proc/{parent.pid}/ns/{kind}").readlink() for parent in parents}) == 2
        assert all(child.nice() > psutil.Process().nice() or child.nice() == 19 for child in children)
        first.close()
        assert sorted(are_gone([parent]) for parent in parents) == [False, True]
        templates.close()
        second.close()
    assert all(isinstance(call.exception(), Unavailable) for call in calls)
    until(lambda: are_gone([*children, *parents]))


def test_a_copy_gets_neither_the_shared_files_nor_the_random_stream_of_an_earlier_one(start, templates):
    code = """
        import random
        yield [os.listdir('/dev/shm'), random.random()]
        random.seed(0)
        open('/dev/shm/left', 'w')
    """
    first, second = (start(templates=templates).value(code) for _ in range(2))
    assert first[0] == second[0] == []
    assert first[1] != second[1]


def test_a_gpu_template_loads_neither_framework(start, templates):
    """CUDA does not survive a fork, so whatever the entry's module imports must leave it alone."""
    sandbox = start(gpu=True, templates=templates)
    code = "import equivalence.inside.entry\nyield [name in sys.modules for name in ('numpy', 'torch', 'paddle')]"
    assert sandbox.value(code) == [True, False, False]


def test_closed_copies_leave_nothing_behind(start, templates):
    def use_one():
        with start(templates=templates) as sandbox:
            assert sandbox.value("yield 1") == 1

    use_one()
    before, descriptors = descendants(), psutil.Process().num_fds()
    for _ in range(3):
        use_one()
    until(lambda: descendants() <= before)
    assert psutil.Process().num_fds() <= descriptors


def test_closing_a_copy_neither_waits_for_the_warm_up_nor_ends_it(start, templates):
    sandbox = start(warm="snippets:warm_for_ever", templates=templates)
    with ThreadPoolExecutor() as pool:
        call = pool.submit(sandbox.reply, "yield 1")
        template = until(lambda: named("warming"))
        sandbox.close()
    with pytest.raises(Unavailable, match="was closed"):
        call.result()
    assert not are_gone(template)


def test_a_failed_warm_up_says_why_each_time(start, templates):
    for _ in range(2):
        with pytest.raises(Unavailable, match="no such framework"):
            start(warm="snippets:warm_badly", templates=templates).reply("yield 1")


def test_a_template_that_was_killed_is_replaced(start, templates):
    before = descendants()
    with start(templates=templates) as sandbox:
        sandbox.value("yield 1")
    (outermost,) = set(psutil.Process().children()) - before
    processes = descendants() - before
    outermost.kill()
    until(lambda: are_gone(processes))
    assert start(templates=templates).value("yield 2") == 2
