"""The files that paths on a command line name."""

import os
from collections.abc import Iterable, Iterator

from validator.detection import PAGE_SUFFIXES, SOURCE_SUFFIXES
from validator.language import Text
from validator.reading import unreadable
from validator.report import Report

_SUFFIXES = (*PAGE_SUFFIXES, *SOURCE_SUFFIXES)
_EMPTY = Text("文件夹里没有可检查的文档或源文件。", "This folder holds no page or source file to check.")


def files_in(paths: Iterable[str]) -> list[str | Report]:
    """Each file once, spelt as the caller spelt it, and a report for each folder that failed."""
    found: dict[str, str | Report] = {}
    for path in paths:
        is_folder = os.path.isdir(path)  # noqa: PTH112 - unlike Path.is_dir, this never raises
        inside = (list(_walk(path)) or [Report(path, errors=(_EMPTY,))]) if is_folder else [path]
        for one in inside:
            found.setdefault(os.path.normpath(one if isinstance(one, str) else one.path), one)
    return list(found.values())


def _walk(folder: str) -> Iterator[str | Report]:
    try:
        with os.scandir(folder) as listing:
            entries = sorted((entry for entry in listing if entry.name[0] != "."), key=lambda entry: entry.name)
    except OSError as error:
        yield Report(folder, errors=(unreadable(error).reason,))
        return
    yield from (entry.path for entry in entries if entry.name.lower().endswith(_SUFFIXES) and entry.is_file())
    for entry in entries:
        if entry.is_dir(follow_symlinks=False) and not _is_installed(entry):
            yield from _walk(entry.path)


def _is_installed(folder: os.DirEntry[str]) -> bool:
    return folder.name == "node_modules" or os.path.exists(f"{folder.path}{os.sep}pyvenv.cfg")  # noqa: PTH110
