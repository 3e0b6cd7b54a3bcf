"""The reStructuredText reader, held against docutils on generated documents."""

import textwrap

import pytest
from docutils import nodes
from docutils.core import publish_doctree
from hypothesis import given, settings
from hypothesis import strategies as st

from validator.markup import rst
from validator.markup.blocks import Code, Comment, Heading, Item, Label, Math, Paragraph, Table, passages_in, walk
from validator.markup.passage import MASKS, Mask

words = st.sampled_from(["张量", "维度,轴", "shape", "x1", "🎉", "（可选）", "a:b", "2*3"])
inline = st.one_of(
    words,
    words.map("``{}``".format),
    words.map("**{}**".format).filter(lambda text: "2*3" not in text),
    words.map(":math:`{}`".format),
    words.map(":code:`{}`".format),
    words.map("`{} <https://example.org/页1>`__".format),
    st.just("``a `b` *c*``"),
    st.just("reshape\\_"),
)
line = st.lists(inline, min_size=1, max_size=4).map(" ".join)
paragraph = st.lists(line, min_size=1, max_size=2).map("\n".join)
code = st.sampled_from(["f(1,2)", "if 条件:\n    pass", "- a\n\n.. note:: b", "标题\n::::"])


def under(marker, body, gap="\n\n", width=3):
    return marker + gap + textwrap.indent(body, " " * width)


def hanging(marker, body):
    return marker + textwrap.indent(body, " " * len(marker))[len(marker) :]


def sequence(block):
    # An empty comment ends a block, so that the next one is not taken for its continuation.
    return st.lists(block, min_size=1, max_size=3).map("\n\n..\n\n".join)


leaf = st.one_of(
    paragraph,
    code.map(lambda body: under(".. code:: python", body)),
    code.map(lambda body: under(".. code:: text\n   :class: wide", body)),
    st.tuples(words, code).map(lambda parts: under(f"{parts[0]}::", parts[1])),
    st.just(">>> f(中,文)\n3"),
    st.just(under(".. math::", "a,b = 1")),
    paragraph.map(lambda body: under(".. 备注", body, "\n")),
    st.just(".. image:: 图1.png\n   :width: 500"),
    st.just("+-----+-----+\n| a,b | c   |\n+=====+=====+\n| d   | e f |\n+-----+-----+"),
    st.just("===  ===\na,b  c\n===  ===\nd    e f\n===  ==="),
    st.just('.. csv-table::\n   :widths: 1, 2\n\n   "甲,乙", "``x`` 丙"\n   丁, "戊"'),
)
block = st.recursive(
    leaf,
    lambda inner: st.one_of(
        st.tuples(st.sampled_from(["- ", "*   ", "1. ", "#. "]), paragraph, inner).map(
            lambda parts: hanging(parts[0], f"{parts[1]}\n\n{parts[2]}")
        ),
        sequence(inner).map(lambda body: under(".. note::", body, width=4)),
        st.tuples(paragraph, inner).map(lambda parts: hanging(".. warning:: ", "\n\n".join(parts))),
        st.tuples(words, inner).map(lambda parts: under(parts[0], parts[1], width=2)),
        st.tuples(words, paragraph).map(lambda parts: under(parts[0], parts[1], "\n")),
    ),
    max_leaves=4,
)
documents = st.lists(st.tuples(words, sequence(block)), min_size=1, max_size=3).map(
    lambda sections: "".join(
        f"{title}\n{'-:^'[level] * 12}\n\n{body}\n\n" for level, (title, body) in enumerate(sections)
    )
)


def by_docutils(source):
    options = {"report_level": 2, "halt_level": 2, "doctitle_xform": False, "syntax_highlight": "none"}
    tree = publish_doctree(source, settings_overrides=options)
    prose, verbatim = [], []
    for node in tree.findall(nodes.TextElement):
        if isinstance(node, nodes.literal_block | nodes.doctest_block):
            verbatim.append(node.astext())
        elif isinstance(node, nodes.paragraph | nodes.title | nodes.term) and node.parent.tagname != "system_message":
            shown = (part.astext() for part in node.children if not isinstance(part, nodes.literal | nodes.math))
            prose.append("".join("".join(shown).split()).removesuffix(":"))
    count = {kind: len(list(tree.findall(getattr(nodes, kind)))) for kind in ("list_item", "math_block", "table")}
    return prose, verbatim, count, [node.astext() for node in tree.findall(nodes.literal)]


def by_precedent(source):
    blocks = rst.parse(source)
    every, passages = list(walk(blocks)), list(passages_in(blocks))
    prose = ["".join(char for char in one.prose if char not in MASKS and not char.isspace()) for one in passages]
    kinds = {"list_item": Item, "math_block": Math, "table": Table}
    count = {name: sum(isinstance(one, kind) for one in every) for name, kind in kinds.items()}
    literals = [span.text for passage in passages for span in passage.spans_of(Mask.CODE)]
    return prose, [one.text for one in every if isinstance(one, Code)], count, literals


@settings(max_examples=200)
@given(documents)
def test_prose_code_and_structure_agree_with_docutils(source):
    assert by_precedent(source) == by_docutils(source)


@given(documents)
def test_positions_are_exact(source):
    blocks = rst.parse(source)
    for passage in passages_in(blocks):
        assert source[passage.start : passage.end] == passage.text
        assert len(passage.prose) == len(passage.text)
    for one in walk(blocks):
        if isinstance(one, Code):
            assert all(source.startswith(text, start) for start, text in one.lines)


def test_title_levels_follow_the_order_of_first_use():
    blocks = rst.parse(".. _top:\n\n====\n甲\n====\n\n乙\n====\n\n丙\n''''\n\n丁\n====\n")
    assert (blocks[0].name, blocks[0].name_start) == ("top", 4)
    assert [(one.level, one.passage.text) for one in blocks[1:]] == [(1, "甲"), (2, "乙"), (3, "丙"), (2, "丁")]


@pytest.mark.parametrize(
    ("source", "kinds"),
    [
        ("公式为：\n.. math::\n   a,b", [Paragraph, Math]),
        ("取值有：\n- 甲\n- 乙", [Paragraph, Item, Item]),
        ("说明。\n返回\n::::\n结果。", [Paragraph, Heading, Paragraph]),
        (".. _a:\n标题\n----", [Label, Heading]),
        ("正文\n\n    ------\n\n正文", [Paragraph, Paragraph]),
        ("..\n   不显示,的话\n\n正文", [Comment, Paragraph]),
    ],
)
def test_a_missing_blank_line_is_read_as_it_was_meant(source, kinds):
    assert [type(one) for one in rst.parse(source)] == kinds


def test_markup_that_touches_chinese_is_still_markup():
    (paragraph,) = rst.parse("取``a,b``或:math:`c,d`即可")
    assert [span.text for span in paragraph.passage.spans] == ["a,b", "c,d"]


def test_a_declaration_runs_on_while_its_bracket_is_open():
    directive, paragraph = rst.parse(".. py:function:: paddle.f(a,\nb=(1, 2))\n正文。")
    assert (directive.argument, paragraph.passage.text) == ("paddle.f(a,\nb=(1, 2))", "正文。")
