from pathlib import Path

import pytest

from tests.validator.drafts import findings, fixed, marked

TEST = "test/legacy_test/test_shift_op.py"
MODULE = "python/paddle/tensor/shift.py"
EXPORTS = "__all__ = ['shift', 'move', 'Shift']\n"
SHIFT = "def shift(x, steps=1):\n    y = _C_ops.shift(x, steps)\n    return y\n"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("self.assertTrue(np.allclose(a, b), 'differs')", ["np.allclose"]),
        ("self.assertEqual(numpy.array_equal(a, b), True)", ["numpy.array_equal"]),
        ("名 = '😀'; assert np.allclose(a, b) and a.ndim", ["np.allclose"]),
        ("ok = np.allclose(a, b)\n    self.assertTrue(ok)", ["np.allclose"]),
        ("ok = np.allclose(a, b)\n    ok = ok or skipped\n    self.assertTrue(ok)", []),
        ("np.testing.assert_equal(np.allclose(a, b), True)", ["np.allclose"]),
        ("assert np.array_equal(a, b) == True", ["np.array_equal"]),
        ("self.assertTrue((a == b).all())", ["(a == b).all()"]),
        ("assert np.all(np.isclose(a, b))", ["np.all(np.isclose(a, b))"]),
        ("assert (a >= 0).all() and np.all(a == b, axis=0)", []),
        ("self.assertFalse(np.allclose(a, b))", []),
        ("assert not np.array_equal(a, b)", []),
        ("assert np.allclose(a, b) or np.allclose(a, -b)", []),
        ("self.assertEqual(np.allclose(a, b), paddle.allclose(a, b))", []),
        ("'assert np.allclose(a, b)'  # assert np.allclose(a, b)", []),
    ],
)
def test_only_a_comparison_that_must_hold_is_a_finding(line, expected):
    assert marked(f"def test(self):\n    {line}\n", "py-assert-allclose", TEST) == expected


@pytest.mark.parametrize(
    ("path", "top", "count"),
    [
        ("tests/test_fit.py", "import unittest", 0),
        ("tests/test_fit.py", "import unittest  # paddle does this too", 0),
        ("test_shift.py", "from op_test import OpTest", 1),
        ("test_shift.py", "# Copyright (c) 2024 PaddlePaddle Authors.", 1),
        (MODULE, "import paddle", 0),
        ("", "", 1),
        ("", "# Copyright 2024 Another Project", 0),
    ],
)
def test_only_paddles_tests_are_held_to_it(path, top, count):
    assert len(findings(f"{top}\nassert np.allclose(a, b)\n", path=path)) == count


def test_this_projects_own_python_is_left_alone():
    root = Path(__file__).parents[3]
    for path in (*root.glob("validator/checks/code/*.py"), *root.glob("tests/validator/code/*.py")):
        assert findings(path.read_text(encoding="utf-8"), path=path.relative_to(root).as_posix()) == []


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("def shift(x, *rest): ...", ["shift"]),
        ("def shift(x: Tensor): ...", ["shift"]),
        ("def shift(x: list | tuple) -> dict[str, list]: ...", ["list", "list"]),
        ("def shift(x: list[int] | tuple[int]) -> None: ...", ["tuple[int]"]),
        ("def shift(name: Union[str, int] = None) -> None: ...", ["Union[str, int]"]),
        ("class Shift:\n    def __init__(self, n: int): ...\n    def forward(self, x): ...", ["forward"]),
        ("class Shift:\n    def helper(self, x): ...", []),
        ("def shift(a: Optional[str] = None, b: PlaceOrNone = None, c: 'str | None' = None) -> None: ...", []),
        ("def shift(x: Literal['list'], kind: type[list]) -> None: ...", []),
        ("@overload\ndef shift(x: int) -> int: ...\ndef shift(x): ...", []),
        ("def helper(x):\n    '>>> paddle.tensor.helper(1)'", []),
    ],
)
def test_type_hints_of_what_is_exported(code, expected):
    assert marked(EXPORTS + code, "py-type-hints", MODULE) == expected


@pytest.mark.parametrize(("shown", "count"), [("paddle.shift", 1), ("paddle.base.shift", 0), ("paddle.roll", 0)])
def test_without_a_list_of_exports_the_example_tells_what_is_public(shown, count):
    text = f"__all__ = []\ndef shift(x):\n    '>>> {shown}(x)'\n"
    assert len(findings(text, path=MODULE)) == count
    assert findings(text, path="tools/shift.py") == []


@pytest.mark.parametrize(
    ("path", "text", "count"),
    [
        ("nn/trim.py", "def shift(x):\n    '>>> paddle.nn.trim.shift(x)'", 0),
        ("nn/trim.py", "def shift(x):\n    '>>> paddle.nn.shift(x)'", 1),
        ("incubate/fleet/tools.py", "__all__ = ['shift']\ndef shift(x): ...", 0),
        ("incubate/fleet/__init__.py", "__all__ = ['shift']\ndef shift(x): ...", 1),
        ("nn/functional/units.py", "__all__ = ['relu']\ndef relu(x): ...", 1),
    ],
)
def test_a_name_that_only_a_deep_module_offers_is_public_if_the_index_has_it(path, text, count):
    assert len(findings(text, "py-type-hints", f"python/paddle/{path}")) == count


def test_only_the_tolerance_that_was_left_out_is_named():
    (finding,) = findings("assert np.allclose(a, b, atol=0.1)", path=TEST)
    assert "pass rtol=1e-05 to" in finding.message.en


def test_a_missing_none_is_offered():
    text = EXPORTS + "def shift(name: str = None) -> None: ..."
    assert "(name: str | None = None)" in fixed(text, path=MODULE)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (SHIFT + "def move(x, steps=1):\n    'Moves.'\n    return shift(x, steps=steps)", ["move"]),
        (SHIFT + SHIFT.replace("def shift", "def move"), ["move"]),
        ("from .roll import shift, shift as move", ["shift as move"]),
        ("from .roll import shift as move", []),
        (SHIFT + "def move(x, steps=2):\n    return shift(x, steps)", []),
        (SHIFT + "def move(x, steps=1):\n    return shift(steps, x)", []),
        (SHIFT + "@deprecated\ndef move(x, steps=1):\n    return shift(x, steps)", []),
        (SHIFT + SHIFT.replace("shift", "move"), []),
        ("def inner(x):\n    return x + 1\ndef move(x):\n    return inner(x)", []),
        ("def shift():\n    return 'False'\ndef move():\n    return 'False'", []),
    ],
)
def test_second_names(code, expected):
    assert marked(EXPORTS + code, "py-alias-by-assignment", MODULE) == expected
