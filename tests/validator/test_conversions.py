"""Finding the pairs, and turning their verdicts into findings. Nothing is run here."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from equivalence.verdict import Aspect, Failure, Kind, Verdict
from validator.catalogue import shipped_rulebook
from validator.conversions import example_json, examples_in
from validator.engine import validate
from validator.language import Text
from validator.surroundings import Surroundings

HEAD = "## [ 组合替代实现 ]torch.cos\n\n### [torch.cos]()\n\n```python\ntorch.cos(input, *, out=None)\n```\n\n"
HEAD += "### 转写示例\n\n"
TORCH, PADDLE = "torch.cos(x)", "paddle.cos(x)"
USUAL = f"# PyTorch 写法\n{TORCH}\n\n# Paddle 写法\n{PADDLE}"
WHY = Text("原因", "the reason")


def page(*fences):
    return HEAD + "\n".join(f"```python\n{code}\n```\n" for code in fences)


def codes(text, path="torch.cos.md"):
    def bare(code):
        return "\n".join(line for line in code.split("\n") if line and line[0] != "#")

    return [[(bare(pair.torch), bare(pair.paddle)) for pair in one.pairs] for one in examples_in(path, text)]


@pytest.mark.parametrize(
    "fences",
    [
        [USUAL],
        [f"# torch:\n{TORCH}\n# paddle 版本\n{PADDLE}"],
        [f"# Paddle 写法\n{PADDLE}\n# PyTorch 写法\n{TORCH}"],
        [f"# Paddle 写法\n{TORCH}\n# Paddle 写法\n{PADDLE}"],
        [f"# PyTorch 写法\n{TORCH}\n# PyTorch 写法\n{PADDLE}"],
        [f"# PyTorch 写法\n{TORCH}\n\n# 飞桨\n{PADDLE}"],
        [f"{TORCH}\n# Paddle 写法\n{PADDLE}"],
        [f"{TORCH}\n{PADDLE}"],
        [f"# PyTorch 写法\n{TORCH}", f"# Paddle 写法\n{PADDLE}"],
        [TORCH, PADDLE],
    ],
)
def test_a_pair_is_found_however_it_is_marked(fences):
    assert codes(page(*fences)) == [[(TORCH, PADDLE)]]


def test_set_up_before_the_markers_belongs_to_both_halves():
    assert codes(page(f"n = 2\n{USUAL}")) == [[(f"n = 2\n{TORCH}", f"n = 2\n{PADDLE}")]]


def test_each_alternative_is_paired_with_the_one_original():
    assert codes(page(f"{USUAL}\n# Paddle 写法 2\nx.cos()")) == [[(TORCH, PADDLE), (TORCH, "x.cos()")]]


def test_other_documents_give_only_their_marked_pairs():
    text = f"# 指南\n\n```python\n{TORCH}\n{PADDLE}\n```\n\n```python\n{USUAL}\n```\n"
    assert codes(text, "guide.md") == [[(TORCH, PADDLE)]]


def test_a_fence_without_a_pair_is_inconclusive():
    (example,) = examples_in("torch.cos.md", page("mode = 'mean' if average else 'sum'"))
    assert example_json("p", example, [], "en")["verdict"] == "inconclusive"


def test_a_fence_takes_its_worst_verdict_with_lines_of_the_file():
    text = page(f"{USUAL}\n\n# PyTorch 写法\n{TORCH}\n# Paddle 写法\nt = x\npaddle.cosine(t)")
    (example,) = examples_in("torch.cos.md", text)
    verdicts = [
        Verdict(Kind.DIFFERENT, WHY, Aspect.VALUE),
        Verdict(Kind.BROKEN, WHY, failures=(Failure("paddle", 2, "E"),)),
    ]
    found, lines = example_json("p", example, verdicts, "en"), text.split("\n")
    assert (found["verdict"], found["reason"]) == ("broken", "Pair 2 of 2: the reason")
    assert lines[found["line"] - 1] == "```python"
    assert lines[found["failures"][0]["line"] - 1] == "paddle.cosine(t)"
    assert example.pairs[0].signature == "torch.cos(input, out)"


LINES = st.sampled_from(
    ["# PyTorch 写法", "# Paddle 写法", TORCH, PADDLE, "n = 2", "", "# 说明", "```", "```python", "说明"]
)


@given(st.lists(LINES, max_size=14))
def test_every_line_of_a_half_is_where_the_example_says(lines):
    text = page("\n".join(lines))
    for example in examples_in("torch.cos.md", text):
        for pair, places in zip(example.pairs, example.lines, strict=True):
            for half, numbers in places.items():
                for line, number in zip(pair.code(half).splitlines(), numbers, strict=False):
                    assert text.split("\n")[number - 1] == line


def findings(text, verdict):
    report = validate("torch.cos.md", text, shipped_rulebook(), Surroundings(verdict_of=lambda _: verdict))
    assert not report.errors
    wrong = [one for one in report.findings if one.convention == "mapping-example-wrong"]
    return [(text.split("\n")[one.region.line - 1], one.severity, one.message == WHY) for one in wrong]


@pytest.mark.parametrize(
    ("verdict", "expected"),
    [
        (None, []),
        (Verdict(Kind.EQUIVALENT, WHY), []),
        (Verdict(Kind.INCONCLUSIVE, WHY), []),
        (Verdict(Kind.DIFFERENT, WHY, Aspect.VALUE), [(PADDLE, "error", True)]),
        (Verdict(Kind.DIFFERENT, WHY, Aspect.DTYPE), [(PADDLE, "note", True)]),
        (Verdict(Kind.BROKEN, WHY, failures=(Failure("torch", 1, "E"),)), [(TORCH, "error", True)]),
    ],
)
def test_a_fault_is_a_finding(verdict, expected):
    assert findings(page(USUAL), verdict) == expected


def test_a_fault_that_the_text_shows_is_not_reported_twice():
    broken = Verdict(Kind.BROKEN, WHY, failures=(Failure("paddle", 1, "E"),))
    assert findings(page(f"{USUAL}，"), broken) == [(f"{PADDLE}，", "error", False)]
