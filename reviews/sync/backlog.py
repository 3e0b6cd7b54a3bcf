"""Which pull requests are still to be asked about, and what."""

from collections.abc import Iterable
from datetime import datetime

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from reviews.models import Comment, PullRequest, Resolved, Sync, SyncedPull, Thread
from reviews.records import CommentRecord, Kind, Outcome, PullRecord, Record
from reviews.sync.cursors import Cursors, Topic, stamp


class Backlog:
    def __init__(self, sync: Sync, cursors: Cursors, since: str) -> None:
        self._sync, self._cursors, self._since = sync, cursors, since
        self._rows = SyncedPull.objects.filter(sync=sync)
        self._pulls = PullRequest.objects.filter(repository=sync.repository_id)

    def due(self, topic: Topic) -> QuerySet[SyncedPull]:
        """The latest change first."""
        rows = self._rows.filter(**{topic.flag: True})
        if self._since:
            rows = rows.exclude(updated_at__lt=self._since)
        if topic is Topic.RESOLUTION:
            pull = {"pull_request__repository": self._sync.repository_id, "pull_request__number": OuterRef("number")}
            rows = rows.filter(Exists(Thread.objects.filter(root__gt=0, **pull)))
        return rows.order_by(F("updated_at").desc(nulls_first=True), "-number")

    def add(self, topic: Topic, numbers: Iterable[int]) -> None:
        if registered := self._register(numbers):
            self._rows.filter(number__in=registered).update(**{topic.flag: True})

    def tick_off(self, topic: Topic, number: int) -> None:
        self._rows.filter(number=number).update(**{topic.flag: False})

    def notice(self, records: list[Record], *, are_changes: bool) -> None:
        """Take note of a page of a listing, once it is stored."""
        if numbers := {record.number for record in records if isinstance(record, CommentRecord)}:
            self.add_unknown_threads(numbers)
        if pulls := {record.number: record.updated_at for record in records if isinstance(record, PullRecord)}:
            self._add_changed(pulls, are_changes)

    def _add_changed(self, pulls: dict[int, datetime | None], are_changes: bool) -> None:
        rows = self._rows.filter(number__in=self._register(pulls))
        changed = [row for row in rows if row.needs_title or row.updated_at != pulls[row.number]]
        if not changed:
            return
        # A comment's deletion shows in no listing of changes, but its pull request may.
        suspects = []
        for row in changed:
            if are_changes or row.updated_at or self._is_after_the_start(pulls[row.number]):
                suspects.append(row.number)
            row.updated_at = pulls[row.number]
        SyncedPull.objects.bulk_update(changed, ["updated_at"])
        numbers = [row.number for row in changed]
        self._rows.filter(number__in=numbers).update(needs_title=False, needs_reviews=True, needs_resolution=True)
        # Listing the inline ones also finds those that were drafted long before their review was submitted.
        self.add(Topic.INLINE, suspects)
        talk = Comment.objects.filter(pull_request__in=self._pulls.filter(number__in=suspects), kind=Kind.CONVERSATION)
        self.add(Topic.CONVERSATION, talk.values_list("pull_request__number", flat=True))
        for topic in (Topic.INLINE, Topic.CONVERSATION):
            self.add_unlisted(topic, Q(number__in=numbers))

    def add_unknown_threads(self, numbers: Iterable[int]) -> None:
        pulls = self._pulls.filter(number__in=self._register(numbers), threads__resolved=Resolved.UNKNOWN)
        self._rows.filter(number__in=pulls.values("number")).update(needs_resolution=True)

    def add_unlisted(self, topic: Topic, among: Q) -> None:
        """Those whose comments may lie beyond the end of a listing that GitHub cuts short."""
        if cut_at := self._cursors.listings[topic].cut_at:
            later = self._pulls.filter(created_at__gt=datetime.fromisoformat(cut_at)).values("number")
            self._rows.filter(among).exclude(number__in=later).update(**{topic.flag: True})

    def add_open(self) -> None:
        """Resolving a thread or editing a summary need not count as a change of the pull request."""
        still_open = self._pulls.filter(outcome=Outcome.OPEN.value).values("number")
        self._rows.filter(number__in=still_open).update(needs_resolution=True, needs_reviews=True)

    def add_all(self) -> None:
        self._rows.update(needs_resolution=True, needs_reviews=True)

    def _is_after_the_start(self, time: datetime | None) -> bool:
        history = self._cursors.listings[Topic.INLINE].history
        return bool(time and history and history.began and stamp(time) > history.began)

    def _register(self, numbers: Iterable[int]) -> set[int]:
        wanted = set(numbers)
        new = wanted - set(self._rows.filter(number__in=wanted).values_list("number", flat=True))
        SyncedPull.objects.bulk_create(
            SyncedPull(sync=self._sync, number=number, needs_title=True, needs_resolution=True, needs_reviews=True)
            for number in new
        )
        return wanted
