import json
from pathlib import PurePosixPath
from textwrap import dedent

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.validator.drafts import api_page
from validator.catalogue import shipped_rulebook
from validator.engine import validate
from validator.files import MemoryFiles
from validator.signatures.docstring import read_english
from validator.signatures.index import decode
from validator.signatures.model import spelled
from validator.signatures.source import definition
from validator.surroundings import Surroundings

ROOT = PurePosixPath("/checkout")
TREE = {
    "__init__.py": """
        raise SystemExit("never imported")
        from . import distributed, loop
        from .tensor import *
        from .tensor.shift import shift as roll
        from .broken import lost
        import paddle.nn.layers as _layers
        Dense = _layers.Linear
    """,
    "broken.py": "def lost(:",
    "loop.py": "from .loop import a\nb = c\nc = b\nclass D(D): ...",
    "tensor/__init__.py": """
        from .shift import hidden, shift
        __all__ = ["shift"]
        tensor_method_func = ["shift"]
    """,
    "tensor/shift.py": """
        @param_one_alias(["x", "input"])
        def shift(x, step=1): ...
        def hidden(): ...
    """,
    "nn/__init__.py": "",
    "nn/layers.py": """
        class Layer:
            def __init__(self, name=None): ...
            @overload
            def to(self, dtype): ...
            def to(self, *args, **kwargs): ...
        class Linear(Layer): ...
    """,
    "distributed/__init__.py": "try:\n    from .mapping import spread\nexcept ImportError:\n    spread = None",
    "distributed/mapping.py": '''
        def spread(x: Tensor, mesh: Optional[Mesh] = None, copies: int | list = 1):
            """Spreads a tensor.

            Args:
                x (Tensor): The input, of float32,
                    float64 or int32.
                mesh (Mesh|None, optional): Where to.
                copies (int|list, optional): How many.

            Examples:
                .. code-block:: python
                    :name: one

                .. code-block:: python
                    :name: two
            """
    ''',
}
DECLARATION = "distributed.spread(x, mesh=None, copies=1)"
ITEMS = (
    "**x** (Tensor) - 输入，数据类型为 float32、float64、int32。",
    "**mesh** (Mesh | None，可选) - 设备网格。默认值为 None，表示自动推断。",
    "**copies** (int|tuple，可选) - 份数。默认值为 1。",
)
EXAMPLES = "\n代码示例\n::::::::::\n" + "".join(
    f"\nCOPY-FROM: paddle.distributed.spread:{name}\n" for name in ("one", "two")
)
PAGE = api_page(DECLARATION, *ITEMS, rest=EXAMPLES)
OURS = ("api-params-match-signature", "api-en-consistency", "api-optional-vs-none", "api-copy-from-target")


def files(tree=TREE):
    return MemoryFiles({ROOT / "python/paddle" / name: dedent(text) for name, text in tree.items()})


def found(text, tree=TREE):
    report = validate("page_cn.rst", text, shipped_rulebook(), Surroundings(files(tree), None, ROOT))
    assert not report.errors
    return [(one.convention, one.severity, one.message.en) for one in report.findings if one.convention in OURS]


@pytest.mark.parametrize("root", [ROOT, ROOT / "python", ROOT / "python/paddle"])
@pytest.mark.parametrize(
    ("name", "kind", "parameters"),
    [
        ("paddle.shift", "function", "x, step=1"),
        ("paddle.roll", "function", "x, step=1"),
        ("paddle.Tensor.shift", "method", "step=1"),
        ("paddle.Dense", "class", "name=None"),
        ("paddle.nn.layers.Linear.to", "method", "dtype"),
        ("paddle.distributed.spread", "function", "x, mesh=None, copies=1"),
    ],
)
def test_a_public_name_leads_to_its_definition(root, name, kind, parameters):
    api = decode(name, json.loads(definition(files(), root, name)))
    assert (api.kind, [spelled(call) for call in api.calls]) == (kind, [parameters])


@pytest.mark.parametrize(
    "name",
    [
        "paddle.hidden",
        "paddle.lost",
        "paddle.loop.a",
        "paddle.loop.b",
        "paddle.loop.D.f",
        "paddle.nn",
        "paddle..",
        "os.x",
    ],
)
def test_what_leads_nowhere_is_unknown(name):
    assert definition(files(), ROOT, name) is None


def test_a_page_that_follows_the_source_passes():
    assert found(PAGE) == []


@pytest.mark.parametrize(
    ("old", "new", "convention", "severity", "said"),
    [
        ("mesh=None, ", "", "api-params-match-signature", "error", "leaves out mesh"),
        ("copies=1", "copies=1, fast=False", "api-params-match-signature", "error", "has no parameter fast"),
        ("mesh=None", "mesh=False", None, None, None),
        ("Mesh | None", "Mesh", "api-optional-vs-none", "note", "Optional[Mesh]"),
        ("int|tuple", "int", "api-en-consistency", "warning", "int|list in the docstring"),
        ("、int32", "", "api-en-consistency", "warning", "float32, float64, int32 in the docstring"),
        (":two", ":three", "api-copy-from-target", "warning", "no example named three"),
        (":two", ":one", "api-copy-from-target", "note", "not all are copied"),
    ],
)
def test_each_departure_from_the_source_is_one_finding(old, new, convention, severity, said):
    results = found(PAGE.replace(old, new))
    # A default that the item has right is reported by the convention on stated defaults.
    assert [result[:2] for result in results] == ([(convention, severity)] if convention else [])
    assert all(said in result[2] for result in results)


def test_a_default_that_the_whole_page_has_wrong():
    (result,) = found(PAGE.replace("copies=1", "copies=2").replace("默认值为 1", "默认值为 2"))
    assert "default of copies" in result[2]


def test_the_source_overrides_the_index_which_fills_its_gaps():
    tree = {"__init__.py": "def atan2(y, x): ..."}
    assert found(api_page("atan2(y, x)"), tree) == []
    assert [result[1] for result in found(api_page("hypot(x, other)"), tree)] == ["note"]


@given(st.lists(st.sampled_from(["Args:", "x (int): a", "  y: b", "(", ".. math::", "Returns:", "", "\t", "*z:"])))
def test_any_docstring_can_be_read(lines):
    english = read_english("\n".join(lines))
    assert english is None or set(english.parameters) <= {"x", "y", "z"}
