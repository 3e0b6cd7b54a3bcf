from typing import Any

from django.dispatch import receiver

from experiments import services
from experiments.models import Run
from experiments.signals import run_ended
from jobs.attempt import Attempt
from jobs.kinds import handles
from jobs.models import Job
from jobs.signals import job_ended


# A run ends itself at its own limit, with its verdicts so far. This one is for a worker that hangs.
@handles(services.KIND, time_limit=2 * services.RUN_SECONDS)
def run_pairs(attempt: Attempt) -> None:
    from experiments.judging import judge_remaining  # The web process has no use for the engine.

    judge_remaining(Run.objects.get(job=attempt.job), attempt)


@receiver(job_ended)
def announce_end(job: Job, **_signal: Any) -> None:
    if job.kind == services.KIND and (run := Run.objects.select_related("job", "experiment").filter(job=job).first()):
        run_ended.send(Run, run=run)
