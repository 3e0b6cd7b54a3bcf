"""`precedent index`, on small packages that stand in for the two libraries."""

import sys
import venv
from textwrap import dedent

import pytest
from click.testing import CliRunner

from precedent.cli import main
from validator.signatures.index import SHIPPED, load_index
from validator.signatures.model import spelled

PADDLE = {
    "paddle/__init__.py": '''
        from __future__ import annotations
        import functools
        from os.path import join
        from . import nn
        from .nn import Layer

        __version__ = "9.1.0"
        __all__ = ["shift", "gather", "Tensor"]

        def param_one_alias(alias_list):
            def decorator(function):
                @functools.wraps(function)
                def wrapper(*args, **kwargs):
                    return function(*args, **{alias_list[0]: kwargs.pop(alias_list[1])}, **kwargs)
                return wrapper
            return decorator

        @param_one_alias(["x", "input"])
        def shift(x: Tensor, step: int | None = None, fill=object(), *, mode="wrap"):
            """Words that must not be copied.

            .. math:: y = x

            Args:
                step (int, optional): How far.

            Examples:
                .. code-block:: python
                    :name: first

                .. code-block:: python
            """

        from typing import overload
        @overload
        def gather(x, index): ...
        @overload
        def gather(input, dim, index): ...
        def gather(*args, **kwargs): ...

        class Tensor:
            shift = shift
            shape = property(lambda self: ())
            def _private(self): ...
    ''',
    "paddle/nn.py": """
        __all__ = ["Layer", "Linear"]

        class Layer:
            def train(self, mode=True): ...
            @staticmethod
            def build(spec): ...

        class Linear(Layer):
            def __init__(self, size, bias=(1, 2)): ...
    """,
}
TORCH = {
    "torch/__init__.py": '''
        __version__ = "3.0.0+cpu"
        __all__ = ["add", "Tensor"]

        def add(*args, **kwargs):
            """add(input, other, *, alpha=1, out=None) -> Tensor"""

        class Tensor:
            def neg(*args, **kwargs): ...
    ''',
    "torch/_C/_VariableFunctions.pyi": """
        def add(input: Tensor, other: Tensor) -> Tensor: ...
        def add(self: Tensor, alpha: int, other: Tensor) -> Tensor: ...
    """,
    "torch/_C/__init__.pyi": """
        class TensorBase:
            def neg(self, *, out: Tensor | None = None) -> Tensor: ...
    """,
}


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """An interpreter that has neither Precedent nor the libraries."""
    folder = tmp_path_factory.mktemp("bare")
    venv.create(folder, symlinks=sys.platform != "win32")
    return str(folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python"))


@pytest.fixture
def build(tmp_path, monkeypatch, python):
    def build(files, *options):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(dedent(text))
        monkeypatch.setenv("PYTHONPATH", str(tmp_path))
        arguments = ["index", "--python", python, "--output", str(tmp_path / "out.tsv"), *options]
        return CliRunner().invoke(main, arguments, catch_exceptions=False)

    return build


def test_signatures_come_from_code_overloads_docstrings_and_stubs(build, tmp_path):
    assert build(PADDLE | TORCH).exit_code == 0
    index = load_index(tmp_path / "out.tsv")
    expected = {
        "paddle.shift": ["x, step=None, fill=..., *, mode='wrap'"],
        "paddle.gather": ["x, index", "input, dim, index"],
        "paddle.Tensor.shift": ["step=None, fill=..., *, mode='wrap'"],
        "paddle.Tensor.shape": [],
        "paddle.nn.Linear": ["size, bias=(1, 2)"],
        "paddle.nn.Linear.train": ["mode=True"],
        "paddle.Layer.build": ["spec"],
        "torch.add": ["input, other, *, alpha=1, out=None", "input, other"],
        "torch.Tensor.neg": [""],
    }
    assert {name: [spelled(call) for call in index.find(name).calls] for name in expected} == expected
    assert index.versions == {"paddle": "9.1.0", "torch": "3.0.0"}
    assert index.find("paddle.join") is index.find("paddle.Tensor._private") is None


def test_a_docstring_leaves_facts_and_no_prose(build, tmp_path):
    build(PADDLE | TORCH)
    shift = load_index(tmp_path / "out.tsv").find("paddle.shift")
    assert (shift.examples, shift.aliases, shift.release) == (("first", ""), {"input": "x"}, "Paddle 9.1.0")
    assert (shift.english.has_formula, shift.english.parameters["step"].type) == (True, "int")
    assert shift.calls[0][1].annotation == "int | None"
    assert "copied" not in (tmp_path / "out.tsv").read_text()


def test_a_missing_library_keeps_the_shipped_half_and_says_so(build, tmp_path):
    assert "kept from the shipped index" in build(PADDLE).output
    index = load_index(tmp_path / "out.tsv")
    assert index.find("torch.max") == SHIPPED.find("torch.max")
    assert index.find("paddle.max") is None


@pytest.mark.parametrize(
    ("files", "options", "cause"),
    [
        ({}, (), "has neither paddle nor torch"),
        ({"paddle/__init__.py": "raise OSError('no libfoo')"}, (), "could not read paddle: OSError: no libfoo"),
        (PADDLE, ("--python", "no-such-python"), "no-such-python cannot be run"),
        (PADDLE, ("--output", "no/such/out.tsv"), "there is no folder"),
    ],
)
def test_a_failure_names_its_cause_and_writes_nothing(build, tmp_path, files, options, cause):
    result = build(files, *options)
    assert (result.exit_code, cause in result.output) == (2, True)
    assert not (tmp_path / "out.tsv").exists()
