"""Reading the threads that are new or changed, a batch at a time, into links and digests."""

import json
import logging
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any, NamedTuple

from django.db.models import Exists, F, OuterRef, QuerySet

from conventions.history.recording import locked
from conventions.mining import candidates, disputes, embeddings, links, stored
from conventions.mining.basis import Basis, short_hash
from conventions.mining.stored import StoredThread
from conventions.models import Convention, Link, Reading
from reviews.models import Repository, Thread
from reviews.repositories import held

logger = logging.getLogger(__name__)

# A batch is one transaction, and all that a kill can cost.
BATCH_THREADS = 200

Writing = Callable[[], AbstractContextManager[Any]]


class _Read(NamedTuple):
    reading: Reading
    links: Sequence[links.Link]


def unread(basis: Basis) -> QuerySet[Thread]:
    """Not with NOT IN: once its list outgrows `work_mem`, PostgreSQL reads that anew for every thread."""
    same = {"thread": OuterRef("pk"), "version": OuterRef("version"), "repository_name": OuterRef("repository__name")}
    return Thread.objects.filter(~Exists(Reading.objects.filter(basis=basis.stamp, **same)))


def forget_all() -> None:
    """Have every thread read again. What stands stays until then."""
    Reading.objects.update(basis="", dispute_version=0, vector_key="")


def batches(basis: Basis) -> list[list[int]]:
    """Each of one repository, whose threads that were never read come first."""
    by_repository = defaultdict(list)
    rows = unread(basis).order_by(F("reading__version").asc(nulls_first=True), "pk")
    for key, repository in rows.values_list("pk", "repository"):
        by_repository[repository].append(key)
    return [
        keys[at : at + BATCH_THREADS] for keys in by_repository.values() for at in range(0, len(keys), BATCH_THREADS)
    ]


def read(keys: Sequence[int], basis: Basis, writing: Writing) -> None:
    """A thread that changes meanwhile stays unread."""
    threads = stored.load(keys)
    last = Reading.objects.defer("request").in_bulk(keys)
    readings = {one.key: _begun(one, last.get(one.key), basis) for one in threads}
    if basis.model:
        _embed(threads, readings, last, basis.model)
    results = [_read(one, readings[one.key], basis) for one in threads]
    with writing():
        # Whatever stores, joins or removes threads holds the first lock, and whatever edits the rulebook the second.
        repository = Repository.objects.filter(pk__in=Thread.objects.filter(pk__in=keys).values("repository"))
        list(held(repository))
        with locked():
            _write(results)


def _begun(thread: StoredThread, last: Reading | None, basis: Basis) -> Reading:
    """With its dispute digest, which does not depend on the rulebook and so is kept where it can be."""
    reading = Reading(
        thread_id=thread.key,
        version=thread.version,
        repository_name=thread.value.repository,
        basis=basis.stamp,
        dispute_version=disputes.DIGEST_VERSION,
    )
    wanted = reading.version, reading.repository_name, reading.dispute_version
    if last and (last.version, last.repository_name, last.dispute_version) == wanted:
        reading.dispute = last.dispute
    else:
        with _passing_over(thread):
            reading.dispute = _as_text(disputes.digest(thread.value))
    if last and last.version == thread.version:
        reading.vector, reading.vector_key = last.vector, last.vector_key
    return reading


def _embed(
    threads: Sequence[StoredThread], readings: Mapping[int, Reading], last: Mapping[int, Reading], model: str
) -> None:
    """Encodes only the requests whose words are new, so a reply costs nothing."""
    new: dict[int, str] = {}
    for thread in threads:
        text, reading = "", readings[thread.key]
        with _passing_over(thread):
            request = candidates.digest(thread.value, ())
            text = candidates.text_of(request) if request else ""
        reading.vector, reading.vector_key = b"", short_hash(model, text)
        if thread.key in last and last[thread.key].vector_key == reading.vector_key:
            reading.vector = last[thread.key].vector
        elif text:
            new[thread.key] = text
    if new:
        for key, vector in zip(new, embeddings.encode(model, list(new.values())), strict=True):
            readings[key].vector = embeddings.to_bytes(vector)


def _read(thread: StoredThread, reading: Reading, basis: Basis) -> _Read:
    is_embedded = basis.model and reading.vector
    nearness = basis.meanings.nearness(embeddings.from_bytes(reading.vector)) if is_embedded else {}
    linker, found = basis.linker, []
    with _passing_over(thread):
        found = linker.links(thread.value, nearness)
        reading.request = _as_text(candidates.digest(thread.value, found))
    return _Read(reading, found)


@contextmanager
def _passing_over(thread: StoredThread) -> Iterator[None]:
    """One thread that trips a bug must not keep all the others from being mined."""
    try:
        yield
    except Exception:
        logger.exception("Mining passes over thread %d of %s", thread.value.root, thread.value.repository)


def _as_text(digest: Mapping[str, Any] | None) -> str:
    return json.dumps(digest, ensure_ascii=False, separators=(",", ":")) if digest else ""


def _write(results: Sequence[_Read]) -> None:
    threads = Thread.objects.filter(pk__in=[one.reading.pk for one in results])
    versions = dict(threads.values_list("pk", "version"))
    results = [one for one in results if versions.get(one.reading.pk) == one.reading.version]
    keys = [one.reading.pk for one in results]
    conventions = dict(Convention.objects.values_list("slug", "pk"))
    Reading.objects.filter(pk__in=keys).delete()
    Reading.objects.bulk_create(one.reading for one in results)
    Link.objects.filter(thread__in=keys, is_confirmed=False).delete()
    rows = (
        Link(thread_id=reading.pk, convention_id=conventions[name], score=score, reason_zh=why.zh, reason_en=why.en)
        for reading, found in results
        for name, score, why in found
        if name in conventions
    )
    # Where a confirmed link is there already, it stays.
    Link.objects.bulk_create(rows, ignore_conflicts=True)
