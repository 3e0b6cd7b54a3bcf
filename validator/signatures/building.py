"""Making the index's records from an installed library, which a child process imports."""

import ast
import json
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from validator.signatures import survey
from validator.signatures.definitions import (
    call_of,
    documented_calls,
    is_decorated,
    is_telling,
    parse,
    without_receiver,
)
from validator.signatures.docstring import example_names, read_english
from validator.signatures.index import Record, encode_call
from validator.signatures.model import Argument, Call

TIME_LIMIT = 600
# Each stub file, the class in it if any, and the public namespace of its definitions.
_STUBS = {
    "torch": (
        ("_C/_VariableFunctions.pyi", None, "torch"),
        ("_C/__init__.pyi", "TensorBase", "torch.Tensor"),
        ("nn/functional.pyi", None, "torch.nn.functional"),
        ("_C/_nn.pyi", None, "torch.nn.functional"),
    ),
    "paddle": (("tensor/tensor.pyi", "AbstractTensor", "paddle.Tensor"),),
}


class SurveyError(Exception):
    """The interpreter could not be run, or could not import the library."""


def index_library(library: str, python: str) -> tuple[str, dict[str, Record]] | None:
    """The library's version and records, or None if the interpreter does not have it."""
    found = _survey(library, python)
    if found is None:
        return None
    stubs = _stubs(library, Path(found["folder"]))
    records = {name: _record(name, facts, stubs.get(name, ())) for name, facts in found["apis"].items()}
    return found["version"].partition("+")[0], records


def _survey(library: str, python: str) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "survey.json")
        command = [python, survey.__file__, library, str(output)]
        try:
            done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=TIME_LIMIT)
        except OSError as error:
            raise SurveyError(f"{python} cannot be run: {error.strerror or error}.") from error
        except subprocess.TimeoutExpired as error:
            raise SurveyError(f"{python} did not finish reading {library} in {TIME_LIMIT} seconds.") from error
        if done.returncode == survey.NOT_INSTALLED:
            return None
        if done.returncode or not output.exists():
            said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            cause = said or f"it wrote nothing and ended with status {done.returncode}. Is it a Python interpreter?"
            raise SurveyError(f"{python} could not read {library}: {cause}")
        return json.loads(output.read_text(encoding="utf-8"))


def _stubs(library: str, folder: Path) -> Mapping[str, list[Call]]:
    calls = defaultdict(list)
    for file, owner, namespace in _STUBS[library]:
        module = parse((folder / file).read_text(encoding="utf-8")) if (folder / file).is_file() else None
        body = module.body if module else []
        if owner:
            body = next((node.body for node in body if isinstance(node, ast.ClassDef) and node.name == owner), [])
        for node in body:
            if isinstance(node, ast.FunctionDef):
                has_receiver = owner and not is_decorated(node, "staticmethod")
                call = without_receiver(call_of(node)) if has_receiver else call_of(node)
                # PyTorch's stubs keep `self` only in the overloads that are deprecated.
                if all(argument.name != "self" for argument in call):
                    calls[f"{namespace}.{node.name}"].append(_without_out(call) if owner == "TensorBase" else call)
    return calls


def _without_out(call: Call) -> Call:
    """The stubs give `out` to some methods, and none of them accepts it."""
    return tuple(argument for argument in call if argument.name != "out")


def _record(name: str, facts: Mapping[str, Any], stubs: Sequence[Call]) -> Record:
    if "same" in facts:
        return dict(facts)
    is_paddle = name.startswith("paddle.")
    calls = [] if facts["kind"] == "attribute" else _calls(name, facts, stubs)
    if not is_paddle:
        calls = [tuple(argument._replace(annotation=None) for argument in call) for call in calls]
    record = {
        "kind": facts["kind"],
        "calls": [encode_call(call) for call in dict.fromkeys(calls)],
        "aliases": dict(sorted(facts.get("aliases", {}).items())),
        "bases": facts.get("bases"),
        "examples": example_names(facts["doc"] or "") if is_paddle else (),
        # A Tensor method repeats its function's docstring.
        "english": _english(facts["doc"] or "") if is_paddle and not name.startswith("paddle.Tensor.") else None,
    }
    return {key: value for key, value in record.items() if value}


def _english(docstring: str) -> Sequence[object] | None:
    english = read_english(docstring)
    if not english:
        return None
    items = {name: (item.type, item.words) for name, item in english.parameters.items() if name != "name"}
    return items, english.has_formula, english.words


def _calls(name: str, facts: Mapping[str, Any], stubs: Sequence[Call]) -> list[Call]:
    seen = (call for call in (facts["parameters"], *facts["overloads"]) if call is not None)
    given = (tuple(Argument(*one) for one in call) for call in seen)
    inspected = [*filter(is_telling, map(without_receiver, given) if facts["has_receiver"] else given)]
    own_names = dict.fromkeys((name.rpartition(".")[2], facts["own_name"], "__init__"))
    lines = (call for own in own_names if own for call in documented_calls(own, facts["doc"] or ""))
    documented = [call[1:] if call and call[0].name == "self" else call for call in lines]
    # PyTorch's pages are made from its docstrings, and Paddle's follow its code.
    if name.startswith("paddle."):
        return inspected or [*filter(is_telling, stubs or documented)]
    return [*filter(is_telling, (*documented, *(inspected or stubs)))]
