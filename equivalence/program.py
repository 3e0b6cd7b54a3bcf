"""A pair as it is really run: its inputs, its results, and both halves rewritten to be comparable.

It is worked out from the text alone, in the same way inside the sandbox and for the script that shows a fault.
"""

import ast
import difflib
import re
import warnings
from collections.abc import Sequence
from typing import NamedTuple

from equivalence import rewriting
from equivalence.names import Names, last_name
from equivalence.pair import FRAMEWORKS, Framework, Pair

FILE_NAME = "<example>"
# An example's doubtful escapes are not this program's warnings.
warnings.filterwarnings("ignore", module=re.escape(FILE_NAME))

_MODULES = "collections copy functools io itertools json math multiprocessing operator os random re sys time warnings"
_MODULES += " numpy scipy torchaudio torchvision transformers paddle_aux paddleformers paddlenlp"
# What an example may use without importing it.
_IMPORTS = {name: f"import {name}" for name in _MODULES.split()} | {
    "np": "import numpy as np",
    "nn": "from {} import nn",
    "F": "import {}.nn.functional as F",
    "dist": "import {}.distributed as dist",
    "Tensor": "from {} import Tensor",
}


class LayerCall(NamedTuple):
    """A layer that the example only builds, and the parameters of its `forward`."""

    layer: str
    parameters: Sequence[str]


def parse(code: str) -> ast.Module:
    """Raises SyntaxError, also for what only the compiler refuses."""
    tree = ast.parse(code, FILE_NAME)
    compile(tree, FILE_NAME, "exec")
    return tree


class Program:
    def __init__(self, pair: Pair, call: LayerCall | None = None) -> None:
        self.pair, self.call = pair, call
        self.trees = {half: parse(pair.code(half)) for half in FRAMEWORKS}
        torch, paddle = self.trees.values()
        for tree in (torch, paddle):
            rewriting.unwrap_last_print(tree)
        self.api, _, declared = pair.signature.partition("(")
        self._names = {half: Names(tree) for half, tree in self.trees.items()}
        self._taken = {node.id for tree in (torch, paddle) for node in ast.walk(tree) if isinstance(node, ast.Name)}
        self.imports = {half: self._imports(half) for half in FRAMEWORKS}
        self.sizes, self.paddle_sizes = _sizes(torch), [one for one in _sizes(paddle) if one not in _sizes(torch)]

        self.paddle_rank = _rank(paddle)

        filled, operands = _out_names(torch)
        free = self._variables("torch")
        self.buffers = [name for name in filled if name in free and name not in operands]
        parameters = _parameters(torch, self.api, [name.strip() for name in declared.rstrip(")").split(",")])
        # Each input's name, and the parameter that it is passed as.
        self.inputs = {name: parameters.get(name, "") for name in free if name not in self.buffers}
        self._match_names(free)

        rewriting.share_draws(torch, paddle, self.api.rpartition(".")[2])
        for tree in (torch, paddle):
            rewriting.share_weights(tree)
        self.results = self._choose_results(filled)
        # Inputs and set-up are compared only if a half changes them.
        shared = [name for name in self._names["torch"].assigned if name in self._names["paddle"].assigned]
        self.watched = [name for name in dict.fromkeys([*self.inputs, *shared]) if name not in self.results]
        if call:
            self._call_layer(call)

    def unused_name(self, name: str) -> str:
        while name in self._taken:
            name += "_"
        self._taken.add(name)
        return name

    def name_in(self, half: Framework, name: str) -> str:
        """What a half calls the variable that PyTorch's calls `name`."""
        aliases = self.aliases.items() if half == "paddle" else ()
        return next((alias for alias, original in aliases if original == name), name)

    def gradients(self, half: Framework, names: Sequence[str]) -> str:
        """The expression that differentiates these results."""
        return f"gradients_of({', '.join(self.name_in(half, name) for name in names)})"

    def _imports(self, half: Framework) -> list[str]:
        return [f"import {half}", *(_IMPORTS[name].format(half) for name in self._names[half].free if name in _IMPORTS)]

    def _variables(self, half: Framework) -> list[str]:
        """No input can stand for an undefined function, or for a misspelt framework."""
        names = self._names[half]
        return [name for name in names.free if not (name in _IMPORTS or name in names.called or names_framework(name))]

    def _match_names(self, free: list[str]) -> None:
        """Where the halves name an input differently, as `input` and `x`, they are matched in order."""
        paddle = self._names["paddle"]
        theirs = [name for name in self._variables("paddle") if name not in free]
        ours = [name for name in free if name not in (*paddle.free, *paddle.assigned)]
        self.ignored_by_paddle = ours
        self.unshared = [name for name in theirs if name in self._names["torch"].assigned]
        theirs = [name for name in theirs if name not in self.unshared]
        self.aliases = dict(zip(theirs, ours, strict=False))
        self.inputs |= dict.fromkeys(theirs[len(ours) :], "")
        # A difference may then come from a wrong match, or from a value that only one half was given.
        self.guessed = theirs if len(theirs) != len(ours) else []

    def _choose_results(self, filled: list[str]) -> list[str]:
        torch, paddle = self._names.values()
        common = [name for name in torch.assigned if name in torch.unread and name in paddle.assigned and name != "_"]
        results = list(dict.fromkeys([*filled, *common]))
        last = self.trees["torch"].body[-1]
        is_settled = any(rewriting.out_arguments(last)) or set(Names(ast.Module([last], [])).assigned) & set(common)
        self.last_value = ""
        if not is_settled:
            self.last_value = self.unused_name("result")
            results.append(self.last_value)
            for tree in self.trees.values():
                rewriting.keep_last_value(tree.body, self.last_value)
        return results

    def _call_layer(self, call: LayerCall) -> None:
        arguments = {self.unused_name(parameter): parameter for parameter in call.parameters}
        self.inputs = arguments | self.inputs
        self.results.insert(0, output := self.unused_name("output"))
        for tree in self.trees.values():
            rewriting.append(tree.body, f"{output} = {call.layer}({', '.join(arguments)})")


