"""Sending a draft to a server, and waiting for its verdicts."""

import time
from collections.abc import Callable
from typing import Any
from uuid import UUID, uuid4

from precedent.remote.answers import NotConnected, RemoteError, parsed
from precedent.remote.client import Call, ask
from precedent.remote.failures import quoted
from precedent.remote.servers import Server
from validator.language import TAGS, Language, Text

PATIENCE_SECONDS = 30
LEAST_PATIENCE_SECONDS = 10
FIRST_PAUSE_SECONDS = 0.25
LONGEST_PAUSE_SECONDS = 3.0
# A minute: longer than a restart, and short enough for whoever has mistyped the address.
RESENDING_PAUSES = (1, 2, 2, *[5] * 11)
NOT_A_DRAFT = Text("回答不是此版本能读懂的文稿。", "The answer is not a draft that this version can read.")
_STATES = {"queued": Text("排队中。", "Queued."), "running": Text("运行中。", "Running.")}


def language_header(language: Language) -> dict[str, str]:
    return {"Accept-Language": TAGS[language]}


class Submission:
    """`say` is told each change of progress. `deadline` is on the monotonic clock."""

    def __init__(self, server: Server, language: Language, deadline: float, say: Callable[[Text], None]) -> None:
        self.server, self._language, self._deadline, self._say = server, language, deadline, say
        self.id: str | None = None
        # Whether the server may hold the draft though it has not said so.
        self.is_in_doubt = False
        # Whether the latest refusal came of a server that was down, rather than of the draft or the user.
        self.found_it_down = False
        # The server's latest account of the draft.
        self.state: dict[str, Any] = {}
        self._said: Text | None = None

    @property
    def url(self) -> str:
        """Its page, or before it has one, the list of the user's drafts."""
        return f"{self.server.address}/drafts/{f'{self.id}/' if self.id else ''}"

    def send(self, draft: dict[str, str], *, is_patient: bool = True) -> None:
        """Each try bears the same key, so the server stores one draft however many of them arrive."""
        key, pauses = {"Idempotency-Key": str(uuid4())}, iter(RESENDING_PAUSES if is_patient else ())
        while not self.id:
            was_in_doubt, self.is_in_doubt = self.is_in_doubt, True
            try:
                self.state = self._ask("drafts/", draft, key)
                self.id, self.is_in_doubt = str(UUID(str(self.state.get("id")))), False
            except ValueError:
                raise RemoteError(NOT_A_DRAFT) from None
            except RemoteError as error:
                self.found_it_down = error.may_pass and error.status != 429
                self.is_in_doubt = was_in_doubt or (self.found_it_down and not isinstance(error, NotConnected))
                if error.status == 429 and error.retry_after is not None:
                    self._pause_after(error, FIRST_PAUSE_SECONDS)
                elif self.found_it_down and error.status != 500 and (pause := next(pauses, None)):
                    self._pause_after(error, pause)
                else:
                    raise

    def wait(self, for_gpu: bool) -> None:
        """Until it is done or has failed. Raises RemoteError when the time is up, or if the server refuses."""
        pause = FIRST_PAUSE_SECONDS
        while True:
            try:
                self.state = self._ask(f"drafts/{self.id}/")
            except RemoteError as error:
                if not error.may_pass:
                    raise
                self._pause_after(error, pause)
            else:
                if not (progress := self._progress(for_gpu)):
                    return
                self._tell(progress)
                if (left := self._deadline - time.monotonic()) <= 0:
                    raise RemoteError(
                        Text("已到 --timeout 的时限，服务器会继续处理。", "--timeout is up. The server goes on.")
                    )
                time.sleep(min(pause, left))
            pause = min(pause * 1.5, LONGEST_PAUSE_SECONDS)

    def _ask(self, path: str, body: Any = None, more_headers: dict[str, str] | None = None) -> dict[str, Any]:
        left = max(round(self._deadline - time.monotonic()), LEAST_PATIENCE_SECONDS)
        patience = PATIENCE_SECONDS if body else min(PATIENCE_SECONDS, left)
        headers = language_header(self._language) | (more_headers or {})
        state = parsed(ask(self.server, Call(path, headers, patience, body)).body)
        if not isinstance(state, dict):
            raise RemoteError(NOT_A_DRAFT)
        return state

    def _progress(self, for_gpu: bool) -> Text | None:
        """None once there is nothing to wait for."""
        try:
            status, examples, why = self.state["status"], self.state["examples"], self.state.get("waits_for")
            if status not in ("done", "failed"):
                said = _STATES.get(status, _STATES["running"])
                if ended := sum(example["verdict"] is not None for example in examples):
                    said = Text(
                        f"已运行 {ended}/{len(examples)} 个示例。", f"{ended} of {len(examples)} examples have run."
                    )
            else:
                runs = [one["gpu"] for one in examples if one.get("gpu")] if for_gpu and status == "done" else []
                if not (waiting := [run for run in runs if run["status"] in _STATES]):
                    return None
                said, why = Text("等待 GPU 的结论。", "Waiting for the GPU's verdicts."), waiting[0]["waits_for"]
            why = quoted(why or "", self.server)
        except (LookupError, TypeError, AttributeError):
            raise RemoteError(NOT_A_DRAFT) from None
        return Text(said.zh + why, f"{said.en} {why}".strip())

    def _pause_after(self, error: RemoteError, pause: float) -> None:
        pause = max(pause, error.retry_after or 0)
        if time.monotonic() + pause > self._deadline:
            raise error
        self._tell(Text(f"{error.reason.zh}稍后重试。", f"{error.reason.en} Trying again."))
        time.sleep(pause)

    def _tell(self, progress: Text) -> None:
        if progress != self._said:
            self._said = progress
            self._say(progress)
