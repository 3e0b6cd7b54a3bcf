"""The engine as its callers use it. Importing this needs neither NumPy nor a framework."""

import hashlib
import os
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import Self

from equivalence.errors import Unavailable
from equivalence.language import Text
from equivalence.pair import Device, Pair
from equivalence.sandbox import Limits, Sandbox, Templates, missing_sandbox
from equivalence.sandbox.limits import GIB
from equivalence.sandbox.probe import NO_FORK
from equivalence.verdict import Verdict

_DISTRIBUTIONS = ("torch", "paddlepaddle", "paddlepaddle-gpu", "numpy")
NO_FRAMEWORKS = Text(
    '没有安装 PyTorch 和 Paddle。请运行不带 --lite 的 scripts/run，或在仓库中运行 pip install ".[examples]"。',
    'PyTorch and Paddle are not installed. Run scripts/run without --lite, or pip install ".[examples]" in the '
    "checkout.",
)
_NO_CARD = Text("这台机器没有 NVIDIA GPU。", "This machine has no NVIDIA GPU.")
_NO_GPU_BUILD = Text(
    "PyTorch 和 Paddle 都无法使用 GPU：请安装至少一个框架的 CUDA 版本，并检查驱动。",
    "Neither PyTorch nor Paddle can use the GPU: install a CUDA build of at least one, and check the driver.",
)
# CUDA's libraries alone take gigabytes of the host's memory, and start threads.
_ON_GPU = Limits(seconds=90, memory=12 * GIB, processes=256)


class Runner:
    """One sandbox, which begins to warm up at once. Several threads may judge pairs in it."""

    def __init__(
        self,
        device: Device = "cpu",
        *,
        isolated: bool = True,
        limits: Limits | None = None,
        templates: Templates | None = None,
    ) -> None:
        self.device = device
        self._sandbox = Sandbox(
            "equivalence.inside.entry:run_half",
            # CUDA does not survive a fork, and importing a GPU build may start it.
            warm="equivalence.inside.entry:warm" if device == "cpu" else None,
            limits=limits or (Limits() if device == "cpu" else _ON_GPU),
            gpu=device == "gpu",
            isolated=isolated,
            templates=templates,
        )

    def judge(self, pair: Pair) -> Verdict:
        """Raises Unavailable if the sandbox cannot start or was closed, or if a GPU run found no GPU."""
        if not has_frameworks():
            raise Unavailable(NO_FRAMEWORKS)
        from equivalence.judging import judge

        verdict = judge(pair, self._sandbox, self.device)
        devices = [platform.device for platform in verdict.ran_on.values()]
        if self.device == "gpu" and devices == ["cpu", "cpu"]:
            raise Unavailable(_NO_GPU_BUILD)
        return verdict

    def close(self) -> None:
        self._sandbox.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def unavailable(device: Device = "cpu", *, isolated: bool = True) -> Text | None:
    """Why examples cannot run here, as far as can be told without starting the frameworks."""
    if not hasattr(os, "fork"):  # First, or gigabytes would be installed in vain.
        return NO_FORK
    if not has_frameworks():
        return NO_FRAMEWORKS
    if device == "gpu" and not gpu_present():
        return _NO_CARD
    return missing_sandbox() if isolated else None


def gpu_present() -> bool:
    is_hidden = os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1")
    return not is_hidden and (any(Path("/dev").glob("nvidia[0-9]*")) or Path("/dev/dxg").exists())


@cache
def engine_version() -> str:
    """It changes with the engine's code and with the frameworks, and so with whatever decides a verdict."""
    digest = hashlib.blake2b(digest_size=16)
    for file in sorted(Path(__file__).parent.rglob("*.py")):
        digest.update(file.read_bytes())
    for name in _DISTRIBUTIONS:
        digest.update(" ".join([name, *(one.version for one in metadata.distributions(name=name))]).encode())
    return digest.hexdigest()


def has_frameworks() -> bool:
    return all(map(find_spec, ("numpy", "torch", "paddle")))
