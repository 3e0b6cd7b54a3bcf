"""Judging the many pairs of one command: in one sandbox, on every core, and each pair once."""

import threading
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Self

from equivalence.cache import VerdictCache
from equivalence.errors import Unavailable
from equivalence.machine import cores
from equivalence.pair import Device, Pair
from equivalence.runner import Runner, unavailable
from equivalence.sandbox.owner import CLOSED
from equivalence.verdict import Verdict

_MAX_AT_ONCE = 8


class Batch:
    """No sandbox starts until a pair is missing from the cache."""

    def __init__(self, device: Device, cache: Path | None, *, isolated: bool = True) -> None:
        if reason := unavailable(device, isolated=isolated):
            raise Unavailable(reason)
        self._device, self._isolated = device, isolated
        self._cache = VerdictCache(cache, device) if cache else None
        self._pool = ThreadPoolExecutor(min(cores(), _MAX_AT_ONCE if device == "cpu" else 2))
        self._asked: dict[Pair, Future[Verdict]] = {}
        self._lock = threading.Lock()
        self._runner: Runner | None = None
        self._is_closed = False

    def start(self, pairs: Iterable[Pair]) -> None:
        for pair in pairs:
            if pair not in self._asked:
                self._asked[pair] = self._pool.submit(self._judge, pair)

    def verdict_of(self, pair: Pair) -> Verdict:
        """Waits for it. Raises Unavailable if the sandbox cannot start."""
        self.start([pair])
        return self._asked[pair].result()

    def _judge(self, pair: Pair) -> Verdict:
        if self._cache and (known := self._cache.get(pair)):
            return known
        with self._lock:
            if self._is_closed:
                raise Unavailable(CLOSED)
            runner = self._runner = self._runner or Runner(self._device, isolated=self._isolated)
        verdict = runner.judge(pair)
        if self._cache:
            self._cache.put(pair, verdict)
        return verdict

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
        with self._lock:
            self._is_closed = True
            if self._runner:
                self._runner.close()
        self._pool.shutdown()
