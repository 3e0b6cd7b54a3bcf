"""What an experiment has shown so far."""

from collections.abc import Iterable
from dataclasses import dataclass

from equivalence.language import Text
from equivalence.pair import Pair
from equivalence.verdict import Kind, Verdict
from experiments.models import Experiment, Run
from jobs.models import Job, State
from jobs.selectors import waits_for


@dataclass(frozen=True)
class Part:
    """A pair on one device. `state` is "done" once it has a verdict, and until then that of its job."""

    state: str
    verdict: Verdict | None = None
    waits_for: Text | None = None


@dataclass(frozen=True)
class Outcome:
    cpu: Part
    gpu: Part | None = None

    @property
    def verdict(self) -> Verdict | None:
        """A decided verdict before an inconclusive one, and of two decided ones the worse."""
        cpu, gpu = self.cpu.verdict, self.gpu.verdict if self.gpu else None
        if cpu is None or gpu is None:
            return cpu or gpu
        if gpu.kind == Kind.INCONCLUSIVE:
            return gpu if cpu.needs_gpu else cpu
        return gpu if cpu.kind == Kind.INCONCLUSIVE or gpu.gravity >= cpu.gravity else cpu


@dataclass(frozen=True)
class Report:
    cpu_job: Job
    gpu_job: Job | None
    outcomes: dict[Pair, Outcome]


def report(experiment: Experiment) -> Report:
    # Jobs are read before results, so a job that shows as done never lacks a verdict.
    runs = {run.device: run for run in experiment.runs.select_related("job").prefetch_related("results")}
    if "cpu" not in runs:
        raise Experiment.DoesNotExist
    gpu = runs.get("gpu")
    on_gpu = _parts(gpu) if gpu else {}
    outcomes = {pair: Outcome(part, on_gpu.get(pair)) for pair, part in _parts(runs["cpu"]).items()}
    return Report(runs["cpu"].job, gpu.job if gpu else None, outcomes)


def is_current(experiment: Experiment, pairs: Iterable[Pair], engine_version: str | None) -> bool:
    """Whether it is of these pairs and, given a version, is under way or was judged to the end by that engine."""
    found = report(experiment)
    if found.outcomes.keys() != set(pairs):
        return False
    if engine_version is None or not found.cpu_job.has_ended:
        return True
    verdicts = [outcome.cpu.verdict for outcome in found.outcomes.values()]
    return found.cpu_job.run.engine_version == engine_version and all(one and not one.is_transient for one in verdicts)


def _parts(run: Run) -> dict[Pair, Part]:
    job = run.job
    gave_up = Verdict(Kind.INCONCLUSIVE, job.reason, is_transient=True) if job.reason else None
    unjudged = Part(job.state, gave_up if job.state == State.FAILED else None, waits_for(job))
    return {
        result.pair: Part(State.DONE.value, result.verdict) if result.verdict_json else unjudged
        for result in run.results.all()
    }
