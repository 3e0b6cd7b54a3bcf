"""Reading the stored rulebook."""

import json
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from django.db.models import Prefetch, Q, QuerySet

from conventions import privacy, renames, sight, stored
from conventions.history import snapshots
from conventions.models import Convention, Dispute, SealedName
from conventions.remembering import until_changed
from reviews.selectors import Viewer
from reviews.text import storable
from validator import rulebook
from validator.rulebook import Entry, Rulebook

Row = Convention | Dispute

_MAX_VIEWS = 64
_Views = dict[tuple[privacy.Names, renames.Renames], Rulebook]

# One value, so that a thread never sees the rows of one build with the rulebook of another.
_last_built: tuple[stored.Snapshot, Rulebook, _Views] | None = None


def conventions() -> QuerySet[Convention]:
    return Convention.objects.prefetch_related("examples", "evidence", "pattern")


def disputes() -> QuerySet[Dispute]:
    about = Prefetch("conventions", Convention.objects.only("slug", "former_ids"))
    return Dispute.objects.prefetch_related(about, "positions__evidence", "pairs")


def rows_of(kind: str) -> QuerySet[Any]:
    return conventions() if kind == "convention" else disputes()


def conventions_named(ids: Collection[str]) -> dict[str, Convention]:
    """By those of the ids that are, or once were, a convention's."""
    rows = Convention.objects.filter(Q(slug__in=[*map(storable, ids)]) | ~Q(former_ids=[])).only("slug", "former_ids")
    return {id: row for row in rows for id in (row.slug, *row.former_ids) if id in ids}


def with_current_ids(entry: Entry) -> Entry:
    """A dispute may name a convention by a former id."""
    if isinstance(entry, rulebook.Convention):
        return entry
    named = conventions_named(entry.conventions)
    return replace(
        entry, conventions=tuple(sorted({named[id].slug if id in named else id for id in entry.conventions}))
    )


def current_rulebook() -> Rulebook:
    """The rulebook as the database holds it now. It is built again only when a row has changed."""
    return _built()[0]


@until_changed(*stored.MODELS, *sight.MODELS, SealedName, key=sight.who, most=sight.MOST_VIEWERS)
def rulebook_for(user: Viewer | None) -> Rulebook:
    """Without what this user, or with None the public, may not see. A pattern has every name of its repositories."""
    whole, views = _built()
    key = hidden, renamed = privacy.hidden_names(user), renames.bearing_on(whole)
    if not (hidden or renamed):
        return whole
    if (found := views.get(key)) is None:
        if len(views) >= _MAX_VIEWS:
            views.clear()
        seen = tuple(tuple(name for name in names if name.lower() not in hidden) for names in renamed)
        found = views[key] = renames.followed(privacy.restricted(whole, hidden), seen)
    return found


@until_changed(*stored.MODELS, key=lambda: None, most=1)
def origins_of_open_disputes() -> dict[str, list[list[str]]]:
    """For each convention, the repositories that each of its open disputes was mined from."""
    found = defaultdict(list)
    for id, mined_from in Dispute.objects.filter(ruling_zh="").values_list("conventions__slug", "mined_from"):
        found[id].append(mined_from)
    return found


def _built() -> tuple[Rulebook, _Views]:
    global _last_built
    last = _last_built
    snapshot = stored.read(last[0] if last else None)
    if last is None or last[0] is not snapshot:
        last = _last_built = (snapshot, stored.build(snapshot.tables()), {})
    return last[1:]


def shipped_value(row: Row) -> Entry | None:
    """The catalogue's entry that the row was last loaded from. A field that was unknown then has its default."""
    if row.shipped is None:
        return None
    entry = snapshots.from_data("convention" if isinstance(row, Convention) else "dispute", row.shipped)
    if isinstance(entry, rulebook.Dispute) and isinstance(row, Dispute):
        renamed = {id: one.slug for one in row.conventions.all() for id in one.former_ids}
        return replace(entry, conventions=tuple(sorted({renamed.get(id, id) for id in entry.conventions})))
    assert isinstance(entry, rulebook.Convention) and isinstance(row, Convention)
    # Earlier versions stored them as an object, whose order is not to be trusted.
    if isinstance(row.shipped["parameters"], dict) and (ours := json.loads(row.parameters)) == entry.parameters:
        return replace(entry, parameters=ours)
    return entry


def is_as_shipped(row: Row) -> bool:
    """Whether the row came from the catalogue and no maintainer has changed it."""
    shipped = shipped_value(row)
    return shipped is not None and snapshots.same_content(shipped, row.as_value())
