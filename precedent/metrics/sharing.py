"""Adding up the counts of several web processes, which the client does through files in one folder."""

import os
import shutil
import tempfile
from pathlib import Path

FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"
_PREFIX = "precedent-metrics-"


def begin(parent: str | None = None) -> None:
    """Call this in the process that starts the others, before anything imports the client."""
    # gunicorn reads its configuration again on SIGHUP, and the counts must go on.
    if not _is_ours():
        os.environ[FOLDER_VARIABLE] = tempfile.mkdtemp(prefix=f"{_PREFIX}{os.getpid()}-", dir=parent)


def end() -> None:
    if _is_ours():
        shutil.rmtree(os.environ.pop(FOLDER_VARIABLE), ignore_errors=True)


def _is_ours() -> bool:
    return Path(os.environ.get(FOLDER_VARIABLE, "")).name.startswith(f"{_PREFIX}{os.getpid()}-")
