"""The engine on real PyTorch and Paddle, in the sandbox."""

import json
import subprocess
import sys

import pytest

from equivalence.pair import Pair
from equivalence.runner import Runner
from equivalence.sandbox import Limits
from equivalence.verdict import Verdict
from tests.equivalence.pairs import BROKEN, DIFFERENT, INCONCLUSIVE, SOUND

# One process for all, since importing the frameworks takes seconds.
RUN_ALL = """
import contextlib, io, json, sys
sys.modules["equivalence"] = None
statuses = {}
for name, script in json.load(sys.stdin).items():
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            exec(script, {"__name__": "__main__"})
    except SystemExit as end:
        statuses[name] = int(end.code)
    except Exception as error:
        statuses[name] = repr(error)
print(json.dumps(statuses))
"""


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_pair_is_equivalent(judge, name):
    verdict = judge(*SOUND[name])
    assert verdict.kind == "equivalent", verdict.reason.en
    assert verdict.trials


@pytest.mark.parametrize("name", DIFFERENT)
def test_a_difference_is_named_and_has_a_witness(judge, name):
    aspect, *pair = DIFFERENT[name]
    verdict = judge(*pair)
    assert (verdict.kind, verdict.differs_in) == ("different", aspect), verdict.reason.en
    assert verdict.witness.torch != verdict.witness.paddle
    assert Verdict.from_data(json.loads(json.dumps(verdict.to_data()))) == verdict


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_pair_names_the_half_and_the_line(judge, name):
    places, *pair = BROKEN[name]
    verdict = judge(*pair)
    assert verdict.kind == "broken", verdict.reason.en
    assert [(failure.half, failure.line) for failure in verdict.failures] == places
    assert all("Error" in failure.error for failure in verdict.failures)


def test_each_script_shows_its_fault_until_the_example_is_mended(judge):
    scripts = {name: judge(*pair).witness.script for name, (_, *pair) in DIFFERENT.items()}
    scripts |= {name: judge(*pair).script for name, (_, *pair) in BROKEN.items()}
    mends = {
        "negative values": ("x % 2", "x - (x / 2).trunc() * 2"),
        "a kept dimension": ("x.sum(0)", "x.sum(0, keepdim=True)"),
        "a gradient cut off": ("x * x.detach()", "x * x"),
        "another spread": (" * 1.3", ""),
        "an unknown keyword": (", exact=True", ""),
    }
    mended = {f"mended: {name}": scripts[name].replace(*change) for name, change in mends.items()}

    run = subprocess.run(
        [sys.executable, "-c", RUN_ALL], input=json.dumps(scripts | mended), capture_output=True, text=True, check=True
    )

    assert json.loads(run.stdout.splitlines()[-1]) == dict.fromkeys(scripts, 1) | dict.fromkeys(mended, 0)


@pytest.mark.parametrize("name", INCONCLUSIVE)
def test_what_was_not_compared_is_inconclusive(judge, name):
    words, *pair = INCONCLUSIVE[name]
    verdict = judge(*pair)
    assert verdict.kind == "inconclusive", verdict.reason.en
    assert words in verdict.reason.en
    assert verdict.needs_gpu == (words == "GPU")


def test_equivalent_says_what_was_tried_and_where(judge):
    verdict = judge("torch.atan(x)", "paddle.atan(x)")
    assert {half: (one.version[:4], one.device) for half, one in verdict.ran_on.items()} == {
        "torch": ("2.13", "cpu"),
        "paddle": ("3.3.", "cpu"),
    }
    for words in (f"{verdict.trials} sets", "float64", "gradient", "paddle 3.3.1 (CPU)"):
        assert words in verdict.reason.en


def test_a_witness_is_small_and_shows_both_results(judge):
    witness = judge("y = x.abs()", "y = x.clone()").witness
    assert witness.inputs == {"x": 'tensor([1.5, 0.1, -1.3], "float32")'}
    assert (witness.subject, witness.torch, witness.paddle) == (
        "y",
        "[1.5, 0.1, 1.3] (float32, [3])",
        "[1.5, 0.1, -1.3] (float32, [3])",
    )


def test_a_run_is_repeatable_whatever_ran_before(judge, runner):
    pair = Pair(*DIFFERENT["a bound left out"][1:])
    first = runner.judge(pair)
    judge("torch.manual_seed(9)\ntorch.set_default_dtype(torch.float64)", "paddle.seed(9)")
    assert runner.judge(pair) == first


def test_a_crash_on_some_inputs_costs_only_those(judge):
    verdict = judge("x + 1", "if x.ndim == 3 and x.shape[0] == x.shape[1] == 3:\n    os.abort()\nx + 1")
    assert verdict.kind == "equivalent"
    assert "suit only the PyTorch half" in verdict.reason.en


def test_a_crash_on_every_input_is_a_fault(judge):
    verdict = judge("x + 1", "os.abort()")
    assert verdict.differs_in == "raises"
    assert "SIGABRT" in verdict.witness.paddle


def test_an_endless_half_is_stopped_and_may_be_tried_again(runner):
    with Runner(limits=Limits(seconds=3)) as hasty:
        verdict = hasty.judge(Pair("torch.ones(1)", "while True:\n    pass"))
    assert (verdict.kind, verdict.is_transient) == ("inconclusive", True)
    assert "Paddle half did not finish" in verdict.reason.en


def test_an_error_message_is_one_printable_line(judge):
    verdict = judge(r"raise ValueError('a\x1b[2J\0\ud800\nb')", "paddle.ones([1])")
    assert verdict.kind == "broken"
    assert json.dumps(verdict.to_data(), ensure_ascii=False).encode()
    assert verdict.failures[0].error.isprintable()


@pytest.mark.parametrize(
    "leaf",
    ["{'type': 'tensor', 'shape': [], 'values': np.ones(5)}", "{'type': ['x']}", "{'shape': 'wide', 'type': 'text'}"],
)
def test_a_forged_answer_is_refused(judge, leaf):
    forgery = (
        f"from equivalence.inside.observing import Observer\nObserver.leaves = lambda *_, **__: [('result', {leaf})]"
    )
    verdict = judge("torch.ones(1)", f"{forgery}\npaddle.ones([1])")
    assert verdict.kind == "inconclusive"
    assert "cannot be read" in verdict.reason.en
