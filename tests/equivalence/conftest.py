from functools import cache

import pytest

from equivalence.pair import Pair
from equivalence.runner import Runner, unavailable


@pytest.fixture(scope="session")
def runner():
    if reason := unavailable():
        pytest.skip(reason.en)
    with Runner() as runner:
        yield runner


@pytest.fixture(scope="session")
def judge(runner):
    return cache(lambda *parts: runner.judge(Pair(*parts)))
