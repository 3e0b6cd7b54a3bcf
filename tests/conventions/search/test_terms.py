import tracemalloc

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from conventions.mining import words as mining_words
from conventions.search.snippets import best_passage, passage_of, snippet
from conventions.search.terms import Passage, fold, phrases, terms
from conventions.search.wording import said, spellings

TEXTS = st.text(st.sampled_from("默認值轴 aBﬁß.-_:Ａ㎏é\u0301\u200b\0\ud800\n1İ") | st.characters(), max_size=60)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("默認值", ["默认", "认值", "值"]),
        ("Defaults défaulted", ["default", "default"]),
        ("ＣＯＰＹ－ＦＲＯＭ", ["copi", "from", "copyfrom"]),
        ("用paddle.nn.Linear。", ["用", "paddl", "nn", "linear", "paddlennlinear"]),
        ("\0\ud800 '\"* _", []),
    ],
)
def test_terms(text, expected):
    assert terms(text) == expected


@given(TEXTS)
def test_a_text_has_the_phrases_that_it_would_be_asked_for_by(text):
    held = " " + " ".join(terms(text))
    assert all(term.isalnum() or not term.isascii() for term in terms(text))
    assert all(" " + " ".join(phrase) in held for phrase in phrases(text))


@given(TEXTS)
@example("㎏ ﬁxes ß 默認值 e\u0301x")
def test_each_term_is_placed_where_it_was_written(text):
    found = Passage(text).places(set(terms(text)))
    assert {token.term for token in found} == set(terms(text))
    for term, start, end in found:
        assert term in terms(text[start:end]) or term in fold(text[start:end])


def test_marks_fall_on_the_original_characters():
    marked = snippet("㎏ ﬁxes\n  the ＣＯＰＹ－ＦＲＯＭ 預設值", {"fix", "copyfrom", "设值"})
    assert [text for text, is_match in marked if is_match] == ["ﬁxes", "ＣＯＰＹ－ＦＲＯＭ", "設值"]
    assert "".join(text for text, _ in marked) == "㎏ ﬁxes the ＣＯＰＹ－ＦＲＯＭ 預設值"


def test_the_passage_with_most_different_terms_is_cut_out():
    long = "red red red " + "filler " * 60 + "a red fox " + "filler " * 60
    number, marked = best_passage(map(passage_of, ["red", long, "none"]), {"red", "fox"}, width=40)
    shown = "".join(text for text, _ in marked)
    assert (number, shown[0], shown[-1], "a red fox" in shown, len(shown) <= 42) == (1, "…", "…", True, True)
    assert snippet(long, {"wolf"}) == ()


@pytest.mark.parametrize(("one", "other"), [("full stop", "句号"), ("arguments", "入参"), ("删掉", "removed")])
def test_words_of_one_meaning_share_a_term(one, other):
    assert set(said(one)) & set(said(other))


def test_filler_says_nothing():
    assert said("how do I 请问这个要不要呢") == []


def test_only_traditional_characters_are_read_as_taiwans_words():
    assert spellings("函式的預設值") == ["函式的預設值", "函数的默认值"]
    assert spellings("文件") == ["文件"]


def test_long_words_are_not_kept_in_memory():
    words = ["-".join(["ab"] * 300 + [str(number)]) for number in range(100)]
    for find in (terms, lambda word: list(mining_words.terms(word))):
        assert "ab" in find(words[0])
        tracemalloc.start()
        assert all(map(find, words))
        kept = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        assert kept < 100_000
