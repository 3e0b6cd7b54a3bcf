from contextlib import closing
from pathlib import Path

import pytest

from equivalence.sandbox import Sandbox, Templates, missing_sandbox

ENTRIES = Path(__file__).parent / "entries"


class Snippets(Sandbox):
    """A sandbox that runs the body of a generator."""

    def __init__(self, **options):
        super().__init__("snippets:run", import_folders=[ENTRIES], **options)

    def reply(self, code, *, seconds=None, **names):
        return self.run({"code": code, **names}, seconds=seconds)

    def value(self, code, **names):
        reply = self.reply(code, **names)
        assert reply.ending == "finished", reply.detail.en
        (message,) = reply.messages
        return message


@pytest.fixture(scope="session", autouse=True)
def _sandbox_is_possible():
    if reason := missing_sandbox():
        pytest.skip(reason.en)


@pytest.fixture
def start():
    started = []

    def start(**options):
        started.append(Snippets(**options))
        return started[-1]

    yield start
    for sandbox in started:
        sandbox.close()


@pytest.fixture
def templates():
    with closing(Templates()) as templates:
        yield templates


@pytest.fixture(scope="module")
def started():
    with Snippets() as sandbox:
        yield sandbox


@pytest.fixture(scope="module")
def copied():
    with closing(Templates()) as templates, Snippets(templates=templates) as sandbox:
        yield sandbox


@pytest.fixture(params=["started", "copied"])
def walled(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module")
def unwalled():
    """The control: what succeeds here and fails in `walled` was stopped by the sandbox."""
    with Snippets(isolated=False) as sandbox:
        yield sandbox
