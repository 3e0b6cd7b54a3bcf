"""Drafts with a part that is far longer than in any real page. Quadratic time would take many seconds on each."""

import ast
from unittest.mock import patch

import pytest

from tests.validator.drafts import api_page, mapping_page
from validator.catalogue import shipped_rulebook
from validator.checks.mapping import remarks
from validator.checks.mapping.vocabulary import squeezed
from validator.conversions import examples_in
from validator.document import Document
from validator.engine import examine
from validator.fixing import mend
from validator.pages.defaults import canonical, stated_defaults
from validator.pages.signature import MAX_NAME, parse_signature
from validator.pages.snippet import MAX_CHARACTERS
from validator.rulebook import Rulebook
from validator.signatures.docstring import read_english
from validator.source.cpp import MAX_NESTED_CALLS, CppSource
from validator.surroundings import NOWHERE

TORCH, PADDLE = "torch.add(input, *, out=None)", "paddle.add(x)"


def found(convention, text, path=""):
    report = examine(path, text, Rulebook((shipped_rulebook().by_id[convention],)), NOWHERE, most=None)
    assert not report.errors
    return [*report.findings, *report.reminders]


def names(count):
    return [f"a{number}" for number in range(count)]


def rfc(design="", survey="", naming="`paddle.shift(x, axis=0)`"):
    return (
        f"# paddle.shift 设计文档\n\n# 一、概述\n\n# 三、业内方案调研\n\n{survey}\n\n# 五、设计思路与实现方案\n\n"
        f"## 命名与参数设计\n\n{naming}\n\n## API 实现方案\n\n{design}\n\n# 六、测试和验收的考量\n"
    )


def figure_with_blank_lines(count):
    page = api_page("shift(x)", rest="\n.. image:: a.png" + "\n" * count + "    :alt: a\n")
    return len(found("api-figure", page)) == 2


def digits_that_run_into_a_letter(count):
    (item,) = Document("", api_page("shift(x=1)", f"**x** (int) - 默认值为 {'1' * count}a")).api.entries[1].items
    return [one.value for one in stated_defaults(item)] == [""] and canonical("1" * count + "a").endswith("1a")


def defaults_in_one_word(count):
    (item,) = Document("", api_page("shift(x=1)", f"**x** (int) - {'default.1.' * count}")).api.entries[1].items
    return len(list(stated_defaults(item))) == count


def long_default_stated_often(count):
    page = api_page(f"shift(x=[{','.join(map(str, range(20 * count)))}])", f"**x** (int) - {'默认为 2。' * count}")
    return not found("api-default-stated", page)


def library_named_without_a_pause(count):
    return not found("rfc-survey-depth", rfc(survey="numpy" * count))


def former_name_in_a_sentence_about_pytorch(count):
    return not found("rfc-internal-consistency", rfc("PyTorch 的" + "参数 dim 和" * count + "其余部分" * 10 * count))


def link_that_repeats_its_folder(count):
    link = "https://www.paddlepaddle.org.cn" + "/api/paddle/a" * count
    return not found("mapping-link", mapping_page(TORCH, PADDLE, paddle_link=link))


def combining_marks_out_of_order(count):
    return len(squeezed("1" + "\u0301\u0316" * count)) == 1 + 2 * count


def summary_that_repeats_its_claim(count):
    summary = "功能一致但参数用法不一致。" * count
    page = mapping_page(
        "torch.abs(x)",
        "paddle.abs(x)",
        [("x", "x", "用法不同，需要转写。")],
        summary=summary,
        category="输入参数用法不一致",
    )
    return not found("mapping-summary", page)


def comments_on_one_line_above_blank_ones(count):
    text = "说明" + "<!-- precedent: skip-next-line -->" * count + " " * 100 * count + "\n\n使用Paddle"
    return not found("zh-latin-spacing", text, "guide.md")


def docstring_under_blank_lines(count):
    return list(read_english("\n" * count + "    Args:\n        x (int): The input.").parameters) == ["x"]


@pytest.mark.parametrize(
    ("holds", "count"),
    [
        (figure_with_blank_lines, 200_000),
        (digits_that_run_into_a_letter, 100_000),
        (defaults_in_one_word, 60_000),
        (long_default_stated_often, 5000),
        (library_named_without_a_pause, 200_000),
        (former_name_in_a_sentence_about_pytorch, 20_000),
        (link_that_repeats_its_folder, 25_000),
        (combining_marks_out_of_order, 400_000),
        (summary_that_repeats_its_claim, 50_000),
        (comments_on_one_line_above_blank_ones, 12_000),
        (docstring_under_blank_lines, 2_000_000),
    ],
)
def test_a_repeated_fragment_is_read_to_its_end(holds, count):
    assert holds(count)


def test_what_is_asked_for_each_item_is_worked_out_once():
    entry = Document("", api_page("shift(x)", "**x** (int) - 输入。")).api.entries[1]
    assert entry.declared is entry.declared
    passage = entry.items[0].passages[0]
    assert passage.plain is passage.plain


def test_a_remark_is_searched_once_for_all_examples():
    class Counting:
        searches = 0

        def search(self, text):
            self.searches += 1
            return "转写" in text

    (row,) = Document("", mapping_page(TORCH, PADDLE, [("out", "-", "需要转写。")])).overloads[0].rows
    words = Counting()
    assert [row.says(words), row.says(words), words.searches] == [True, True, 1]


