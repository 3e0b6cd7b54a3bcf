"""Reading the first drafts of mapping pages, which are often sloppy."""

from hypothesis import given
from hypothesis import strategies as st

from tests.validator.drafts import mapping_page
from validator.document import Document
from validator.pages.signature import parse_signatures

PAGE = mapping_page("torch.roll(input, dims)", "paddle.roll(x, axis)", [("input", "x", "输入。")])


def only_overload(text):
    (overload,) = Document("", text).mapping.overloads
    return overload


def test_a_signature_block_may_hold_comments_and_overloads():
    text = "# 用法一\ntorch.f(a,  # 输入, 必填\n        sep='#')\n# 用法二\ntorch.f(b)"
    signatures = parse_signatures(text, 0)
    assert [[text[one.start : one.end] for one in found.parameters] for found in signatures] == [
        ["a", "sep='#'"],
        ["b"],
    ]


@given(st.lists(st.sampled_from(["f(", "\nf(", "a", ",", ")", "#", "'", "\n", "=", " "])).map("".join))
def test_every_signature_lies_where_it_says(text):
    for signature in parse_signatures(text, 7):
        assert text[signature.start - 7 : signature.end - 7].replace(" ", "") == signature.name
        assert all(text[one.start - 7 :].startswith(one.name) for one in signature.parameters or ())


def test_a_heading_copied_from_the_torch_side_starts_no_overload():
    overload = only_overload(PAGE.replace("[paddle.roll]", "[torch.roll]"))
    assert overload.paddle.signature.name == "paddle.roll"


def test_rows_may_lack_a_remark_or_carry_a_default():
    overload = only_overload(PAGE.rstrip() + "\n| dims=None | axis |\n| --- | --- | --- |\n")
    assert [(row.torch_names, row.remark.text) for row in overload.rows] == [(["input"], "输入。"), (["dims"], "")]


def test_the_summary_may_have_a_heading_and_ends_at_the_table():
    text = PAGE.replace("两者的", "### 功能介绍\n两者的").replace("### 参数映射\n", "") + "补充说明。\n"
    assert [one.passage.text for one in only_overload(text).summary] == ["两者的差异如下："]


def test_the_table_may_follow_the_examples():
    example = "### 转写示例\n```python\n# PyTorch 写法\na\n# Paddle 写法\nb\n```\n"
    overload = only_overload(PAGE.replace("### 参数映射", f"{example}### 参数映射"))
    assert (len(overload.rows), len(overload.examples)) == (1, 1)
