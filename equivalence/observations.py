"""What comes back from the sandbox, checked field by field: a snippet can send anything in its place."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from equivalence.program import LayerCall
from equivalence.sandbox.reply import printable
from equivalence.verdict import Platform

# What reading a forged message can raise.
UNREADABLE = (AttributeError, LookupError, OverflowError, TypeError, ValueError)
_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Leaf:
    """One part of the variable `of`. `values` is flat, and only an even sample of a large tensor."""

    of: str
    type: str
    dtype: str
    shape: tuple[int, ...]
    text: str
    values: NDArray[Any] | None
    slack: NDArray[Any] | None
    samples: NDArray[Any] | None
    is_random: bool
    tracks_gradient: bool
    place: str

    @classmethod
    def read(cls, data: Mapping[str, Any]) -> Self:
        shape = tuple(_each(data.get("shape", [])[:1000], int))
        values, imaginary, slack = (_array(data.get(key), 1) for key in ("values", "imaginary", "slack"))
        if values is not None:
            sizes = {len(part) for part in (values, imaginary, slack) if part is not None}
            if len(sizes) > 1 or len(shape) > 32 or min(shape, default=0) < 0 or len(values) > math.prod(shape):
                raise ValueError(shape)
            if imaginary is not None:
                values = values.astype(complex)
                values.imag = imaginary
        words = [_line(data.get(key, "")) for key in ("of", "type", "dtype", "text", "place")]
        flags = bool(data.get("is_random")), bool(data.get("tracks_gradient"))
        samples = _array(data.get("samples") or None, 2)
        return cls(words[0], words[1], words[2], shape, words[3], values, slack, samples, *flags, words[4])

    @property
    def is_finite(self) -> bool:
        return self.values is None or bool(np.isfinite(self.values).all())


@dataclass(frozen=True)
class Error:
    """`in_call` says that it came from the call which the engine added to a layer."""

    line: int
    text: str
    in_call: bool = False

    @classmethod
    def read(cls, data: Mapping[str, Any]) -> Self:
        return cls(min(max(int(data["line"]), 1), 100_000), _line(data["text"]), bool(data["in_call"]))


@dataclass(frozen=True)
class Outcome:
    leaves: Mapping[str, Leaf]
    changed: Sequence[str]

    @classmethod
    def read(cls, data: Mapping[str, Any]) -> Self:
        return cls({_line(path): Leaf.read(leaf) for path, leaf in data["leaves"].items()}, _names(data["changed"]))


@dataclass(frozen=True)
class Trial:
    """One set of inputs, as source, and what PyTorch made of it. Trials of one `base` share their shapes."""

    base: int
    label: str
    inputs: Mapping[str, str]
    differentiated: Sequence[str]
    draws: Mapping[str, str]
    expected: Outcome | None
    # Of the main input.
    rank: int = 0
    # Whether an input has a type that its name does not suggest.
    is_far_fetched: bool = False
    # The halves that ran it on a GPU.
    on_gpu: Sequence[str] = ()

    @classmethod
    def read(cls, data: Mapping[str, Any]) -> Self:
        inputs, draws = (
            read_inputs(data["inputs"]),
            dict(zip(data["draws"], _each(list(data["draws"].values()), str), strict=True)),
        )
        differentiated = _names(data["differentiated"])
        base, label = int(data["base"]), _line(data["label"])
        return cls(
            base,
            label,
            inputs,
            differentiated,
            draws,
            Outcome.read(data),
            int(data["rank"]),
            bool(data["is_far_fetched"]),
        )

    @property
    def leaves(self) -> Mapping[str, Leaf]:
        return self.expected.leaves if self.expected else {}

    @property
    def repeats(self) -> int:
        return max((len(leaf.samples) for leaf in self.leaves.values() if leaf.samples is not None), default=0)

    def as_request(self) -> dict[str, Any]:
        sampled = [path for path, leaf in self.leaves.items() if leaf.samples is not None]
        asked = {"inputs": self.inputs, "differentiated": self.differentiated, "draws": self.draws}
        return asked | {"sampled": sampled, "repeats": self.repeats}


def read_platform(data: Mapping[str, Any]) -> Platform:
    return Platform(_line(data["version"]), "gpu" if data["device"] == "gpu" else "cpu", _line(data["card"]))


def read_call(data: Sequence[Any] | None) -> LayerCall | None:
    return LayerCall(_names(data[:1])[0], _names(data[1])) if data else None


def read_inputs(data: Mapping[str, Any]) -> dict[str, str]:
    return {name: _line(data[name], 4000) for name in _names(list(data))}


def _names(items: Sequence[Any]) -> list[str]:
    names = _each(items, str)
    if len(names) > 200 or not all(name.isidentifier() and len(name) < 200 for name in names):
        raise ValueError("not names")
    return names


def _each(items: Sequence[Any], kind: type[_Item]) -> list[_Item]:
    if not (isinstance(items, list) and all(isinstance(item, kind) for item in items)):
        raise TypeError(kind)
    return items


def _line(text: str, limit: int = 400) -> str:
    return printable(_each([text], str)[0][:limit])


def _array(numbers: Any, rank: int) -> NDArray[Any] | None:
    if numbers is None:
        return None
    if (array := np.array(numbers, float)).ndim != rank:
        raise ValueError(array.ndim)
    return array
