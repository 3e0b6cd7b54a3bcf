"""What a half left behind, flattened to plain data. Each leaf's key is the expression that gives it."""

import math
from collections.abc import Iterator, Mapping
from itertools import islice
from types import ModuleType
from typing import Any

import numpy as np

Leaf = dict[str, Any]
MAX_VALUES = 1024
_MAX_PARTS = 64
_MAX_DEPTH = 5


class Observer:
    def __init__(self, framework: ModuleType, kit: ModuleType) -> None:
        self._kit = kit
        self._tensor = framework.Tensor
        self._dtype = type(framework.float32)
        is_torch = framework.__name__ == "torch"
        self.layer = framework.nn.Module if is_torch else framework.nn.Layer
        self._scheduler = framework.optim.lr_scheduler.LRScheduler if is_torch else framework.optimizer.lr.LRScheduler
        self._device = framework.device if is_torch else framework.base.libpaddle.Place

    def leaves(self, path: str, value: Any, depth: int = 0, is_result: bool = False) -> Iterator[tuple[str, Leaf]]:
        kit = self._kit
        if isinstance(value, self._tensor):
            facts = {"tracks_gradient": kit.tracks_gradient(value), "place": kit.place_of(value)}
            yield path, _numbers("tensor", kit.dtype_of(value), kit.values_of(value)) | facts
            if not (depth or kit.LEAVES) and value.is_leaf and value.grad is not None:
                yield from self.leaves(f"{path}.grad", value.grad, depth + 1)
        elif isinstance(value, bool | int | float | complex | np.number | np.bool_):
            yield path, _numbers("number", f"Python {type(np.asarray(value).item()).__name__}", np.asarray(value))
        elif isinstance(value, np.ndarray) and value.dtype.kind in "biufc":
            yield path, _numbers("array", f"numpy.{value.dtype}", value)
        elif (text := self._text(value)) is not None:
            yield path, {"type": "text", "text": text[:200]}
        elif is_result and isinstance(value, self._scheduler) and (rates := self._rates(value)):
            yield f"rates_of({path})", _numbers("array", "float32", np.array(rates, float))
        elif value is None:
            yield path, {"type": "none"}
        elif depth < _MAX_DEPTH and isinstance(value, self.layer):
            yield from self._layer(path, value)
        elif depth < _MAX_DEPTH and isinstance(value, Mapping):
            keys = sorted((key for key in value if isinstance(key, str | int)), key=repr)[:_MAX_PARTS]
            yield path, {"type": "mapping", "text": repr(keys)}
            for key in keys:
                yield from self.leaves(f"{path}[{key!r}]", value[key], depth + 1)
        elif depth < _MAX_DEPTH and _is_sequence(value):
            yield path, {"type": "sequence", "shape": [len(value)]}
            for at in range(min(len(value), _MAX_PARTS)):
                yield from self.leaves(f"{path}[{at}]", value[at], depth + 1)
        else:
            yield path, {"type": "opaque", "text": type(value).__name__}

    def _layer(self, path: str, layer: Any) -> Iterator[tuple[str, Leaf]]:
        weights = self._kit.weights_of(layer)
        sizes = [math.prod(one.shape) for one in weights]
        yield path, {"type": "layer"}
        yield f"{path}.training", {"type": "mode", "text": str(layer.training)}
        yield f"weights_of({path})", {"type": "weights", "shape": sizes}
        for at, one in enumerate(islice(weights, _MAX_PARTS)):
            # Flat, since a bias may be stored as a row.
            flat = self._kit.values_of(one).ravel()
            yield f"weights_of({path})[{at}].flatten()", _numbers("tensor", self._kit.dtype_of(one), flat)
        for name, one in self._kit.statistics_of(layer).items():
            leaf = _numbers("tensor", self._kit.dtype_of(one), self._kit.values_of(one))
            yield f"statistics_of({path})[{name!r}]", leaf

    def _rates(self, scheduler: Any) -> list[float]:
        try:
            return list(self._kit.rates_of(scheduler))
        except (TypeError, ValueError):  # It wants a metric, or has too few steps.
            return []

    def _text(self, value: Any) -> str | None:
        if isinstance(value, str):
            return value
        if isinstance(value, self._dtype):
            return str(value).rpartition(".")[2]
        if isinstance(value, self._device):
            return str(value).removeprefix("Place(").removesuffix(")").replace("cuda", "gpu")
        return None


def _is_sequence(value: Any) -> bool:
    """Lists, tuples and sizes are alike, and so are data sets."""
    if isinstance(value, list | tuple | range):
        return True
    if not any(kind.__name__ == "Dataset" for kind in type(value).__mro__):
        return False
    try:
        return len(value) >= 0
    except (TypeError, NotImplementedError, RuntimeError):
        return False


def _numbers(kind: str, dtype: str, array: Any) -> Leaf:
    if array.dtype.kind not in "biufc":
        return {"type": "opaque", "text": dtype}
    flat = array.ravel()
    if flat.size > MAX_VALUES:
        flat = flat[np.linspace(0, flat.size - 1, MAX_VALUES).astype(int)]
    return {"type": kind, "dtype": dtype, "shape": list(array.shape), "values": flat.copy()}


def fingerprint(leaves: Mapping[str, Leaf]) -> list[Any]:
    return [
        (path, key, part.tobytes() if key == "values" else part)
        for path, leaf in leaves.items()
        for key, part in leaf.items()
    ]


def as_json(leaf: Leaf) -> Leaf:
    plain = {key: part.tolist() if isinstance(part, np.ndarray) else part for key, part in leaf.items()}
    if "values" in leaf and leaf["values"].dtype.kind == "c":
        plain |= {"values": leaf["values"].real.tolist(), "imaginary": leaf["values"].imag.tolist()}
    return plain
