"""The PyTorch half, which is the specification: it chooses the trials, and says how exact each result is."""

import base64
import inspect
import io
import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import torch

from equivalence.inside.battery import variations
from equivalence.inside.common_kit import DRAWS
from equivalence.inside.execution import Half, Inputs, Raised
from equivalence.inside.observing import Leaf, as_json
from equivalence.inside.search import Choice, Search
from equivalence.program import LayerCall, Program

_WORK_IN_ALL = 7500
_REPEATS = 600
_FEWEST_REPEATS = 100
_ELEMENTS_TO_DRAW = 30_000_000
_NUDGES = {"float32": 2e-6, "complex64": 2e-6, "float64": 1e-10}


def trials(program: Program, focus: int, wide: bool) -> Iterator[dict[str, Any]]:
    """Each valid shape is a base, and the base numbered `focus` gets the whole battery. `wide` adds other forms."""
    # Uninitialised memory then reads as NaN, which is never compared.
    torch._C._set_deterministic_algorithms(True, warn_only=True)
    search = Search(Half(program, "torch"))
    found = search.first()
    if found and (call := _layer_call(search, found)):
        calling = Search(Half(Program(program.pair, call), "torch"))
        if choice := calling.first():
            search, found = calling, choice
    yield {"call": search.half.program.call, "are_roles_known": all(role.is_known for role in search.roles.values())}
    if not found:
        assert search.first_error
        yield {"error": search.first_error.as_json(), "inputs": search.unchecked_inputs()}
        return

    seen: list[Inputs] = []
    for base, label, choice, is_far_fetched in _choices(search, found, focus, wide):
        if seen and search.work > _WORK_IN_ALL:
            return
        if (inputs := search.inputs(choice)) is None or inputs in seen:
            continue
        seen.append(inputs)
        is_main = base == focus and label in ("plain", "arguments")
        if trial := _trial(search, inputs, label, repeats=int(_REPEATS / search.cost) if is_main else 0):
            about = {"base": base, "rank": len(choice.shape), "is_far_fetched": is_far_fetched}
            yield about | trial
            if is_main and (trial := _gradient_trial(search, inputs, trial)):
                yield about | trial


def _choices(search: Search, found: Choice, focus: int, wide: bool) -> Iterator[tuple[int, str, Choice, bool]]:
    bases = [found, *search.other_shapes(found, wide)] if search.roles else [found]
    ranks = sorted({len(base.shape) for base in bases})
    # A layer that takes just two ranks takes the lower one as a single sample, of which no example speaks.
    if search.has_layers and len(ranks) == 2 and ranks[0] + 1 == ranks[1]:
        bases = [base for base in bases if len(base.shape) == ranks[1]]
    for at, base in enumerate([*bases, *(search.other_forms(found) if wide and search.roles else ())]):
        for label, choice in [("plain", base), *(variations(search, base) if at == focus else ())]:
            yield at, label, choice, search.is_far_fetched(base)


def _layer_call(search: Search, found: Choice) -> LayerCall | None:
    half = search.half
    with suppress(Raised):  # Some code runs only once in a process.
        half.run(search.inputs(found) or {})
    for name in reversed(half.program.results):
        layer = half.namespace.get(name)
        # `model.eval()` returns a layer too, but not a new one.
        is_new = all(layer is not half.namespace.get(other) for other in half.program.watched)
        if isinstance(layer, torch.nn.Module) and is_new:
            parameters = inspect.signature(layer.forward).parameters.values()
            needed = [one for one in parameters if one.default is one.empty and one.kind is one.POSITIONAL_OR_KEYWORD]
            return LayerCall(name, [one.name for one in needed]) if needed else None
    return None


def _gradient_trial(search: Search, inputs: Inputs, plain: Mapping[str, Any]) -> dict[str, Any] | None:
    program = search.half.program
    if any(leaf.get("is_random") for leaf in plain["leaves"].values()):
        return None
    floats = [name for name in program.inputs if inputs[name].endswith('"float32")') and inputs[name][0] != "["]
    tracked = {
        **inputs,
        **{name: f'tracked("{name}", {inputs[name]})' for name in floats if "make_tensor" in inputs[name]},
    }
    if tracked == inputs:
        return None
    return _trial(search, tracked, "gradient", differentiated=[*program.results, *plain["changed"]])


