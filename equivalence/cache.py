"""Verdicts kept between runs, by content and versions. A damaged or read-only cache only costs time."""

import contextlib
import hashlib
import json
from pathlib import Path

from equivalence.machine import start_cache
from equivalence.pair import Device, Pair
from equivalence.runner import engine_version
from equivalence.verdict import Verdict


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
                start_cache(self._folder)
            # A write that is cut short is not JSON, and so reads as a miss.
            self._entry(pair).write_text(json.dumps(verdict.to_data()))

    def _entry(self, pair: Pair) -> Path:
        return self._folder / hashlib.blake2b(json.dumps([self._device, *pair]).encode(), digest_size=16).hexdigest()
