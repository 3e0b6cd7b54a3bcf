"""Users who keep asking, whatever is down."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from .answers import Answers
from .users import UNDISTURBED, Users

DOORS = ("validate", "page", "health")
PAUSE_SECONDS = 0.25


@contextmanager
def probing(answers: Answers, users: Users) -> Iterator[None]:
    def probe(door: str, path: str, headers: dict[str, str], body: dict[str, Any]) -> None:
        while not stopping.wait(PAUSE_SECONDS):
            answers.ask(door, path, headers, **body)

    draft = {"path": "guide.md", "content": "# 安装\n\n请先安装,再运行。\n"}
    requests: list[tuple[Any, ...]] = [
        ("/api/v1/validate/", users.bearing(UNDISTURBED), {"json": draft}),
        ("/drafts/", users.as_maintainer, {}),
        ("/healthz", {}, {}),
    ]
    stopping = threading.Event()
    for door, request in zip(DOORS, requests, strict=True):
        threading.Thread(target=probe, args=[door, *request], daemon=True).start()
    try:
        yield
    finally:
        stopping.set()
