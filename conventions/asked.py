"""How often, and how lately, reviewers asked for each convention, in the threads that a viewer may see."""

from collections.abc import Container, Iterable
from dataclasses import dataclass
from datetime import date, datetime

from django.db.models import Count, DateField, F, Max, Model, Q, QuerySet
from django.db.models.functions import TruncMonth

from conventions import sight
from conventions.models import Convention, Link
from conventions.remembering import until_changed
from reviews.models import Comment, PullRequest, Thread
from reviews.selectors import Viewer, visible_repositories, with_comments
from reviews.summaries import ThreadSummary, summarise

# A link that scores less is a guess, which only `precedent mine` shows.
TRUSTED_SCORE = 0.5
IS_TRUSTED = Q(is_confirmed=True) | Q(score__gte=TRUSTED_SCORE)
MOST_LATEST = 5

_COUNTED: tuple[type[Model], ...] = (Link, Convention, Thread, *sight.MODELS)
_TOTALS = {
    "threads": Count("pk"),
    "pull_requests": Count("thread__pull_request", distinct=True),
    "last_time": Max("thread__started_at"),
}


@dataclass(frozen=True)
class Totals:
    threads: int = 0
    pull_requests: int = 0
    # None if no thread tells its time, as a saved page's does not.
    last_time: datetime | None = None


@dataclass(frozen=True)
class Asked(Totals):
    # The first day of each month in UTC, and its threads: oldest first, with no month left out between.
    by_month: tuple[tuple[date, int], ...] = ()
    # Newest first.
    latest: tuple[ThreadSummary, ...] = ()


def trusted_links(user: Viewer) -> QuerySet[Link]:
    return Link.objects.filter(IS_TRUSTED, thread__repository__in=visible_repositories(user))


def in_threads(threads: Iterable[Thread], known: Container[str]) -> dict[int, list[str]]:
    """For each of these threads, the ids of the known conventions that it asks for, best first."""
    found: dict[int, list[str]] = {thread.pk: [] for thread in threads}
    links = Link.objects.filter(IS_TRUSTED, thread__in=found).order_by("-score", "pk")
    for thread, id in links.values_list("thread", "convention__slug"):
        if id in known:
            found[thread].append(id)
    return found


@until_changed(*_COUNTED, key=sight.shared_by, most=64)
def counts(user: Viewer) -> dict[str, Totals]:
    """By the id of each convention that was asked for, in one query."""
    rows = trusted_links(user).values_list("convention__slug").annotate(**_TOTALS)
    return {slug: Totals(*totals) for slug, *totals in rows}


@until_changed(*_COUNTED, key=sight.shared_by, most=64)
def thread_counts(user: Viewer) -> dict[str, int]:
    """The threads of `counts` alone. With many links, it takes much less time."""
    return dict(trusted_links(user).values_list("convention__slug").annotate(Count("pk")))


@until_changed(*_COUNTED, PullRequest, Comment, key=lambda id, user: (id, sight.shared_by(user)), most=500)
def of(convention_id: str, user: Viewer) -> Asked:
    links = trusted_links(user).filter(convention__slug=convention_id)
    totals = links.aggregate(**_TOTALS)
    if not totals["threads"]:
        return Asked()
    month = TruncMonth("thread__started_at", output_field=DateField())
    dated = links.exclude(thread__started_at=None).values_list(month).annotate(Count("pk"))
    threads = Thread.objects.filter(pk__in=links.values("thread"))
    latest = with_comments(threads).order_by(F("started_at").desc(nulls_last=True), "-pk")[:MOST_LATEST]
    summaries = tuple(summarise(thread, list(thread.comments.all())) for thread in latest)
    return Asked(**totals, by_month=_without_gaps(dict(dated)), latest=summaries)


def _without_gaps(by_month: dict[date, int]) -> tuple[tuple[date, int], ...]:
    numbers = [month.year * 12 + month.month - 1 for month in by_month]
    every = range(min(numbers), max(numbers) + 1) if numbers else ()
    months = (date(number // 12, number % 12 + 1, 1) for number in every)
    return tuple((month, by_month.get(month, 0)) for month in months)
