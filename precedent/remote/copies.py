"""A server's rulebook as it was last sent. A damaged or read-only cache only costs a download."""

import contextlib
import json
import time
from pathlib import Path
from typing import NamedTuple

from precedent.remote.digests import digest
from precedent.remote.servers import Server
from validator.language import Text
from validator.project.writing import write_private

PAUSE_SECONDS = 120


class Copy(NamedTuple):
    etag: str
    body: bytes


class Shelf:
    """One for each server and token, since a token may be shown private conventions."""

    def __init__(self, cache: Path, server: Server) -> None:
        self._file = cache / "rulebooks" / digest(f"{server.address} {server.token or ''}".encode())
        self._outage = self._file.with_suffix(".outage")

    def read(self) -> Copy | None:
        try:
            check, _, rest = self._file.read_bytes().partition(b"\n")
        except OSError:
            return None
        etag, _, body = rest.partition(b"\n")
        return Copy(etag.decode(), body) if check == digest(rest).encode() else None

    def write(self, copy: Copy) -> None:
        rest = copy.etag.encode() + b"\n" + copy.body
        with contextlib.suppress(OSError):
            write_private(self._file, digest(rest).encode() + b"\n" + rest)

    def outage(self) -> Text | None:
        """Why the server failed, if that was so lately that it is not worth waiting for again."""
        with contextlib.suppress(OSError, ValueError, TypeError):
            at, zh, en = json.loads(self._outage.read_bytes())
            if 0 <= time.time() - at < PAUSE_SECONDS:
                return Text(str(zh), str(en))
        return None

    def note_outage(self, cause: Text) -> None:
        with contextlib.suppress(OSError):
            write_private(self._outage, json.dumps([time.time(), cause.zh, cause.en]).encode())

    def end_outage(self) -> None:
        with contextlib.suppress(OSError):
            self._outage.unlink()

    def clear(self) -> None:
        self.end_outage()
        with contextlib.suppress(OSError):
            self._file.unlink()
