import html
import re

import pytest
from django.template import Context, Template
from hypothesis import given
from hypothesis import strategies as st

from conventions.differences import compare, marked, text_of

PIECES = [*'ab \t\n\n\r，。张量<>&"\u3000\u200b😀', "Tensor", "same line\n", "one\ntwo\nthree\nfour\n"]
texts = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


def shown(line):
    return "".join(f"[{text}]" if differs else text for text, differs in line)


def kept(lines):
    return "".join(text for line in lines for text, differs in line if not differs)


def rendered(before, after):
    template = Template("{% load differences %}{% comparison before after %}")
    return template.render(Context({"before": before, "after": after}))


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("先安装,再运行", "先安装，再运行", ("先安装[,]再运行", "先安装[，]再运行")),
        ("把Tensor切开", "把 Tensor 切开", ("把Tensor切开", "把[ ]Tensor[ ]切开")),
        ("we recieve it", "we receive it", ("we rec[ie]ve it", "we rec[ei]ve it")),
        ("use offset here", "use step here", ("use [offset] here", "use [step] here")),
    ],
)
def test_only_what_differs_is_marked(before, after, expected):
    assert tuple(map(shown, marked(before, after))) == expected


@given(texts, texts)
def test_both_texts_are_whole_and_what_is_unmarked_is_common_to_them(before, after):
    blocks = compare(f"{before}\n", f"{after}\n")
    assert "".join(text_of(line) for block in blocks for line in block.before) == f"{before}\n"
    assert "".join(text_of(line) for block in blocks for line in block.after) == f"{after}\n"
    assert all(kept(block.before) == kept(block.after) for block in blocks)
    assert any(block.kind == "changed" for block in blocks) == (before != after)


@given(texts, texts)
def test_every_difference_can_be_seen_and_text_stays_text(before, after):
    page = rendered(f"{before}\n", f"{after}\n")
    assert set(re.findall(r"</?(\w+)", page)) <= {"div", "del", "ins", "span", "details", "summary"}
    marks = [inside for _name, inside in re.findall(r"<(del|ins)>(.*?)</\1>", page, re.DOTALL)]
    assert bool(marks) == (before != after)
    assert all("data-sign" in inside or html.unescape(inside).strip(" \t\u3000\u200b") for inside in marks)


def test_a_line_is_compared_with_its_like_and_joined_lines_differ_by_the_newline():
    [block] = compare("| keep | it, too |\n", "| new | row, too |\n| keep | it |\n")
    assert [shown(line) for line in block.after] == ["[| new | row, too |\n]", "| keep | it |\n"]
    [block] = compare("把输入平移\n一步。\n", "把输入平移一步。\n")
    assert [shown(line) for line in block.before] == ["把输入平移[\n]", "一步。\n"]


def test_spaces_at_the_end_of_a_line_are_not_taken_for_the_next_line_s_indentation():
    [block] = compare("first line  \n\tsecond line\n", "first line\n    second line\n")
    assert [shown(line) for line in block.before] == ["first line[  ]\n", "[\t]second line\n"]


def test_long_unchanged_stretches_fold_and_keep_their_ends():
    lines = "".join(f"line {number}\n" for number in range(10))
    blocks = compare(f"{lines}a\n{lines}b\nend\n", f"{lines}A\n{lines}B\nend\n")
    assert [(block.kind, len(block.before)) for block in blocks] == [
        *[("folded", 8), ("same", 2), ("changed", 1)],
        *[("same", 2), ("folded", 6), ("same", 2), ("changed", 1), ("same", 1)],
    ]


def test_each_kind_of_whitespace_has_its_own_sign():
    assert re.findall('data-sign="(.)"', rendered("a\tb\u3000c\xa0d\u200be  ", "abcde")) == list("→□⍽◌··")


def test_texts_too_long_to_align_differ_between_their_common_ends():
    before, after = marked(f"head {'甲乙' * 50_000} tail", f"head {'乙甲' * 50_000} tail")
    assert [differs for _text, differs in before] == [differs for _text, differs in after] == [False, True, False]
