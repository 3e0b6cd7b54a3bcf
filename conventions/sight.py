"""Which repositories a viewer sees. Most viewers see the same, and so can share what is read for one of them."""

from collections.abc import Hashable, Mapping
from typing import NamedTuple

from django.db.models import Exists, Model, OuterRef

from conventions.remembering import until_changed
from reviews.models import Repository, RepositoryName
from reviews.selectors import Viewer, is_maintainer, visible_repositories

MOST_VIEWERS = 2000
MODELS: tuple[type[Model], ...] = (Repository, RepositoryName, Repository.readers.through)


class Sight(NamedTuple):
    every: frozenset[int]
    # Those that are seen, by key.
    names: Mapping[int, str]


def who(user: Viewer | None) -> Hashable:
    """All of an account that has a say in what it sees."""
    if user is None or not user.is_active:
        return None
    return "maintainer" if is_maintainer(user) else user.pk


@until_changed(*MODELS, key=who, most=MOST_VIEWERS)
def of(user: Viewer) -> Sight:
    is_visible = Exists(visible_repositories(user).filter(pk=OuterRef("pk")))
    listed = list(Repository.objects.order_by().values_list("pk", "name", is_visible))
    return Sight(frozenset(key for key, _, _ in listed), {key: name for key, name, visible in listed if visible})


def shared_by(user: Viewer) -> Hashable:
    """The same for all who see the same repositories."""
    return frozenset(of(user).names)
