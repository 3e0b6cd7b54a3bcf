"""Keeping the index of threads true to them. A deleted thread takes its row with it."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from django.db import transaction
from django.db.models import F

from conventions.models import IndexedEntry, IndexedThread
from conventions.search import terms
from conventions.search.index import texts
from conventions.search.index.engines import engine_for
from reviews.models import Comment, Repository, Thread
from reviews.repositories import held

# Raise the second number whenever a thread's row would come out differently.
VERSION = 1000 * terms.VERSION + 1

_THREADS_AT_ONCE = 500
# PostgreSQL's limit for a tsvector is 1 MB. Only text made to have no term twice comes near it.
_MOST_BYTES = 700_000
_READ = ("repository", "version", "root", "path", "hunk", "start_line", "line", "side")
_WRITTEN = ("repository_id", "version", "terms_version", "terms", "unsaid")


@transaction.atomic
def install() -> None:
    for model in (IndexedEntry, IndexedThread):
        engine_for(model).install()


def index_threads(keys: Collection[int]) -> None:
    """The caller holds the transaction and the lock of their repository."""
    for step in _steps(keys):
        bodies = defaultdict(list)
        for thread_id, body in Comment.objects.filter(thread__in=step, is_bot=False).values_list("thread", "body"):
            bodies[thread_id].append(body)
        threads = Thread.objects.filter(pk__in=step).only(*_READ).annotate(title=F("pull_request__title"))
        rows = [_row(thread, thread.title, bodies[thread.pk]) for thread in threads.order_by("pk")]
        IndexedThread.objects.bulk_create(rows, update_conflicts=True, unique_fields=["pk"], update_fields=_WRITTEN)


def purge() -> None:
    engine_for(IndexedThread).purge()


def outdated() -> dict[int, list[int]]:
    """By repository, the threads that an earlier release stored or indexed."""
    current = IndexedThread.objects.filter(terms_version=VERSION, version=F("thread__version"))
    keys = set(current.values_list("pk", flat=True))
    found = defaultdict(list)
    for key, repository in Thread.objects.values_list("pk", "repository"):
        if key not in keys:
            found[repository].append(key)
    return found


def catch_up(threads: dict[int, list[int]]) -> None:
    """In short transactions, so that other writers get their turn and a kill loses little."""
    for repository, keys in threads.items():
        for step in _steps(keys):
            with transaction.atomic():
                held(Repository.objects.filter(pk=repository)).first()
                index_threads(step)


def _row(thread: Thread, title: str, bodies: list[str]) -> IndexedThread:
    said = texts.terms_of("\n".join(texts.said(bodies)))
    unsaid = [term for term in texts.terms_of("\n".join(texts.around(thread, title))) if term not in said]
    text = " ".join((texts.repository_term(thread.repository_id), *unsaid, *said))
    if len(encoded := text.encode()) > _MOST_BYTES:
        text = encoded[:_MOST_BYTES].rpartition(b" ")[0].decode()
    return IndexedThread(
        thread_id=thread.pk,
        repository_id=thread.repository_id,
        version=thread.version,
        terms_version=VERSION,
        terms=text,
        unsaid=" ".join(unsaid),
    )


def _steps(keys: Collection[int]) -> Iterator[list[int]]:
    ordered = sorted(keys)
    return (ordered[start : start + _THREADS_AT_ONCE] for start in range(0, len(ordered), _THREADS_AT_ONCE))
