"""The two outputs of a witness, with the values that differ marked."""

import re

from conventions.differences import Line, marked

# Not the digits of a name, such as float32.
_VALUE = re.compile(r"(?<![\w.])([-+]?(?:\d+\.?\d*(?:e[-+]?\d+)?j?|nan|inf)|True|False)(?![\w.])")


def marked_outputs(torch: str, paddle: str) -> tuple[Line, Line]:
    """Value against value where both have the same layout: as texts, [0, 1, 2] and [1, 2, 3] would mostly agree."""
    ours, theirs = _VALUE.split(torch), _VALUE.split(paddle)
    if len(ours) != len(theirs):
        return marked(torch, paddle)
    steps = [
        (((one, one != other),), ((other, one != other),)) if place % 2 else marked(one, other)
        for place, (one, other) in enumerate(zip(ours, theirs, strict=True))
    ]
    return tuple(piece for one, _ in steps for piece in one), tuple(piece for _, other in steps for piece in other)
