"""The GPU path. `pytest -m gpu` runs those that need a card."""

import pytest

from equivalence.errors import Unavailable
from equivalence.pair import Pair
from equivalence.runner import Runner, unavailable
from tests.equivalence.pairs import DIFFERENT, SOUND


def test_a_cpu_run_is_never_given_out_as_a_gpu_run(runner, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert "no NVIDIA GPU" in unavailable("gpu").en
    with Runner("gpu") as without_card, pytest.raises(Unavailable, match="Neither PyTorch nor Paddle"):
        without_card.judge(Pair("torch.ones(2)", "paddle.ones([2])"))


@pytest.fixture(scope="module")
def card():
    assert not unavailable("gpu")
    with Runner("gpu") as runner:
        yield runner


@pytest.mark.gpu
def test_a_half_that_is_said_to_be_on_the_card_is_there(card):
    verdict = card.judge(Pair("torch.ones(2).device.type != 'cpu'", "not paddle.ones([2]).place.is_cpu_place()"))
    on_card = [one.device == "gpu" and bool(one.card) for one in verdict.ran_on.values()]
    assert any(on_card)
    assert verdict.kind == ("equivalent" if all(on_card) else "different")


@pytest.mark.gpu
@pytest.mark.parametrize("name", ["a matrix and a vector", "a lazy layer", "a random operator"])
def test_sound_pairs_stay_sound(card, name):
    assert card.judge(Pair(*SOUND[name])).kind == "equivalent"


@pytest.mark.gpu
def test_products_have_the_precision_that_tf32_lacks(card):
    torch = "a, b = torch.randn(256, 256), torch.randn(256, 256)\na @ b"
    paddle = "a, b = paddle.randn([256, 256]), paddle.randn([256, 256])\n(a.double() @ b.double()).float()"
    assert card.judge(Pair(torch, paddle)).kind == "equivalent"


@pytest.mark.gpu
def test_a_difference_is_found_and_its_script_uses_the_card(card):
    verdict = card.judge(Pair(*DIFFERENT["negative values"][1:]))
    assert verdict.differs_in == "value"
    assert "use_gpu(" in verdict.witness.script


@pytest.mark.gpu
def test_pinned_memory_is_decided_where_both_halves_have_the_card(card):
    verdict = card.judge(Pair("torch.ones(2, pin_memory=True)", "paddle.ones([2]).pin_memory()"))
    has_both = all(one.device == "gpu" for one in verdict.ran_on.values())
    assert verdict.kind == ("equivalent" if has_both else "inconclusive")


@pytest.mark.gpu
def test_running_out_of_memory_is_said(card):
    verdict = card.judge(Pair("torch.ones(10**6, 10**6)", "paddle.ones([2])"))
    assert verdict.kind == "inconclusive"
    assert "out of memory" in verdict.reason.en
