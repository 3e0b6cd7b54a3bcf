"""The real discussion behind a citation. Where that names only a pull request, it is found from words, when asked."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_

from django.db.models import F, Model, Q, QuerySet

from conventions import sight
from conventions.mining.citations import Said, best_matches
from conventions.mining.hunks import excerpt_of
from conventions.mining.words import both
from conventions.remembering import until_changed
from reviews.models import Comment, PullRequest, Thread
from reviews.selectors import Viewer, visible_threads
from validator.rulebook import Convention, Dispute, Evidence

_SAID: tuple[type[Model], ...] = (PullRequest, Thread, Comment, *sight.MODELS)


@dataclass(frozen=True)
class Discussion:
    """`pull_request` is None until it is ingested. `remarks` are comments outside any thread. Both come best first."""

    evidence: Evidence
    pull_request: PullRequest | None = None
    threads: tuple[Thread, ...] = ()
    remarks: tuple[Comment, ...] = ()


def of_convention(convention: Convention, visible: QuerySet[Thread]) -> list[Discussion]:
    """One for each of its citations."""
    subject = both(convention.title, convention.rule)
    cited = _Cited(convention.evidence, visible)
    return [cited.discussion(evidence, subject, convention.keywords) for evidence in convention.evidence]


def of_dispute(dispute: Dispute, visible: QuerySet[Thread]) -> list[list[Discussion]]:
    """For each position, one for each of its citations."""
    cited = _Cited([evidence for position in dispute.positions for evidence in position.evidence], visible)
    return [
        [cited.discussion(evidence, both(dispute.question, position.statement)) for evidence in position.evidence]
        for position in dispute.positions
    ]


@until_changed(
    *_SAID, key=lambda one, user: (one.title, one.rule, one.keywords, one.evidence, sight.shared_by(user)), most=250
)
def behind_convention(convention: Convention, user: Viewer) -> list[Discussion]:
    """`of_convention`, in the threads that this user may see."""
    return of_convention(convention, visible_threads(user))


@until_changed(*_SAID, key=lambda one, user: (one.question, one.positions, sight.shared_by(user)), most=100)
def behind_dispute(dispute: Dispute, user: Viewer) -> list[list[Discussion]]:
    return of_dispute(dispute, visible_threads(user))


def named_threads(citations: Sequence[Evidence], user: Viewer) -> dict[Evidence, int | None]:
    """The key of the very thread that each one names, if this user may see it."""
    if not (roots := {one.thread for one in citations if one.thread}):
        return {}
    named = visible_threads(user).filter(root__in=roots)
    keys: dict[tuple[str, int | None], int] = {}
    for pk, root, name, former in named.values_list("pk", "root", "repository__name", "repository__former_names__name"):
        keys[name.lower(), root] = pk
        keys.setdefault((former, root), pk)
    return {one: keys.get((one.repository.lower(), one.thread)) for one in citations}


class _Cited:
    """All that was said on the cited pull requests, read in four queries."""

    def __init__(self, citations: Sequence[Evidence], visible: QuerySet[Thread]) -> None:
        self._pulls = _pull_requests(citations, visible)
        self._said: dict[int, list[tuple[Thread | Comment, Said]]] = defaultdict(list)
        pulls = {pull.pk for pull in self._pulls.values()}
        threads = visible.filter(pull_request__in=pulls).select_related("repository", "pull_request__repository")
        for thread in threads.prefetch_related(None).prefetch_related("comments").order_by("pk"):
            seen = excerpt_of(thread)
            bodies = tuple(comment.body for comment in thread.comments.all() if not comment.is_bot)
            if bodies:
                self._said[thread.pull_request_id].append((thread, Said(bodies, "\n".join(seen.commented))))
        for remark in Comment.objects.filter(pull_request__in=pulls, thread=None, is_bot=False):
            self._said[remark.pull_request_id].append((remark, Said((remark.body,))))

    def discussion(self, evidence: Evidence, subject: str, keywords: Sequence[str] = ()) -> Discussion:
        pull = self._pulls.get((evidence.repository.lower(), evidence.pull_request))
        if pull is None:
            return Discussion(evidence)
        rows = self._said[pull.pk]
        if named := [row for row, _said in rows if isinstance(row, Thread) and row.root == evidence.thread]:
            return Discussion(evidence, pull, tuple(named))
        places = best_matches(both(evidence.summary), subject, keywords, [said for _row, said in rows])
        found = [rows[place][0] for place in places]
        threads = tuple(row for row in found if isinstance(row, Thread))
        return Discussion(evidence, pull, threads, tuple(row for row in found if isinstance(row, Comment)))


def _pull_requests(citations: Sequence[Evidence], visible: QuerySet[Thread]) -> dict[tuple[str, int], PullRequest]:
    """By every name of the repository, in lower case, and the number."""
    if not citations:
        return {}
    names = {evidence.repository.lower() for evidence in citations}
    is_named = reduce(or_, (Q(repository__name__iexact=name) for name in names), Q(former_name__in=names))
    may_be_seen = Q(repository__is_private=False) | Q(repository__in=visible.values("repository"))
    pulls = list(
        PullRequest.objects.select_related("repository")
        .annotate(former_name=F("repository__former_names__name"))
        .filter(is_named, may_be_seen, number__in={evidence.pull_request for evidence in citations})
    )
    # A repository that bears a name now comes before one that once did.
    return {(pull.former_name, pull.number): pull for pull in pulls} | {
        (pull.repository.name.lower(), pull.number): pull for pull in pulls
    }
