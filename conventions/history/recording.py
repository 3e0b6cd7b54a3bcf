"""Turning whatever a block of code does to some entries into revisions."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from datetime import datetime

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone

from conventions import selectors
from conventions.history import snapshots
from conventions.models import Convention, Dispute, Revision
from conventions.selectors import Row
from jobs.locks import exclusively
from reviews.text import storable
from validator.language import Text
from validator.rulebook import Entry

# Any number, as long as every process uses the same.
_LOCK = 0x72756C65

# An entry's kind and primary key.
Key = tuple[str, int]


@dataclass(frozen=True)
class Stamp:
    author: User | None
    note: Text
    source: Revision.Source = Revision.Source.MAINTAINER
    time: datetime | None = None


UNRECORDED = Stamp(None, Text("在修改历史之外所做的修改", "Changed outside the history"))

_enclosing: ContextVar["Recording | None"] = ContextVar("recording", default=None)


def locked() -> AbstractContextManager[None]:
    """One writer at a time: an id is checked against all entries, and a convention's change can change disputes."""
    return exclusively(_LOCK)


def key_of(row: Row) -> Key:
    return "convention" if isinstance(row, Convention) else "dispute", row.pk


def revisions_of(key: Key) -> QuerySet[Revision]:
    """Newest first."""
    return Revision.objects.filter(kind=key[0], entry_pk=key[1])


def row_of(key: Key) -> Row | None:
    return selectors.rows_of(key[0]).filter(pk=key[1]).first()


def record(key: Key, known: Entry | None, now: Entry | None, stamp: Stamp) -> Revision | None:
    """A revision, if the entry differs from its last one or, where it has none, from `known`."""
    last = revisions_of(key).first()
    before = snapshots.load(last.after) if last else known
    if snapshots.same(before, now) or not (entry := now or before):
        return None
    return Revision.objects.create(
        kind=key[0],
        entry_pk=key[1],
        slug=entry.id,
        before=snapshots.dump(before),
        after=snapshots.dump(now),
        source=stamp.source,
        author=stamp.author,
        author_name=stamp.author.get_username() if stamp.author else "",
        note_zh=storable(stamp.note.zh),
        note_en=storable(stamp.note.en),
        created_at=stamp.time or timezone.now(),
    )


class Recording:
    def __init__(self, stamp: Stamp, outer: "Recording | None") -> None:
        self.stamp, self._outer = stamp, outer
        self._before: dict[Key, Entry | None] = {}
        self._causes: dict[Key, Key] = {}

    def watch(self, key: Key) -> None:
        """Before the entry changes."""
        if key in self._before:
            return
        row = row_of(key)
        self._before[key] = now = row.as_value() if row else None
        # What happened to it since its last revision is not this author's doing.
        if self._outer and key in self._outer._before:
            record(key, self._outer._before[key], now, self._outer.stamp)
        else:
            record(key, selectors.shipped_value(row) if row else None, now, UNRECORDED)
        if isinstance(row, Convention):
            for dispute in Dispute.objects.filter(conventions=row).only("pk"):
                self._causes[key_of(dispute)] = key
                self.watch(key_of(dispute))

    def finish(self) -> None:
        made = {key: record(key, before, _settled(key, before), self.stamp) for key, before in self._before.items()}
        for key, cause in self._causes.items():
            if effect := made[key]:
                Revision.objects.filter(pk=effect.pk).update(cause=made[cause])


@contextmanager
def recording(keys: Iterable[Key], stamp: Stamp) -> Iterator[None]:
    with locked():
        current = Recording(stamp, _enclosing.get())
        for key in keys:
            current.watch(key)
        token = _enclosing.set(current)
        try:
            yield
        finally:
            _enclosing.reset(token)
        current.finish()


def created(row: Row) -> None:
    """Tell the enclosing recording of an entry that it could not watch, because it did not exist."""
    current = _enclosing.get()
    assert current
    current._before.setdefault(key_of(row), None)


def keeping_former_ids(entry: Entry, before: Entry | None) -> Entry:
    """Every id that an entry has had keeps leading to it."""
    earlier = (*before.former_ids, before.id) if before else ()
    return replace(entry, former_ids=tuple(id for id in dict.fromkeys((*entry.former_ids, *earlier)) if id != entry.id))


def _settled(key: Key, before: Entry | None) -> Entry | None:
    if (row := row_of(key)) is None:
        return None
    now = row.as_value()
    if before and before.id != now.id:
        now = keeping_former_ids(now, before)
        type(row).objects.filter(pk=row.pk).update(former_ids=list(now.former_ids))
    return now
