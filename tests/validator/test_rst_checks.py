"""The checks of reStructuredText: they must speak exactly where docutils reads a draft otherwise than it was meant."""

import pytest
from docutils import nodes
from docutils.core import publish_doctree
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.validator.drafts import api_page, findings, fixed, marked

GUIDE = "guide.rst"
SETTINGS = {"report_level": 5, "halt_level": 5, "doctitle_xform": False, "syntax_highlight": "none"}


def rendered(text):
    return publish_doctree(text, settings_overrides=SETTINGS)


def texts(tree, kind):
    return [node.astext() for node in tree.findall(kind)]


def described(text):
    return f".. py:function:: paddle.shift(x)\n\n平移。\n\n{text}\n"


MARKUP = {"``{}``": nodes.literal, "**{}**": nodes.strong, ":math:`{}`": nodes.math, "`{}`": nodes.title_reference}
neighbours = st.sampled_from([*"中a1 ，。、；：（）()[]“”,.;=+/-|！？【】", "🎉"])


@settings(max_examples=150, deadline=None)
@given(neighbours, st.sampled_from(sorted(MARKUP)), neighbours)
def test_markup_is_reported_exactly_where_docutils_misses_it_and_the_fix_mends_it(before, markup, after):
    if markup.startswith("**") and before in "a1)]":
        return  # That is how a power is written.
    text = f"取{before}{markup.format('x')}{after}值\n"
    is_read = texts(rendered(text), MARKUP[markup]) == ["x"]
    assert bool(findings(text, "rst-inline-markup", GUIDE)) != is_read
    mended = fixed(text, "rst-inline-markup", GUIDE, safe_only=True)
    assert texts(rendered(mended), MARKUP[markup]) == ["x"]
    assert not findings(mended, "rst-inline-markup", GUIDE)


@pytest.mark.parametrize(
    ("broken", "kind"),
    [
        ("取 ``x `` 值", nodes.literal),
        ("取 :math: `x` 值", nodes.math),
        ("取：math:`x` 值", nodes.math),
        ("取 math:`x`值", nodes.math),
        ("取 :math:``x`` 值", nodes.math),
        ("见 `x<https://example.org>`_ 一文", nodes.reference),
        ("见 `x <https://example.org>` 一文", nodes.reference),
        ("见[x](https://example.org)一文", nodes.reference),
    ],
)
def test_the_offered_fix_gives_what_was_meant(broken, kind):
    assert texts(rendered(broken), kind) != ["x"]
    assert len(findings(broken, "rst-inline-markup", GUIDE)) == 1
    assert texts(rendered(fixed(broken, "rst-inline-markup", GUIDE)), kind) == ["x"]


@pytest.mark.parametrize(
    "text",
    [
        "取 ``x```、``y```。",
        "取 ``x` 和 ``y`` 值",
        "取 `x`` 值",
        "取 **x 值",
        "** x** 值",
        "**``x``** 值",
        "形状 [N, *]。",
    ],
)
def test_stray_delimiters_give_one_finding_and_no_safe_fix(text):
    tree = rendered(text)
    assert "`" in tree.astext() or "*" in tree.astext()
    assert len(findings(text, "rst-inline-markup", GUIDE)) == 1
    assert fixed(text, "rst-inline-markup", GUIDE, safe_only=True) == text


@pytest.mark.parametrize(
    "text",
    [
        "即 x**2 + y**2。",
        "即 2 ** n。",
        "**\\*\\*kwargs** (dict)",
        "形如 (*) 或 a * b",
        "``a `b` c``",
        "取\\ ``x``\\ 值",
    ],
)
def test_sound_markup_passes(text):
    assert not list(rendered(text).findall(nodes.problematic))
    assert not findings(text, "rst-inline-markup", GUIDE)


@settings(max_examples=40, deadline=None)
@given(st.booleans(), st.integers(1, 5))
def test_a_nested_list_is_reported_unless_docutils_nests_it(blank, indent):
    text = "- 模式：\n" + "\n" * blank + f"{' ' * indent}- 甲\n{' ' * indent}- 乙\n"
    tree = rendered(text)
    is_nested = len(list(tree.findall(nodes.bullet_list))) == 2 and not list(tree.findall(nodes.term))
    is_nested = is_nested and [child.tagname for child in tree[0][0]][1:] in (["bullet_list"], ["block_quote"])
    assert bool(findings(text, "rst-block-layout", GUIDE)) != is_nested


