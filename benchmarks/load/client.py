"""Drafts over REST, outside Locust."""

import json
import time
from http import HTTPStatus
from typing import Any
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from load.records import DRAIN_SECONDS
from load.traffic import JSON, Page


class Client:
    def __init__(self, origin: str, token: str) -> None:
        self._drafts, self._opener = f"{origin}/api/v1/drafts/", build_opener(ProxyHandler({}))
        self._headers = {"Authorization": f"Token {token}", "Content-Type": JSON}

    def submit(self, page: Page) -> str | None:
        """None if the quota is used up."""
        try:
            return str(self._call("", json.dumps(page.fields).encode())["id"])
        except HTTPError as error:
            if error.code != HTTPStatus.TOO_MANY_REQUESTS:
                raise
            return None

    def status(self, draft: str) -> str:
        try:
            return str(self._call(f"{draft}/")["status"])
        except HTTPError as error:
            return f"HTTP {error.code}"

    def seconds_until_done(self, page: Page) -> float:
        start = time.monotonic()
        draft = self.submit(page)
        while (status := self.status(draft) if draft else "refused") != "done":
            if status not in ("queued", "running") or time.monotonic() - start > DRAIN_SECONDS:
                raise SystemExit(f"The draft {page.path} was not done: {status}")
            time.sleep(0.05)
        return time.monotonic() - start

    def _call(self, path: str, body: bytes | None = None) -> Any:
        with self._opener.open(Request(self._drafts + path, body, self._headers), timeout=60) as answer:
            return json.load(answer)
