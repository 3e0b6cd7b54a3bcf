"""An export for the public leaves things out, and importing it must not take them away."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from conventions import privacy, selectors
from validator.rulebook import Convention, Dispute, Entry, Evidence

Item = TypeVar("Item")


def public_view(entry: Entry, hidden: privacy.Names) -> Entry | None:
    view = privacy.shown(entry, hidden)
    if isinstance(view, Dispute):
        secret = _hidden_conventions(view, hidden)
        return replace(view, conventions=tuple(id for id in view.conventions if id not in secret))
    return view


def with_hidden_parts(entry: Entry, stored: Entry, hidden: privacy.Names) -> Entry:
    def names(new: Sequence[str], old: Sequence[str]) -> tuple[str, ...]:
        return _put_back(new, old, lambda name: name.lower() in hidden)

    def evidence(new: Sequence[Evidence], old: Sequence[Evidence]) -> tuple[Evidence, ...]:
        return _put_back(new, old, lambda item: item.repository.lower() in hidden)

    entry = replace(entry, mined_from=names(entry.mined_from, stored.mined_from))
    if isinstance(entry, Convention) and isinstance(stored, Convention):
        pattern = entry.pattern
        if stored.pattern and (scope := stored.pattern.repositories):
            if pattern and pattern.repositories:
                pattern = replace(pattern, repositories=names(pattern.repositories, scope))
            elif pattern is None and names((), scope) == scope:
                pattern = stored.pattern
        asked_in = names(entry.repositories, stored.repositories)
        return replace(
            entry, pattern=pattern, repositories=asked_in, evidence=evidence(entry.evidence, stored.evidence)
        )
    assert isinstance(entry, Dispute) and isinstance(stored, Dispute)
    # A position is known by its words or, if they were edited, by its place among those that are left.
    statements = {position.statement for position in entry.positions}
    same = {one.statement: one for one in stored.positions}
    others = (one for one in stored.positions if one.statement not in statements)
    positions = []
    for position in entry.positions:
        old = same.get(position.statement) or next(others, None)
        positions.append(replace(position, evidence=evidence(position.evidence, old.evidence if old else ())))
    conventions = sorted({*entry.conventions, *_hidden_conventions(stored, hidden)})
    return replace(entry, positions=tuple(positions), conventions=tuple(conventions))


def _hidden_conventions(dispute: Dispute, hidden: privacy.Names) -> set[str]:
    named = selectors.conventions_named(dispute.conventions) if hidden else {}
    return {id for id, row in named.items() if privacy.is_any_hidden(row.mined_from, hidden)}


def _put_back(new: Sequence[Item], old: Sequence[Item], is_hidden: Callable[[Item], bool]) -> tuple[Item, ...]:
    items = list(new)
    for place, item in enumerate(old):
        if is_hidden(item) and item not in new:
            items.insert(place, item)
    return tuple(items)
