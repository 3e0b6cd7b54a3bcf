"""PyTorch and Paddle, which only running examples needs."""

from collections.abc import Mapping
from pathlib import Path

PINS = "requirements/examples.txt"
SIZES = (
    "Their CPU builds are 0.4 GB to download and 1.7 GB on disk. On Linux, pip normally takes PyTorch's CUDA build,\n"
    "which makes that 3 GB to download, and more on disk."
)
FAILED = (
    "Could not install PyTorch and Paddle, so no example will run. If pip speaks of conflicting versions,\n"
    "it could not reach its index, or there is no wheel for {machine}.\n"
    "The next run tries again."
)


def is_any_in(installed: Mapping[str, str]) -> bool:
    return not {"torch", "paddlepaddle", "paddlepaddle-gpu"}.isdisjoint(installed)


def lacking(root: Path, installed: Mapping[str, str]) -> list[str]:
    """What pip must be asked for. A build that is already there is not named, so pip leaves it and its libraries."""
    lines = (root / PINS).read_text().splitlines()
    names = []
    for name in ("torch", "paddlepaddle"):
        version = installed.get(name, "").partition("+")[0]  # 2.13.0+cpu is a build of 2.13.0.
        if f"{name}=={version}" not in lines and f"{name}-gpu" not in installed:
            names.append(name)
    return names
