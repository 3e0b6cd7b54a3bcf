import pytest

from validator.checks.terms import wrong_terms
from validator.document import Document

ENTRIES = [
    {"wrong": "整形", "right": "整型", "unless": ["调整形状"], "safe": True},
    {"wrong": "OP", "right": "算子", "minor": True, "why": {"zh": "统一用中文", "en": "use the Chinese term"}},
]


def problems(text, entries=ENTRIES):
    return list(wrong_terms(Document("a.md", text), entries))


def test_a_wrong_form_is_marked_and_replaced():
    (problem,) = problems("先调整形状，再转成整形。")
    assert (problem.edits, problem.safe) == (((9, 11, "整型"),), True)


@pytest.mark.parametrize("text", ["见 `整形`。", "用 TOP 和 OP_NAME。", "见 a.OP、OP.run、src/OP 和 OP(x)。", "An OP."])
def test_code_names_and_english_are_left_alone(text):
    assert problems(text) == []


def test_each_use_of_a_term_is_a_place_of_one_habit():
    found = problems("这个 OP。" * 4)
    assert [(problem.habit, problem.minor) for problem in found] == [("OP", True)] * 4
    assert found[0].message.en == 'Write "算子" instead of "OP": use the Chinese term.'


def test_a_heading_is_not_changed_without_a_look():
    assert [problem.safe for problem in problems("# 整形\n")] == [False]


def test_an_empty_list_finds_nothing():
    assert problems("整形", []) == []