def _trial(
    search: Search, inputs: Inputs, label: str, repeats: int = 0, differentiated: list[str] | None = None
) -> dict[str, Any] | None:
    half = search.half
    afterwards = half.program.gradients("torch", differentiated) if differentiated else ""
    DRAWS.clear()
    search.work += 3 * search.cost
    try:
        half.run(inputs, watch=True)
        has_drawn = not torch.equal(torch.get_rng_state(), torch.Generator().manual_seed(0).get_state())
        leaves, changed = half.observe(afterwards)
        random = _random_leaves(half, inputs, leaves) if has_drawn or torch.cuda.is_initialized() else {}
        largest = max((math.prod(leaf["shape"]) for leaf in random.values()), default=1)
        if random and (repeats := min(repeats, _ELEMENTS_TO_DRAW // max(largest, 1))) >= _FEWEST_REPEATS:
            half.sample(inputs, random, repeats)
            search.work += repeats * search.cost
    except Raised:
        return None
    if label == "cancelling":
        if not _casts_first(half, inputs, leaves):
            return None
    elif half.program.inputs:
        _add_slack(half, inputs, afterwards, leaves)
    return {
        "label": label,
        "inputs": inputs,
        "differentiated": differentiated or [],
        "draws": {key: _packed(one) for key, one in DRAWS.items()},
        "leaves": {path: as_json(leaf) for path, leaf in leaves.items()},
        "changed": changed,
    }


def _random_leaves(half: Half, inputs: Inputs, leaves: dict[str, Leaf]) -> dict[str, Leaf]:
    """Those that another seed changes. A few values may come out alike by chance, so they get more tries."""
    numbers = {path: leaf for path, leaf in leaves.items() if "values" in leaf and "gradients[" not in path}
    is_few = any(leaf["values"].size < 30 and leaf["of"] in half.program.results for leaf in numbers.values())
    for seed in range(1, 2 if not is_few or half.program.call else 12):
        half.run(inputs, seed=seed)
        again = half.observe()[0]
        for path, leaf in list(numbers.items()):
            other = again.get(path, {})
            if other.get("shape") != leaf["shape"]:
                leaves[path] = {"type": "opaque", "text": "Tensor", "of": numbers.pop(path)["of"]}
            elif not np.allclose(other["values"], leaf["values"], rtol=1e-5, atol=1e-7, equal_nan=True):
                leaf["is_random"] = True
        if any(leaf.get("is_random") for leaf in numbers.values()) and seed > 2:
            break
    return {path: leaf for path, leaf in numbers.items() if leaf.get("is_random")}


def _casts_first(half: Half, inputs: Inputs, leaves: dict[str, Leaf]) -> bool:
    """Values that cancel sum to anything in their own dtype. They count only where PyTorch changes it first."""

    def recast(values: Any, dtype: str) -> Any:
        return half.kit.make_tensor(values, wanted if dtype in ("float32", "float64") else dtype)

    results = {path: leaf for path, leaf in leaves.items() if leaf["of"] in half.program.results and "values" in leaf}
    wanted = "float32" if any('"float64")' in inputs[name] for name in half.program.inputs) else "float64"
    try:
        half.run(inputs, make_tensor=recast)
        again = half.observe()[0]
    except Raised:
        return False
    return all(
        leaf["dtype"] == wanted and np.array_equal(leaf["values"], again.get(path, {}).get("values", ()))
        for path, leaf in results.items()
    )


def _add_slack(half: Half, inputs: Inputs, afterwards: str, leaves: dict[str, Leaf]) -> None:
    """How far each value moves when the inputs move by a few rounding errors: no more can be asked of Paddle."""

    generator = np.random.RandomState(0)

    def nudged(values: Any, dtype: str) -> Any:
        if dtype in _NUDGES:
            signs = generator.choice([-1, 1], np.shape(values))
            values = np.array(values) * (1 + _NUDGES[dtype] * signs)
        return half.kit.make_tensor(values, dtype)

    try:
        half.run(inputs, make_tensor=nudged)
        moved = half.observe(afterwards)[0]
    except Raised:
        return
    for path, leaf in leaves.items():
        if "values" in leaf and leaf["values"].dtype.kind in "fc" and moved.get(path, {}).get("shape") == leaf["shape"]:
            leaf["slack"] = np.abs(moved[path]["values"] - leaf["values"])


def _packed(array: Any) -> str:
    np.save(file := io.BytesIO(), array, allow_pickle=False)
    return base64.b64encode(file.getvalue()).decode()
