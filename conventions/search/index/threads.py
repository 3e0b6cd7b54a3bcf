"""A page of the threads that answer a query."""

import pickle
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from typing import cast

from django.contrib.auth.models import AnonymousUser

from conventions import sight
from conventions.models import IndexedThread
from conventions.remembering import Memory
from conventions.search.index import matching
from conventions.search.index.query import Query, Wanted, parse
from conventions.search.index.quoting import quote
from conventions.search.index.scope import Row, Scope
from conventions.search.results import ThreadHit, ThreadPage
from reviews.models import Comment, PullRequest, Thread
from reviews.selectors import Viewer, named
from reviews.summaries import MAX_OPENING, summarise
from reviews.text import storable

# Each costs a look-up. Among more repositories, only the matches that were ranked are counted.
MOST_COUNTED_APART = 20

_OF_A_THREAD = (
    *("root", "path", "start_line", "line", "side", "hunk", "resolved"),
    *("repository__name", "pull_request__number", "pull_request__title"),
)
_OF_A_COMMENT = ("thread", "github_id", "author", "is_bot", "created_at", "updated_at", "body")
# Typing, pressing Enter and each filter ask for the same page. Pickled, one takes about 4 KB, a third as much.
_pages = Memory(IndexedThread, Thread, Comment, PullRequest, *sight.MODELS, most=2000)


def find_threads(
    query: str, user: Viewer | None, *, repository: str = "", page: int = 1, page_size: int = 10
) -> ThreadPage:
    """`by_repository` counts as if no repository were chosen. With None for the user, what the public may see."""
    viewer = user or AnonymousUser()
    packed = _pages.recall(
        lambda: (query, sight.shared_by(viewer), repository, page, page_size),
        lambda: pickle.dumps(_find(parse(query), viewer, repository, page, page_size)),
    )
    return cast(ThreadPage, pickle.loads(packed))


def _find(parsed: Query, viewer: Viewer, repository: str, page: int, page_size: int) -> ThreadPage:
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
    keys = [row.thread for row in rows]
    loaded = Thread.objects.select_related("repository", "pull_request").only(*_OF_A_THREAD).filter(pk__in=keys)
    threads = {thread.pk: thread for thread in loaded if thread.repository_id in seen}
    # Prefetching would build a query set for every thread.
    comments = defaultdict(list)
    for comment in Comment.objects.only(*_OF_A_COMMENT).filter(thread__in=keys):
        comments[comment.thread_id].append(comment)

    def hit(row: Row) -> ThreadHit:
        thread, said = threads[row.thread], comments[row.thread]
        snippet = quote(thread, said, row, wanted)
        return ThreadHit(summarise(thread, said, 0 if snippet else MAX_OPENING), snippet)

    return tuple(hit(row) for row in rows if row.thread in threads)
