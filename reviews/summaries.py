"""What a list shows of a thread: small enough to keep, and quick to show."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from django.urls import reverse

from reviews.models import Comment, Resolved, Thread
from reviews.selectors import is_markdown

MAX_OPENING = 2000


class Opening(NamedTuple):
    """The start of the first comment."""

    author: str
    is_bot: bool
    created_at: datetime | None
    body: str
    is_markdown: bool


class ThreadSummary(NamedTuple):
    id: int
    root: int
    repository: str
    pull_request: int
    path: str
    start_line: int | None
    line: int | None
    resolved: str
    comments: int
    opening: Opening | None

    def get_absolute_url(self) -> str:
        return reverse("thread", args=[self.id])

    def get_pull_request_url(self) -> str:
        return reverse("pull-request", args=[*self.repository.split("/"), self.pull_request])

    def get_resolved_display(self) -> str:
        return str(Resolved(self.resolved).label)


def summarise(thread: Thread, comments: Sequence[Comment], most_said: int = MAX_OPENING) -> ThreadSummary:
    opening = None
    if comments:
        first = comments[0]
        opening = Opening(first.author, first.is_bot, first.created_at, first.body[:most_said], is_markdown(first))
    pull = thread.pull_request
    place = thread.path, thread.start_line, thread.line
    return ThreadSummary(
        thread.pk, thread.root, thread.repository.name, pull.number, *place, thread.resolved, len(comments), opening
    )
