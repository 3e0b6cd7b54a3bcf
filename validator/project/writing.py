"""Replacing a file so that a reader, or a crash, sees all of the old one or all of the new."""

import contextlib
import errno
import os
import stat
from pathlib import Path

from validator.language import InputError, Text


def replace_file(path: Path, data: bytes) -> None:
    """Keeps the file's permissions and owner, and writes through a symbolic link."""
    path = path.resolve()
    temporary = path.with_name(f".precedent-{os.urandom(6).hex()}.tmp")
    try:
        before = path.stat() if path.exists() else None
        if before and not (before.st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
            raise PermissionError(errno.EACCES, "the file is read-only")
        mode = stat.S_IMODE(before.st_mode) if before else 0o666
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if before:
            if hasattr(os, "chown"):
                with contextlib.suppress(PermissionError):
                    os.chown(temporary, before.st_uid, before.st_gid)
            temporary.chmod(mode)
        temporary.replace(path)
    except OSError as error:
        cause = error.strerror or error
        raise InputError(
            Text(f"无法写入，文件保持原样：{cause}。", f"It cannot be written, and is unchanged: {cause}.")
        ) from error
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()
