import pytest
from hypothesis import given
from hypothesis import strategies as st

from conventions.mining.hunks import Excerpt, excerpt
from conventions.mining.synonyms import plain_terms
from conventions.mining.words import Parts, parts, terms

LINES = st.lists(st.text("ab +-@\\中", max_size=5), max_size=6)


def test_a_comment_comes_apart():
    body = (
        "> 引用的话\r\n@reviewer-1 见 https://example.org/a?b=1，用 `@property`<!-- hidden -->\r\n"
        "```python\r\nx = 1\r\n```\r\n```suggestion\r\nnew line\r\n```\r\n写信给 a@example.org"
    )
    assert parts(body) == Parts(
        prose="见  ，用 `@property` \n写信给 a@example.org",
        quoted="引用的话",
        code="x = 1",
    )


@pytest.mark.parametrize(
    ("body", "prose", "code"),
    [
        ("````\n```\ninner\n```\n````\nafter", "after", "```\ninner\n```"),
        ("before\n~~~\n> never closed", "before", "> never closed"),
        ("```one line``` stays", "```one line``` stays", ""),
        (">>> prompt", ">>> prompt", ""),
    ],
)
def test_fences(body, prose, code):
    assert (parts(body).prose, parts(body).code) == (prose, code)


@given(LINES)
def test_nothing_quoted_or_fenced_is_the_writers_own(lines):
    body = "\n".join([*(f"> {line}" for line in lines), "```", *lines, "```", "own"])
    assert parts(body).prose == "own"


def test_terms_of_mixed_text():
    found = list(terms("这里的默认值用ＣＯＰＹ－ＦＲＯＭ，see the tables"))
    assert found == ["默认", "认值", "值用", "copy-from", "cop", "see", "tabl"]


@pytest.mark.parametrize("forms", ["copy copies copied", "translate translated translation", "class classes"])
def test_forms_of_a_word_are_one_term(forms):
    assert len(set(terms(forms))) == 1


def test_synonyms_read_alike_and_opposites_do_not():
    assert plain_terms("例子对不上") == plain_terms("示例不一致") != plain_terms("示例一样")
    assert plain_terms("dropout") == ["dropout"]


HUNK = "@@ -4,3 +4,3 @@ title\r\n kept\r\n-old\r\n\\ No newline at end of file\r\n+new\r\n+newer"


@pytest.mark.parametrize(
    ("start", "side", "seen"),
    [
        (None, "RIGHT", Excerpt(("kept", "new"), ("newer",))),
        (5, "", Excerpt(("kept",), ("new", "newer"))),
        (1, "RIGHT", Excerpt((), ("kept", "new", "newer"))),
        (None, "LEFT", Excerpt(("kept",), ("old",))),
    ],
)
def test_the_commented_side_of_a_hunk(start, side, seen):
    assert excerpt(HUNK, start, 6, side, has_diff_marks=True) == seen


def test_a_last_line_beyond_the_hunk_does_not_widen_the_range():
    assert excerpt(HUNK, 5, 80, "RIGHT", has_diff_marks=True).commented == ("new", "newer")


def test_a_saved_hunk_keeps_its_list_marks_and_a_long_one_is_all_commented():
    assert excerpt("- a\n+ b", None, None, "", has_diff_marks=False) == Excerpt(("- a",), ("+ b",))
    assert excerpt("a\nb\nc\nd\ne", None, None, "", has_diff_marks=False) == Excerpt((), tuple("abcde"))


@given(kept=LINES, old=LINES, new=LINES)
def test_the_new_side_is_rebuilt_exactly(kept, old, new):
    rows = [mark + line for mark, lines in ((" ", kept), ("-", old), ("+", new)) for line in lines]
    seen = excerpt("\n".join(["@@ -1 +1 @@", *rows]), None, None, "RIGHT", has_diff_marks=True)
    assert [*seen.before, *seen.commented] == kept + new
