"""A read-only view of the files around a draft. Paths are POSIX paths, also on Windows."""

import os
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from typing import Protocol

from validator.reading import UnreadableError, read_file


class Files(Protocol):
    def read(self, path: PurePosixPath) -> str | None:
        """The file's clean text, or None where there is none to read."""

    def entries(self, folder: PurePosixPath) -> Sequence[str]:
        """The names in a folder, sorted, with a slash after each folder's."""


class DiskFiles:
    def read(self, path: PurePosixPath) -> str | None:
        try:
            return read_file(str(path))
        except UnreadableError:
            return None

    def entries(self, folder: PurePosixPath) -> Sequence[str]:
        try:
            with os.scandir(folder) as found:
                return sorted(entry.name + "/" * entry.is_dir(follow_symlinks=False) for entry in found)
        except OSError:
            return ()


class MemoryFiles:
    def __init__(self, texts: Mapping[PurePosixPath, str]) -> None:
        self.texts = texts

    def read(self, path: PurePosixPath) -> str | None:
        return self.texts.get(path)

    def entries(self, folder: PurePosixPath) -> Sequence[str]:
        inside = (path.relative_to(folder).parts for path in self.texts if folder in path.parents)
        return sorted({parts[0] + "/" * (len(parts) > 1) for parts in inside})
