"""Reading a pair: no framework is needed for that."""

import ast

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from equivalence.distributions import unlike_feature
from equivalence.names import Names
from equivalence.pair import Pair
from equivalence.program import Program


@pytest.mark.parametrize(
    ("code", "free"),
    [
        ("x = f(x)", ["f", "x"]),
        ("y = 1\ny += step", ["step"]),
        ("total += 1", ["total"]),
        ("[t * k for t in items]", ["k", "items"]),
        ("for row in row:\n    row", ["row"]),
        ("def f(a):\n    return a + later + other\nlater = 1", ["other"]),
        ("max(input, min)", ["input", "min"]),
        ("import os.path\nos.sep, float", []),
        ("try:\n    pass\nexcept OSError as error:\n    error", []),
    ],
)
def test_free_names(code, free):
    assert Names(ast.parse(code)).free == free


names = st.sampled_from("abcd")
statements = st.one_of(
    st.builds("{} = {} + {}".format, names, names, names),
    st.builds("{} += {}".format, names, names),
    st.builds("for {} in [{}]:\n    {} = 1".format, names, names, names),
    st.builds("[{} for {} in [1]]".format, names, names),
    st.builds("(lambda {}: {})(1)".format, names, names),
)
snippets = st.lists(statements, min_size=1, max_size=4).map("\n".join)


@given(snippets)
def test_the_free_names_are_enough_to_run_a_snippet_and_no_more(code):
    free = Names(ast.parse(code)).free
    exec(code, dict.fromkeys(free, 1))
    for missing in free:
        with pytest.raises(NameError):
            exec(code, {name: 1 for name in free if name != missing})


@given(snippets)
def test_a_rewritten_half_leaves_every_result(code):
    program = Program(Pair(code, code))
    left = dict.fromkeys(program.inputs, 1)
    exec(ast.unparse(ast.fix_missing_locations(program.trees["paddle"])), left)
    assert program.results
    assert set(program.results) <= set(left)


@pytest.mark.parametrize(
    ("torch", "paddle", "results", "watched"),
    [
        ("f(x, out=(u, v))", "u, v = f(x)", ["u", "v"], ["x"]),
        ("a, _ = x.f()", "a = x.f()", ["a"], ["x"]),
        ("w = torch.ones(2)\nw.f_()", "w = paddle.ones([2])\nw.f_()", ["result"], ["w"]),
        ("result.f()", "result.f()", ["result_"], ["result"]),
    ],
)
def test_results_and_what_is_watched(torch, paddle, results, watched):
    program = Program(Pair(torch, paddle))
    assert (program.results, program.watched) == (results, watched)


def test_only_a_draw_that_makes_an_input_is_shared():
    pair = Pair("p = torch.rand(3)\ntorch.randn_like(p)", "p = paddle.rand([3])\npaddle.randn(p.shape)")
    code = ast.unparse(ast.fix_missing_locations(Program(pair).trees["paddle"]))
    assert code == "p = same_draw(0, paddle.rand([3]))\nresult = paddle.randn(p.shape)"


@given(st.integers(0, 10**6))
def test_draws_differ_only_if_their_distributions_do(seed):
    ours, theirs = np.random.RandomState(seed).normal(size=(2, 600, 4))
    ours[:, 0], theirs[:, 0] = 0.1, np.float32(0.1)
    assert unlike_feature(ours, theirs) is None
    theirs[:, 2] += 1.2
    assert unlike_feature(ours, theirs) == 2
