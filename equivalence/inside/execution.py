"""Running one half on one set of inputs."""

import ast
import importlib
import random
import re
import traceback
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from types import CodeType
from typing import Any

import numpy as np

from equivalence.inside import common_kit
from equivalence.inside.observing import Leaf, Observer, fingerprint
from equivalence.names import Names
from equivalence.pair import Framework
from equivalence.program import FILE_NAME, Program
from equivalence.topics import Topic

Inputs = Mapping[str, str]
_HELPERS = (
    *("make_tensor", "make_sparse", "make_dtype", "make_layer", "same_draw", "same_weights"),
    *("tracked", "gradients_of", "weights_of", "statistics_of", "rates_of"),
)


class Raised(Exception):
    """The half raised. `in_call` says that it was the call which the engine added to a layer."""

    def __init__(self, error: BaseException, in_call: bool = False) -> None:
        lines = [
            line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == FILE_NAME
        ]
        self.line = lines[0] if lines else 1
        self.in_call = in_call
        self.text = f"{type(error).__name__}: {_gist(str(error))}".removesuffix(": ")

    def as_json(self) -> dict[str, Any]:
        return {"line": self.line, "text": self.text, "in_call": self.in_call}


def _gist(message: str) -> str:
    """Without Paddle's C++ stack, hints and source positions, or PyTorch's list of overloads."""
    message = re.split(r" \(at /|\[Hint|, but expected one of", message.rpartition("Error Message Summary:")[2])[0]
    message = " ".join(message.strip("-\n ").split())
    return message if len(message) <= 300 else f"{message[:299]}…"


class Half:
    def __init__(self, program: Program, name: Framework) -> None:
        self.program, self.name = program, name
        self.framework = importlib.import_module(name)
        self.kit = importlib.import_module(f"equivalence.inside.{name}_kit")
        self.observer = Observer(self.framework, self.kit)
        self.statements = statements_of(program.trees[name])
        self._helpers = {helper: getattr(self.kit, helper) for helper in _HELPERS}
        self._for_inputs = self._helpers | {"np": np, "spread": common_kit.spread, "counted": common_kit.counted}
        self._imports = compile("\n".join(program.imports[name]), "<imports>", "exec")
        self._default_dtype = self.framework.get_default_dtype()
        self.namespace: dict[str, Any] = {}
        self._before: dict[str, list[Any]] = {}

    def run(
        self,
        inputs: Inputs,
        *,
        seed: int | None = 0,
        watch: bool = False,
        statements: "Sequence[Statement] | None" = None,
        **helpers: Callable[..., Any],
    ) -> None:
        """`helpers` take the place of the kit's. Without a `seed` the random stream goes on."""
        self._reset(seed)
        names = self.namespace = self._helpers | helpers | {"__name__": "__main__"}
        in_call = False
        try:
            exec(self._imports, names)
            for_inputs = self._for_inputs | helpers
            names |= {name: eval(_compiled(source), for_inputs) for name, source in inputs.items()}
            if self.name == "paddle":
                names |= {alias: names[name] for alias, name in self.program.aliases.items() if name in names}
            self._remember(list(inputs) if watch else ())
            for statement in statements or self.statements:
                in_call = bool(self.program.call) and statement is (statements or self.statements)[-1]
                exec(statement[0], names)
                self._remember(statement[1] if watch else ())
        except BaseException as error:  # A snippet may call exit().
            raise Raised(error, in_call) from None

    def observe(self, afterwards: str = "") -> tuple[dict[str, Leaf], list[str]]:
        """The leaves of the results and of what is watched, and the watched names that have changed."""
        try:
            names = [*self.program.results, *self.program.watched]
            found = {name: self._leaves(name) for name in names}
            changed = [name for name, was in self._before.items() if was != fingerprint(found[name])]
            if afterwards:
                gradients = eval(afterwards, self.namespace)
                for name, gradient in gradients.items():
                    found[f"gradients[{name!r}]"] = dict(self.observer.leaves(f"gradients[{name!r}]", gradient))
        except Exception as error:
            failure = Raised(error)
            failure.line = self.program.trees[self.name].body[-1].lineno
            raise failure from None
        return {path: leaf | {"of": name} for name, leaves in found.items() for path, leaf in leaves.items()}, changed

    def sample(self, inputs: Inputs, leaves: Mapping[str, Leaf], repeats: int) -> None:
        """Add to each of these leaves the features of so many further draws."""
        for leaf in leaves.values():
            leaf["samples"] = []
        names = {leaf["of"] for leaf in leaves.values()}
        for _ in range(repeats):
            self.run(inputs, seed=None)
            drawn = {path: leaf for name in names for path, leaf in self._leaves(name).items()}
            for path, leaf in leaves.items():
                if len(values := drawn.get(path, {}).get("values", ())) == len(leaf["values"]):
                    leaf["samples"].append(common_kit.features(values))

    def _leaves(self, name: str) -> dict[str, Leaf]:
        held = self.program.name_in(self.name, name)
        return (
            dict(self.observer.leaves(name, self.namespace[held], is_result=name in self.program.results))
            if held in self.namespace
            else {}
        )

    def _remember(self, names: Sequence[str]) -> None:
        for name in names:
            if name in self.program.watched:
                self._before[name] = fingerprint(self._leaves(name))

    def _reset(self, seed: int | None) -> None:
        self._before = {}
        self.kit.LEAVES.clear()
        self.kit.DRAWN.clear()
        self.framework.set_default_dtype(self._default_dtype)
        self.framework.set_grad_enabled(True)
        if seed is not None:
            self.kit.seed_with(seed)
        # Inputs that both halves draw from these are then the same. Paddle's samplers use NumPy's too, and go on.
        if seed is not None or Topic.DRAWS_ELSEWHERE in self.program.topics["torch"]:
            np.random.seed(0)
            random.seed(0)


Statement = tuple[CodeType, list[str]]


def statements_of(tree: ast.Module) -> list[Statement]:
    """One by one, each with the names that it assigns, so that set-up can be watched from when it is made."""
    alone = [ast.fix_missing_locations(ast.Module([statement], [])) for statement in tree.body]
    return [(compile(module, FILE_NAME, "exec"), Names(module).assigned) for module in alone]


@lru_cache(maxsize=4096)
def _compiled(source: str) -> CodeType:
    return compile(source, "<input>", "eval")