@pytest.mark.parametrize(
    ("broken", "sound", "kind"),
    [
        (".. note::\n正文。", ".. note::\n    正文。", nodes.note),
        (".. math::\n\nx + y", ".. math::\n\n    x + y", nodes.math_block),
        ("..math::\n\n    x", ".. math::\n\n    x", nodes.math_block),
        (".. math:\n\n    x", ".. math::\n\n    x", nodes.math_block),
        ("公式：\n.. math:: x", "公式：\n\n.. math:: x", nodes.math_block),
        ("如下：\n- 甲\n- 乙", "如下：\n\n- 甲\n- 乙", nodes.bullet_list),
        ("如下：\n1. 甲\n2. 乙", "如下：\n\n1. 甲\n2. 乙", nodes.enumerated_list),
        ("正文。\n返回\n::::::\n\n值。", "正文。\n\n返回\n::::::\n\n值。", nodes.title),
        ("返回\n\n::::::\n值。", "返回\n::::::\n值。", nodes.title),
        ("返回\n:::\n\n值。", "返回\n::::\n\n值。", nodes.title),
        (".. code:: python\n    x = 1", ".. code:: python\n\n    x = 1", nodes.literal_block),
    ],
)
def test_a_block_is_reported_where_docutils_loses_it(broken, sound, kind):
    def has_block(text):
        return any(not isinstance(node.parent, nodes.system_message) for node in rendered(text).findall(kind))

    assert (has_block(broken), has_block(sound)) == (False, True)
    assert len(findings(broken, "rst-block-layout", GUIDE)) == 1
    assert not findings(sound, "rst-block-layout", GUIDE)


@pytest.mark.parametrize(
    "text",
    [
        ".. note::\n    此 API 有两种调用方式：\n    1. ``f(x)``\n    2. ``f(input)``",
        "$$\nx = 1\n$$\n$$\ny = 2\n$$",
        "参数：\n    - 甲",
        "**代码示例**\nCOPY-FROM: paddle.shift",
        ".. note::",
    ],
)
def test_stock_and_unfinished_layouts_pass(text):
    assert not findings(text, "rst-block-layout", GUIDE)


def test_markdown_is_not_held_to_these_rules():
    assert not [one for one in findings("取`x`值：\n- 甲\n", path="guide.md") if one.convention.startswith("rst-")]


@pytest.mark.parametrize(
    ("convention", "text", "expected"),
    [
        ("rst-code-literal", "取 `x`，见 `some long term` 和 :attr:`y`。", ["`x`"]),
        ("rst-code-literal", "即“Transformer”，取‘zero_fill’。", ["‘zero_fill’"]),
        ("rst-code-literal", "如果：attr: `x` 未设置。", []),
        ("rst-math", "系数 \\alpha 很小。", ["\\alpha"]),
        ("rst-math", "系数 `\\frac{1}{2}` 很小。", ["\\frac"]),
        ("rst-math", "路径 ``C:\\sum``，价格 $5 到 $6，换行符 \\n。", []),
        ("rst-math", ".. math::\n\n    x, & if x > 0", ["if"]),
        ("rst-math", ":math:`batch_size`", ["batch_size"]),
        ("rst-math", ":math:`\\alpha \\beta + \\text{batch shape} + \\sum_{all} max(x) + x_{out}`", []),
        ("rst-admonition", "**注意**：只读。", ["**注意**："]),
        ("rst-admonition", "..note::\n    只读。", ["..note::"]),
        ("rst-admonition", ".. note:\n    只读。", [".. note:"]),
        ("rst-admonition", ".. note::\n    注意：只读。\n\n注意力的权重。\n\n.. 注释掉的话", []),
        ("rst-no-hard-wrap", "第一句。\n第二句：\n第三句。", []),
        ("rst-no-hard-wrap", "平\n移。", ["平"]),
    ],
)
def test_what_is_marked(convention, text, expected):
    assert marked(described(text), convention) == expected


def test_wrapped_lines_are_joined_and_a_wrapped_item_breaks_no_other_convention():
    text = api_page("shift(x)", "**x** (Tensor) - 要平\n        移的\n        Tensor。")
    assert {one.convention for one in findings(text) if one.convention.startswith("rst-")} == {"rst-no-hard-wrap"}
    assert "- 要平移的 Tensor。" in fixed(text, "rst-no-hard-wrap")


def test_a_habit_is_a_few_findings_that_carry_every_edit():
    text = described("取 `x` 值。\n\n" * 50)
    assert len(findings(text, "rst-code-literal")) == 6
    assert fixed(text, "rst-code-literal") == text.replace("`", "``")
