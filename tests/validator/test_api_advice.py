"""A finding's claim and its advice both hold: where either is in doubt, there is a reminder or nothing."""

import pytest

from tests.validator.drafts import api_page, findings, fixed, marked
from validator.catalogue import shipped_rulebook
from validator.engine import validate

X = "**x** (Tensor) - 输入。"
RETURNS = "\n返回\n::::::::::\nTensor，结果。\n"
EXAMPLE = "\n代码示例\n::::::::::\n\n"
CODE = ".. code-block:: python\n\n    >>> import paddle\n"


def described(text, signature="shift(x)", *items):
    return api_page(signature, X, *items).replace("把输入平移若干步。", text)


def member(owner, heading, example):
    return f".. py:class:: paddle.{owner}\n\n一个类。\n\n{heading}\n'''''''''\n\n运行。\n\n**代码示例**\n\n{example}\n"


def is_only_reminded(text, convention):
    report = validate("", text, shipped_rulebook())
    return not findings(text, convention) and convention in [one.convention for one in report.reminders]


def messages(text, convention):
    return [finding.message.en for finding in findings(text, convention)]


@pytest.mark.parametrize(("method", "count"), [("apply(cls)", 0), ("forward(ctx)", 1)])
def test_a_method_may_borrow_the_example_of_its_class_only_if_it_has_none(method, count):
    copy = "COPY-FROM: paddle.autograd.PyLayer"
    page = member("autograd.PyLayer", method, copy).replace("一个类。\n", f"一个类。\n{EXAMPLE}{copy}\n")
    assert len(findings(page, "api-copy-from-target")) == count


def test_the_example_of_a_method_that_its_class_lacks_gets_a_reminder():
    assert is_only_reminded(member("distributed.fleet.Fleet", "get_lr()", CODE), "api-example-copy-from")


def test_an_example_moves_to_a_docstring_that_has_none():
    [message] = messages(member("distributed.fleet.Fleet", "qat_init(place)", CODE), "api-example-copy-from")
    assert "move it to the English docstring" in message


@pytest.mark.parametrize(("name", "is_unknown"), [("shift", True), ("abs", False)])
def test_advice_on_an_unknown_api_allows_for_its_removal(name, is_unknown):
    [message] = messages(api_page(f"{name}(x)", X, rest=EXAMPLE + CODE), "api-example-copy-from")
    assert ("not new but removed" in message) is is_unknown


@pytest.mark.parametrize(("name", "count"), [("ids", 0), ("other_ids", 1)])
def test_the_description_may_explain_a_default(name, count):
    item = "**ids** (list，可选) - 设备编号。默认值为 None。"
    page = described(f"如果 ``{name}`` 为 ``None``，则使用全部设备。", "shift(x, ids=None)", item)
    assert len(findings(page, "api-default-meaning")) == count


def test_a_bare_item_that_the_description_explains_gets_a_reminder():
    parts = "shift(x, wrap=False)", "**wrap** (bool，可选) - 默认为 False。"
    assert is_only_reminded(described("平移输入，``wrap`` 为 True 时首尾相接。", *parts), "api-wording")
    assert marked(described("把输入平移若干步。", *parts), "api-wording") == ["wrap"]


@pytest.mark.parametrize("words", ["如果没有设定，则取最近的值。", "默认取最近的值。"])
def test_words_can_stand_for_a_default_but_not_for_none(words):
    item = f"**mode** (str，可选) - 插值方法。{words}"
    assert is_only_reminded(api_page("shift(mode='nearest')", item), "api-default-stated")
    [message] = messages(api_page("shift(mode=None)", item), "api-default-stated")
    assert "does not name" in message


def test_an_operator_as_a_subject_below_the_description_gets_a_reminder():
    assert is_only_reminded(api_page("shift(x)", f"{X}该 OP 不检查取值。"), "api-no-op-wording")


@pytest.mark.parametrize("bracket", ["float，默认 0.5", "float, default 0.5", "float=0.5", "float，必选"])
def test_a_remark_in_the_brackets_is_no_part_of_the_type(bracket):
    page = api_page("shift(rate=0.5)", f"**rate** ({bracket}) - 比例。")
    [message] = messages(page, "api-optional-marker")
    assert '"(float，可选)"' in message
    assert fixed(page, "api-optional-marker") == page


@pytest.mark.parametrize(("name", "count"), [("profiler.Profiler", 0), ("Timer", 1)])
def test_none_is_not_advised_where_the_real_type_refuses_it(name, count):
    page = api_page(f"{name}(timer_only: Optional[bool] = False)", "**timer_only** (bool，可选) - 只计时。")
    assert len(findings(page, "api-optional-vs-none")) == count


