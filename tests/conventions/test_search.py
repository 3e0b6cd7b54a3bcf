import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from conventions.search import MAX_QUERY_LENGTH, QueryTooLongError, search
from validator.catalogue import shipped_rulebook
from validator.language import Text
from validator.rulebook import Convention, Evidence, Example, Kind, Severity

BLANK = Text("", "")


def convention(id, title=BLANK, rationale=BLANK, **fields):
    return Convention(id, title, BLANK, rationale, (Kind.API,), Severity.WARNING, **fields)


CONVENTIONS = [
    convention("aside", rationale=Text("顺带提到默认值", "Mentions a default in passing")),
    convention("stated", title=Text("写明默认值", "State the defaults"), keywords=("COPY-FROM",)),
    convention("axis", examples=(Example(True, "", "沿着轴 in_dynamic_mode"),)),
    convention("cited", evidence=(Evidence("a/b", 7245, Text("认真", "A reviewer objected")),)),
]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("默认值", ["stated", "aside"]),
        ("DEFAULT", ["stated", "aside"]),
        ("ｃｏｐｙ－ｆｒｏｍ", ["stated"]),
        ("轴", ["axis"]),
        ("in_dynamic_mode", ["axis", "aside"]),
        ("objected", ["cited"]),
        ("7245", ["cited"]),
        ("认值默", ["stated", "aside"]),
        ("值默", []),
        ("", []),
        ("%_*\0", []),
    ],
)
def test_matches_come_best_first(query, found):
    assert [entry.id for entry in search(query, CONVENTIONS)] == found


def test_each_shipped_convention_is_found_by_its_id_and_titles():
    conventions = shipped_rulebook().conventions
    assert conventions
    for entry in conventions:
        assert search(entry.id, conventions)[0] is entry
        assert entry in search(entry.title.zh, conventions)[:3]
        assert entry in search(entry.title.en, conventions)[:3]


@given(st.text())
@example("\0\ud800'\"(")
def test_any_query_gives_each_convention_at_most_once(query):
    found = [entry.id for entry in search(query, CONVENTIONS)]
    assert len(found) == len(set(found))


def test_the_length_limit():
    assert search("轴".ljust(MAX_QUERY_LENGTH), CONVENTIONS)
    with pytest.raises(QueryTooLongError, match=str(MAX_QUERY_LENGTH)):
        search("轴".ljust(MAX_QUERY_LENGTH + 1), CONVENTIONS)
