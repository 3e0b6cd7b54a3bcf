"""What is known about one public API."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

ApiKind = Literal["function", "class", "method", "attribute"]
# The default of a parameter that has one, where its value is not known or is no literal.
OPAQUE = "..."


class Argument(NamedTuple):
    """One parameter. `default` and `annotation` are Python source, and `stars` is "", "*" or "**"."""

    name: str
    default: str | None = None
    annotation: str | None = None
    stars: str = ""
    keyword_only: bool = False


Call = tuple[Argument, ...]


class Described(NamedTuple):
    """A parameter's item in an English docstring. Only the source gives `dtypes`, which grow with each release."""

    type: str
    words: int
    dtypes: Sequence[str] = ()


class English(NamedTuple):
    """Facts about a docstring. `has_formula` and `words` are those of its opening description."""

    parameters: Mapping[str, Described]
    has_formula: bool
    words: int


@dataclass(frozen=True)
class Api:
    """`calls` has one entry for each overload, the documented one first, and none where no signature is known.

    A class has its constructor's, and a method's leave out the receiver.
    """

    name: str
    kind: ApiKind
    calls: tuple[Call, ...] = ()
    # Further keywords that Paddle is known to accept, each with the parameter that it stands for. There may be more.
    aliases: Mapping[str, str] = field(default_factory=dict)
    # The name of each example block of Paddle's docstring, "" for one that has no name.
    examples: tuple[str, ...] = ()
    english: English | None = None
    # The indexed release, as in "Paddle 3.3.1". None for what was read from the source, which no page can outdate.
    release: str | None = None

    @property
    def parameter_names(self) -> frozenset[str]:
        """Those of every overload, and their aliases."""
        return frozenset(argument.name for call in self.calls for argument in call) | frozenset(self.aliases)


def written_parts(call: Call, with_hints: bool = False) -> list[str]:
    """Each parameter as `name:annotation=default`, with a lone star where Python would need one."""
    parts: list[str] = []
    starred = False
    for argument in call:
        if argument.keyword_only and not starred:
            parts.append("*")
        starred = starred or argument.keyword_only or bool(argument.stars)
        hint = argument.annotation if with_hints else None
        annotation = f":{hint}" if hint and "=" not in hint else ""
        default = "" if argument.default is None else f"={argument.default}"
        parts.append(f"{argument.stars}{argument.name}{annotation}{default}")
    return parts


def spelled(call: Call) -> str:
    """The parameters as a page would declare them."""
    return ", ".join(written_parts(call))
