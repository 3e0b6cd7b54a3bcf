"""Inputs as Python source, so that what is run, what is shown as a witness and what a script holds are one text."""

import math
from functools import lru_cache
from typing import Any

import numpy as np

from equivalence.inside.common_kit import counted, spread

Shape = tuple[int, ...]
_LONGEST_LITERAL = 36

_REAL = "spread({seed}, -2, 2, {shape})"
# Along every axis the numbers run through 0, 1, 2 without repeating.
_CYCLE = "(np.indices({shape}).sum(0) + {seed})"
# For each kind of tensor: its values, and its usual dtype.
KINDS = {
    "real": (_REAL, "float32"),
    "positive": ("spread({seed}, 0.2, 3, {shape})", "float32"),
    "probability": ("spread({seed}, 0.05, 0.95, {shape})", "float32"),
    "above_two": ("spread({seed}, 2, 6, {shape})", "float32"),
    # Enough to overflow a power of two, and close enough together for Paddle's softmax, which clips at -64.
    "large": ("spread({seed}, 130, 160, {shape})", "float32"),
    "large_negative": ("spread({seed}, -160, -130, {shape})", "float32"),
    "double": (_REAL, "float64"),
    "near_diagonal": ("0.02 * np.eye(*{shape}) + spread({seed}, -0.001, 0.001, {shape})", "float32"),
    "whole": ("counted({seed}, {shape})", "float32"),
    "nonzero": ("counted({seed}, {shape}, zero=False)", "float32"),
    "integer": ("counted({seed}, {shape})", "int64"),
    "nonzero_integer": ("counted({seed}, {shape}, zero=False)", "int64"),
    "natural": ("spread({seed}, 0, 1, {shape}).argsort(None).reshape({shape}) + 1", "int64"),
    "nan": (f"np.where({_CYCLE} % 3 == 0, np.nan, {_REAL})", "float32"),
    "infinite": (f"np.where({_CYCLE} % 2 == 0, np.inf * {_REAL}, {_REAL})", "float32"),
    "cancelling": (f"np.array([1e8, 1, -1e8])[{_CYCLE} % 3]", "float32"),
    "cancelling_double": (f"np.array([1e8 + 1, 0, -1e8])[{_CYCLE} % 3]", "float64"),
    "complex": (_REAL + " + 1j * spread({seed} + 50, -2, 2, {shape})", "complex64"),
    "definite": ("(lambda a: a + a.swapaxes(-1, -2))(spread({seed}, -1, 1, {shape})) + 6 * np.eye({last})", "float32"),
    "sorted": ("np.sort(counted({seed}, {shape}))", "float32"),
    "mask": (_REAL + " > 0", "bool"),
    "sign": (f"np.where({_REAL} > 0, 1, -1)", "float32"),
    "index": (_CYCLE + " % {bound}", "int64"),
    "binary": (_CYCLE + " % 2", "int64"),
    "order": ("np.indices({shape})[-1]", "int64"),
    "pivots": ("np.full({shape}, {last})", "int32"),
    "several": (_REAL, "float32"),
    "sparse": ("counted({seed}, {shape})", "float32"),
}


@lru_cache(maxsize=4096)
def tensor_source(kind: str, shape: Shape, seed: int, bound: int = 3, dtype: str = "") -> str:
    """`bound` is what indices stay below. Raises if the kind cannot have the shape."""
    if kind == "several":
        return f"[{', '.join(tensor_source('real', shape, seed + step, bound, dtype) for step in (0, 20))}]"
    recipe, usual = KINDS[kind]
    source = recipe.format(seed=seed, shape=shape, last=shape[-1] if shape else 1, bound=bound)
    if math.prod(shape) <= _LONGEST_LITERAL:
        source = _literal(np.asarray(eval(source, {"np": np, "spread": spread, "counted": counted})).tolist())
    source = f'make_tensor({source}, "{dtype or usual}")'
    return f"make_sparse({source})" if kind == "sparse" else source


def _literal(values: Any) -> str:
    if isinstance(values, list):
        return f"[{', '.join(map(_literal, values))}]"
    if not isinstance(values, float):
        return repr(values)
    return f"{values:.10g}" if math.isfinite(values) else repr(values).replace("nan", "np.nan").replace("inf", "np.inf")


def buffer_source(shape: Shape, dtype: str) -> str:
    """Filled with sevens, so that a buffer which a half leaves alone is not taken for a result of zeros."""
    return f'make_tensor(np.full({shape}, 7), "{dtype}")'
