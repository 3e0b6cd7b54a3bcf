import pytest

from tests.validator.drafts import api_page, findings, fixed, marked

FORMS = {
    "x: int": "(int)",
    "x: int | None": "(int | None)",
    "x: int = 1": "(int，可选)",
    "x: int | None = None": "(int | None，可选)",
}


def about_optional(text):
    return [finding for finding in findings(text) if finding.convention.startswith("api-optional")]


@pytest.mark.parametrize("written", FORMS.values())
@pytest.mark.parametrize("declared", FORMS)
def test_accepting_none_and_having_a_default_are_independent(declared, written):
    found = about_optional(api_page(f"shift({declared})", f"**x** {written} - 步数。"))
    assert bool(found) == (written != FORMS[declared])
    if found:
        assert any(FORMS[declared] in finding.message.en and FORMS[declared] in finding.message.zh for finding in found)


@pytest.mark.parametrize(
    ("declared", "written", "conventions"),
    [
        ("x", "(int)", []),
        ("x", "(int | None)", []),
        ("x=None", "(int，可选)", []),
        ("x=None", "(int|None，可选)", []),
        ("x: Optional[int] = None", "(int | None，可选)", []),
        ("x: list[int | None]", "(list)", []),
        ("*x", "(int，可选)", []),
        ("x", "(int，可选)", ["api-optional-marker"]),
        ("x", "(list[int | None]，可选)", ["api-optional-marker"]),
        ("x=None", "(int | None)", ["api-optional-marker"]),
        ("x", "(int | None，可选)", ["api-optional-vs-none"]),
        ("x", "(Optional[int])", ["api-optional-vs-none"]),
        ("x=None", "(Optional[int])", ["api-optional-marker", "api-optional-vs-none"]),
    ],
)
def test_each_mix_up_goes_to_its_own_convention(declared, written, conventions):
    found = about_optional(api_page(f"shift({declared})", f"**x** {written} - 步数。"))
    assert [finding.convention for finding in found] == conventions


@pytest.mark.parametrize(
    ("declared", "written", "right"),
    [
        ("x=0", "(Optional[list[Optional[int]]])", "(list[int | None] | None，可选)"),
        ("x", "(typing.Optional[int])", "(int | None)"),
        ("x=0", "(int, optional)", "(int，可选)"),
        ("x=0", "(int, 可选)", "(int，可选)"),
    ],
)
def test_fixes_give_the_right_bracket(declared, written, right):
    text = api_page(f"shift({declared})", f"**x** {written} - 步数。")
    assert fixed(text) == text.replace(written, right)


def test_items_pasted_alone_are_judged_by_their_own_words():
    text = "- **step** (int) - 步数，默认值为 1。\n- **size** (int，可选) - 长度。\n- **x** (Tensor) - 输入。"
    assert (marked(text, "api-optional-marker"), marked(text, "api-default-stated")) == (["(int)"], ["size"])


@pytest.mark.parametrize(
    ("default", "description", "severity"),
    [
        ("1e-05", "默认值为 0.00001。", None),
        ("- 1", "默认为-1。", None),
        ("1", "默认值：``1.0``。别名 ``dim``。", None),
        ("0.5", "默认值为 :math:`0.5`。", None),
        ("1", "默认：x = 1。", None),
        ("'sum'", "默认值是“sum”。", None),
        ("'sum'", "可以是 'sum'（默认）或 'max'。", None),
        ("(1, 2)", "默认值为 [1,2]。", None),
        ("None", "默认为空。", None),
        ("1./8", "默认值为 0.125。", None),
        ("ReduceOp.SUM", "默认为求和。", None),
        ("1", "步数。\n\n      默认值为 1。", None),
        ("1", "步数。", "warning"),
        ("1", "默认值为 10。", "warning"),
        ("False", "默认值为 ``True``。", "warning"),
        ("'sum'", "可以是 'sum' 或 'max'。默认值为 max。", "warning"),
        ("-1", "默认使用最后一维。", None),
        ("None", "默认值为 'float32'。", "note"),
    ],
)
def test_the_stated_default_is_compared_by_value(default, description, severity):
    found = findings(api_page(f"shift(x={default})", f"**x** (int，可选) - {description}"), "api-default-stated")
    assert [finding.severity for finding in found] == ([severity] if severity else [])


@pytest.mark.parametrize(
    ("default", "description", "explained"),
    [
        ("None", "长度。默认值为 None，此时保持原长。", True),
        ("None", "长度。默认值为 None。表示保持原长。", True),
        ("None", "长度，为 ``None`` 时保持原长。默认值为 ``None``。", True),
        ("None", "长度，未指定时保持原长。默认值为 None。", True),
        ("False", "若为 True，则循环平移。默认值为 False。", True),
        ("1", "步数，默认值为 1。", True),
        ("None", "长度。默认值为 None。", False),
        ("None", "长度。默认值为 ``None``。别名 ``size``。", False),
        ("None", "各段的长度。如果指定，须与段数相同；空段应设为 None，默认为 None。", False),
        ("True", "是否循环平移，默认 True。", False),
    ],
)
def test_a_none_or_boolean_default_needs_its_meaning(default, description, explained):
    found = findings(api_page(f"shift(x={default})", f"**x** (int，可选) - {description}"), "api-default-meaning")
    assert bool(found) != explained


