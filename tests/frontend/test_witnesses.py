import pytest
from hypothesis import given
from hypothesis import strategies as st

from conventions.differences import text_of
from frontend.witnesses import marked_outputs


@pytest.mark.parametrize(
    ("torch", "paddle", "expected"),
    [
        ("[0, 1, 2]", "[1, 2, 3]", (["0", "1", "2"], ["1", "2", "3"])),
        ("[1.25,\n -1e-05, nan]", "[1.75,\n -1e-05, 0.]", (["1.25", "nan"], ["1.75", "0."])),
        ("[True] int32", "[True] int64", (["32"], ["64"])),
        ("[7]", "[7, 8]", ([], [", 8"])),
    ],
)
def test_the_values_that_differ_are_marked(torch, paddle, expected):
    assert tuple([text for text, differs in side if differs] for side in marked_outputs(torch, paddle)) == expected


@given(*[st.text("01.-e[], \nnaTrue", max_size=20)] * 2)
def test_marking_outputs_changes_neither(torch, paddle):
    assert tuple(map(text_of, marked_outputs(torch, paddle))) == (torch, paddle)
