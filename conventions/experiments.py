"""Running disputes' pairs, and reading what they showed."""

from django.conf import settings
from django.db import transaction

from conventions.models import Dispute, DisputeExperiment, ExperimentPair
from equivalence.pair import Pair
from experiments import selectors, services
from experiments.models import Experiment
from experiments.selectors import Outcome, Part
from jobs.models import State
from validator import rulebook

# Runs that nobody asked for leave the first sweeps after a start to warming up.
QUIET_SWEEPS = 5


def results(slug: str) -> list[tuple[rulebook.ExperimentPair, Outcome]]:
    """Each of a dispute's pairs, with what its latest run has shown so far."""
    entries = [row.as_value() for row in ExperimentPair.objects.filter(dispute__slug=slug)]
    try:
        outcomes = selectors.report(_latest(slug)).outcomes if entries else {}
    except Experiment.DoesNotExist:
        outcomes = {}
    return [(entry, outcomes.get(entry.pair, Outcome(Part(State.QUEUED.value)))) for entry in entries]


def run_outdated(engine_version: str | None = None) -> None:
    """Queue every dispute that has no current result. Only a worker knows the `engine_version` to hold them to."""
    for dispute in Dispute.objects.exclude(pairs=None).only("slug"):
        run_if_changed(dispute, engine_version, delay=QUIET_SWEEPS * settings.SWEEP_SECONDS)


@transaction.atomic
def run_if_changed(dispute: Dispute, engine_version: str | None = None, *, delay: float = 0) -> None:
    pairs = _locked_pairs(dispute)
    try:
        is_current = selectors.is_current(_latest(dispute.slug), pairs, engine_version)
    except Experiment.DoesNotExist:
        is_current = False
    if not is_current:
        run_again(dispute, delay=delay)


@transaction.atomic
def run_again(dispute: Dispute, *, delay: float = 0) -> bool:
    """False if it has no pair."""
    pairs = _locked_pairs(dispute)
    discard(dispute)
    if pairs:
        experiment = services.start(pairs, "auto", low_priority=True, delay=delay)
        DisputeExperiment.objects.create(dispute=dispute, experiment=experiment)
    return bool(pairs)


def discard(dispute: Dispute) -> None:
    for link in DisputeExperiment.objects.filter(dispute=dispute):
        services.discard(link.experiment)


def _locked_pairs(dispute: Dispute) -> list[Pair]:
    """Workers that start together queue a dispute once."""
    Dispute.objects.select_for_update().filter(pk=dispute.pk).only("pk").first()
    return [row.as_value().pair for row in ExperimentPair.objects.filter(dispute=dispute)]


def _latest(slug: str) -> Experiment:
    return Experiment.objects.get(pk__in=DisputeExperiment.objects.filter(dispute__slug=slug).values("experiment"))
