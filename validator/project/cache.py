"""Reports kept between runs, one small file for each page. A damaged or read-only cache only costs time."""

import contextlib
import hashlib
import marshal
import os
import sys
import zlib
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import validator
from equivalence.machine import start_cache
from validator.project.packing import pack, unpack
from validator.report import Report

_FOLDER = "reports"
_LIBRARIES = ("markdown_it", "tree_sitter", "tree_sitter_cpp")


class ReportCache:
    def __init__(self, folder: Path) -> None:
        self._folder = folder / _FOLDER / _digest(sys.version, *_installed_files())
        self._is_started = False
        self._was_there = os.path.isdir(self._folder)  # noqa: PTH112 - unlike Path.is_dir, this never raises

    def get(self, file: Path, key: str) -> Report | None:
        if not self._was_there:
            return None
        try:
            with open(self._entry(file), "rb", buffering=0) as entry:  # noqa: PTH123
                data = entry.readall()
        except OSError:
            return None
        # The checksum catches a write that was cut short, or two at once.
        if data[:32] != key.encode() or data[32:36] != zlib.crc32(data[36:]).to_bytes(4):
            return None
        return unpack(marshal.loads(data[36:]))

    def put(self, file: Path, key: str, report: Report) -> None:
        body = marshal.dumps(pack(report))
        with contextlib.suppress(OSError):
            if not self._is_started:
                self._is_started = True
                start_cache(self._folder)
            with open(self._entry(file), "wb", buffering=0) as entry:  # noqa: PTH123
                entry.write(key.encode() + zlib.crc32(body).to_bytes(4) + body)

    @staticmethod
    def key(*inputs: str) -> str:
        return _digest(*inputs)

    def _entry(self, file: Path) -> str:
        """A string, because pathlib would double the cost of a small file."""
        return f"{self._folder}{os.sep}{_digest(str(file))}"


def clear_reports(folder: Path) -> None:
    """Those of every version and rulebook, since an entry does not tell which rulebook it came from."""
    import shutil  # Slow to import, and seldom needed.

    shutil.rmtree(folder / _FOLDER, ignore_errors=True)


def stamp(file: str | Path) -> str:
    status = os.stat(file)  # noqa: PTH116 - a Path for each of several hundred files is slow
    return f"{file} {status.st_size} {status.st_mtime_ns}"


def _installed_files() -> Iterator[str]:
    """Whatever decides a report: the checks, the catalogue, the signature index and the parsers."""
    for folder, subfolders, names in os.walk(Path(validator.__file__).parent):
        subfolders[:] = sorted(name for name in subfolders if name != "__pycache__")
        yield from (stamp(f"{folder}{os.sep}{name}") for name in sorted(names))
    for library in _LIBRARIES:
        if (spec := find_spec(library)) and spec.origin:
            yield stamp(spec.origin)


def _digest(*parts: str) -> str:
    return hashlib.blake2b("\0".join(parts).encode(errors="surrogatepass"), digest_size=16).hexdigest()
