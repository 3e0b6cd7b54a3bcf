"""Contributors who submit drafts, and a maintainer who uploads reviews."""

import json
import secrets
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Self
from uuid import uuid4

import httpx

from stack import Stack, StackError

from .answers import Answers
from .material import Text
from .waiting import until

CONTRIBUTORS = 8
UNDISTURBED = "undisturbed"

_ACCOUNTS = """
import json
from django.contrib.auth.models import User
from django.test import Client
from api.tokens import issue_to
client = Client()
client.force_login(User.objects.create_superuser("maintainer"))
print(json.dumps([{{name: issue_to(name) for name in {names!r}}}, client.session.session_key]))
"""


@dataclass
class Submission:
    author: str
    text: Text
    key: str = field(default_factory=lambda: str(uuid4()))
    id: str = ""
    tries: int = 0


class Users:
    def __init__(self, stack: Stack, answers: Answers) -> None:
        self._answers = answers
        self.contributors = [f"contributor-{number}" for number in range(CONTRIBUTORS)]
        script = _ACCOUNTS.format(names=[UNDISTURBED, *self.contributors])
        made = stack.run("web", "precedent", "manage", "shell", "-v0", "-c", script)
        if made.returncode:
            raise StackError(f"The accounts could not be made:\n{made.stderr}")
        self._tokens, session = json.loads(made.stdout)
        csrf = secrets.token_hex(16)
        self.as_maintainer = {"Cookie": f"precedent_session={session}; precedent_csrf={csrf}", "X-CSRFToken": csrf}
        self._senders: list[threading.Thread] = []
        self._leaving = threading.Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self._leaving.set()

    def bearing(self, name: str) -> dict[str, str]:
        return {"Authorization": f"Token {self._tokens[name]}"}

    def post(self, submission: Submission) -> httpx.Response | None:
        headers = self.bearing(submission.author) | {"Idempotency-Key": submission.key}
        body = {**submission.text._asdict(), "device": "cpu"}
        return self._answers.ask("submit", "/api/v1/drafts/", headers, json=body)

    def submit(self, submission: Submission) -> None:
        """As `precedent submit` does: again under the same key, while the server is down."""
        while not self._leaving.is_set():
            submission.tries += 1
            response = self.post(submission)
            if response is not None and response.status_code != 503:
                submission.id = response.json()["id"] if response.status_code == 202 else ""
                return
            time.sleep(0.5)

    def submit_meanwhile(self, *submissions: Submission) -> None:
        for submission in submissions:
            self._senders.append(threading.Thread(target=self.submit, args=[submission], daemon=True))
            self._senders[-1].start()

    def wait_for_answers(self) -> None:
        until("an answer to every submission", lambda: not any(one.is_alive() for one in self._senders))

    def result(self, submission: Submission) -> dict[str, Any]:
        response = self._answers.ask("draft", f"/api/v1/drafts/{submission.id}/", self.bearing(submission.author))
        with suppress(ValueError):
            return dict(response.json()) if response is not None else {}
        return {}

    def upload(self, export: bytes) -> None:
        self._answers.ask("upload", "/uploads/", self.as_maintainer, files={"files": ("export.json", export)})
