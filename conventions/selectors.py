"""Reading the stored rulebook."""

from typing import Any

from django.db.models import Prefetch, QuerySet

from conventions.models import Convention, Dispute
from validator.rulebook import Rulebook, to_data


def conventions() -> QuerySet[Convention]:
    return Convention.objects.prefetch_related("examples", "evidence")


def disputes() -> QuerySet[Dispute]:
    about = Prefetch("conventions", Convention.objects.only("slug"))
    return Dispute.objects.prefetch_related(about, "positions__evidence")


def current_rulebook() -> Rulebook:
    stored_conventions = (row.as_value() for row in conventions().defer("shipped"))
    stored_disputes = (row.as_value() for row in disputes().defer("shipped"))
    # Sorted here, because databases disagree on where a hyphen sorts.
    return Rulebook(
        conventions=tuple(sorted(stored_conventions, key=lambda entry: entry.id)),
        disputes=tuple(sorted(stored_disputes, key=lambda entry: entry.id)),
    )


def is_as_shipped(row: Convention | Dispute) -> bool:
    """Whether the row came from the catalogue and no maintainer has changed it."""
    return row.shipped is not None and _agree(row.shipped, to_data(row.as_value()))


def _agree(snapshot: Any, current: Any) -> bool:
    """Equality over the fields that both have, so that a field added by an upgrade is not taken for an edit."""
    if isinstance(snapshot, dict) and isinstance(current, dict):
        return all(
            snapshot[field] == current[field] if field == "parameters" else _agree(snapshot[field], current[field])
            for field in snapshot.keys() & current.keys()
        )
    if isinstance(snapshot, list) and isinstance(current, list):
        return len(snapshot) == len(current) and all(map(_agree, snapshot, current))
    return bool(snapshot == current)
