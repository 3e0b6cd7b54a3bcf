"""One mining, for the command and the job alike: read what is new, then find and publish over all digests."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from django.db import transaction

from conventions.history.recording import locked
from conventions.mining import erasing, findings, jobs, publishing, reading
from conventions.mining.basis import Basis
from conventions.mining.embeddings import EmbeddingError
from conventions.mining.findings import Source
from conventions.mining.publishing import Outcome
from conventions.models import PendingChange, Proposal
from conventions.selectors import current_rulebook
from jobs import selectors
from jobs.attempt import Attempt, JobFailed
from reviews.models import Repository
from reviews.repositories import held

# How long a job reads on while other jobs wait, and while none does.
TURN_SECONDS = 20
LONGEST_TURN_SECONDS = 600

_ROWS_AT_ONCE = 500


@dataclass(frozen=True)
class Result:
    threads_read: int
    sources: Mapping[int, Source]
    # Those that wait for a maintainer, best first.
    candidates: Sequence[Outcome]
    # All but the dismissed, strongest first.
    disputes: Sequence[Outcome]


class _Paused(Exception):
    pass


def mine(
    *,
    is_full: bool = False,
    report: Callable[[int, int], None] = lambda _done, _total: None,
    writing: reading.Writing = transaction.atomic,
) -> Result:
    """`report` is told the threads read and to read, after each batch. It may raise, and nothing is lost."""
    # First of all: a change that is noted later may be missed, so its note must stay.
    noted = list(PendingChange.objects.values_list("pk", flat=True))
    if is_full:
        reading.forget_all()
    basis = Basis.current()
    batches, done = reading.batches(basis), 0
    total = sum(map(len, batches))
    for keys in batches:
        reading.read(keys, basis, writing)
        done += len(keys)
        report(done, total)

    known = findings.sources()
    candidates, disputes = findings.find_candidates(known, basis), findings.find_disputes(known, basis.rulebook)
    with writing():
        list(held(Repository.objects.all()))
        now = findings.sources()
        changed = {key for key, source in known.items() if now.get(key) != source}
        with locked():  # As a maintainer's decisions are.
            erasing.erase_deleted()
            proposed = publishing.publish(Proposal.Kind.CANDIDATE, candidates, known, changed)
            disputed = publishing.publish(Proposal.Kind.DISPUTE, disputes, known, changed)
        for at in range(0, len(noted), _ROWS_AT_ONCE):
            PendingChange.objects.filter(pk__in=noted[at : at + _ROWS_AT_ONCE]).delete()
        # Another mining may have seen more and published first, or written readings of an older rulebook.
        if now != known or reading.unread(Basis.current()).exists():
            jobs.note_change()
    return Result(
        done,
        known,
        [one for one in proposed if one.proposal and one.proposal.state == Proposal.State.OPEN],
        [one for one in disputed if not (one.proposal and one.proposal.state == Proposal.State.DISMISSED)],
    )


def work(attempt: Attempt) -> None:
    """A job that pauses is done. Its changes are still noted, so a sweep queues another, behind those that waited."""
    rulebook = current_rulebook().version

    def report(done: int, total: int) -> None:
        attempt.report(done, total)
        turn = TURN_SECONDS if selectors.due(attempt.job.queue).exists() else LONGEST_TURN_SECONDS
        # After an edit, whatever else it read would have to be read again.
        if done < total and (attempt.seconds >= turn or current_rulebook().version != rulebook):
            raise _Paused

    try:
        mine(report=report, writing=attempt.writing)
    except _Paused:
        with attempt.finishing():
            jobs.note_change(0)
    except EmbeddingError as error:
        raise JobFailed(error.reason) from None
