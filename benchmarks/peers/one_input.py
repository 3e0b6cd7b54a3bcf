"""The least that running examples can cost: one fork for each pair, one input, and no comparison."""

import contextlib
import importlib
import os
import signal
from collections.abc import Iterator, Sequence
from typing import Any


def warm() -> None:
    for name in ("torch", "paddle"):
        importlib.import_module(name)


def run(pairs: Sequence[Sequence[str]]) -> Iterator[int]:
    for pair in pairs:
        if child := os.fork():
            yield os.waitpid(child, 0)[1]
            continue
        signal.alarm(20)
        for name, code in zip(("torch", "paddle"), pair, strict=False):
            with contextlib.suppress(BaseException):
                exec(code, {}, _Names(importlib.import_module(name)))
        os._exit(0)


class _Names(dict[str, Any]):
    def __init__(self, framework: Any) -> None:
        super().__init__({framework.__name__: framework, "nn": framework.nn, "F": framework.nn.functional})
        self._framework = framework

    def __missing__(self, name: str) -> Any:
        return self._framework.randn([3, 4])
