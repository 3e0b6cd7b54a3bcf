"""Sound text that resembles a fault, faults in a less usual wording, and one fault giving one finding."""

import pytest

from tests.validator.drafts import api_page, findings, fixed, marked
from validator.catalogue import shipped_rulebook
from validator.engine import validate

X = "**x** (Tensor) - 输入。"
RETURNS = "\n返回\n::::::::::\nTensor，结果。\n"


def described(text):
    return api_page("shift(x)", X).replace("把输入平移若干步。", text)


def conventions(text):
    return [finding.convention for finding in findings(text)]


def reminded(text):
    return [reminder.convention for reminder in validate("", text, shipped_rulebook()).reminders]


def test_a_role_after_the_dash_is_no_stray_colon():
    sound = api_page("shift(x)", "**x** (Tensor) - :math:`x` 的取值。")
    assert not findings(sound)
    assert fixed(sound.replace("- :math", "-:math"), "api-param-line-format") == sound


def test_a_sentence_that_returns_a_formula_opens_no_section():
    assert not findings(described("返回 :math:`x + 1` 的值。\n\n.. note::\n    不计算梯度。"))


def test_a_missing_default_is_one_finding():
    page = api_page("shift(fill=None)", "**fill** (float，可选) - 填入空位的值。")
    assert conventions(page) == ["api-default-stated"]


def test_what_a_given_argument_does_explains_its_absence():
    assert not findings(api_page("shift(fill=None)", "**fill** (float，可选) - 如果提供，则填入空位。默认值为 None。"))


def test_a_spaced_minus_is_not_repeated_in_the_advice():
    [finding] = findings(api_page("shift(step=- 1)", "**step** (int，可选) - 平移的步数。"))
    assert "默认值为 -1" in finding.message.zh


@pytest.mark.parametrize("bracket", ["可选，int", "int 可选", "int|可选", "int，可选项"])
def test_the_marker_follows_the_type_and_a_comma(bracket):
    page = api_page("shift(step=1)", f"**step** ({bracket}) - 步数，默认值为 1。")
    assert conventions(page) == ["api-optional-marker"]


def test_optional_with_round_brackets_is_a_type():
    page = api_page("shift(step=1)", "**step** (Optional(int)，可选) - 步数，默认值为 1。")
    assert "(int | None，可选)" in fixed(page, safe_only=True)


def test_a_default_that_a_later_release_may_have_added_is_not_missed():
    page = api_page("nn.functional.one_hot(x, num_classes, name=None)", X)
    assert "num_classes" not in marked(page.replace(X, X + "\n    - **num_classes** (int) - 类别数。"), None)


@pytest.mark.parametrize(("directive", "count"), [("function", 1), ("class", 0)])
def test_only_a_class_may_be_declared_without_brackets(directive, count):
    assert len(findings(api_page("shift", X, directive=directive), "api-params-match-signature")) == count


def test_a_loose_title_still_holds_the_parameters():
    page = api_page("shift(x)", X).replace("\n参数\n", "\n参数说明\n")
    assert conventions(page) == ["api-section-structure"]


def test_an_example_needs_its_title():
    page = api_page("shift(x)", X, rest=RETURNS + "\nCOPY-FROM: paddle.shift\n")
    assert marked(page, "api-section-structure") == ["COPY-FROM"]


@pytest.mark.parametrize("code", ["::\n\n    import paddle", "```python\nimport paddle\n```"])
def test_python_in_any_block_gives_way_to_copy_from(code):
    assert findings(api_page("shift(x)", X, rest=f"\n代码示例\n::::::::::\n\n{code}\n"), "api-example-copy-from")


@pytest.mark.parametrize(("member", "count"), [("cpu", 0), ("backward", 1)])
def test_a_tensor_member_copies_only_an_example_that_exists(member, count):
    page = f".. py:class:: paddle.Tensor\n\n{member}()\n::::::::::\n\n**代码示例**\n\n.. code-block:: python\n\n    x\n"
    assert len(findings(page, "api-example-copy-from")) == count


def test_a_dtype_is_not_the_type_of_the_value():
    page = api_page("shift(x)", X, rest=RETURNS.replace("Tensor，结果", "平移的结果，数据类型与 ``x`` 相同"))
    assert findings(page, "api-returns")


@pytest.mark.parametrize("said", ["``x``。", "数据类型为 float32。", "The input tensor."])
def test_an_item_gives_a_meaning_in_chinese(said):
    assert marked(api_page("shift(x)", f"**x** (Tensor) - {said}"), "api-wording") == ["x"]


@pytest.mark.parametrize(
    ("text", "convention"),
    [
        ("**该 OP 把输入平移若干步。**", "api-no-op-wording"),
        ("平移。该 API 把输入移动若干步。", "api-no-op-wording"),
        ("把输入平移，细节见 ``paddle.roll``。", "api-cross-reference"),
        ("把输入平移，方式默认为“wrap”。", "rst-code-literal"),
        ("把输入平移 \\(k\\) 步。", "rst-math"),
        ("平移的步数为 :math:`0, otherwise`。", "rst-math"),
        ("【注意】不计算梯度。", "rst-admonition"),
        ("把`x`平移若干步。", "rst-inline-markup"),
    ],
)
def test_one_finding_for_a_fault_in_the_description(text, convention):
    assert conventions(described(text)) == [convention]


@pytest.mark.parametrize(
    ("text", "convention"),
    [
        ("平移若干步，其余方法可以参考基类。", "api-cross-reference"),
        ("平移输入，即该 OP 的入参。", "api-no-op-wording"),
    ],
)
def test_a_doubtful_case_is_a_reminder(text, convention):
    assert not findings(described(text))
    assert convention in reminded(described(text))


@pytest.mark.parametrize("first", [f"- {X}\n    形状不限。", X, f"-{X}"])
def test_a_line_outside_the_list_is_one_finding(first):
    page = api_page("shift(x, step)", X, "**step** (int) - 步数。").replace(f"- {X}", first)
    assert len(findings(page)) == 1
