import pytest

from equivalence.pair import Pair
from equivalence.runner import Runner, unavailable


@pytest.fixture(scope="session")
def runner():
    if reason := unavailable():
        pytest.skip(reason.en)
    with Runner() as runner:
        yield runner


@pytest.fixture
def judge(runner):
    return lambda torch, paddle, signature="": runner.judge(Pair(torch, paddle, signature))
