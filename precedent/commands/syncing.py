"""A sync as the terminal sees it. Importing this needs Django."""

import json
import sys
import time
from datetime import date, datetime

import click
from django.conf import settings

from precedent.commands.options import FINDINGS
from reviews.github.errors import GitHubError
from reviews.github.ours import site
from reviews.sync import status
from reviews.sync.lock import NotHeld
from reviews.sync.runs import Run
from reviews.sync.session import Caller, Progress
from reviews.tally import Tally
from validator.language import InputError, Language, Text, joined

# Between two reports of progress.
TERMINAL_SECONDS = 0.2
LOG_SECONDS = 30

_TWO_NUMBERS = Text("网址和 --pr 指定了不同的 PR。", "The URL and --pr name different pull requests.")
_ONE_IS_WHOLE = Text(
    "单个 PR 总是完整获取，不能与 --since 同用。", "A single pull request is taken whole, so --since does not apply."
)
_TRY_A_TOKEN = Text(
    "在 PRECEDENT_GITHUB_TOKEN 中设置令牌可以提高限额。", "A token in PRECEDENT_GITHUB_TOKEN raises the limit."
)
_MAY_STOP = Text("可以按 Ctrl-C 中止，下次同步会接着进行。", "Ctrl-C loses nothing: the next sync resumes.")


class Console(Caller):
    """On a terminal, one line that is rewritten. Anywhere else, a line now and then."""

    def __init__(self, language: Language, *, has_token: bool) -> None:
        self._language, self._has_token = language, has_token
        self._is_terminal = sys.stderr.isatty()
        self._shown_at: float | None = None

    def report(self, progress: Progress) -> None:
        pause = TERMINAL_SECONDS if self._is_terminal else LOG_SECONDS
        if progress.finish_at and (self._shown_at is None or time.monotonic() - self._shown_at >= pause):
            self._shown_at = time.monotonic()
            line = status.progress(progress.done, progress.steps, progress.finish_at)[self._language]
            # With wrapping off, a narrow terminal cuts the line instead of filling up with copies of it.
            click.echo(
                f"\r\x1b[K\x1b[?7l{line}\x1b[?7h" if self._is_terminal else line, err=True, nl=not self._is_terminal
            )

    def wait_for_limit(self, seconds: float, until: datetime) -> None:
        self.say(joined(status.waiting(until), _MAY_STOP, *([] if self._has_token else [_TRY_A_TOKEN])))
        self.sleep(seconds)

    def say(self, text: Text) -> None:
        self.clear()
        click.echo(text[self._language], err=True)

    def clear(self) -> None:
        if self._is_terminal:
            click.echo("\r\x1b[K", err=True, nl=False)


def run_sync(
    target: str, since: date | None, number: int | None, *, is_full: bool, as_json: bool, language: Language
) -> None:
    try:
        name, number = _chosen(target, number, since)
    except InputError as error:
        raise click.ClickException(error.reason[language]) from None
    console = Console(language, has_token=bool(settings.GITHUB_TOKEN))
    run, errors = Run(console), []
    try:
        if number:
            run.sync_pull(name, number)
        else:
            run.sync(name, since=since, is_full=is_full)
    except (GitHubError, NotHeld) as error:
        errors.append(error.reason[language])
    finally:
        console.clear()
    for text in (*run.tally.problems, *run.tally.notices):
        console.say(text)
    if as_json:
        click.echo(json.dumps(run.tally.as_json(language) | {"errors": errors}))
    elif not errors or run.tally != Tally():
        click.echo(run.tally.summary()[language])
    if errors:
        raise click.ClickException(errors[0])
    if run.tally.skipped:
        sys.exit(FINDINGS)


def _chosen(target: str, number: int | None, since: date | None) -> tuple[str, int | None]:
    name, linked = site().target(target)
    if linked and number and linked != number:
        raise InputError(_TWO_NUMBERS)
    if since and (linked or number):
        raise InputError(_ONE_IS_WHOLE)
    return name, linked or number
