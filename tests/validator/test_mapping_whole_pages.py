"""Mapping pages under all their conventions at once: each slip is found, and found once."""

import gc

import pytest

from tests.validator.drafts import findings, mapping_page, overload
from tests.validator.test_mapping_tables import (
    DEFAULTS,
    DIM,
    OUT,
    PADDLE_MORE,
    RETURN,
    SUMMARIES,
    TORCH_MORE,
    USAGE,
    X,
    page,
)
from validator.catalogue import shipped_rulebook
from validator.engine import validate

Y = ("other", "y", "另一个输入，仅参数名不一致。")
SAME = "参数完全一致"
SIZES = ("*size：形状", "torch.f(2, 3)", "paddle.f([2, 3])")
RESULT = ("返回值", "torch.f(dim=1)", "paddle.f(axis=1).item()")


def mapping_findings(text):
    return [finding for finding in findings(text) if finding.convention.startswith("mapping-")]


def said(text):
    return [finding.convention.removeprefix("mapping-") for finding in mapping_findings(text)]


def tan(torch="input, *, out=None", ours="torch.tan(x, out=y)", theirs="paddle.assign(paddle.tan(x), y)", **options):
    example = ("out：输出", ours, theirs)
    options = {"summary": SUMMARIES[TORCH_MORE], **options}
    return mapping_page(f"torch.tan({torch})", "paddle.tan(x)", [X, OUT], [example], **options)


def in_place(theirs):
    example = ("", "x.double_(y)", theirs)
    summary = "Paddle 无此 API，需要组合实现。"
    return mapping_page("torch.Tensor.double_(other)", "", (), [example], category="组合替代实现", summary=summary)


def same_name(name, ours, theirs, remark, category=DEFAULTS):
    return page(f"{name}={ours}", f"{name}={theirs}", (name, name, remark), category=category)


@pytest.mark.parametrize(
    ("text", "convention"),
    [
        (tan("tensor, *, out=None"), "signature"),
        (tan("input"), "signature"),
        (page("torch.Tensor.atan2(other)", "paddle.Tensor.atan2(z)", Y), "signature"),
        (page("torch.Tensor.atan2(other, *, out=None)", "paddle.Tensor.atan2(y)", Y), "signature"),
        (page("torch.Tensor.atan2(other)", "paddle.Tensor.atan2(y)", ("other", "z", Y[2])), "param-pairing"),
        (page("dim, k", "axis, n", ("dim", "n", DIM[2]), ("k", "axis", DIM[2])), "param-pairing"),
        (page("*size", "shape", ("*size", "shape", "形状。"), category=USAGE, examples=[SIZES]), "remark-convert"),
        (page("*size", "shape", ("*size", "shape", "形状。"), examples=[SIZES]), "remark-convert"),
        (page("*size", "shape", ("*size", "shape", "需要转写。"), category=USAGE, examples=[SIZES]), "remark-convert"),
        (page("dim", "axis", DIM, category=RETURN, examples=[RESULT]), "return-value"),
        (tan().replace(f"| {' | '.join(OUT)} |\n", ""), "param-missing"),
        (page("dim", "axis", DIM) + "### 转写示例\n\n```python\npaddle.f(1)\n```\n", "example-unneeded"),
        (same_name("momentum", 0.1, 0.9, "动量。", USAGE), "remark-convert"),
        (same_name("momentum", 0, 0.9, "动量。"), "default-value"),
        (same_name("p", 1, 2, "参数默认值不一致，Paddle 需设置为与 PyTorch 一致。"), "default-value"),
        (page("async_op=False", "sync_op=True", ("async_op", "sync_op", "异步。"), category=USAGE), "remark-convert"),
        (page("dim", "axis", ("dim", "axis", "轴，参数名不同。")), "remark-name-only"),
        (same_name("p", 1, 1, "次数，Paddle 还支持列表。", SAME), "remark-wording"),
        (same_name("p", 1, 1, "(int，可选) - 次数。", SAME), "remark-wording"),
        (
            page("", "k=1", ("-", "k", "PyTorch 无此参数，PyTorch 保持默认即可。"), category=PADDLE_MORE),
            "remark-paddle-only",
        ),
        (tan().replace("| out | - |", "| out | None |"), "table-dash"),
        (tan().replace("### 参数映射", "###参数映射"), "markdown-layout"),
        (tan(torch_link="https://pytorch.org/docs/stable/search.html?q=tan"), "link"),
        (tan(ours="torch.tan([1, 2], out=y)"), "example-wrong"),
        (tan(ours="torch.tan(x, out=y, result=y)"), "example-wrong"),
        (tan(theirs="paddle.assign(paddle.cos(x), y)"), "example-wrong"),
        (in_place("x = x * y"), "example-idiom"),
        (in_place("axes = list(range(len(x.shape)))\naxes.reverse()\nx.transpose_(axes)"), "example-minimal"),
    ],
    ids=lambda value: value if len(value or "") < 30 else "",
)
def test_one_slip_is_one_finding(text, convention):
    assert said(text) == [convention]


def test_an_example_under_too_low_a_label_is_not_called_unneeded():
    row = ("seed", "-", "种子，Paddle 无此参数。")
    example = ("seed：种子", "torch.f(seed=1)", "paddle.seed(1)\npaddle.f()")
    assert said(page("seed", "", row, examples=[example])) == ["category", "remark-convert"]


@pytest.mark.parametrize(
    "text",
    [
        tan(),
        in_place("x *= y"),
        in_place("x[:] = x * y"),
        same_name("p", 1, 2, "参数默认值不一致，Paddle 需设置为 1。"),
        page("input, other", "x, y", ("input", "y", X[2]), ("other", "x", X[2])),
        page("torch.f(input)\ntorch.f(input, name=None)", "paddle.f(x, name=None)", X),
    ],
    ids=lambda text: str(len(text)),
)
def test_sound_pages_pass(text):
    assert said(text) == []


def test_an_overload_that_paddle_lacks_needs_no_table():
    text = page("input", "x", X) + overload("torch.f(input, k)", "paddle.f(x)", summary="这种用法功能缺失。")
    assert not {"summary", "param-missing"} & set(said(text))


def test_a_default_that_a_release_may_have_changed_is_a_reminder():
    text = mapping_page("torch.add(input, other, *, alpha=2)", "")
    assert "mapping-signature" in [one.convention for one in validate("", text, shipped_rulebook()).reminders]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (page("input", "x", X, summary=SUMMARIES[TORCH_MORE]), "PyTorch 相比 Paddle 支持更多"),
        (same_name("p", "- 1", 2, "次数。"), "`-1`"),
        (same_name("p", 1, 2, "PyTorch 默认为 1，Paddle 默认为 2。"), "gives both defaults, but"),
    ],
    ids=range(3),
)
def test_a_message_is_true_to_the_page(text, words):
    (finding,) = mapping_findings(text)
    assert words in finding.message.en


@pytest.mark.parametrize("is_enabled", [True, False])
def test_a_long_table_leaves_the_collector_as_it_was(is_enabled):
    text = page("input", "x", *[(*X[:2], "输入" * 30 + X[2])] * 800)
    (gc.enable if is_enabled else gc.disable)()
    try:
        findings(text)
        assert gc.isenabled() is is_enabled
    finally:
        gc.enable()
