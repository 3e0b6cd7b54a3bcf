"""Pages against the shipped index."""

import pytest

from tests.validator.drafts import api_page, findings, fixed, mapping_page, marked
from validator.catalogue import shipped_rulebook
from validator.engine import examine
from validator.examples import validate_example
from validator.surroundings import NOWHERE


def verdicts(text, convention):
    return list(zip(marked(text, convention), (one.severity for one in findings(text, convention)), strict=True))


def items(*names):
    return [f"**{name}** (Tensor) - 输入。" for name in names]


def cues(text, convention):
    report = examine("", text, shipped_rulebook(), NOWHERE, 10)
    return [one.message.en for one in report.reminders if one.convention == convention]


@pytest.mark.parametrize(
    ("declaration", "listed", "expected"),
    [
        ("add(x, y, name=None)", "x y name", []),
        ("add(x, y, name=None, *, newer=None)", "x y name newer", []),
        ("add(input, other, name=None)", "input other name", []),
        ("unreleased(a, b)", "a b", []),
        ("gather(input, dim, index, out=None)", "input dim index out", []),
        ("var(x, axis=None, unbiased=True, name=None)", "x axis unbiased name", []),
        ("hypot(x, y)", "x y", [("paddle.hypot", "note")]),
        ("hypot(x, y)", "x y name", [("paddle.hypot", "error")]),
        ("hypot(x, z, name=None)", "x z name", [("z", "note")]),
        ("hypot(x, z, name=None)", "x y name", [("z", "error")]),
        ("hypot(x, y, nmae=None)", "x y nmae", [("nmae=None", "error")]),
        ("diff(x, order=2, name=None)", "x n name", [("order=2", "error")]),
        ("hypot(y, x, name=None)", "y x name", []),
        ("hypot(y, x, name=None)", "x y name", [("y", "error")]),
        ("diff(x, n=2, name=None)", "x n name", []),
    ],
)
def test_a_declaration_is_blamed_only_as_far_as_no_other_release_explains_it(declaration, listed, expected):
    assert verdicts(api_page(declaration, *items(*listed.split())), "api-params-match-signature") == expected


def test_a_stray_item_is_given_the_real_name_that_the_declaration_lacks():
    page = api_page("hypot(x, name=None)", *items("x", "ys", "name"))
    messages = [one.message.en for one in findings(page, "api-params-match-signature")]
    assert "The list has ys where the real signature has y: write y." in messages


@pytest.mark.parametrize(
    ("heading", "expected"),
    [("polar(angle)", []), ("polar(abs, angle)", []), ("hypot(x, y)", []), ("hypot(z)", [("z", "note")])],
)
def test_a_tensor_method_may_list_its_receiver_under_any_name(heading, expected):
    text = f".. py:class:: paddle.Tensor\n\n{heading}\n::::::::::::::::::::\n\n说明。\n"
    assert verdicts(text, "api-params-match-signature") == expected


def with_example(line, name="shift(x)", **options):
    return api_page(name, *items("x"), rest=f"\n代码示例\n::::::::::\n\n{line}\n", **options)


@pytest.mark.parametrize(
    ("line", "severity"),
    [
        ("COPY-FROM: Paddle.tensor.shift", "warning"),
        ("COPY-FROM: shift", "warning"),
        ("COPY-FROM: paddle.roll", "warning"),
        ("COPY-FROM：paddle.shift", "warning"),
        ("COPY_FROM: paddle.shift", "warning"),
        ("COPY-FROM: paddle.shift。", "warning"),
        ("COPY-FROM: paddle.tensor.manipulation.shift", "note"),
    ],
)
def test_a_wrong_copy_line_is_mended(line, severity):
    assert [one.severity for one in findings(with_example(line), "api-copy-from-target")] == [severity]
    assert fixed(with_example(line), "api-copy-from-target") == with_example("COPY-FROM: paddle.shift")


@pytest.mark.parametrize(
    "text",
    [
        with_example("COPY-FROM: paddle.shift:any-name"),
        with_example("COPY-FROM: paddle.shift", "shift_(x)"),
        with_example("COPY-FROM: paddle.distributed.communication.stream.send", "distributed.stream.send(x)"),
        with_example("COPY-FROM: paddle.signbit:signbit-example-1", "signbit(x)"),
        ".. py:class:: paddle.Shift()\n\nweight\n::::::::\n\n权重。\n\n代码示例\n::::::::\n\nCOPY-FROM: paddle.Shift\n",
    ],
)
def test_copy_lines_that_pass(text):
    assert findings(text, "api-copy-from-target") == []


def test_a_method_copies_its_own_example():
    method = "COPY-FROM: paddle.Shift\n\nreset()\n'''''''''\n\n**代码示例**\n\nCOPY-FROM: paddle.Shift.step"
    text = with_example(method, "Shift(x)", directive="class")
    assert fixed(text, "api-copy-from-target") == text.replace("Shift.step", "Shift.reset")


def test_several_named_examples_each_need_a_line():
    text = with_example("COPY-FROM: paddle.signbit", "signbit(x)")
    assert verdicts(text, "api-copy-from-target") == [("paddle.signbit", "note")]


