"""What this app does when the layers below announce something."""

from typing import Any

from django.db.models.signals import pre_delete
from django.dispatch import receiver

from conventions import experiments
from conventions.models import Dispute, DisputeExperiment
from experiments import services
from experiments.signals import engine_started


@receiver(engine_started)
def run_outdated_disputes(version: str, **_signal: Any) -> None:
    experiments.run_outdated(version)


@receiver(pre_delete, sender=Dispute)
def discard_experiment(instance: Dispute, **_signal: Any) -> None:
    for link in DisputeExperiment.objects.filter(dispute=instance):
        services.discard(link.experiment)
