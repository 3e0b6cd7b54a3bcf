"""The sandbox, the frameworks and the GPU. They matter where the workers are, which need not be this machine."""

from collections.abc import Iterator

from equivalence.runner import NO_FRAMEWORKS, gpu_present, has_frameworks
from equivalence.sandbox.probe import missing_sandbox
from jobs.models import Queue
from jobs.statistics import Standing
from precedent.commands.text_output import counted
from precedent.doctor.findings import Finding, Status
from precedent.doctor.stores import Work
from precedent.doctor.workers import load

_LACKS_FRAMEWORKS = "lacks PyTorch, Paddle or NumPy."
_LACKS_SANDBOX = "cannot make a sandbox."


def examine(work: Work | None, *, runs_here: bool) -> Iterator[Finding]:
    """`runs_here` says that no other machine can have this server's workers."""
    standing = work.queues[Queue.EXAMPLES] if work else None
    if standing and (standing.able_workers or standing.problems):
        yield from _by_the_workers(standing, runs_here=runs_here)
    else:
        yield _sandbox_here(runs_here=runs_here)
        yield _frameworks_here(runs_here=runs_here)
    yield _gpu(work.queues[Queue.GPU] if work else None)


def _by_the_workers(standing: Standing, *, runs_here: bool) -> Iterator[Finding]:
    # One that cannot takes no job while one that can is up.
    failure = Status.NOTE if standing.able_workers else Status.BROKEN
    of_sandbox = [problem for problem in standing.problems if problem != NO_FRAMEWORKS.en]
    if of_sandbox:
        yield Finding("sandbox", failure, f"A worker for examples {_LACKS_SANDBOX}", of_sandbox[0])
    elif standing.able_workers:
        yield Finding("sandbox", Status.OK, f"Made by {counted(standing.able_workers, 'worker')} for examples.")
    elif runs_here:
        yield _sandbox_here(runs_here=True)
    else:
        yield Finding("sandbox", Status.UNKNOWN, "A worker tries it only once it has the frameworks.")
    if NO_FRAMEWORKS.en in standing.problems:
        yield Finding("frameworks", failure, f"A worker for examples {_LACKS_FRAMEWORKS}", NO_FRAMEWORKS.en)
    else:
        yield Finding("frameworks", Status.OK, "Every worker for examples has PyTorch and Paddle.")


def _sandbox_here(*, runs_here: bool) -> Finding:
    if problem := missing_sandbox():
        return _lacking_here("sandbox", _LACKS_SANDBOX, problem.en, runs_here=runs_here)
    return Finding("sandbox", Status.OK, "This machine can make one.")


def _frameworks_here(*, runs_here: bool) -> Finding:
    if not has_frameworks():
        return _lacking_here("frameworks", _LACKS_FRAMEWORKS, NO_FRAMEWORKS.en, runs_here=runs_here)
    return Finding("frameworks", Status.OK, "This machine has PyTorch and Paddle.")


def _lacking_here(part: str, lack: str, remedy: str, *, runs_here: bool) -> Finding:
    if runs_here:
        return Finding(part, Status.BROKEN, f"This machine {lack}", remedy)
    return Finding(part, Status.NOTE, f"This machine {lack} That matters only if it is to run examples.", remedy)


def _gpu(standing: Standing | None) -> Finding:
    if standing and standing.able_workers:
        return Finding("gpu", Status.OK, f"{counted(standing.able_workers, 'worker')} up. {load(standing)}")
    workers = "No GPU worker is up" if standing else "No GPU worker is known"
    waiting = f" Waiting for one: {counted(standing.waiting, 'job')}." if standing and standing.waiting else ""
    detail = f"{workers}, and this machine has {'a' if gpu_present() else 'no'} card.{waiting}"
    remedy = "Optional. For verdicts on a card, run `precedent worker --queues gpu` on a machine that has one."
    return Finding("gpu", Status.NOTE, detail, remedy)
