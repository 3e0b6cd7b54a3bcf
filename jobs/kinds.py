"""Which function does each kind of job. An app registers its own in its `tasks` module."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jobs.attempt import Attempt

Handler = Callable[["Attempt"], None]


@dataclass(frozen=True)
class Kind:
    handler: Handler
    time_limit: float


KINDS: dict[str, Kind] = {}


def handles(kind: str, *, time_limit: float) -> Callable[[Handler], Handler]:
    """The handler must be safe to run again. An attempt that takes over `time_limit` seconds fails the job."""

    def register(handler: Handler) -> Handler:
        KINDS[kind] = Kind(handler, time_limit)
        return handler

    return register
