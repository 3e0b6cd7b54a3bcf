"""Helpers that both halves run with. A fault's script carries the source of those that it needs."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

# What the PyTorch half drew at random to make its inputs, by the draw's number and its turn in a loop.
DRAWS: dict[str, Any] = {}


def spread(seed: int, low: float, high: float, shape: Sequence[int]) -> Any:
    """Distinct, short numbers between two bounds, in random order."""
    count, generator = int(np.prod(shape)), np.random.RandomState(seed)
    steps = generator.permutation(count) + generator.uniform(0.2, 0.8, count)
    digits = 1 + int(np.ceil(np.log10(count / (high - low))))
    return (low + steps * (high - low) / count).round(max(digits, 0)).reshape(shape)


def counted(seed: int, shape: Sequence[int], zero: bool = True) -> Any:
    """Distinct whole numbers around zero. Every such array starts with the same one, so that two of them tie."""
    count = int(np.prod(shape))
    numbers = np.array([0, 2, -1, 1, -2, *(n * sign for n in range(3, count // 2 + 3) for sign in (-1, 1))])
    numbers = numbers[0 if zero else 1 :][:count]
    np.random.RandomState(seed).shuffle(numbers[1:])
    return numbers.reshape(shape)


def weights(position: int, count: int) -> Any:
    """The values of a layer's parameter, in the order of PyTorch's layout."""
    return np.resize(np.random.RandomState(position).uniform(-1, 1, min(count, 10007)), count) / count**0.25


def sublayer_of(parameter_name: str) -> str:
    return parameter_name.partition(".")[0] if "." in parameter_name else ""


def tensors_in(value: Any, kind: type) -> Iterator[Any]:
    if isinstance(value, kind):
        yield value
    elif isinstance(value, list | tuple):
        for part in value:
            yield from tensors_in(part, kind)


def features(values: Any) -> list[float]:
    """What one draw of a random result is judged by: its mean, spread and extremes, and its first few elements."""
    flat = np.abs(values) if values.dtype.kind == "c" else values.astype(float)
    flat = np.nan_to_num(flat.ravel()).clip(-1e100, 1e100)
    return [float(one) for one in (flat.mean(), flat.std(), flat.min(), flat.max(), *flat[:16])]
