"""What a child writes to the owner: lines of one mark and one JSON value. The snippet can write here too."""

import json
from itertools import accumulate
from typing import Any

from equivalence.sandbox.limits import CONTAINERS, DEPTH

YIELDED = b"y"
RETURNED = b"r"
RAISED = b"e"
OUT_OF_MEMORY = b"m"

_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))


class TooMuch(Exception):
    pass


class Garbage(Exception):
    pass


def line(mark: bytes, value: object = None) -> bytes:
    return mark + json.dumps(value, separators=(",", ":")).encode("ascii") + b"\n"


class Reader:
    """Parses a child's lines as they arrive, at a bounded cost."""

    def __init__(self, size: int) -> None:
        self.messages: list[Any] = []
        self.last: tuple[bytes, Any] | None = None  # the mark and value of the line that ended the call
        self._bytes_left = size
        self._containers_left = CONTAINERS
        self._unfinished = bytearray()

    def feed(self, data: bytes) -> None:
        *ends, rest = data[: self._bytes_left].split(b"\n")
        for end in ends:
            self._take(bytes(self._unfinished + end))
            self._unfinished.clear()
        self._unfinished += rest
        self._bytes_left -= len(data)
        if self._bytes_left < 0:
            raise TooMuch

    def _take(self, whole: bytes) -> None:
        mark, body = whole[:1], whole[1:]
        if self.last or mark not in (YIELDED, RETURNED, RAISED, OUT_OF_MEMORY):
            raise Garbage
        brackets = _brackets(body)
        self._containers_left -= 1 + brackets.count(b"[") + brackets.count(b"{")
        if self._containers_left < 0:
            raise TooMuch
        if max(accumulate(1 if bracket in b"[{" else -1 for bracket in brackets), default=0) > DEPTH:
            raise Garbage
        try:
            value = json.loads(body.decode("ascii"))
        except ValueError:
            raise Garbage from None
        if mark == YIELDED:
            self.messages.append(value)
        else:
            self.last = mark, value


def _brackets(body: bytes) -> bytes:
    """The brackets that lie outside strings."""
    structure = body.replace(b"\\\\", b"").replace(b'\\"', b"").translate(None, _NOT_STRUCTURE).replace(b'""', b"")
    if len(structure) > 4 * CONTAINERS:
        raise TooMuch
    return b"".join(structure.split(b'"')[::2])