def names_framework(name: str) -> bool:
    """Rightly or wrongly spelt, as `paddl`."""
    return "_" not in name and bool(difflib.get_close_matches(name.lower(), (*FRAMEWORKS, "pytorch"), 1, 0.8))


def _out_names(tree: ast.Module) -> tuple[list[str], set[str]]:
    """The names passed as `out`, and those that the same calls read as well, like `y` in `add(x, y, out=y)`."""
    filled: dict[str, None] = {}
    operands = set()
    for call, keyword in rewriting.out_arguments(tree):
        targets = [node for node in ast.walk(keyword.value) if isinstance(node, ast.Name)]
        filled |= dict.fromkeys(node.id for node in targets)
        operands |= {node.id for node in ast.walk(call) if isinstance(node, ast.Name) and node not in targets}
    return list(filled), operands


def _parameters(tree: ast.Module, api: str, declared: list[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for call in rewriting.calls_in(tree):
        passed = [(keyword.arg or "", keyword.value) for keyword in call.keywords]
        if last_name(call.func) == api.rpartition(".")[2]:
            if isinstance(call.func, ast.Attribute) and ".Tensor." in api:
                passed.append(("input", call.func.value))
            for parameter, value in zip(declared, call.args, strict=False):
                if parameter.startswith("*"):
                    break
                passed.append((parameter, value))
        for parameter, value in passed:
            if isinstance(value, ast.Name):
                found.setdefault(value.id, parameter)
    return found


def _rank(tree: ast.Module) -> int | None:
    """A permutation that is spelt out, as in `perm=[0, 2, 1]`, says which rank the example is about."""
    for call in rewriting.calls_in(tree):
        for value in [*call.args, *(keyword.value for keyword in call.keywords)]:
            if last_name(call.func) in ("transpose", "permute") and isinstance(value, ast.List | ast.Tuple):
                return len(value.elts)
    return None


def _sizes(tree: ast.Module) -> list[int]:
    """The numbers in the code that an input's shape may have to match."""
    constants = [node for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    constants.sort(key=lambda node: (node.lineno, node.col_offset))
    return list(dict.fromkeys(node.value for node in constants if type(node.value) is int and 2 <= node.value <= 2048))
