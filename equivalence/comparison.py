"""What the two halves left behind on one trial, compared."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from equivalence.distributions import unlike_feature
from equivalence.observations import Leaf, Outcome, Trial
from equivalence.program import Program
from equivalence.topics import Topic
from equivalence.verdict import Aspect

# Relative and absolute. The absolute one grows with the largest value of the result.
_TOLERANCES = {"bfloat16": (3e-2, 1e-2), "float16": (5e-3, 1e-3), "float32": (1e-4, 1e-5), "complex64": (1e-4, 1e-5)}
_TOLERANCES |= dict.fromkeys(("float64", "complex128", "Python float", "Python complex", "numpy.float64"), (1e-6, 1e-8))
_TOLERANCES["numpy.float32"] = _TOLERANCES["float32"]
_SLACK_FACTOR = 8
# What PyTorch is told to put in uninitialised integers.
_UNINITIALISED = (2.0**31 - 1, 2.0**63)


@dataclass(frozen=True)
class Difference:
    """`at` is the place in `values`, or the column of `samples`, that shows it."""

    aspect: Aspect
    path: str
    torch: Leaf
    paddle: Leaf
    at: int = 0


@dataclass
class Comparison:
    differences: list[Difference] = field(default_factory=list)
    # The results that nothing can be said of.
    unknown: list[str] = field(default_factory=list)
    # What was compared besides shapes and dtypes, among value, gradient and distribution.
    covered: set[Aspect] = field(default_factory=set)
    has_unmatched_weights: bool = False


def compare(program: Program, trial: Trial, actual: Outcome, *, with_places: bool = False) -> Comparison:
    found, changed = Comparison(), trial.expected.changed if trial.expected else ()
    with_flags = program.is_about(Topic.GRADIENT_FLAG) and not (
        program.is_about(Topic.GRADIENT) or trial.differentiated
    )
    for path, ours in trial.leaves.items():
        theirs = actual.leaves.get(path)
        if ours.of.startswith("gradients["):
            continue
        if theirs and ours.type == theirs.type == "weights" and ours.shape != theirs.shape:
            found.has_unmatched_weights |= sum(ours.shape) == sum(theirs.shape)
        if ours.of not in (*program.results, *changed, *actual.changed) or ours.type == "none":
            continue
        # Where the point of an example is to change something, what it returns is often nothing in particular.
        if ours.of == program.last_value and changed and not (theirs and ours.type == theirs.type == "tensor"):
            continue
        if not theirs:
            found.unknown += [path] if path == ours.of else []
        elif "opaque" in (ours.type, theirs.type) or (theirs.type == "none" and path == program.last_value):
            found.unknown.append(path)
        else:
            if ours.type == "weights" and not changed and not (program.call and program.call.layer == ours.of):
                found.unknown.append(ours.of)
            is_touched = ours.of in program.results or ours.of in changed
            for aspect, at in _aspects(program, ours, theirs, found.covered):
                is_one_sided = ours.of not in program.results and (ours.of in changed) != (ours.of in actual.changed)
                mutation = is_one_sided and aspect is not Aspect.DISTRIBUTION
                found.differences.append(Difference(Aspect.MUTATION if mutation else aspect, path, ours, theirs, at))
            if ours.type == theirs.type == "tensor" and is_touched:
                if with_flags and not path.endswith(".grad") and ours.tracks_gradient != theirs.tracks_gradient:
                    found.differences.append(Difference(Aspect.REQUIRES_GRAD, path, ours, theirs))
                if with_places and ours.place != theirs.place:
                    found.differences.append(Difference(Aspect.DEVICE, path, ours, theirs))
    if trial.differentiated and not (found.differences or Topic.DECOMPOSITION in program.topics["torch"]):
        _compare_gradients(program, trial, actual, found)
    return found


def _aspects(program: Program, ours: Leaf, theirs: Leaf, covered: set[Aspect]) -> list[tuple[Aspect, int]]:
    """Adds to `covered` what could be compared."""
    if ours.values is None or theirs.values is None:
        if (ours.type, ours.shape) != (theirs.type, theirs.shape):
            return [(Aspect.SHAPE, 0)]
        if ours.type == "text" or (ours.type == "mode" and ours.text == "False"):
            covered.add(Aspect.VALUE)
        return [] if ours.text == theirs.text else [(Aspect.VALUE, 0)]
    if ours.shape != theirs.shape or len(ours.values) != len(theirs.values):
        return [(Aspect.SHAPE, 0)]

    aspects = [] if ours.dtype == theirs.dtype else [(Aspect.DTYPE, 0)]
    if ours.is_random:
        if ours.samples is not None and theirs.samples is not None and ours.samples.shape[1] == theirs.samples.shape[1]:
            covered.add(Aspect.DISTRIBUTION)
            if (column := unlike_feature(ours.samples, theirs.samples)) is not None:
                aspects.append((Aspect.DISTRIBUTION, column))
        return aspects

    # Where PyTorch has no number, an input is outside its domain, or memory is uninitialised.
    counts = np.isfinite(ours.values) & ~np.isin(ours.values, _UNINITIALISED)
    if not program.inputs or program.is_about(Topic.INFINITY):
        counts |= np.isinf(ours.values)
    if not (program.inputs or program.is_about(Topic.UNINITIALISED)):
        counts[:] = True
    if counts.any() or not counts.size:
        covered.add(Aspect.VALUE)
    wrong = counts & ~_close(ours, theirs, ours.values, theirs.values)
    is_ambiguous = Topic.DECOMPOSITION in program.topics["torch"]
    if wrong.any() and not (is_ambiguous and _alike_but_for_signs(ours, theirs, ours.values, theirs.values)):
        aspects.append((Aspect.VALUE, int(wrong.argmax())))
    return aspects


def _close(ours: Leaf, theirs: Leaf, expected: NDArray[Any], actual: NDArray[Any]) -> NDArray[np.bool_]:
    relative, absolute = max(_TOLERANCES.get(leaf.dtype, (0, 0)) for leaf in (ours, theirs))
    with np.errstate(all="ignore"):
        size = np.abs(expected)
        allowed = relative * size + absolute * size[np.isfinite(size)].max(initial=1)
        if ours.slack is not None:
            allowed += _SLACK_FACTOR * np.nan_to_num(ours.slack, nan=np.inf, posinf=np.inf)
        is_near = np.isfinite(size) & ((np.abs(expected - actual) <= allowed) | np.isinf(allowed))
        return np.asarray(is_near | (expected == actual) | (np.isnan(expected) & np.isnan(actual)))


def _alike_but_for_signs(ours: Leaf, theirs: Leaf, expected: NDArray[Any], actual: NDArray[Any]) -> bool:
    """Each row holds the same magnitudes, which a transposed factor does not."""
    if not ours.shape or len(expected) != np.prod(ours.shape):
        return False
    if len(ours.shape) > 1:
        expected, actual = np.abs(expected), np.abs(actual)
    rows = [np.sort(values.reshape(ours.shape)).ravel() for values in (expected, actual)]
    return bool(_close(ours, theirs, *rows).all())


def _compare_gradients(program: Program, trial: Trial, actual: Outcome, found: Comparison) -> None:
    """Paddle gives none for an input that is not meant to be learnt, such as a loss's target; that is no fault."""
    pairs = [
        (path, ours, actual.leaves.get(path)) for path, ours in trial.leaves.items() if path.startswith("gradients[")
    ]
    has_any = any(theirs and theirs.values is not None for _, _, theirs in pairs)
    for path, ours, theirs in pairs:
        if not theirs:
            continue
        if ours.values is None:
            is_cut_off = Topic.NO_GRADIENT in program.topics["torch"]
            if is_cut_off and theirs.values is not None and np.nan_to_num(theirs.values).any():
                found.differences.append(Difference(Aspect.GRADIENT, path, ours, theirs))
            continue
        if theirs.values is None:
            if not has_any and np.nan_to_num(ours.values).any():
                found.differences.append(Difference(Aspect.GRADIENT, path, ours, theirs))
            continue
        found.covered.add(Aspect.GRADIENT)
        for aspect, at in _aspects(program, ours, theirs, set()):
            if aspect is not Aspect.DTYPE:
                found.differences.append(Difference(Aspect.GRADIENT, path, ours, theirs, at))
