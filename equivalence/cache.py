"""Verdicts kept between runs, by content and versions. A damaged or read-only cache only costs time."""

import contextlib
import hashlib
import json
import shutil
import time
from pathlib import Path

from equivalence.pair import Device, Pair
from equivalence.runner import engine_version
from equivalence.verdict import Verdict

_KEPT_SECONDS = 7 * 24 * 3600


class VerdictCache:
    def __init__(self, folder: Path, device: Device) -> None:
        self._folder = folder / "verdicts" / engine_version()
        self._device = device

    def get(self, pair: Pair) -> Verdict | None:
        try:
            return Verdict.from_data(json.loads(self._entry(pair).read_bytes()))
        except (OSError, AttributeError, LookupError, TypeError, ValueError):
            return None

    def put(self, pair: Pair, verdict: Verdict) -> None:
        if verdict.is_transient:
            return
        with contextlib.suppress(OSError):
            if not self._folder.is_dir():
                self._start()
            # A write that is cut short is not JSON, and so reads as a miss.
            self._entry(pair).write_text(json.dumps(verdict.to_data()))

    def _entry(self, pair: Pair) -> Path:
        return self._folder / hashlib.blake2b(json.dumps([self._device, *pair]).encode(), digest_size=16).hexdigest()

    def _start(self) -> None:
        """Make this version's folder, and clear out those that no version has added to for a week."""
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for other in self._folder.parent.iterdir():
            if other.stat().st_mtime < time.time() - _KEPT_SECONDS:
                shutil.rmtree(other, ignore_errors=True)
