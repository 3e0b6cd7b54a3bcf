"""A page of the threads that answer a query."""

from collections import Counter
from collections.abc import Collection, Mapping

from django.contrib.auth.models import AnonymousUser

from conventions import sight
from conventions.search.index import matching
from conventions.search.index.query import Wanted, parse
from conventions.search.index.quoting import quote
from conventions.search.index.scope import Row, Scope
from conventions.search.results import ThreadHit, ThreadPage
from reviews.models import Thread
from reviews.selectors import Viewer, few_with_comments, named
from reviews.text import storable

# Each costs a look-up. Among more repositories, only the matches that were ranked are counted.
MOST_COUNTED_APART = 20


def find_threads(
    query: str, user: Viewer | None, *, repository: str = "", page: int = 1, page_size: int = 10
) -> ThreadPage:
    """`by_repository` counts as if no repository were chosen. With None for the user, what the public may see."""
    viewer, parsed = user or AnonymousUser(), parse(query)
    if not parsed.wordings:
        return ThreadPage()
    every, names = sight.of(viewer)
    if not names:
        return ThreadPage()
    scope = Scope(names, every)
    found = matching.find(parsed, scope)
    counts: dict[int, int] = Counter(row.repository for row in found.rows)
    if found.overflowed and 1 < len(names) <= MOST_COUNTED_APART:
        counts = scope.counts(found.overflowed, matching.MOST_MATCHES)
    if repository:
        chosen = named(viewer, storable(repository)).values_list("pk", flat=True).first()
        if chosen and found.is_capped and len(names) > 1:
            found = matching.find(parsed, Scope([chosen], every))
            counts[chosen] = len(found.rows)
        found.rows = [row for row in found.rows if row.repository == chosen]
    start = (max(page, 1) - 1) * page_size
    largest_first = sorted((-count, names[key]) for key, count in counts.items() if count and key in names)
    return ThreadPage(
        hits=_hits(found.rows[start : start + page_size], found.wanted, names),
        count=len(found.rows),
        is_capped=found.is_capped and bool(found.rows),
        has_next=start + page_size < len(found.rows),
        by_repository={name: -count for count, name in largest_first},
    )


def _hits(rows: list[Row], wanted: Mapping[Wanted, float], seen: Collection[int]) -> tuple[ThreadHit, ...]:
    if not rows:
        return ()
    loaded = few_with_comments(Thread.objects.filter(repository__in=list(seen)))
    threads = loaded.defer("pull_request__body").in_bulk([row.thread for row in rows])
    return tuple(
        ThreadHit(threads[row.thread], quote(threads[row.thread], row, wanted)) for row in rows if row.thread in threads
    )
