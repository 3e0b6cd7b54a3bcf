"""Whether two defaults, as signatures write them, are the same value."""

import math
import re
from enum import Enum, auto

from validator.pages.defaults import canonical
from validator.pages.signature import Parameter
from validator.patterns import regex

_NUMBER = r"-?[0-9]+(?:\.[0-9]*)?(?:e[-+]?[0-9]+)?"
_QUOTIENT = regex(rf"({_NUMBER})(?:/({_NUMBER}))?")
_TRUTH = {"true": "1", "false": "0"}
_MAX_LENGTH = 200


class Defaults(Enum):
    SAME = auto()
    DIFFERENT = auto()
    # They look different, but one is `None`, an object or of another type, and may well act like the other.
    UNSURE = auto()
    # PyTorch code always passes the argument, so Paddle's default never comes into play.
    UNUSED = auto()


def compare_defaults(torch: Parameter, paddle: Parameter) -> Defaults:
    if torch.default == paddle.default:
        return Defaults.SAME
    if torch.default is None:
        return Defaults.UNUSED
    if paddle.default is None:
        return Defaults.UNSURE if torch.default == "None" or paddle.stars else Defaults.DIFFERENT
    return compare_values(torch.default, paddle.default)


def are_complements(torch: Parameter, paddle: Parameter) -> bool:
    """Whether the defaults add up to one, as 0.1 and 0.9 do."""
    ours, theirs = (_number(_value((one.default or "")[:_MAX_LENGTH])) for one in (torch, paddle))
    return ours is not None and theirs is not None and ours != theirs and math.isclose(ours + theirs, 1)


def compare_values(first: str, second: str) -> Defaults:
    if max(len(first), len(second)) > _MAX_LENGTH:
        return Defaults.UNSURE
    ours, theirs = _value(first), _value(second)
    if ours == theirs:
        return Defaults.SAME
    numbers = _number(ours), _number(theirs)
    if numbers[0] is not None and numbers[1] is not None:
        return Defaults.SAME if math.isclose(numbers[0], numbers[1], rel_tol=1e-6) else Defaults.DIFFERENT
    both_words = all(one.startswith(("'", '"', "torch.float", "torch.bfloat")) for one in (first, second))
    both_lists = all(re.fullmatch(r"\[[-+0-9.,e]+\]", one) for one in (ours, theirs))
    return Defaults.DIFFERENT if both_words or both_lists else Defaults.UNSURE


def _value(written: str) -> str:
    value = canonical(re.sub(r"(?<=[0-9])\.(?![0-9])", "", written).removeprefix("torch.")).lower()
    elements = set(value[1:-1].split(","))
    # A scalar stands for itself along every axis.
    return elements.pop() if value.startswith("[") and len(elements) == 1 and "" not in elements else value


def _number(value: str) -> float | None:
    match = _QUOTIENT.fullmatch(_TRUTH.get(value, value))
    divisor = float(match[2] or 1) if match else 0
    return float(match[1]) / divisor if match and divisor else None