@pytest.mark.parametrize(
    ("declared", "listed", "faults"),
    [
        ("a, /, b, *, c=1", "a c b", []),
        ("self, a", "a", []),
        ("a, **options", "a verbose", []),
        ("a, *rest", "a \\*rest", []),
        ("a, b", "a, b", []),
        ("a, b, name=None", "a b", ["name=None"]),
        ("a, b, c", "a", ["b"]),
        ("", "a b c", ["a"]),
        ("a, size", "a length", ["length"]),
        ("a, b, c", "a c b", ["c"]),
    ],
)
def test_the_list_is_compared_with_the_declaration(declared, listed, faults):
    items = [f"**{name}** (int) - 数。" for name in ([listed] if "," in listed else listed.split())]
    assert marked(api_page(f"shift({declared})", *items), "api-params-match-signature") == faults


def test_a_nested_list_of_values_is_not_a_list_of_parameters():
    text = api_page(
        "shift(mode)", "**mode** (str) - 方式：\n\n      - **wrap** (str) - 循环。\n      - **zero** - 补零。"
    )
    assert findings(text) == []


def test_a_missing_parameter_section_is_a_fault_unless_the_page_only_points_elsewhere():
    page = ".. py:function:: paddle.shift(x)\n\n``paddle.roll`` 的别名，请参考 :ref:`cn_api_paddle_roll`。\n"
    assert findings(page) == []
    assert marked(page + "\n返回\n::::::\n平移后的结果。\n", "api-params-match-signature") == ["x"]


@pytest.mark.parametrize(
    ("label", "name", "path", "faults"),
    [
        ("paddle_nn_shift", "nn.shift", "docs/api/paddle/nn/shift_cn.rst", []),
        ("paddle_nn_shift", "nn.shift", "drafts/anything_cn.rst", []),
        ("paddle_nn_shift", "nn.shift", "api/paddle/nn_shift_cn.rst", []),
        ("paddle_shift_", "shift_", "api/paddle/shift__cn.rst", []),
        ("paddle_Shift__upper", "Shift", "api/paddle/Shift__upper_cn.rst", []),
        ("paddle_Shift__upper", "Shift", "", []),
        ("paddle_roll", "shift", "", ["cn_api_paddle_roll"]),
        ("paddle_nn_shift", "nn.shift", "docs\\api\\paddle\\shift_cn.rst", ["paddle.nn.shift"]),
    ],
)
def test_label_name_and_path_agree(label, name, path, faults):
    text = f".. _cn_api_{label}:\n\nshift\n-----\n\n.. py:function:: paddle.{name}()\n"
    assert marked(text, "api-label", path) == faults


def test_a_missing_label_is_offered():
    text = "shift\n-----\n\n.. py:function:: paddle.shift()\n\n平移输入的元素。\n"
    assert fixed(text) == f".. _cn_api_paddle_shift:\n\n{text}"


def test_an_inline_example_names_the_member_to_copy_from():
    member = "\n方法\n::::::\nstep()\n^^^^^^\n\n**代码示例**\n\n.. code-block:: {}\n\n    >>> w.step()\n"
    (finding,) = findings(api_page("Walker()", rest=member.format("pycon"), directive="class"))
    assert "COPY-FROM: paddle.Walker.step" in finding.message.en
    assert findings(api_page("Walker()", rest=member.format("text"), directive="class")) == []


def test_a_page_with_every_fault_of_one_review_gets_every_point():
    text = api_page(
        "spread(func, layouts=None, mesh=None, move=False)",
        "**func** (Callable) - 要分发的函数。",
        "**layouts** (list[Layout] | None) - 各输入的布局。普通输入应设为 None,默认为 None",
        "**mesh** (Optional[Mesh]) - 参与计算的设备",
        "**move** (bool) - 布局不符时,是否搬运数据。默认 False",
        rest="\n代码示例\n::::::\n\n.. code-block:: python\n\n    spread(f)\n\n方法\n::::::\n\ninner()\n^^^^^^^\n",
    )
    by_line = {}
    for finding in findings(text):
        by_line.setdefault(finding.region.line, set()).add(finding.convention)
    each_item = {"api-optional-marker", "api-default-meaning", "zh-sentence-period"}
    assert by_line == {
        13: each_item | {"zh-punctuation-fullwidth"},
        14: each_item - {"api-default-meaning"} | {"api-optional-vs-none", "api-default-stated"},
        15: each_item | {"zh-punctuation-fullwidth"},
        20: {"api-example-copy-from"},
        24: {"api-function-no-methods"},
    }


def test_the_forms_of_newer_pages_raise_no_alarm():
    out = "**out** (Tensor，可选) - 输出 Tensor，若不为 ``None``，计算结果将保存在该 Tensor 中，默认值为 ``None``。"
    note = "\n.. note::\n    此 API 有两种调用方式：\n"
    note += "    1. ``shift(x)`` (Paddle 风格)\n    2. ``shift(input)`` (PyTorch 风格)\n"
    first = api_page(
        "shift(x, name=None, *, out=None)",
        "**x** (Tensor) - 输入。别名 ``input``。",
        "**name** (str，可选) - 操作名称，默认值为 None。",
        rest=f"{note}\n关键字参数\n::::::::::\n    - {out}\n",
    )
    second = "\n=====\n\n.. py:function:: paddle.shift(y)\n\n参数\n::::::::::\n    - **y** (Tensor) - 另一个输入。\n"
    assert findings(first + second) == []
    assert marked(first + second.replace("**y**", "**z**"), "api-params-match-signature") == ["z"]
