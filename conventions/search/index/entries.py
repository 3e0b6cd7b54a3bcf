"""The index of the rulebook's entries.

An entry is looked up by the digest of its terms, so no edit can leave a row that answers for it wrongly. One that has
no row yet is matched in Python, and gains its row as soon as a search finds the database free to write.
"""

import hashlib
import re
from collections.abc import Collection
from typing import NamedTuple

from conventions.models import IndexedEntry
from conventions.search.documents import Key, key_of, terms_of
from conventions.search.index.engines import engine_for
from conventions.selectors import current_rulebook
from jobs.writing import try_writing
from validator.rulebook import Entry, Rulebook

# PostgreSQL's limit for a tsvector is 1 MB. A larger entry never gets a row.
_MOST_BYTES = 500_000
_MOST_RULEBOOKS = 64
_READ_AS_SYNTAX = re.compile(r"[^a-z0-9\x80-\U0010ffff]|[\s§]")


class _Document(NamedTuple):
    key: Key
    digest: str
    terms: frozenset[str]


_by_version: dict[str, tuple[_Document, ...]] = {}


def entries_holding(rulebook: Rulebook, terms: Collection[str]) -> frozenset[Key]:
    """Those that have any of the terms."""
    if not terms:
        return frozenset()
    engine, documents = engine_for(IndexedEntry), _documents(rulebook)
    verdicts = engine.verdicts("digest", engine.any_of(engine.term(_escaped(term)) for term in terms))
    if verdicts.keys() != {document.digest for document in documents}:
        _follow_edits(set(verdicts))

    def matches(document: _Document) -> bool:
        if document.digest in verdicts:
            return verdicts[document.digest]
        return not document.terms.isdisjoint(terms)

    return frozenset(document.key for document in documents if matches(document))


def _follow_edits(indexed: set[str]) -> None:
    """The rows are those of the whole rulebook, whatever part of it a viewer may see."""
    current = {document.digest: document.terms for document in _documents(current_rulebook())}
    texts = {digest: _text(current[digest]) for digest in current.keys() - indexed}
    new = [IndexedEntry(digest=digest, terms=text) for digest, text in texts.items() if _fits(text)]
    outdated = indexed - current.keys()

    def write() -> None:
        IndexedEntry.objects.filter(digest__in=outdated).delete()
        IndexedEntry.objects.bulk_create(new, ignore_conflicts=True)

    if new or outdated:
        try_writing(write)


def _documents(rulebook: Rulebook) -> tuple[_Document, ...]:
    if (found := _by_version.get(rulebook.version)) is None:
        if len(_by_version) >= _MOST_RULEBOOKS:
            _by_version.clear()
        entries: tuple[Entry, ...] = (*rulebook.conventions, *rulebook.disputes)
        found = _by_version[rulebook.version] = tuple(map(_document, entries))
    return found


def _document(entry: Entry) -> _Document:
    terms = terms_of(entry)
    digest = hashlib.sha256(" ".join(sorted(terms)).encode()).hexdigest()[:32]
    return _Document(key_of(entry), digest, terms)


def _text(terms: Collection[str]) -> str:
    return " ".join(map(_escaped, terms))


def _fits(text: str) -> bool:
    return len(text.encode()) <= _MOST_BYTES


def _escaped(term: str) -> str:
    return _READ_AS_SYNTAX.sub(lambda match: f"§{ord(match[0]):04x}", term)