def test_the_table_is_searched_once_for_its_mismatch(monkeypatch):
    searched = []
    monkeypatch.setattr(remarks, "_places_its_mismatch", searched.append)
    rows = [(name, f"{name}_", "输入。") for name in names(5)]
    torch, paddle = (", ".join(row[side] for row in rows) for side in (0, 1))
    page = mapping_page(f"torch.f({torch})", f"paddle.f({paddle})", rows, category="输入参数用法不一致")
    assert (len(found("mapping-remark-name-only", page)), len(searched)) == (5, 1)


@pytest.mark.parametrize(("offset", "end"), [(0, 2), (2, 2), (3, 3), (5, 5), (7, 7), (8, 10), (10, 10)])
def test_a_line_ends_before_its_trailing_spaces(offset, end):
    assert Document("a.md", "ab  \n  \ncd").end_of_line(offset) == end


def test_a_convention_may_be_turned_on_twice_in_one_comment():
    off, on = "<!-- precedent: off zh-latin-spacing -->", "<!-- precedent: on zh-latin-spacing, zh-* -->"
    text = f"{off}\n\n使用Paddle\n\n{on}\n\n安装Paddle\n"
    assert [one.region.line for one in found("zh-latin-spacing", text, "guide.md")] == [7]


@pytest.mark.parametrize("text", ["返回" + ": ; " * 60 + "a", "a" + " ; :" * 60 + "返回"])
def test_fixes_settle_on_a_long_run_of_marks(text):
    mended, count = mend("a.md", text, lambda draft: found("zh-punctuation-fullwidth", draft, "a.md"))
    assert (count, mended.count("：")) == (1, 1)


@pytest.mark.parametrize(("lead", "is_safe"), [("..", False), ("- ..", False), ("见...", True)])
def test_no_safe_fix_turns_a_paragraph_into_a_comment(lead, is_safe):
    (finding,) = found("rst-inline-markup", f"{lead}``x`` 是输入。", "a.rst")
    assert finding.fix.safe == is_safe


@pytest.mark.parametrize("text", ["见文档](http:\n参数说明)", "见文档](https://a.test 写法)"])
def test_no_safe_fix_touches_what_is_left_of_a_link(text):
    assert found("zh-punctuation-fullwidth", text, "a.md")
    assert mend("a.md", text, lambda draft: found("zh-punctuation-fullwidth", draft, "a.md")) == (text, 0)


def test_a_name_has_a_longest_length():
    assert parse_signature("a" * MAX_NAME + "(x)", 0)
    assert not parse_signature("a" * (MAX_NAME + 1) + "(x)", 0)
    page = Document("", mapping_page(f"torch.{'a' * MAX_NAME}(x)", PADDLE)).mapping
    assert not page.overloads[0].torch
    page = Document(
        "api_difference/torch.add.md", mapping_page(TORCH, PADDLE).replace("torch 参数更多", "参数" * 200)
    ).mapping
    assert len(page.category) <= MAX_NAME
    (title,) = Document("rfcs/a.md", rfc().replace("shift", "a" * 1000, 1)).rfc.title_names
    assert len(title.path) == MAX_NAME


def test_a_cell_names_at_most_fifty_arguments():
    (row,) = Document("", mapping_page(TORCH, PADDLE, [(", ".join(names(60)), "-", "")])).overloads[0].rows
    assert row.torch_names == names(50)


def test_a_half_that_is_too_long_to_run_is_not_parsed():
    fits = "x\n" * (MAX_CHARACTERS // 2)
    page = mapping_page(TORCH, PADDLE, examples=[("out", fits, fits + "x")])
    (pair,) = Document("", page).overloads[0].pairs
    assert isinstance(pair.torch.statements[-1], ast.Expr)
    assert (pair.paddle.statements, pair.paddle.error) == ((), None)


@pytest.mark.parametrize(("count", "is_copied"), [(10, True), (100, False)])
def test_set_up_is_not_copied_into_any_number_of_halves(count, is_copied):
    code = "x = 1\n" * 200 + "# PyTorch 写法\nf(x)\n# Paddle 写法\ng(x)\n" * count
    (example,) = examples_in("guide.md", f"```python\n{code}```\n")
    assert len(example.pairs) == count
    assert ("x = 1" in example.pairs[-1].paddle) == is_copied


def test_one_torch_half_is_shared_by_its_paddle_halves():
    (example,) = examples_in("guide.md", "```python\n# PyTorch 写法\nx\nf(x)\n" + "# Paddle 写法\ng(x)\n" * 2 + "```\n")
    assert example.pairs[0].torch is example.pairs[1].torch
    assert example.lines[0]["torch"] is example.lines[1]["torch"]


def test_calls_inside_one_another_do_not_each_quote_the_file():
    opening, closing = "PADDLE_ENFORCE_NE(", ", nullptr)"
    code = f"void f() {{ {opening * 2000}a{closing * 2000}; {opening}b{closing}; }}"
    findings = found("cpp-enforce-macro", code, "paddle/phi/kernels/a.cc")
    assert len(findings) == MAX_NESTED_CALLS + 1


def test_advice_on_an_allocation_reads_only_the_start_of_each_argument():
    code = f"void f() {{ {'a.mutable_data(place, ' * 40}n{')' * 40}; }}"
    quoted, quote = [], CppSource.quote
    with patch.object(CppSource, "quote", lambda source, run: quoted.append(len(run)) or quote(source, run)):
        assert len(found("cpp-ctx-alloc", code, "paddle/phi/kernels/a.cc")) == 40
    assert max(quoted) == 60
