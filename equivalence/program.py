"""A pair as it is really run: its inputs, its results, and both halves rewritten to be comparable.

It is worked out from the text alone, in the same way inside the sandbox and for the script that shows a fault.
"""

import ast
import difflib
import re
import warnings
from collections.abc import Sequence
from typing import NamedTuple

from equivalence import hints, rewriting, sharing
from equivalence.names import Names
from equivalence.pair import FRAMEWORKS, Framework, Pair
from equivalence.topics import Topic, topics_of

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


class Program:
    def __init__(self, pair: Pair, call: LayerCall | None = None) -> None:
        self.pair, self.call = pair, call
        self.trees = {half: ast.parse(pair.code(half), FILE_NAME) for half in FRAMEWORKS}
        torch, paddle = self.trees.values()
        self.topics = {half: topics_of(ast.unparse(tree)) for half, tree in self.trees.items()}
        self._taken = {node.id for tree in (torch, paddle) for node in ast.walk(tree) if isinstance(node, ast.Name)}
        # To print a result, or to look at its shape, does not make it an input of something else.
        self._unread = Names(ast.Module([one for one in torch.body if not hints.only_shows(one, torch)], [])).unread
        printed = self._keep_prints()
        self.api, _, declared = pair.signature.partition("(")
        self._names = {half: Names(tree) for half, tree in self.trees.items()}
        self.imports = {half: self._imports(half) for half in FRAMEWORKS}
        self.sizes = hints.sizes(torch)
        self.paddle_sizes = [one for one in hints.sizes(paddle) if one not in self.sizes]
        self.paddle_rank = hints.rank(paddle)

        filled, operands = hints.out_names(torch)
        free = self._variables("torch")
        self.buffers = [name for name in filled if name in free and name not in operands]
        parameters = hints.parameters(torch, self.api, [name.strip() for name in declared.rstrip(")").split(",")])
        # Each input's name, and the parameter that it is passed as.
        self.inputs = {name: parameters.get(name, "") for name in free if name not in self.buffers}
        self._match_names(free)

        sharing.share_draws(torch, paddle, self.api.rpartition(".")[2])
        for tree in (torch, paddle):
            sharing.drop_seeding(tree)
            sharing.share_weights(tree, keeps_initial_values=Topic.INITIAL_VALUES in self.topics["torch"])
        self.results = self._choose_results([*filled, *printed])
        # Inputs and set-up are compared only if a half changes them.
        shared = [name for name in self._names["torch"].assigned if name in self._names["paddle"].assigned]
        self.watched = [name for name in dict.fromkeys([*self.inputs, *shared]) if name not in self.results]
        if call:
            self._call_layer(call)

    def is_about(self, topic: Topic) -> bool:
        return any(topic in topics for topics in self.topics.values())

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

    def _keep_prints(self) -> list[str]:
        """A last print gives its half's last value. Earlier ones are results if the halves have as many."""
        earlier = {}
        for half, tree in self.trees.items():
            earlier[half] = rewriting.prints_in(tree)
            if earlier[half][-1:] == tree.body[-1:]:
                rewriting.unwrap_print(tree, earlier[half].pop())
        if len(earlier["torch"]) != len(earlier["paddle"]):
            return []
        names = [self.unused_name(f"printed_{number}") for number in range(1, len(earlier["torch"]) + 1)]
        for half, tree in self.trees.items():
            for statement, name in zip(earlier[half], names, strict=True):
                rewriting.unwrap_print(tree, statement, name)
        return names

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
        common = [name for name in torch.assigned if name in self._unread and name in paddle.assigned and name != "_"]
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