@pytest.mark.parametrize(("written", "count"), [("str", 1), ("int", 0), ("int|list", 0), ("整数", 0), ("float[]", 0)])
def test_the_index_notes_only_a_wholly_different_type(written, count):
    text = api_page("diff(x, n=1)", f"**n** ({written}，可选) - 阶数。", rest="\n.. math::\n\n    y = x\n")
    assert len(findings(text, "api-en-consistency")) == count


def test_a_formula_that_only_the_english_has():
    text = api_page("log_normal(mean=1.0)", "**mean** (float，可选) - 均值。")
    assert verdicts(text, "api-en-consistency") == [("把输入平移若干步。", "note")]
    assert findings(text.replace("步。", "步 :math:`f(x)` 。"), "api-en-consistency") == []


def test_a_much_shorter_description_earns_a_reminder():
    text = api_page("fft.ifft2(x)", *items("x"))
    assert len(cues(text, "api-en-consistency")) == 1
    assert cues(text.replace("把输入平移若干步。", "把输入平移若干步。" * 30), "api-en-consistency") == []


@pytest.mark.parametrize(
    ("torch", "paddle", "expected"),
    [
        ("torch.Tensor.lgamma(input, *, out=None)", "paddle.Tensor.lgamma()", [("input", "warning")]),
        ("torch.Tensor.novel(self, other)", "paddle.Tensor.erfinv_(x)", [("self", "warning"), ("x", "warning")]),
        ("torch.Tensor.addmm(mat1, mat2)", "paddle.Tensor.addmm(x, y)", []),
        ("torch.Tensor.atan2(other)", "paddle.Tensor.atan2(x)", [("x", "note")]),
        ("torch.Tensor.logical_and(other)", "paddle.Tensor.logical_and(y, out=None)", []),
        ("torch.linalg.eig(input, *, out=None)", "paddle.linalg.eig(x)", []),
        ("torch.fft.fft(input, n=None, dim=- 1, norm='backward')", "paddle.to_tensor(data, dtype='bool')", []),
        ("torch.max_pool2d(input, kernel_size, padding=[0, 0])", "paddle.nn.functional.one_hot(x, num_classes)", []),
        ("torch.Size(sizes)", "paddle.novel(a)", []),
        ("torch.max(input, dim, keepdim=False)", "paddle.max(*args, **kwargs)", []),
        ("torch.add(input, other, *, alpha=2)", "paddle.add(x)", [("paddle.add", "note")]),
        ("torch.fft.fft(input, n=None, dim=(0, 1))", "paddle.novel(a)", [("dim=(0, 1)", "note")]),
        ("torch.set_num_interop_threads()", "paddle.round(x, name=None, decimals=0)", []),
        ("torch.f(a，b)", "paddle.f(a=1 b=2)", [("，", "warning"), ("a=1 b=2", "warning")]),
        ("torch.f(a, b", "paddle.f(a, a)", [("torch.f", "warning"), ("a", "warning")]),
        ("torch.f(a='，')", "paddle.f(a,  # 输入，必填\n  b)", []),
    ],
)
def test_mapping_signatures(torch, paddle, expected):
    assert verdicts(mapping_page(torch, paddle), "mapping-signature") == expected


@pytest.mark.parametrize(
    ("torch", "paddle", "advice"),
    [
        ("torch.Tensor.sinc()", "paddle.sinc(x)", "has paddle.Tensor.sinc,"),
        ("torch.Tensor.abs_()", "paddle.abs(x)", "has paddle.Tensor.abs_,"),
        ("torch.Tensor.abs_()", "paddle.Tensor.abs()", "has paddle.Tensor.abs_,"),
        ("torch.f(input)", "paddle._C_ops.f(x)", "is private"),
        ("torch.Tensor.new_ones(size)", "paddle.ones(shape)", None),
        ("torch.Tensor.__abs__()", "paddle.Tensor.__abs__()", None),
        ("torch.nn.init.normal_(tensor)", "paddle.normal(mean)", None),
    ],
)
def test_mapping_targets(torch, paddle, advice):
    said = [advice in one.message.en for one in findings(mapping_page(torch, paddle), "mapping-target-api")]
    assert said == ([True] if advice else [])


@pytest.mark.parametrize(("composite", "count"), [("paddle.sin(x) / x", 1), ("paddle.sinc(x) * 1", 0)])
def test_a_composite_that_ignores_a_namesake_earns_a_reminder(composite, count):
    text = mapping_page("torch.sinc(input)", "", (), [("", "torch.sinc(x)", composite)], category="组合替代实现")
    assert len(cues(text, "mapping-target-api")) == count


@pytest.mark.parametrize(("english", "count"), [("uint16", 0), ("bfloat16", 0), ("float16", 1)])
def test_uint16_in_a_docstring_is_bfloat16(english, count):
    page = api_page("shift(x)", "**x** (Tensor) - 输入，数据类型为 bfloat16、float32。")
    source = f'def shift(x):\n    """Shifts.\n\n    Args:\n        x (Tensor): Of {english} or float32.\n    """\n'
    report = validate_example("a_cn.rst", f"{page}\n-- python/paddle/__init__.py --\n{source}", shipped_rulebook())
    assert sum(one.convention == "api-en-consistency" for one in report.findings) == count
