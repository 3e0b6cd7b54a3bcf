"""Showing threads and comments. Every field of theirs is a stranger's text, links included."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from django import template
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from frontend import comment_text
from frontend.hunks import hunk_of
from reviews import selectors
from reviews.models import Comment, PullRequest, Thread
from reviews.summaries import Opening, ThreadSummary, summarise

register = template.Library()

_WEB_ADDRESS = re.compile(r"https?://\S+", re.IGNORECASE)
_ROLES = {
    "owner": _("Owner"),
    "member": _("Member"),
    "collaborator": _("Collaborator"),
    "contributor": _("Contributor"),
    "first_time_contributor": _("First-time contributor"),
    "first_timer": _("First-time contributor"),
}
_VERDICTS = {
    "approved": _("Approved"),
    "changes_requested": _("Changes requested"),
    "dismissed": _("Review dismissed"),
}


@register.inclusion_tag("frontend/_discussion.html")
def discussion(thread: Thread, *, brief: bool = False) -> dict[str, Any]:
    """A thread's hunk and comments. `brief` leaves the folded lines to the thread's own page."""
    return {
        "thread": thread,
        "brief": brief,
        "hunk": hunk_of(thread),
        "is_first_comment_missing": selectors.is_first_comment_missing(thread),
    }


@register.inclusion_tag("frontend/_comment.html")
def said(entry: Comment | PullRequest, replaced: Sequence[str] = ()) -> dict[str, Any]:
    """A comment, or a pull request's description."""
    context = {"entry": entry, "body": _body(entry, replaced)}
    if isinstance(entry, PullRequest):
        return context
    return {**context, "comment": entry, "role": _ROLES.get(entry.role), "verdict": _VERDICTS.get(entry.verdict)}


def _body(entry: Comment | PullRequest, replaced: Sequence[str]) -> SafeString | None:
    if not entry.body.strip():
        return None
    if selectors.is_markdown(entry):
        return comment_text.markdown_html(entry.body, replaced)
    return comment_text.plain_html(entry.body, replaced)


@register.filter
def summary(thread: Thread) -> ThreadSummary:
    return summarise(thread, list(thread.comments.all()))


@register.filter
def excerpt(opening: Opening) -> str:
    return comment_text.excerpt(opening.body, is_markdown=opening.is_markdown)


@register.filter
def is_new_to(thread: Thread, shown: set[int]) -> bool:
    """True only the first time, since both sides of a dispute often cite one thread."""
    is_new = thread.pk not in shown
    shown.add(thread.pk)
    return is_new


@register.filter
def moment(time: datetime) -> SafeString:
    """A list has one in each row, and Django's `date` filter is slow."""
    time = time.astimezone(UTC)
    return SafeString(f'<time datetime="{time.isoformat()}">{time:%Y-%m-%d %H:%M} UTC</time>')


@register.filter
def web_address(url: str) -> str:
    return url if _WEB_ADDRESS.fullmatch(url) else ""


@register.filter
def place(thread: Thread | ThreadSummary) -> str:
    """Such as `docs/index.md:3–5`, as far as it is known."""
    if not (thread.path and thread.line):
        return thread.path
    first = f"{thread.start_line}–" if thread.start_line and thread.start_line < thread.line else ""
    return f"{thread.path}:{first}{thread.line}"
