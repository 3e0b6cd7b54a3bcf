"""The form of an API page: its declaration, title, items, sections and wording."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.validator.drafts import api_page, findings, fixed, marked

X = "**x** (Tensor) - 输入。"
RETURNS = "\n返回\n::::::::::\nTensor，结果。\n"
EXAMPLE = "\n代码示例\n::::::::::\n\nCOPY-FROM: paddle.shift\n"


def section(title, body):
    return f"\n{title}\n::::::::::\n{body}\n"


def conventions(text, path=""):
    return [finding.convention for finding in findings(text, path=path)]


def test_a_sound_page_has_no_finding():
    assert not findings(api_page("shift(x)", X, rest=RETURNS + EXAMPLE), path="api/paddle/shift_cn.rst")


@settings(max_examples=40, deadline=None)
@given(st.sampled_from(["", " "]), st.sampled_from(["", ":", "：", "-", "—", ": -", "，"]), st.sampled_from(["", " "]))
def test_any_separator_is_safely_made_a_dash(before, mark, after):
    text = api_page("shift(x)", f"**x** (Tensor){before}{mark}{after}输入。")
    assert fixed(text, "api-param-line-format", safe_only=True) == api_page("shift(x)", X)


@pytest.mark.parametrize(
    ("item", "count"),
    [
        ("**x** （Tensor）– 输入。", 0),
        ("**x**  (Tensor) - -1 表示全部。", 0),
        ("**\\*\\*kwargs** - 其他参数。", 0),
        ("x (Tensor): 输入。", 1),
        ("**x (Tensor)** - 输入。", 1),
        ("**x** - 输入。", 1),
        ("**x** (list(int) - 输入。", 1),
    ],
)
def test_an_item_has_at_most_one_fault_of_form(item, count):
    assert len(findings(api_page("shift(x, **kwargs)", item), "api-param-line-format")) == count


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (".. py:class:: paddle.IPUPlace", []),
        (".. py:class:: paddle.no_grad()", []),
        (".. py:function:: paddle.static.Print(input)", []),
        (".. py:function:: paddle.shift(x, mode='（')", []),
        (".. py:class:: paddle.abs(x)", ["py:class"]),
        (".. py:function:: paddle.nn.BrandNew(x)", ["py:function"]),
        (".. py:function:: paddle.shift(x):", [":"]),
        (".. py:function:: paddle.shift(x，y)", ["，"]),
        (".. py:function:: paddle.shift(x: int)", ["x: int"]),
        (".. py:function:: paddle.tensor.math.shift(x)", ["paddle.tensor.math.shift"]),
        (".. py:function: paddle.shift(x)", [".. py:function: "]),
    ],
)
def test_declarations(line, expected):
    assert marked(f".. _cn_api_paddle_shift:\n\n{line}\n\n平移。\n", "api-declaration") == expected


def test_a_wrong_declaration_is_not_also_a_wrong_label_or_title():
    text = api_page("shift(x)", X).replace("paddle.shift", "paddle.shifts")
    assert conventions(text, "api/paddle/shift_cn.rst") == ["api-declaration"]


@pytest.mark.parametrize(
    ("name", "title", "count"),
    [("shift_", "shift\\_", 0), ("shift_", "shift_", 1), ("shift", "shift(x)", 1), ("shift", "paddle.shift", 1)],
)
def test_titles(name, title, count):
    text = f"{title}\n--------------\n\n.. py:function:: paddle.{name}(x)\n\n平移。\n"
    assert len(findings(text, "api-title-name")) == count


def test_an_overview_row_for_a_method_links_to_its_class():
    text = '.. csv-table::\n\n    " :ref:`fleet.init <cn_api_paddle_distributed_fleet_Fleet>` ", "初始化"\n'
    assert not findings(text, "api-title-name", "api/paddle/distributed/Overview_cn.rst")


@pytest.mark.parametrize(
    ("convention", "rest", "expected"),
    [
        ("api-section-structure", "", []),
        ("api-section-structure", EXAMPLE, ["代码示例"]),
        ("api-section-structure", RETURNS + EXAMPLE.replace("代码示例", "示例代码"), ["示例代码"]),
        ("api-section-structure", RETURNS + section("抛出异常", "无。") + EXAMPLE, ["抛出异常"]),
        ("api-returns", section("返回", "权重的路径。"), ["权重的路径。"]),
        ("api-returns", section("返回", "Tensor"), ["Tensor"]),
        ("api-returns", section("返回", "无。"), []),
        ("api-returns", section("返回", "- a (Tensor) - 值。\n- b (Tensor) - 下标。"), ["a (Tensor) - 值。"]),
        ("api-returns", section("返回", "tuple，两个值：\n\n- a (Tensor) - 值。\n- b (Tensor) - 下标。"), []),
        ("api-figure", "\n.. image:: a.png\n    :width: 500\n", [".. image:: a.png"]),
        ("api-example-style", section("代码示例", "\n.. code-block:: python\n\n    >>> f(1"), ["f(1"]),
        ("api-example-style", section("代码示例", "\n.. code-block:: python\n\n    >>> f('fluid')  # numpy"), []),
        (
            "api-example-style",
            section("代码示例", "\n.. code-block:: python\n\n    >>> paddle.rand([1])\n    [0.3]"),
            ["paddle.rand([1])"],
        ),
    ],
)
def test_sections(convention, rest, expected):
    assert marked(api_page("shift(x)", X, rest=rest), convention) == expected


def test_a_title_within_an_illustration_opens_no_members():
    text = api_page("shift(x)", X, rest=RETURNS + EXAMPLE).replace("\n参数\n", "\n属性：\n    step = 1\n\n参数\n")
    assert not findings(text)


def test_methods_are_laid_out_alike():
    method = "\n{}()\n''''''''\n\n计算。\n\n**返回**\n\n{}Tensor，结果。\n"
    text = api_page("Shift(x)", X, directive="class", rest=EXAMPLE + section("方法", method.format("mean", "")))
    assert not findings(text + method.format("std", ""), "api-section-structure")
    assert marked(text + method.format("std", "- "), "api-section-structure") == ["**返回**"]


@pytest.mark.parametrize(
    ("convention", "text", "expected"),
    [
        ("api-no-op-wording", "这个op平移输入。", ["这个op"]),
        ("api-no-op-wording", ".. note::\n\n该 API 只在动态图下生效。", []),
        ("api-no-op-wording", "该 optimizer 很快。", []),
        ("api-wording", "待补充的数据，见 paddle.xxx。", []),
        (
            "api-wording",
            "Shift the input along its last axis by one step.",
            ["Shift the input along its last axis by one step."],
        ),
        ("api-cross-reference", "详情请参考官方教程。", ["请参考"]),
        ("api-cross-reference", "请参考下面的示例，默认名字为 [hostname]_[pid]。", []),
        ("api-cross-reference", "可以参考 ``paddle.distributed.collective.Nothing``。", []),
        ("api-cross-reference", "请参考 `教程 <https://example.org>`_。", []),
        ("api-alias-page", "``abs`` 的别名，请参考 :ref:`cn_api_paddle_shift`。", [":ref:`cn_api_paddle_shift`"]),
    ],
)
def test_wording(convention, text, expected):
    assert marked(f".. _cn_api_paddle_shift:\n\n.. py:function:: paddle.shift(x)\n\n{text}\n", convention) == expected


def test_an_item_for_an_alias_is_one_fault():
    text = api_page("shift(x)", X + "别名 ``input``。", "**input** (Tensor) - 同上。")
    assert conventions(text) == ["api-param-alias"]


@pytest.mark.parametrize(("remark", "severities"), [("", ["note"]), ("该参数为仅关键字参数。", [])])
def test_a_keyword_only_item_under_parameters(remark, severities):
    text = api_page("shift(x, *, step)", X, f"**step** (int) - 步数。{remark}")
    assert [finding.severity for finding in findings(text, "api-keyword-section")] == severities


@pytest.mark.parametrize(
    ("heading", "count"),
    [("abs(name=None)", 1), ("brand_new(x)", 1), ("fill_diagonal_tensor(x, y)", 0), ("numpy()", 0)],
)
def test_only_a_method_that_is_also_a_function_needs_a_pointer(heading, count):
    text = f".. py:class:: paddle.Tensor\n{section(heading, '计算。')}"
    assert len(findings(text, "api-tensor-method-entry")) == count


def test_a_ban_on_an_empty_value_does_not_explain_the_default():
    text = api_page("shift(ids=None)", "**ids** (Tensor，可选) - 编号，采样时不能为空。默认值为 None。")
    assert findings(text, "api-default-meaning")


def test_a_default_on_the_next_line_is_only_a_wrapped_line():
    text = api_page("shift(step=12)", "**step** (int，可选) - 步数，默认为\n        12。")
    assert conventions(text) == ["rst-no-hard-wrap"]
