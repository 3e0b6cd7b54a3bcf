"""Reading the history."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from conventions import privacy
from conventions.history import snapshots
from conventions.history.diffs import Difference, differences
from conventions.history.recording import Key, key_of, revisions_of, row_of
from conventions.models import Revision
from conventions.selectors import conventions_named
from reviews.selectors import Viewer
from validator.rulebook import digest


@dataclass(frozen=True)
class Change:
    """A revision as someone may see it, in the language of the current request."""

    number: int
    by: str
    time: datetime
    note: str
    differences: list[Difference]


def changes(revisions: Iterable[Revision], hidden: privacy.Names = frozenset()) -> list[Change]:
    found = []
    for revision in revisions:
        whole = snapshots.load(revision.before), snapshots.load(revision.after)
        before, after = (privacy.shown(entry, hidden) if entry else None for entry in whole)
        # A note may quote what was left out.
        note = revision.note if (before, after) == whole else ""
        if seen := differences(before, after):
            found.append(Change(revision.pk, revision.by, revision.created_at, note, seen))
    return found


def of_convention(id: str, user: Viewer | None, limit: int = 50) -> list[Change]:
    """Its latest changes, newest first, without what the user may not see. A former id will do."""
    row, hidden = conventions_named([id]).get(id), privacy.hidden_names(user)
    if row is None or privacy.is_any_hidden(row.mined_from, hidden):
        return []
    return changes(revisions_of(key_of(row))[:limit], hidden)


def version_of(key: Key) -> str:
    """Its last revision's number, and a digest that also follows changes which left no revision."""
    last, row = revisions_of(key).values_list("pk", flat=True).first(), row_of(key)
    return f"{last or 0}-{digest(row.as_value())[:16] if row else ''}"
