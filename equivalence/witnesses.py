"""A difference as short text: the inputs, and what each half gave."""

import math
import re
from typing import Any, NamedTuple

import numpy as np

from equivalence.comparison import Difference
from equivalence.observations import Error, Leaf, Trial
from equivalence.program import Program
from equivalence.verdict import Aspect, Witness

_MOST_SHOWN = 12
_BY_ELEMENT = (Aspect.VALUE, Aspect.GRADIENT, Aspect.MUTATION, Aspect.SHAPE)
_FEATURES = ("mean", "std", "min", "max")


class Crux(NamedTuple):
    """A difference in the fewest words. It has no `subject` if it is in the example's last, unnamed value."""

    subject: str
    place: str
    torch: str
    paddle: str


def crux(program: Program, difference: Difference) -> Crux:
    subject = "" if difference.path == program.last_value else _subject(difference.path)
    ours, theirs = difference.torch, difference.paddle
    if ours.values is None or theirs.values is None or difference.aspect not in _BY_ELEMENT:
        return Crux(subject, "", _shown(ours, difference), _shown(theirs, difference))
    if ours.shape != theirs.shape:
        return Crux(subject, "", str(list(ours.shape)), str(list(theirs.shape)))
    if not ours.values.size:
        return Crux(subject, "", ours.dtype, theirs.dtype)
    is_whole = ours.shape and len(ours.values) == math.prod(ours.shape)
    place = str([int(one) for one in np.unravel_index(difference.at, ours.shape)]) if is_whole else ""
    torch, paddle = _number(ours.values[difference.at], ours.dtype), _number(theirs.values[difference.at], theirs.dtype)
    return Crux(subject, place, torch, paddle) if torch != paddle else Crux(subject, "", ours.dtype, theirs.dtype)


def difference_witness(program: Program, trial: Trial, difference: Difference, script: str) -> Witness:
    torch, paddle = (_shown(leaf, difference) for leaf in (difference.torch, difference.paddle))
    return Witness(_inputs(program, trial), _subject(difference.path), torch, paddle, script)


def error_witness(program: Program, trial: Trial, error: Error, script: str) -> Witness:
    wanted = [one for one in trial.leaves.items() if one[1].values is not None and one[1].of not in program.watched]
    path, leaf = wanted[-1 if trial.differentiated else 0] if wanted else (program.results[0], None)
    return Witness(_inputs(program, trial), _subject(path), _value(leaf, 0) if leaf else "…", error.text, script)


def _inputs(program: Program, trial: Trial) -> dict[str, str]:
    inputs = {name: source for name, source in trial.inputs.items() if name not in program.buffers}
    return {name: _readable(source) for name, source in inputs.items()}


def _readable(source: str) -> str:
    """In words that need no script. `spread` is close to a uniform draw."""
    source = re.sub(r'^tracked\("\w+", (.*)\)$', r"\1", source).replace("make_", "")
    source = re.sub(r"spread\([\d +]+, ", "uniform(", re.sub(r"counted\(\d+, ", "distinct_integers(", source))
    return re.sub(r"\(\*\(([\d, ]+)\)\)", r"(\1)", source)


def _subject(path: str) -> str:
    path = re.sub(r"^gradients\['(\w+)'\]", r"\1.grad", path).removesuffix(".flatten()")
    path = re.sub(r"^statistics_of\((.*)\)\['(\w+)'\]", r"\1.running_\2", path)
    return re.sub(r"^weights_of\((.*)\)", r"\1.parameters()", path)


def _shown(leaf: Leaf, difference: Difference) -> str:
    match difference.aspect:
        case Aspect.REQUIRES_GRAD:
            return f"requires_grad={leaf.tracks_gradient}"
        case Aspect.DTYPE:
            return leaf.dtype
        case Aspect.DEVICE:
            return leaf.place
        case Aspect.DISTRIBUTION if leaf.samples is not None:
            at, column = difference.at, leaf.samples[:, difference.at]
            name = _FEATURES[at] if at < len(_FEATURES) else f"flat[{at - len(_FEATURES)}]"
            return f"{name} = {column.mean():.4g} ± {column.std():.2g} (n={len(column)})"
    return _value(leaf, difference.at)


def _value(leaf: Leaf, at: int) -> str:
    if leaf.values is None:
        sizes = list(leaf.shape)
        words = {
            "none": "None",
            "text": repr(leaf.text),
            "mode": leaf.text,
            "mapping": f"dict {leaf.text}",
            "weights": f"numel {sizes}",
        }
        return words.get(leaf.type, f"{leaf.type} {sizes}" if sizes else leaf.type)
    values = [_number(one, leaf.dtype) for one in leaf.values]
    if len(values) == math.prod(leaf.shape) and 0 < len(values) <= _MOST_SHOWN:
        text = str(np.array(values).reshape(leaf.shape).tolist()).replace("'", "")
    else:
        part = values[at : at + 4]
        text = f"[{', '.join(['…'] * bool(at) + part + ['…'] * (at + len(part) < len(values)))}]"
    return f"{text} ({leaf.dtype})" if leaf.type == "number" else f"{text} ({leaf.dtype}, {list(leaf.shape)})"


def _number(value: Any, dtype: str) -> str:
    if dtype.endswith("bool"):
        return str(bool(value))
    return f"{value:.19g}" if "int" in dtype else f"{value:.{9 if dtype.endswith('float64') else 6}g}"