def test_a_default_that_only_the_index_contradicts_gets_a_reminder():
    page = api_page("diff(x, n=2, name=None)", X, "**n** (int，可选) - 次数。", "**name** (str，可选) - 名称。")
    assert is_only_reminded(page, "api-params-match-signature")


@pytest.mark.parametrize(("before", "count"), [("把输入平移\n若干步。", 0), ("把输入平移若干步。", 1)])
def test_a_caution_may_start_a_line_of_wrapped_text_by_chance(before, count):
    assert len(findings(described(f"{before}\n注意：步数可以为负。"), "rst-admonition")) == count


def test_a_plain_word_in_single_backticks_is_code_only_as_a_parameter_or_a_value():
    page = described("对 `x` 做 `dropout` ，见 `Class` 。可以是 `None` 或 `top_k` ，默认为 `mean` 。")
    assert fixed(page, "rst-code-literal") == described(
        "对 ``x`` 做 `dropout` ，见 `Class` 。可以是 ``None`` 或 ``top_k`` ，默认为 ``mean`` 。"
    )


def test_parameters_that_lost_their_bullets_are_not_one_wrapped_item():
    page = api_page("shift(x, low, high)", X, rest="low (int) - 下界。\nhigh (int) - 上界。\n")
    assert not findings(page, "rst-no-hard-wrap")


@pytest.mark.parametrize(
    ("fence", "convention"),
    [
        ("```python\nimport paddle\n\n# 平移,一步\npaddle.shift(x)\n```\n", "api-example-copy-from"),
        ("    ```python\n    >>> import paddle\n    ```\n", "api-example-copy-from"),
        ("```\nimport paddle\n```\n", "api-example-copy-from"),
        ("运行下面的命令：\n```bash\npython train.py\n```\n", "rst-block-layout"),
        ("COPY-FROM: paddle.shift\n\n```python\n>>> import paddle\n```\n", "rst-block-layout"),
    ],
)
def test_a_markdown_fence_is_one_fault(fence, convention):
    page = api_page("shift(x)", X, rest=RETURNS + EXAMPLE + fence)
    assert [finding.convention for finding in findings(page)] == [convention]


@pytest.mark.parametrize(("attribute", "count"), [("amp", 0), ("amp_configs", 1)])
def test_further_examples_are_asked_of_their_own_attribute_only(attribute, count):
    owner = "distributed.fleet.DistributedStrategy"
    page = member(owner, attribute, f"COPY-FROM: paddle.{owner}.amp_configs")
    assert len(findings(page, "api-copy-from-target")) == count


@pytest.mark.parametrize(("signature", "count"), [("shift(x, scale=None)", 0), ("shift(x, **kwargs)", 1)])
def test_the_default_that_a_misspelt_item_states_is_not_trusted(signature, count):
    page = api_page(signature, X, "**sacle** (float，可选) - 倍数。默认值为 False。")
    assert len(findings(page, "api-default-meaning")) == count


def test_required_arguments_that_only_the_index_reorders_get_a_reminder():
    page = api_page("atan2(y, x, name=None)", "**y** (Tensor) - 输入。", X, "**name** (str，可选) - 名称。")
    assert is_only_reminded(page, "api-params-match-signature")


def test_latex_in_a_wrong_name_is_only_a_wrong_name():
    page = api_page("shift(d_in)", "**d$_{in}$** (int) - 维度，即 $n$。")
    assert marked(page, "rst-math") == ["$n$"]
    assert findings(page, "api-params-match-signature")


@pytest.mark.parametrize(("directive", "count"), [("function", 0), ("class", 1)])
def test_methods_that_are_to_be_removed_are_not_compared(directive, count):
    methods = "\n方法\n::::::::::\n\nrun()\n'''''''''\n\n**参数**\n\n- **steps** (int) - 步数。\n"
    page = api_page("shift(x)", X, rest=methods, directive=directive)
    assert len(findings(page, "api-params-match-signature")) == count


@pytest.mark.parametrize(("above", "count"), [("", 0), ("COPY-FROM: paddle.abs\n\n", 1)])
def test_an_example_that_is_to_be_replaced_needs_no_prompts(above, count):
    page = api_page("abs(x)", X, rest=EXAMPLE + above + CODE.replace(">>> ", ""))
    assert len(findings(page, "api-example-style")) == count
    assert len(findings(page, "api-example-copy-from")) == 1 - count
