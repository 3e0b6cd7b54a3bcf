import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.validator.drafts import findings, marked, offsets
from validator.catalogue import shipped_rulebook
from validator.document import Document
from validator.engine import validate
from validator.source import cpp_reader

ROOT = Path(__file__).parents[3]
CPP_PATH, PYTHON_PATH = "paddle/phi/shift.cc", "python/paddle/test_shift.py"
CPP = (ROOT / "examples/kernel.cc").read_text(encoding="utf-8")
PYTHON = '''\
# 平移
import paddle

__all__ = ['shift']


def shift(x, steps: list, name: str = None):
    """
    Examples:
        .. code-block:: python

            >>> paddle.shift(x, [1])
    """
    assert np.allclose(x, x)
'''
HUNK = """\
                atol=0,
            )
            self.assertTrue(np.allclose(a, b))

    def test_back(self):
        self.assertTrue(np.array_equal(a, b))
        out = shift(
"""


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (CPP, "cpp"),
        (PYTHON, "python"),
        (HUNK, "python"),
        ("    // 平移\n    out->Resize(dims);\n  }\n", "cpp"),
        ("void Run(const Tensor& x,\n" + "         int step,\n" * 30 + "         int last);\n", "cpp"),
        ("@@ -1,2 +1,2 @@ void Run() {\n-  Old();\n+  out->Resize(dims);\n }\n", "cpp"),
        ("# 安装\n\n    import paddle\n", "guide"),
        ("# Setup\n\nimport the package and call paddle.shift(x) on it\n", "guide"),
        ("用法\n\nimport paddle\npaddle.shift(x)\n", "guide"),
        (f"```cpp\n{CPP}```\n", "guide"),
        ("Usage\n=====\n\n::\n\n    out->Resize(dims);\n    out->Fill(0);\n", "guide"),
        (".. code-block:: python\n\n    import paddle\n    x = paddle.ones([1])\n    print(x)\n", "guide"),
        ("调用 phi::Copy(x);\n", "guide"),
        ("Call the function phi::Copy to do it.\n\n    phi::Copy(x);\n", "guide"),
        ("+ first item\n+ second item\n", "guide"),
    ],
)
def test_pasted_code_is_told_from_a_page(text, kind):
    assert Document("", text).kind == kind
    assert Document("page.md", text).kind == "guide"


def test_the_whole_statements_of_a_hunk_are_checked():
    assert marked(HUNK, "py-assert-allclose") == ["np.allclose", "np.array_equal"]


def test_the_removed_lines_of_a_diff_are_not_checked():
    diff = "@@ -1,2 +1,2 @@\n def test():\n-    assert np.allclose(a, b)\n+    assert np.array_equal(a, b)\n"
    assert marked(diff, "py-assert-allclose") == ["np.array_equal"]


def test_a_syntax_error_hides_only_its_own_statement():
    assert findings(PYTHON + "def broken(:\n", path=PYTHON_PATH) == findings(PYTHON, path=PYTHON_PATH) != []


def test_a_file_that_is_not_python_at_all_is_refused_with_its_reason():
    (error,) = validate(PYTHON_PATH, "import a\n" + "not ) Python\n" * 5000, shipped_rulebook()).errors
    assert "does not parse as Python, from line 2" in error.en


def test_cpp_that_takes_too_long_is_refused_once(monkeypatch):
    monkeypatch.setattr(cpp_reader, "MAX_PARSE_SECONDS", 0)
    (error,) = validate(CPP_PATH, CPP, shipped_rulebook()).errors
    assert "passed the limit" in error.en


def test_deep_nesting_hides_nothing():
    cpp = "void f() " + "{" * 5000 + "CHECK(" + "(" * 5000 + "a" + ")" * 5001 + ";" + "}" * 5000
    assert marked(cpp, "cpp-enforce-macro", CPP_PATH) == ["CHECK"]
    python = "x = " + "(" * 900 + ")" * 900 + "\ny = " + "-" * 1900 + "1\nassert np.allclose(a, b)\n"
    assert marked(python, "py-assert-allclose", PYTHON_PATH) == ["np.allclose"]


noise = st.sampled_from([*"(){}[]<>,;:\"'\\#*&=+\n\t 中\x0c", "/*", "//", '"""', "\n    ", "::", "const ", "\n#if A\n"])


@pytest.mark.filterwarnings("ignore:invalid .* escape|invalid escape")
@pytest.mark.parametrize(("draft", "path"), [(CPP, CPP_PATH), (CPP, ""), (PYTHON, PYTHON_PATH), (PYTHON, "")], ids=len)
@given(st.data())
def test_mangled_code_never_fails(draft, path, data):
    text = draft
    for _ in range(data.draw(st.integers(1, 8))):
        at = data.draw(st.integers(0, len(text)))
        text = text[:at] + data.draw(noise) + text[at + data.draw(st.integers(0, 12)) :]
    for finding in findings(text, path=path):
        start, end = offsets(text, finding.region)
        assert 0 <= start <= end <= len(text)
        assert "\n" not in finding.message.zh + finding.message.en


@pytest.mark.parametrize(("name", "is_loaded"), [("guide.md", False), ("api-page.rst", False), ("kernel.cc", True)])
def test_only_cpp_loads_its_parser(name, is_loaded):
    program = (
        "import sys; from validator.catalogue import shipped_rulebook; from validator.engine import validate; "
        "validate('', sys.stdin.buffer.read().decode(), shipped_rulebook()); print('tree_sitter' in sys.modules)"
    )
    draft = (ROOT / "examples" / name).read_bytes()
    done = subprocess.run([sys.executable, "-c", program], input=draft, capture_output=True, cwd=ROOT, check=True)
    assert done.stdout.decode().strip() == str(is_loaded)
