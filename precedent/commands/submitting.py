"""The work of `precedent submit`, apart so that no other command pays for its imports."""

import sys
import time
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import click

from precedent.commands.equiv import is_fault, print_examples
from precedent.commands.following import follower_for
from precedent.commands.json_output import encoded
from precedent.commands.options import COULD_NOT_RUN, FINDINGS
from precedent.commands.output import Output
from precedent.commands.reporting import FORMATS, counted
from precedent.commands.text_output import harmless
from precedent.remote.answers import RemoteError
from precedent.remote.drafts import Submission
from precedent.remote.results import Json, results_of
from precedent.remote.servers import Server
from validator.language import InputError, Language, Text
from validator.project.checker import Checker, Outcome, absolute
from validator.project.plan import Plan, Request
from validator.project.walking import expanded
from validator.reading import read_file
from validator.report import Report, as_json


@dataclass(frozen=True, kw_only=True)
class Order:
    paths: tuple[str, ...]
    server: str | None
    repository: str | None
    device: str
    output: str
    no_wait: bool
    timeout: int
    language: Language


@dataclass
class _Draft:
    path: str
    plan: Plan
    body: dict[str, str]
    submission: Submission
    outcome: Outcome
    examples: list[Json] = field(default_factory=list)

    def fail(self, error: RemoteError) -> None:
        why, url = error.reason, self.submission.url
        if self.submission.id:
            why = Text(f"{why.zh}文稿在 {url}", f"{why.en} The draft is at {url}")
        elif self.submission.is_in_doubt:
            why = Text(
                f"{why.zh}如果文稿已送达，可在 {url} 找到。", f"{why.en} If the draft arrived, it is listed at {url}"
            )
        report = self.outcome.report
        self.outcome.report = replace(report, errors=(*report.errors, why))


def submit_all(order: Order) -> int:
    """The exit status. Nothing is sent unless every file can be read, and the user is logged in to its server."""
    drafts = _prepared(order)
    try:
        given_up: set[Server] = set()
        for draft in drafts:
            _send(draft, order, given_up)
        for draft in drafts:
            if draft.submission.id and not order.no_wait:
                _wait(draft, order)
    except KeyboardInterrupt:
        for draft in drafts:
            if draft.submission.id or draft.submission.is_in_doubt:
                url = draft.submission.url
                _say(draft.path, order, Text(f"服务器会继续处理，请看 {url}", f"The server goes on: see {url}"))
        raise
    _print(drafts, order)
    if any(draft.outcome.report.errors for draft in drafts):
        return COULD_NOT_RUN
    faults = (is_fault(one, draft.plan.settings.fail_on) for draft in drafts for one in draft.examples)
    return FINDINGS if any(faults) or any(draft.outcome.fails for draft in drafts) else 0


def _prepared(order: Order) -> list[_Draft]:
    follower, deadline, drafts = follower_for(order.server, order.language), time.monotonic() + order.timeout, []
    with closing(Checker(Request(repository=order.repository, rules_for=follower))) as checker:
        for path, text in _texts(order.paths).items():
            if not (plan := checker.plan(path)):
                _say(path, order, Text("设置排除了它，未发送。", "The settings exclude it, so it is not sent."))
                continue
            server, file = _logged_in(follower.server(plan.settings.server)), absolute(path)
            place = checker.planner.place(file, plan)
            body = {"path": _label(place.path or path), "content": text, "device": order.device}
            body |= {"repository": place.repository} if place.repository else {}
            submission = Submission(server, order.language, deadline, partial(_say, path, order))
            drafts.append(_Draft(path, plan, body, submission, Outcome(Report(path), rules=plan.rules)))
    return drafts


def _texts(patterns: tuple[str, ...]) -> dict[str, str]:
    texts = {}
    for pattern in patterns:
        path = pattern
        try:
            for path in expanded(pattern):
                texts[path] = read_file(path)
        except InputError as error:
            name = harmless(path)
            raise InputError(Text(f"{name}：{error.reason.zh}", f"{name}: {error.reason.en}")) from error
    return texts


def _label(path: str) -> str:
    """A file name that is not Unicode cannot go into JSON."""
    return path.replace("\\", "/").encode(errors="replace").decode()


def _logged_in(server: Server | None) -> Server:
    if not server:
        raise InputError(
            Text(
                "没有指定服务器：请用 --server、PRECEDENT_SERVER 或设置中的 server。",
                "No server is named: give --server, PRECEDENT_SERVER or the setting `server`.",
            )
        )
    if not server.token:
        login = f"`precedent login {server.address}`"
        raise InputError(
            Text(
                f"你还没有登录 {server.address}，所以什么也没有发送。如果信任它，请运行 {login}。",
                f"You have not logged in to {server.address}, so nothing was sent. If you trust it, run {login}.",
            )
        )
    return server


def _send(draft: _Draft, order: Order, given_up: set[Server]) -> None:
    """A server that stayed down for one draft is not waited for again."""
    try:
        draft.submission.send(draft.body, is_patient=draft.submission.server not in given_up)
    except RemoteError as error:
        if draft.submission.found_it_down:
            given_up.add(draft.submission.server)
        draft.fail(error)
    else:
        _say(draft.path, order, Text(f"已发送：{draft.submission.url}", f"Sent: {draft.submission.url}"))


def _wait(draft: _Draft, order: Order) -> None:
    def read() -> None:
        draft.outcome, draft.examples = results_of(
            draft.submission.state, draft.path, draft.body["content"], draft.plan
        )

    try:
        draft.submission.wait(for_gpu=order.device == "gpu")
        read()
    except RemoteError as error:
        with suppress(RemoteError):  # What had come in by then is still worth showing.
            read()
        draft.fail(error)
    if order.device != "gpu" and any(map(_awaits_gpu, draft.examples)):
        url = draft.submission.url
        _say(draft.path, order, Text(f"GPU 的结论稍后见 {url}", f"A GPU's verdicts are still to come, at {url}"))


def _awaits_gpu(example: Json) -> bool:
    return isinstance(run := example.get("gpu"), dict) and run.get("status") in ("queued", "running")


def _print(drafts: list[_Draft], order: Order) -> None:
    output = Output(order.language, statistics=False, fix_command="precedent check --fix")
    outcomes = list(counted((draft.outcome for draft in drafts), output))
    examples = [example for draft in drafts for example in draft.examples]
    if order.output == "json":
        whole = _json(outcomes, order.language) | {"examples": examples, "drafts": list(map(_draft_json, drafts))}
        sys.stdout.buffer.write(encoded(whole) + b"\n")
        sys.stdout.buffer.flush()
    elif order.no_wait:
        for draft in drafts:
            if draft.submission.id:
                click.echo(draft.submission.url)
    else:
        FORMATS["text"](outcomes, output)
        if examples:
            click.echo()
            print_examples(examples, order.language, hint=False)


def _json(outcomes: list[Outcome], language: Language) -> Json:
    whole: dict[str, Any] = {"findings": [], "reminders": [], "truncated": [], "errors": [], "conventions": {}}
    for outcome in outcomes:
        for key, value in as_json([outcome.report], outcome.rules.rulebook, language).items():
            whole[key] = whole[key] | value if isinstance(value, dict) else whole[key] + value
    return whole


def _draft_json(draft: _Draft) -> Json:
    sent = draft.submission
    return {"path": draft.path, "id": sent.id, "url": sent.id and sent.url, "status": sent.state.get("status")}


def _say(path: str, order: Order, what: Text) -> None:
    click.echo(harmless(f"{path}: {what[order.language]}"), err=True)
