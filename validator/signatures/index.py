"""The index of signatures: a header, then a line `name<TAB>JSON` for each API, sorted so that a lookup can bisect."""

import hashlib
import json
from bisect import bisect_left
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from validator.signatures.model import Api, Argument, Call, Described, English, written_parts

FORMAT = 1
MAX_BYTES = 64 * 1024 * 1024
LIBRARIES = {"paddle": "Paddle", "torch": "PyTorch"}
_MAGIC = "precedent-signatures"
_MOST_REMEMBERED = 20_000

Record = dict[str, Any]


class BadIndexError(Exception):
    """A file is not an index that can be used. The message names it and says why."""


class SignatureIndex:
    """The public APIs of some versions of Paddle and PyTorch. The file is read on first use."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._found: dict[str, Api | None] = {}

    def find(self, name: str) -> Api | None:
        """The API with this dotted name, inherited members included. None means unknown, not absent."""
        if name not in self._found:
            if len(self._found) > _MOST_REMEMBERED:
                self._found.clear()
            record = self._record(name) or self._member(name)
            api = self._found[name] = decode(name, record, self._release(name)) if record else None
            return api
        return self._found.get(name)

    def names(self, prefix: str) -> list[str]:
        """The listed names that start so, sorted. A class lists its own members only."""
        start = prefix.encode(errors="replace")
        lines = self._lines[bisect_left(self._lines, start) : bisect_left(self._lines, start + b"\xff")]
        return [line.partition(b"\t")[0].decode() for line in lines]

    @cached_property
    def versions(self) -> Mapping[str, str]:
        """The version of each library that is indexed, by the name that it is imported under."""
        return dict(json.loads(self._data[: self._data.index(b"\n")])["versions"])

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self._data).hexdigest()

    def records(self) -> dict[str, Record]:
        lines = (line.partition("\t") for line in self._data.decode().split("\n")[1:-1])
        return {name: json.loads(record) for name, _, record in lines}

    @cached_property
    def _data(self) -> bytes:
        with self.path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        # Git may have changed the line ends.
        return data.replace(b"\r\n", b"\n") if b"\r" in data else data

    def _release(self, name: str) -> str:
        library = name.partition(".")[0]
        return f"{LIBRARIES.get(library)} {self.versions.get(library)}"

    @cached_property
    def _lines(self) -> list[bytes]:
        return self._data.split(b"\n")[1:-1]

    def _line(self, name: str) -> Record | None:
        key = f"{name}\t".encode(errors="replace")
        at = bisect_left(self._lines, key)
        if at == len(self._lines) or not self._lines[at].startswith(key):
            return None
        record: Record = json.loads(self._lines[at][len(key) :].decode())
        return record

    def _record(self, name: str) -> Record | None:
        record = self._line(name)
        return self._line(record["same"]) if record and "same" in record else record

    def _member(self, name: str) -> Record | None:
        owner, _, member = name.rpartition(".")
        owner = (self._line(owner) or {}).get("same", owner)
        if not owner:
            return None
        classes = (owner, *(self._line(owner) or {}).get("bases", ()))
        return next(filter(None, (self._record(f"{one}.{member}") for one in classes)), None)


SHIPPED = SignatureIndex(Path(__file__).with_name("index.tsv"))


def load_index(path: Path) -> SignatureIndex:
    """The index in a file that `precedent index` wrote, checked whole so that no lookup can fail later."""
    index = SignatureIndex(path)
    try:
        fault = _fault(index)
    except OSError as error:
        fault = f"cannot be read: {error.strerror or error}."
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        fault = "is damaged. Write it again with `precedent index`."
    if fault:
        raise BadIndexError(f"The signature index {path} {fault}")
    return index


def _fault(index: SignatureIndex) -> str | None:
    data = index._data
    if len(data) > MAX_BYTES:
        return f"is over the limit of {MAX_BYTES >> 20} MB."
    if not data.startswith(f'{{"{_MAGIC}":'.encode()):
        return "was not written by `precedent index`."
    header = json.loads(data.partition(b"\n")[0])
    if header[_MAGIC] != FORMAT:
        return f"has format {header[_MAGIC]}, and this Precedent reads format {FORMAT}. Rebuild it: `precedent index`."
    if header["sha256"] != hashlib.sha256(_sealed(index.versions, data.partition(b"\n")[2])).hexdigest():
        raise ValueError("the checksum differs")
    return None


def _sealed(versions: Mapping[str, str], body: bytes) -> bytes:
    return json.dumps(versions, sort_keys=True).encode() + body


def serialise(versions: Mapping[str, str], records: Mapping[str, Record]) -> bytes:
    lines = (f"{name}\t{json.dumps(record, separators=(',', ':'))}\n".encode() for name, record in records.items())
    body = b"".join(sorted(lines))
    checksum = hashlib.sha256(_sealed(versions, body)).hexdigest()
    header = {_MAGIC: FORMAT, "versions": dict(sorted(versions.items())), "sha256": checksum}
    return json.dumps(header).encode() + b"\n" + body


def encode_call(call: Call) -> list[str]:
    return written_parts(call, with_hints=True)


def _decode_call(parts: list[str]) -> Call:
    arguments = []
    starred = False
    for part in parts:
        head, equals, default = part.partition("=")
        written, _, annotation = head.partition(":")
        if name := written.lstrip("*"):
            stars = written.removesuffix(name)
            keyword_only = starred and not stars
            arguments.append(Argument(name, default if equals else None, annotation or None, stars, keyword_only))
        starred = starred or part.startswith("*")
    return tuple(arguments)


def decode(name: str, record: Record, release: str | None = None) -> Api:
    calls = tuple(map(_decode_call, record.get("calls", ())))
    english = None
    if facts := record.get("english"):
        english = English({parameter: Described(*item) for parameter, item in facts[0].items()}, *facts[1:])
    examples = tuple(record.get("examples", ()))
    return Api(name, record["kind"], calls, record.get("aliases", {}), examples, english, release)
