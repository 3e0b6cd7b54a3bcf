"""What was mined from a private repository is seen only by those who may see that repository."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import TypeVar

from django.contrib.auth.models import User
from django.db.models import Q
from django.db.models.functions import Lower

from conventions import sight
from conventions.models import SealedName
from conventions.remembering import until_changed
from reviews.models import Repository, RepositoryName
from reviews.selectors import Viewer, is_maintainer
from validator.rulebook import Convention, Dispute, Entry, Evidence, Rulebook

Names = frozenset[str]
AnyEntry = TypeVar("AnyEntry", bound=Entry)


@until_changed(*sight.MODELS, SealedName, key=sight.who, most=sight.MOST_VIEWERS)
def hidden_names(user: Viewer | None) -> Names:
    """The present and former names, in lower case, of the repositories that the user may not see."""
    if user and is_maintainer(user):
        return frozenset()
    private, sealed = Repository.objects.filter(is_private=True).order_by(), SealedName.objects.order_by()
    if isinstance(user, User) and user.is_active:
        granted = private.filter(readers=user)
        former = RepositoryName.objects.filter(repository__in=granted).values("name")
        sealed = sealed.exclude(Q(name__in=granted.values(lowered=Lower("name"))) | Q(name__in=former))
        private = private.exclude(readers=user)
    return frozenset(
        sealed.values_list("name", flat=True).union(
            private.values_list(Lower("name")),
            RepositoryName.objects.filter(repository__in=private).values_list("name"),
        )
    )


def is_any_hidden(repositories: Iterable[str], hidden: Names) -> bool:
    return any(name.lower() in hidden for name in repositories)


def shown(entry: AnyEntry, hidden: Names) -> AnyEntry | None:
    """The entry without what it cites of those repositories, or None if it was mined from one."""
    if is_any_hidden(entry.mined_from, hidden):
        return None
    if isinstance(entry, Convention):
        pattern = entry.pattern
        if pattern and pattern.repositories:
            # With no repository left it would apply to all.
            scope = _open_names(pattern.repositories, hidden)
            pattern = replace(pattern, repositories=scope) if scope else None
        asked_in = _open_names(entry.repositories, hidden)
        return replace(entry, evidence=_open(entry.evidence, hidden), repositories=asked_in, pattern=pattern)
    assert isinstance(entry, Dispute)
    return replace(
        entry, positions=tuple(replace(one, evidence=_open(one.evidence, hidden)) for one in entry.positions)
    )


def restricted(rulebook: Rulebook, hidden: Names) -> Rulebook:
    conventions = tuple(filter(None, (shown(entry, hidden) for entry in rulebook.conventions)))
    ids = {entry.id for entry in conventions}
    disputes = tuple(
        replace(entry, conventions=tuple(id for id in entry.conventions if id in ids))
        for entry in filter(None, (shown(entry, hidden) for entry in rulebook.disputes))
    )
    rest = replace(rulebook, conventions=conventions, disputes=disputes)
    return rulebook if rest == rulebook else rest


def repositories_named(entry: Entry) -> list[str]:
    if isinstance(entry, Dispute):
        return [*entry.mined_from, *(item.repository for one in entry.positions for item in one.evidence)]
    scope = entry.pattern.repositories if entry.pattern else ()
    return [*entry.mined_from, *entry.repositories, *scope, *(item.repository for item in entry.evidence)]


def seal(names: Iterable[str]) -> None:
    SealedName.objects.bulk_create([SealedName(name=name.lower()) for name in names], ignore_conflicts=True)


def follow_change(repository: Repository, update_fields: Collection[str] | None) -> None:
    """Before it is saved. A private repository's old name is sealed, and making it public unseals all of its names."""
    old = Repository.objects.filter(pk=repository.pk, is_private=True).first()
    if old and not repository.is_private and (update_fields is None or "is_private" in update_fields):
        SealedName.objects.filter(Q(name=old.name.lower()) | Q(name__in=old.former_names.values("name"))).delete()
    elif old and old.name.lower() != repository.name.lower():
        seal([old.name])


def _open(evidence: tuple[Evidence, ...], hidden: Names) -> tuple[Evidence, ...]:
    return tuple(item for item in evidence if item.repository.lower() not in hidden)


def _open_names(names: tuple[str, ...], hidden: Names) -> tuple[str, ...]:
    return tuple(name for name in names if name.lower() not in hidden)
