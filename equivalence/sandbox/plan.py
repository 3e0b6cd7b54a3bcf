"""What the owner and the parent tell each other. No snippet takes part in this."""

import json
import struct
from dataclasses import asdict, dataclass, replace
from typing import Self

from equivalence.sandbox.limits import Limits

NOBODY = 65534

# On the control socket the parent says READY once. Then each ORDER holds a call's seconds and brings two sockets:
# the child's channel, and one on which the parent sends a Report. Shutting down the latter cancels the call.
READY = b"!"
ORDER = struct.Struct("d")
# A template says nothing. Each COPY brings a new sandbox's control socket, its lifeline and its standard error.
COPY = b"+"


@dataclass(frozen=True, slots=True)
class Plan:
    entry: str
    warm: str | None
    limits: Limits
    gpu: bool
    isolated: bool
    is_template: bool = False

    def of_a_copy(self) -> Self:
        return replace(self, warm=None, is_template=False)

    def dumps(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def loads(cls, text: str) -> Self:
        values = json.loads(text)
        return cls(**values | {"limits": Limits(**values["limits"])})


@dataclass(frozen=True, slots=True)
class Report:
    """Sent when none of a call's processes is left."""

    code: int = 0  # the child's exit code, or minus the signal
    limit: str | None = None  # the Ending for which the parent killed it
    failure: str | None = None  # why the walls could not be put up, so that nothing ran
