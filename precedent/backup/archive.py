"""The file: gzipped lines of JSON. Every later release must go on reading what this one writes."""

import gzip
import hashlib
import json
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from typing import IO, Any

from precedent.backup import BackupError

FORMAT = 1

_START = b'{"precedent_backup":'
_GZIP_START = b"\x1f\x8b"
# zlib's default takes twice as long for a tenth less.
_COMPRESSION = 4
_DAMAGED = "The backup is damaged"
_CUT_SHORT = "The backup is cut short: its end is missing."
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode

Row = list[Any]


@dataclass(frozen=True)
class Header:
    version: str
    made_at: str
    engine: str
    # Each as APP.NAME.
    migrations: list[str]
    key_fingerprint: str


@dataclass(frozen=True)
class Heading:
    table: str
    columns: list[str]
    # The highest id ever given out, where the database gives them out.
    last_id: int | None


class _Manifest:
    """For each table the number of its rows, and the SHA-256 of the file from its start to that table's end."""

    def __init__(self, header: bytes) -> None:
        self._digest = hashlib.sha256(header)
        self.tables: dict[str, dict[str, Any]] = {}

    def count(self, table: str, heading: bytes, lines: Iterable[bytes]) -> Iterator[bytes]:
        self._digest.update(heading)
        rows = 0
        for line in lines:
            self._digest.update(line)
            rows += 1
            yield line
        self.tables[table] = {"rows": rows, "sha256": self._digest.hexdigest()}

    @property
    def rows(self) -> int:
        return sum(table["rows"] for table in self.tables.values())


def write(stream: IO[bytes], header: Header, tables: Iterable[tuple[Heading, Iterable[Row]]]) -> int:
    """Returns the number of rows."""
    with gzip.GzipFile("", "wb", _COMPRESSION, stream) as packed:
        packed.write(first := _line({"precedent_backup": FORMAT, **asdict(header)}))
        manifest = _Manifest(first)
        for heading, rows in tables:
            packed.write(line := _line(asdict(heading)))
            packed.writelines(manifest.count(heading.table, line, map(_line, rows)))
        packed.write(_line({"manifest": manifest.tables}))
    return manifest.rows


def is_backup(file: IO[bytes]) -> bool:
    """By its first bytes alone, so also if it is newer or damaged further on."""
    try:
        return _unpacked(file).read(len(_START)) == _START
    except (EOFError, zlib.error, gzip.BadGzipFile):
        return False


class Archive:
    """A backup that has been read to its end and found whole. The file must be seekable."""

    def __init__(self, file: IO[bytes]) -> None:
        if not is_backup(file):
            raise BackupError("This is not a backup made by `precedent backup`.")
        self._file = file
        self.rows = 0
        self.headings = [heading for heading, _lines in self._sections()]

    def tables(self) -> Iterator[tuple[Heading, Iterator[Row]]]:
        """Checks the file again on the way, so the rows count only once this has ended."""
        return ((heading, map(json.loads, lines)) for heading, lines in self._sections())

    def _sections(self) -> Iterator[tuple[Heading, Iterator[bytes]]]:
        lines = _lines(self._file)
        line = next(lines)
        self.header, manifest = _header(line), _Manifest(line)

        def until_next_section() -> Iterator[bytes]:
            nonlocal line
            while (line := next(lines, b"")).startswith(b"["):
                yield line

        line = next(lines, b"")
        while "manifest" not in (fields := _object(line)):
            heading = _built(Heading, fields)
            rows = manifest.count(str(heading.table), line, until_next_section())
            yield heading, rows
            for _unread in rows:
                pass
        _compare(manifest, fields["manifest"])
        if any(map(bytes.strip, lines)):
            raise BackupError(f"{_DAMAGED}: something follows its end.")
        self.rows = manifest.rows


def _line(value: object) -> bytes:
    return _encode(value).encode() + b"\n"


def _unpacked(file: IO[bytes]) -> IO[bytes] | gzip.GzipFile:
    """A browser may have unpacked it on the way."""
    file.seek(0)
    is_packed = file.read(len(_GZIP_START)) == _GZIP_START
    file.seek(0)
    return gzip.GzipFile(fileobj=file, mode="rb") if is_packed else file


def _lines(file: IO[bytes]) -> Iterator[bytes]:
    try:
        # Not `yield from`, which would close the caller's file.
        for line in _unpacked(file):
            if not line.endswith(b"\n"):
                raise BackupError(_CUT_SHORT)
            # A value's own carriage return is escaped, so this one was added on the way.
            yield line[:-2] + b"\n" if line.endswith(b"\r\n") else line
    except EOFError:
        raise BackupError(_CUT_SHORT) from None
    except (zlib.error, gzip.BadGzipFile) as error:
        raise BackupError(f"{_DAMAGED}: it does not unpack ({error}).") from None


def _object(line: bytes) -> dict[str, Any]:
    if not line:
        raise BackupError(_CUT_SHORT)
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise BackupError(f"{_DAMAGED}: a line is neither a row nor a heading.")
    return fields


def _built(shape: type[Any], fields: dict[str, Any]) -> Any:
    try:
        return shape(**fields)
    except TypeError:
        raise BackupError(f"{_DAMAGED}: a {shape.__name__.lower()} has the wrong fields.") from None


def _header(line: bytes) -> Header:
    fields = _object(line)
    if (found := fields.pop("precedent_backup")) != FORMAT:
        raise BackupError(f"The backup is in format {found!r}, and this version reads {FORMAT}: upgrade Precedent.")
    header: Header = _built(Header, fields)
    return header


def _compare(found: _Manifest, stated: object) -> None:
    if stated == found.tables:
        return
    for table, tally in found.tables.items():
        if isinstance(stated, dict) and stated.get(table) != tally:
            raise BackupError(f"{_DAMAGED}: the row count or checksum of {table!r} is not that of the manifest.")
    raise BackupError(f"{_DAMAGED}: a table of its manifest is missing.")
