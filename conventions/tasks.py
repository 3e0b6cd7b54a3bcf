"""What this app does when the layers below announce something."""

from typing import Any

from django.db.models.signals import pre_delete, pre_save
from django.dispatch import receiver

from conventions import experiments, indexing, privacy  # noqa: F401 - indexing registers its own handlers
from conventions.mining import tasks  # noqa: F401 - it registers its own handlers
from conventions.models import Dispute
from experiments.signals import engine_started
from reviews.models import Repository, RepositoryName


@receiver(engine_started)
def run_outdated_disputes(version: str, **_signal: Any) -> None:
    experiments.run_outdated(version)


@receiver(pre_delete, sender=Dispute)
def discard_experiment(instance: Dispute, **_signal: Any) -> None:
    experiments.discard(instance)


@receiver(pre_save, sender=Repository)
def follow_privacy(instance: Repository, update_fields: frozenset[str] | None, **_signal: Any) -> None:
    privacy.follow_change(instance, update_fields)


@receiver(pre_delete, sender=Repository)
@receiver(pre_delete, sender=RepositoryName)
def seal_private_name(instance: Repository | RepositoryName, **_signal: Any) -> None:
    if (instance if isinstance(instance, Repository) else instance.repository).is_private:
        privacy.seal([instance.name])
