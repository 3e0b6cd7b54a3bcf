"""What checking and running both ask of the machine. It lives in the lowest layer so that both can."""

import os
import time
from pathlib import Path

_KEPT_SECONDS = 7 * 24 * 3600


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def start_cache(folder: Path) -> None:
    """Make this version's folder, and clear out those beside it that no version has added to for a week."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for other in folder.parent.iterdir():
        if other.stat().st_mtime < time.time() - _KEPT_SECONDS:
            import shutil  # Slow to import, and seldom needed.

            shutil.rmtree(other, ignore_errors=True)
