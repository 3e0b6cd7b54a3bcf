"""Locust's users. They draw on the plan that mix.py wrote, and note each answer. It imports nothing of Precedent's."""

import json
import os
import random
import time
from itertools import accumulate, count
from pathlib import Path
from typing import Any

from locust import FastHttpUser, events

FOLDER = Path(os.environ["LOAD_FOLDER"])
PLAN = json.loads((FOLDER / "plan.json").read_text())
WEIGHTS = list(accumulate(kind["percent"] for kind in PLAN["kinds"]))
CSRF = "a" * 32

_numbers = count()
_answers = (FOLDER / "answers.jsonl").open("w")
events.quit.add_listener(lambda **_: _answers.close())


def _ask(client: Any, name: str, path: str, body: str, headers: dict[str, str]) -> None:
    start = time.monotonic()
    answer = client.request(
        "POST" if body else "GET", path, name=name, data=body or None, headers=headers, allow_redirects=False
    )
    end, status = time.monotonic(), answer.status_code or 0
    detail = answer.json()["id"] if status == 202 else "" if status == 200 else f"{path[:200]} {answer.text!s:.200}"
    _answers.write(json.dumps([name, path, start, end, status, detail]) + "\n")


class Person(FastHttpUser):  # type: ignore[misc]
    """Asks again as soon as it has its answer."""

    def on_start(self) -> None:
        number = next(_numbers)
        self.chance, self.account = random.Random(number), PLAN["accounts"][number]
        self.is_signed_in = number % 2 == 1
        self.language = "en" if number % 3 == 0 else "zh-CN"

    def ask(self) -> None:
        [kind] = self.chance.choices(PLAN["kinds"], cum_weights=WEIGHTS)
        path, body, content_type = self.chance.choice(kind["requests"])
        headers = {"Accept-Language": self.language, "Accept-Encoding": "gzip", "Content-Type": content_type}
        if not path.startswith("/api/"):
            session = f"; precedent_session={self.account['session']}" if self.is_signed_in else ""
            headers |= {"Cookie": f"precedent_csrf={CSRF}{session}", "X-CSRFToken": CSRF}
        elif self.is_signed_in or kind["group"] == "submitting":
            headers["Authorization"] = f"Token {self.account['token']}"
        self.client.cookiejar.clear()
        _ask(self.client, kind["name"], path, body, headers)

    tasks = (ask,)
