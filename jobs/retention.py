"""Deleting what is past its time. Each app registers its own rows, in its `tasks` module."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

logger = logging.getLogger(__name__)

EVERY_SECONDS = 3600


def _delete_unless_taken(rows: QuerySet[Any]) -> int:
    """Rows that another process is deleting are left to it."""
    with transaction.atomic():
        ours = list(rows.select_for_update(skip_locked=True).values_list("pk", flat=True))
        rows.model._default_manager.filter(pk__in=ours).delete()
    return len(ours)


@dataclass(frozen=True)
class Policy:
    """`delete` gets a part of `expired`, which it must evaluate anew, and returns how many rows went."""

    name: str
    expired: Callable[[], QuerySet[Any]]
    delete: Callable[[QuerySet[Any]], int] = _delete_unless_taken
    batch: int = 500

    def prune_batch(self) -> int:
        expired = self.expired()
        chosen = list(expired.order_by().values_list("pk", flat=True)[: self.batch])
        return self.delete(expired.filter(pk__in=chosen)) if chosen else 0

    def prune_all(self) -> int:
        return sum(iter(self.prune_batch, 0))


# In the order of the apps, top down, so that a row goes before those that it kept alive.
POLICIES: dict[str, Policy] = {}


def register(policy: Policy) -> None:
    POLICIES[policy.name] = policy


class Rounds:
    """A round an hour, and one batch for each sweep, which must soon get back to the leases."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._next_at = clock, clock()
        self._left: list[Policy] = []

    def step(self) -> None:
        if not self._left and self._clock() >= self._next_at:
            self._left, self._next_at = list(POLICIES.values()), self._clock() + EVERY_SECONDS
        while self._left and not self._pruned(self._left[0]):
            del self._left[0]

    def _pruned(self, policy: Policy) -> int:
        try:
            count = policy.prune_batch()
        except Exception:  # One row that cannot go must stop neither the sweep nor the other policies.
            logger.exception("Pruning %s failed, and will be tried again in an hour", policy.name)
            return 0
        if count:
            logger.info("Pruned", extra={"fields": {"what": policy.name, "count": count}})
        return count
