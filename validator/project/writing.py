"""Replacing a file so that a reader, or a crash, sees all of the old one or all of the new."""

import contextlib
import errno
import os
import stat
import time
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from validator.language import InputError, Text

# Windows' codes for a file that another program has open, and the pauses before each new try: 1.3 s in all.
_HELD_OPEN = (5, 32)
_PAUSES = (0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0.64)


@contextlib.contextmanager
def replacing(path: Path, mode: int = 0o600) -> Iterator[BinaryIO]:
    """A new file, by default its owner's alone, that takes the path when the block ends well. Raises OSError."""
    temporary = path.with_name(f".precedent-{os.urandom(6).hex()}.tmp")
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        _move_over(temporary, path)
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()


def write_private(path: Path, data: bytes) -> None:
    """In a folder that only its owner may open, if that has to be made. Raises OSError."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write(data)


def replace_file(path: Path, data: bytes) -> None:
    """Keeps the file's permissions and owner, and writes through a symbolic link."""
    path = path.resolve()
    try:
        before = path.stat() if path.exists() else None
        if before and not (before.st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
            raise PermissionError(errno.EACCES, "the file is read-only")
        mode = stat.S_IMODE(before.st_mode) if before else 0o666
        with replacing(path, mode) as file:
            file.write(data)
            if before:
                file.flush()  # A later write would clear a set-user-id bit.
                if hasattr(os, "chown"):
                    with contextlib.suppress(PermissionError):
                        os.chown(file.name, before.st_uid, before.st_gid)
                Path(file.name).chmod(mode)
    except OSError as error:
        cause = str(error.strerror or error).rstrip(".。")  # Windows ends its own with a full stop.
        raise InputError(
            Text(f"无法写入，文件保持原样：{cause}。", f"It cannot be written, and is unchanged: {cause}.")
        ) from error


def _move_over(temporary: Path, path: Path) -> None:
    """Windows refuses while anyone has either file open: a virus scanner, or a worker that reads a neighbour."""
    for pause in _PAUSES:
        try:
            temporary.replace(path)
            return
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _HELD_OPEN:
                raise
            time.sleep(pause)
    temporary.replace(path)
