"""Marking a finding useful or wrong. A person has one voice for each finding, and can change it."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from conventions.models import Convention
from conventions.selectors import rulebook_for
from drafts.excerpts import Excerpt, excerpt
from drafts.models import Mark, Voice
from drafts.quota import DAY, check_rate
from drafts.visitors import network_of
from reviews.selectors import Viewer
from reviews.text import storable
from validator.language import Text
from validator.report import Finding

MAX_REMARK_LENGTH = 1000
MAX_MESSAGE_LENGTH = 500
VISITOR_VOICES_A_DAY = 200
USER_VOICES_A_DAY = 2000


class NoSuchConvention(Exception):
    """It was deleted since the check, or this person may not see it."""


@dataclass(frozen=True)
class Subject:
    """A finding as its reader saw it. It stays the same finding when the lines around it change."""

    convention: str
    excerpt: Excerpt
    message: Text
    found_at: datetime

    @classmethod
    def of(cls, finding: Finding, lines: Sequence[str], found_at: datetime) -> "Subject":
        zh, en = (storable(text[:MAX_MESSAGE_LENGTH]) for text in (finding.message.zh, finding.message.en))
        return cls(finding.convention, excerpt(lines, finding.region), Text(zh, en), found_at)

    @cached_property
    def digest(self) -> str:
        return _digest(*astuple(self.excerpt), self.message.en)


@dataclass(frozen=True)
class Voter:
    """A visitor is known by their address: a cookie could be dropped before each click."""

    user: Viewer
    address: str

    @property
    def digest(self) -> str:
        return _digest("user", str(self.user.pk)) if self.user.is_authenticated else _digest(network_of(self.address))


def give(voter: Voter, subject: Subject, mark: str, remark: str | None = None) -> Voice:
    """With no `remark`, an earlier one stays unless the mark changes. Only `wrong` stores anything of the draft."""
    entry = rulebook_for(voter.user).convention(subject.convention)
    row = entry and Convention.objects.filter(slug=entry.id).values_list("pk", flat=True).first()
    if not row:
        raise NoSuchConvention(_("This convention has since been removed."))
    identity: dict[str, Any] = {"voter": voter.digest, "convention_id": row, "finding": subject.digest}
    earlier = Voice.objects.filter(**identity).first()
    if earlier is None:
        _check_room(voter)
    if remark is None:
        remark = earlier.remark if earlier and earlier.mark == mark else ""
    shown = {"excerpt": astuple(subject.excerpt), "zh": subject.message.zh, "en": subject.message.en}
    said = {
        "user": voter.user if isinstance(voter.user, User) else None,
        "mark": mark,
        "remark": storable(remark),
        "shown": shown if mark == Mark.WRONG else {},
        "found_at": max(subject.found_at, earlier.found_at) if earlier else subject.found_at,
        "marked_at": timezone.now(),
    }
    return Voice.objects.update_or_create(defaults=said, **identity)[0]


def marks_of(voter: Voter, conventions: Iterable[str]) -> dict[tuple[str, str], str]:
    """What this person has said so far, by the convention's id and the subject's digest."""
    voices = Voice.objects.filter(voter=voter.digest, convention__slug__in=set(conventions))
    return {(id, finding): mark for id, finding, mark in voices.values_list("convention__slug", "finding", "mark")}


def _check_room(voter: Voter) -> None:
    limit = USER_VOICES_A_DAY if voter.user.is_authenticated else VISITOR_VOICES_A_DAY
    message = _("You have reached the limit on findings marked in 24 hours (%(limit)d). Try again in %(wait)d min.")
    check_rate(Voice.objects.filter(voter=voter.digest), "marked_at", limit, DAY, message)


def _digest(*parts: str) -> str:
    return salted_hmac(__name__, json.dumps(parts), algorithm="sha256").hexdigest()[:32]
