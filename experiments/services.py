"""Starting and stopping experiments."""

import json
from collections.abc import Iterable

from django.db import transaction

from equivalence.pair import Device, Pair
from experiments.models import Experiment, Result, Run
from jobs import selectors as job_selectors
from jobs import services as jobs
from jobs.models import UNFINISHED, Job, Queue

KIND = "experiments.run"
RUN_SECONDS = 600
QUEUES: dict[Device, Queue] = {"cpu": Queue.EXAMPLES, "gpu": Queue.GPU}


@transaction.atomic
def start(
    pairs: Iterable[Pair], device: str, *, owner_id: int | None = None, low_priority: bool = False, delay: float = 0
) -> Experiment:
    """Queue a run on the CPU, and one on a GPU if that is asked for or, with "auto", if a GPU worker is up."""
    distinct = list(dict.fromkeys(pairs))
    experiment = Experiment.objects.create(device=device)
    on_gpu = device == "gpu" or (device == "auto" and job_selectors.is_served(Queue.GPU))
    for where, queue in QUEUES.items():
        if where == "cpu" or on_gpu:
            job = jobs.enqueue(KIND, queue, {}, owner_id=owner_id, low_priority=low_priority, delay=delay)
            _add_run(experiment, where, distinct, job)
    return experiment


def follow_up_on_gpu(run: Run) -> None:
    """After the CPU run of an "auto" experiment, queue the pairs that need a card, or all if a GPU worker came up."""
    if run.experiment.device != "auto" or run.experiment.runs.filter(device="gpu").exists():
        return
    takes_all = job_selectors.is_served(Queue.GPU)
    pairs = [one.pair for one in run.results.all() if takes_all or ((verdict := one.verdict) and verdict.needs_gpu)]
    if pairs:
        job = jobs.enqueue(KIND, Queue.GPU, {}, owner_id=run.job.owner_id, low_priority=run.job.low_priority)
        _add_run(run.experiment, "gpu", pairs, job)


def _add_run(experiment: Experiment, device: Device, pairs: list[Pair], job: Job) -> None:
    run = Run.objects.create(experiment=experiment, device=device, job=job)
    Result.objects.bulk_create(Result(run=run, pair_json=json.dumps(pair)) for pair in pairs)


@transaction.atomic
def cancel(experiment: Experiment) -> None:
    """Stop its runs. The verdicts so far stay."""
    # The CPU's first: until that has ended, it can still add a GPU run.
    for device in QUEUES:
        for job in Job.objects.filter(run__experiment=experiment, run__device=device, state__in=UNFINISHED):
            jobs.cancel(job)


@transaction.atomic
def discard(experiment: Experiment) -> None:
    """Stop its runs, and delete its code and verdicts."""
    cancel(experiment)
    experiment.delete()
