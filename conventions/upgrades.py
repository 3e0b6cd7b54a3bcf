"""Conflicts: the catalogue has changed an entry that was also changed here."""

import json
from dataclasses import replace
from typing import Any

from django.contrib.auth.models import User
from django.utils import timezone

from conventions import editing, experiments, selectors
from conventions.editing.rows import owners_of_ids
from conventions.history import snapshots
from conventions.history.diffs import Difference, differences
from conventions.history.recording import Stamp, key_of, locked, recording, row_of
from conventions.models import Dispute, Proposal
from conventions.selectors import Row
from validator.language import Text
from validator.rulebook import Entry, to_data

_BOTH_CHANGED = Text(
    "内置目录修改了这个条目，而它在本站也被修改过。目前生效的是本站的版本。",
    "The catalogue has changed this entry, which was also edited here. Ours stays in force for now.",
)
_SAME_ID = Text(
    "内置目录新增的条目使用了本站已在用的标识。目前生效的是本站的版本。",
    "The catalogue has a new entry under an id that is already in use here. Ours stays in force for now.",
)
_DECIDED = Text("这个冲突已经处理过，或它的条目已被删除。", "This conflict has been decided, or its entry deleted.")
_OVERLAP = Text("两边修改了同一个字段，只能二选一。", "Both sides changed the same field, so one has to be chosen.")
_ABSENT = object()


def report(row: Row, theirs: Entry) -> Proposal | None:
    """The conflict's place in the inbox, or None if this very version of the catalogue's entry has been declined."""
    about = {"kind": Proposal.Kind.CONFLICT, key_of(row)[0]: row}
    last = Proposal.objects.filter(**about, details__id=theirs.id).order_by("pk").last()
    if last and snapshots.same(_theirs(last), theirs):
        return last if last.state == Proposal.State.OPEN else None
    proposal = last if last and last.state == Proposal.State.OPEN else Proposal(**about)
    reason = _BOTH_CHANGED if is_from(row, theirs) else _SAME_ID
    proposal.title, proposal.reason_zh, proposal.reason_en = theirs.id, reason.zh, reason.en
    proposal.details = {"id": theirs.id, "catalogue": snapshots.dump(theirs)}
    proposal.save()
    return proposal


def is_from(row: Row, theirs: Entry) -> bool:
    """Whether the row began as this entry of the catalogue, and does not merely share an id with it."""
    return row.shipped is not None and row.shipped["id"] in (theirs.id, *theirs.former_ids)


def named(content: Entry, theirs: Entry, row: Row | None) -> Entry:
    """With the catalogue's ids, as far as they are free. An id given here stays until the catalogue's changes."""
    taken = owners_of_ids(theirs, row.pk if row else None)
    id = row.slug if row and row.shipped and (row.shipped["id"] == theirs.id or theirs.id in taken) else theirs.id
    former_ids = (*(row.former_ids if row else ()), *theirs.former_ids)
    return replace(content, id=id, former_ids=tuple(one for one in former_ids if one not in taken))


def adopt(theirs: Entry, row: Row | None, stamp: Stamp, content: Entry | None = None) -> Row:
    """Make the row, or a new one, the catalogue's entry. `content` is what it holds instead, where edits are kept."""
    entry = named(content or theirs, theirs, row)
    saved = editing.save(entry, row.pk if row else None, stamp, is_trusted=content is None)
    type(saved).objects.filter(pk=saved.pk).update(shipped=snapshots.as_shipped(theirs))
    return saved


def diff(proposal: Proposal) -> dict[str, list[Difference]]:
    """What each side changed or, with no version in common, what lies between the two."""
    row, theirs = _row(proposal), _theirs(proposal)
    base = selectors.shipped_value(row) if row and is_from(row, theirs) else None
    ours = row.as_value() if row else None
    if base and ours and proposal.state == Proposal.State.OPEN:
        return {"by_catalogue": differences(base, theirs), "here": differences(base, ours)}
    return {"between": differences(ours, theirs)}


def can_take_both(proposal: Proposal) -> bool:
    row = _row(proposal)
    return proposal.state == Proposal.State.OPEN and row is not None and _both(row, _theirs(proposal)) is not None


def take_catalogue(proposal: Proposal, author: User | None) -> None:
    stamp = Stamp(author, Text("采用了内置目录的版本", "Took the catalogue's version"))
    with locked():
        row, theirs = _decide(proposal, Proposal.State.ACCEPTED, author)
        if theirs.id in row.former_ids and not is_from(row, theirs):
            # Ours has moved on to another id, so there is room for both.
            with recording([key_of(row)], stamp):
                row.former_ids.remove(theirs.id)
                row.save(update_fields=["former_ids"])
            saved = adopt(theirs, None, stamp)
        else:
            saved = adopt(theirs, row, stamp)
        if isinstance(saved, Dispute):
            experiments.run_if_changed(saved)


def take_both(proposal: Proposal, author: User | None) -> None:
    """Held to the checks of a save: nobody has tried the two changes together."""
    with locked():
        row, theirs = _decide(proposal, Proposal.State.MERGED, author)
        if (both := _both(row, theirs)) is None:
            raise editing.Refused(_OVERLAP)
        adopt(theirs, row, Stamp(author, Text("合并了内置目录的修改", "Added the catalogue's changes")), both)


def _decide(proposal: Proposal, state: Proposal.State, author: User | None) -> tuple[Row, Entry]:
    proposal.refresh_from_db()
    if proposal.state != Proposal.State.OPEN or (row := _row(proposal)) is None:
        raise editing.Refused(_DECIDED)
    proposal.state, proposal.decided_by, proposal.decided_at = state, author, timezone.now()
    proposal.save(update_fields=["state", "decided_by", "decided_at"])
    return row, _theirs(proposal)


def _row(proposal: Proposal) -> Row | None:
    if proposal.convention_id:
        return row_of(("convention", proposal.convention_id))
    return row_of(("dispute", proposal.dispute_id)) if proposal.dispute_id else None


def _theirs(proposal: Proposal) -> Entry:
    theirs = snapshots.load(proposal.details["catalogue"])
    assert theirs
    return theirs


def _both(row: Row, theirs: Entry) -> Entry | None:
    if not (is_from(row, theirs) and (base := selectors.shipped_value(row))):
        return None
    versions = (to_data(replace(entry, id=theirs.id, former_ids=())) for entry in (base, row.as_value(), theirs))
    try:
        return snapshots.from_data(key_of(row)[0], _merged(*versions))
    except ValueError:
        return None


def _merged(base: Any, ours: Any, theirs: Any) -> Any:
    """A list is one field. Raises ValueError where both sides changed the same."""
    was, here, there = (one if one is _ABSENT else json.dumps(one) for one in (base, ours, theirs))
    if here in (was, there):
        return theirs
    if there == was:
        return ours
    if not all(isinstance(one, dict) for one in (base, ours, theirs)):
        raise ValueError
    fields = {key: _merged(*(one.get(key, _ABSENT) for one in (base, ours, theirs))) for key in theirs | ours}
    return {key: value for key, value in fields.items() if value is not _ABSENT}
