"""What running a pair showed, and the form in which that is stored."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any, Self

from equivalence.language import Text
from equivalence.pair import Framework

FORMAT = 1


class Kind(StrEnum):
    """From best to worst."""

    EQUIVALENT = "equivalent"
    INCONCLUSIVE = "inconclusive"
    DIFFERENT = "different"
    BROKEN = "broken"


class Aspect(StrEnum):
    """What differs, from mildest to gravest."""

    DTYPE = "dtype"
    DEVICE = "device"
    REQUIRES_GRAD = "requires_grad"
    GRADIENT = "gradient"
    RAISES = "raises"
    MUTATION = "mutation"
    DISTRIBUTION = "distribution"
    VALUE = "value"
    SHAPE = "shape"


@dataclass(frozen=True)
class Witness:
    """Inputs on which the halves differ, what each gave for `subject`, and a script that shows it. All are text."""

    inputs: Mapping[str, str]
    subject: str
    torch: str
    paddle: str
    script: str


@dataclass(frozen=True)
class Failure:
    """`line` counts from 1 in that half's code."""

    half: Framework
    line: int
    error: str


@dataclass(frozen=True)
class Platform:
    """Where a half ran: `device` is "cpu", or "gpu" with the `card`'s name."""

    version: str
    device: str
    card: str = ""


@dataclass(frozen=True)
class Verdict:
    """A `broken` one has `failures` and a `script`; a `different` one has `differs_in` and a `witness`."""

    kind: Kind
    reason: Text
    differs_in: Aspect | None = None
    witness: Witness | None = None
    failures: tuple[Failure, ...] = ()
    script: str = ""
    # How many sets of inputs were compared.
    trials: int = 0
    # By framework. Empty if nothing had to run, as for a syntax error.
    ran_on: Mapping[str, Platform] = field(default_factory=dict)
    needs_gpu: bool = False
    # It ended on a limit or a fault of the sandbox, so another run may end otherwise.
    is_transient: bool = False

    @property
    def is_fault(self) -> bool:
        return self.kind in (Kind.DIFFERENT, Kind.BROKEN)

    @property
    def gravity(self) -> tuple[int, int]:
        return list(Kind).index(self.kind), list(Aspect).index(self.differs_in) if self.differs_in else -1

    def to_data(self) -> dict[str, Any]:
        """Plain JSON values."""
        words = {"kind": self.kind.value, "differs_in": self.differs_in and self.differs_in.value}
        return {"format": FORMAT, **asdict(self), **words, "failures": [asdict(one) for one in self.failures]}

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        return cls(
            Kind(data["kind"]),
            Text(**data["reason"]),
            Aspect(data["differs_in"]) if data["differs_in"] else None,
            Witness(**data["witness"]) if data["witness"] else None,
            tuple(Failure(**one) for one in data["failures"]),
            data["script"],
            data["trials"],
            {half: Platform(**one) for half, one in data["ran_on"].items()},
            data["needs_gpu"],
            data["is_transient"],
        )
