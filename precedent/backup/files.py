"""Where a backup is written to, and read from."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from precedent.backup import BackupError
from precedent.backup.archive import is_backup
from validator.project import writing


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """The file appears whole or not at all, and only its owner may read it."""
    _check_replaceable(path)
    path = path.resolve()
    with writing.replacing(path) as file:
        yield file
    # Windows and some network file systems cannot sync a folder.
    with suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


@contextmanager
def rereadable(stream: IO[bytes], folder: Path) -> Iterator[IO[bytes]]:
    """A pipe is first copied to a nameless file, in that folder if it can be: a container's /tmp is often memory."""
    if stream.seekable():
        yield stream
        return
    with tempfile.TemporaryFile(dir=folder if os.access(folder, os.W_OK) else None) as copy:
        shutil.copyfileobj(stream, copy)
        yield copy


def _check_replaceable(path: Path) -> None:
    if not path.exists():
        return
    if not path.is_file():
        raise BackupError(f"{path} is not a plain file. Name one, or - for standard output.")
    with path.open("rb") as file:
        if file.read(1) and not is_backup(file):
            raise BackupError(f"{path} exists and is not a backup. Remove it, or choose another name.")
