"""The Markdown reader, whose inline scanner is held against markdown-it's."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from validator.markup import markdown
from validator.markup.blocks import Code, FrontMatter, Math, Paragraph, Table, passages_in, walk
from validator.markup.passage import MASKS, Mask

words = st.sampled_from(["张量", "维度,轴", "shape", "x1", "🎉", "a:b"])
inline = st.one_of(
    words,
    words.map("`{}`".format),
    words.map("`` {} ` ``".format),
    st.sampled_from(["**张量**", "*shape*", "\\_", "<b>粗</b>"]),
    words.map("[{}](https://example.org/a_(b))".format),
    words.map("[`{}` 文档](page.md)".format),
    words.map("![{}](a.png)".format),
)
line = st.lists(inline, min_size=1, max_size=4).map(" ".join)
leaf = st.one_of(
    st.lists(line, min_size=1, max_size=3).map("\n".join),
    line.map("## {} ##".format),
    st.tuples(line, line).map(lambda cells: "| 甲 | 乙 |\n|:--|--|\n| {} | {} |".format(*cells)),
    st.sampled_from(["```python\nif 甲:\n    f(1,2)\n```", "~~~\n```\n~~~"]),
)


def nested(marker, rest):
    return lambda text: marker + text.replace("\n", "\n" + rest)


block = st.recursive(
    leaf, lambda inner: inner.map(nested("- ", "  ")) | inner.map(nested("> ", "> ")) | inner.map(nested("1. ", "   "))
)
documents = st.lists(block, min_size=1, max_size=4).map("\n\n".join)


@settings(max_examples=200)
@given(documents)
def test_prose_code_and_links_agree_with_markdown_it(source):
    runs = [token.children for token in MarkdownIt().enable("table").parse(source) if token.type == "inline"]
    expected = [
        (
            "".join("".join(token.content for token in run if token.type == "text").split()),
            [token.content for token in run if token.type == "code_inline"],
            [token.attrs.get("href") or token.attrs["src"] for token in run if token.type in ("link_open", "image")],
        )
        for run in runs
    ]
    assert expected == [
        (
            "".join(char for char in passage.prose if char not in MASKS and not char.isspace()),
            [span.text for span in passage.spans_of(Mask.CODE)],
            [span.target for span in passage.spans_of(Mask.LINK)],
        )
        for passage in passages_in(markdown.parse(source))
    ]


@given(documents)
def test_positions_are_exact(source):
    blocks = markdown.parse(source)
    for passage in passages_in(blocks):
        assert source[passage.start : passage.end].replace(">", " ") == passage.text.replace(">", " ")
        assert len(passage.prose) == len(passage.text)
    for one in walk(blocks):
        if isinstance(one, Code):
            assert all(source.startswith(text, start) for start, text in one.lines)


@pytest.mark.parametrize(
    ("source", "kinds"),
    [
        ("---\ntitle: 入门\n---\n\n正文", [FrontMatter, Paragraph]),
        ("公式：\n$$\na,b\n\n- c\n$$\n正文", [Paragraph, Math, Paragraph]),
        ("```python\n未闭合", [Code]),
        ("| 甲 | 乙 | 丙 |\n| --- | --- |\n| 1 | 2 | 3 |", [Table]),
    ],
)
def test_blocks_that_commonmark_lacks(source, kinds):
    assert [type(one) for one in markdown.parse(source)] == kinds


def test_each_html_cell_is_a_passage_and_preformatted_text_is_not():
    source = '<table><tr>\n<td class="a,b">甲</td><td>乙 <code>丙</code></td>\n</tr></table>\n\n<pre>\n丁\n\n戊\n</pre>'
    chinese = [passage for passage in passages_in(markdown.parse(source)) if passage.is_chinese]
    assert [source[passage.start : passage.end] for passage in chinese] == ["甲", "乙 <code>丙</code>"]


def test_an_escaped_bar_stays_in_its_cell():
    (table,) = markdown.parse("a | b\n--|--\nint \\| None |  ")
    assert [cell.text for cell in table.rows[1]] == ["int \\| None"]
