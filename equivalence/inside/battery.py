"""From one set of inputs that runs, the others on which a conversion is most often wrong."""

import re
from collections.abc import Iterator
from dataclasses import replace

from equivalence.inside.roles import is_tensor
from equivalence.inside.search import Choice, Search
from equivalence.topics import Topic

# Each is a kind of tensor, under the name that a verdict gives it.
_VALUES = {
    "positive": "positive",
    "probability": "positive",
    "whole": "zeros",
    "nonzero": "ties",
    "large": "large",
    "large_negative": "large",
    "nonzero_integer": "integers",
    "integer": "integers",
    "complex": "complex",
}


def variations(search: Search, base: Choice) -> Iterator[tuple[str, Choice]]:
    program = search.half.program
    topics = program.topics["torch"]
    for at, role in enumerate(search.roles.values()):
        for scalar in role.scalars if not is_tensor(base.forms[at]) else ():
            yield "arguments", replace(base, forms=_with(base.forms, at, scalar))
    yield "float64", replace(base, dtype="float64")

    yield "ties", replace(base, are_twins=True)

    values = dict(_VALUES)
    # Elsewhere the frameworks treat these differently by design, and no page claims otherwise.
    if Topic.NAN in topics:
        values["nan"] = "nan"
    if Topic.INFINITY in topics:
        values["infinite"] = "infinite"
    if Topic.CAST in topics:
        values |= dict.fromkeys(("cancelling", "cancelling_double"), "cancelling")
    for kind, label in values.items():
        if "sorted" in base.forms and label in ("integers", "complex"):
            continue
        # PyTorch would cut a fractional factor down to the integers' type.
        forms = tuple("3" if re.fullmatch(r"-?\d\.\d+", form) else form for form in base.forms)
        yield label, replace(base, shared=kind, forms=forms if label == "integers" else base.forms)

    if base.shape == (3, 3) and Topic.DECOMPOSITION not in topics:
        # Its determinant underflows, as a long product may.
        yield "matrix", replace(base, shape=(32, 32), shared="near_diagonal")

    for at, name in enumerate(search.roles):
        # What can PyTorch take from a tensor that the Paddle half never looks at? Its dtype, for one.
        if base.forms[at] == "any" and name in program.ignored_by_paddle:
            yield "float64", replace(base, forms=_with(base.forms, at, "double"))

    plain = [at for at, form in enumerate(base.forms) if form == "any" and base.relations[at] == "same"]
    for at in plain if len(plain) > 1 and len(base.shape) > 1 else ():
        yield "broadcast", replace(base, relations=_with(base.relations, at, "last"))


def _with(items: tuple[str, ...], at: int, item: str) -> tuple[str, ...]:
    return (*items[:at], item, *items[at + 1 :])
