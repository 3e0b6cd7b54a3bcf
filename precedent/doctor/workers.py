"""Whether each queue is served, and whether anything sweeps."""

from collections.abc import Iterator

from jobs.models import Queue
from jobs.statistics import Standing
from precedent.commands.text_output import counted
from precedent.doctor.findings import Finding, Status
from precedent.doctor.stores import Work

_START_SWEEPING = "Start `precedent scheduler` or `precedent serve`, or read the log of the one that runs."


def examine(work: Work | None) -> Iterator[Finding]:
    if work is None:
        yield from (Finding(part, Status.UNKNOWN, "Only the database knows.") for part in ("workers", "sweep"))
        return
    for queue, standing in work.queues.items():
        if queue != Queue.GPU:
            yield _queue(queue, standing)
    yield _sweep(work)


def load(standing: Standing) -> str:
    oldest = f", the oldest for {standing.oldest_seconds:.0f} s" if standing.oldest_seconds else ""
    return f"{counted(standing.running, 'job')} running, {standing.waiting} waiting{oldest}."


def _queue(queue: str, standing: Standing) -> Finding:
    part = f"workers.{queue}"
    if standing.able_workers:
        return Finding(part, Status.OK, f"{standing.able_workers} up. {load(standing)}")
    if standing.problems:
        detail = f"{len(standing.problems)} up, but none can run examples, so they end as inconclusive."
        return Finding(part, Status.BROKEN, detail, "Mend the sandbox or the frameworks, and start the worker again.")
    remedy = f"Start `precedent serve`, or `precedent worker --queues {queue}` with this server's settings."
    return Finding(part, Status.BROKEN, f"None is up. {load(standing)}", remedy)


def _sweep(work: Work) -> Finding:
    """A sweep leaves no trace but what it clears away."""
    if work.is_unswept:
        return Finding("sweep", Status.BROKEN, "What a dead worker left has not been cleared away.", _START_SWEEPING)
    if any(standing.able_workers or standing.problems for standing in work.queues.values()):
        return Finding("sweep", Status.OK, "Nothing is overdue, and a command that runs workers also sweeps.")
    return Finding("sweep", Status.UNKNOWN, "Nothing is overdue, but with no worker up that proves nothing.")
