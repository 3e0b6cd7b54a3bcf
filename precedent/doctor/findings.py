"""What the doctor says about one part."""

from dataclasses import dataclass
from enum import StrEnum


class Status(StrEnum):
    OK = "ok"
    # Missing or odd, but the server does its work without it.
    NOTE = "note"
    BROKEN = "broken"
    # Another part's failure hides it.
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Finding:
    part: str
    status: Status
    detail: str
    remedy: str = ""
