"""The index of threads, as far as it lies in some repositories."""

from array import array
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from conventions.models import IndexedThread
from conventions.remembering import Memory
from conventions.search.index.engines import Condition, engine_for
from conventions.search.index.query import Wanted, Wording
from conventions.search.index.texts import repository_term

_holders = Memory(IndexedThread, most=3000)


class Row(NamedTuple):
    thread: int
    repository: int
    # Both with a space on either side of every term.
    terms: str
    unsaid: str


class Scope:
    def __init__(self, inside: Collection[int], every: Collection[int]) -> None:
        self._engine = engine_for(IndexedThread)
        self._inside, self._outside = frozenset(inside), frozenset(every) - frozenset(inside)

    def latest(self, wordings: Sequence[Wording], limit: int) -> list[int]:
        """The threads that were stored last, of those that have all of one wording."""
        condition = self._having(wordings)
        if len(self._outside) >= len(self._inside):
            condition = self._engine.all_of([condition, self._in_any(self._inside)])
        elif self._outside:
            condition = self._engine.without(condition, self._in_any(self._outside))
        return self._engine.latest(condition, limit)

    def holders(self, wording: Wording, limit: int) -> dict[Wanted, Sequence[int]]:
        """The latest that have each term. Different queries share their terms, so these lists are kept."""
        keys = [(one, limit, self._inside, self._outside) for one in wording]
        lists = _holders.recall_each(keys, lambda key: array("q", self.latest([(key[0],)], limit)))
        return dict(zip(wording, lists, strict=True))

    def counts(self, wordings: Sequence[Wording], limit: int) -> dict[int, int]:
        """By repository, each up to the limit."""
        keys, condition = sorted(self._inside), self._having(wordings)
        counts = self._engine.counts([self._engine.all_of([condition, self._in_any([key])]) for key in keys], limit)
        return dict(zip(keys, counts, strict=True))

    def rows(self, threads: Collection[int]) -> list[Row]:
        if not threads:
            return []
        # Django takes longer to prepare hundreds of keys and rows than the database takes to read them.
        rows = self._engine.read(threads, "repository_id", self._engine.TERMS_AS_TEXT, "unsaid")
        # A repository may have been added since the scope was drawn.
        return [
            Row(key, place, f" {terms} ", f" {unsaid} ") for key, place, terms, unsaid in rows if place in self._inside
        ]

    def _having(self, wordings: Sequence[Wording]) -> Condition:
        engine = self._engine
        return engine.any_of(
            engine.all_of(engine.prefix(one.term) if one.is_prefix else engine.term(one.term) for one in wording)
            for wording in wordings
        )

    def _in_any(self, repositories: Iterable[int]) -> Condition:
        return self._engine.any_of(self._engine.term(repository_term(key)) for key in repositories)
