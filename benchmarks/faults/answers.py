"""Every request of the drill, and what came of it."""

import time
from typing import Any, NamedTuple

import httpx

PATIENCE_SECONDS = 60

OK, UNAVAILABLE, NO_CONNECTION, BROKER_DOWN = "ok", "503", "no connection", "ok, broker down"


class Answer(NamedTuple):
    door: str
    began: float
    ended: float
    outcome: str


class Answers:
    def __init__(self, origin: str) -> None:
        # A connection for each request, so that none fails for an outage that is over.
        limits = httpx.Limits(max_keepalive_connections=0)
        self._client = httpx.Client(base_url=origin, timeout=PATIENCE_SECONDS, limits=limits, trust_env=False)
        self.all: list[Answer] = []

    def ask(self, door: str, path: str, headers: dict[str, str], **body: Any) -> httpx.Response | None:
        """With a body, it is a POST."""
        began, response = time.monotonic(), None
        try:
            response = self._client.request(
                "POST" if body else "GET", path, headers=headers, params={"lang": "en"}, **body
            )
            outcome = _outcome(door, response)
        except httpx.TimeoutException:
            outcome = "no answer in time"
        except httpx.TransportError:
            outcome = NO_CONNECTION
        self.all.append(Answer(door, began, time.monotonic(), outcome))
        return response

    def since(self, moment: float) -> set[tuple[str, str]]:
        """Each door's outcomes, of the requests that began later."""
        return {(one.door, one.outcome) for one in self.all[:] if one.began > moment}


def _outcome(door: str, response: httpx.Response) -> str:
    if response.status_code == 503 and "Retry-After" in response.headers and "its database" in response.text:
        return UNAVAILABLE
    if response.status_code != {"submit": 202, "upload": 302}.get(door, 200):
        return f"unexpected {response.status_code}"
    if door == "validate" and not response.json()["findings"]:
        return "no findings"
    return BROKER_DOWN if door == "health" and response.json().get("broker") == "down" else OK
