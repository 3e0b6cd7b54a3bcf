"""Which threads answer a query, best first. The query is read more loosely only while that finds few."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from conventions.search.index import typos
from conventions.search.index.query import Query, Wanted, Wording, sample
from conventions.search.index.scope import Row, Scope
from conventions.search.terms import is_han

# Of more matches than this, those that were stored last are ranked.
MOST_MATCHES = 200
# With so many, no looser reading is tried.
ENOUGH = 20
MOST_PARTIAL = 50

# For threads that have only some of the terms: how many terms are looked up, and how many threads for each.
_TERMS_LOOKED_UP = 10
_THREADS_A_TERM = 300
_MOST_MENDED = 2
# Such a thread needs this share of the query's weight, and this share of the best thread's.
_SHARE_OF_QUERY = 0.3
_SHARE_OF_BEST = 0.7
# Against the others' mean. Most pairs of characters that no thread has lie across two words.
_WEIGHT_OF_UNKNOWN_PAIR = 0.3
# Against a term of the query in a comment.
_WEIGHT_OF_UNSAID = 0.6
_WEIGHT_OF_WHOLE = 1.0
_WEIGHT_OF_FILLER = 0.1
# A thread with this many characters of terms gets half of what the briefest gets for being to the point.
_USUAL_LENGTH = 400
_WEIGHT_OF_BREVITY = 0.25

Weights = Mapping[Wanted, float]


@dataclass
class Matches:
    rows: list[Row] = field(default_factory=list)
    # All that the rows were found by.
    wanted: dict[Wanted, float] = field(default_factory=dict)
    is_capped: bool = False
    # If the cap left out threads that have all of one of these, they can be counted in the index.
    overflowed: Sequence[Wording] = ()


def find(query: Query, scope: Scope) -> Matches:
    found = Matches()
    for wordings in filter(None, (query.wordings, query.completions)):
        _add_complete(found, wordings, query, scope)
        if len(found.rows) >= ENOUGH:
            return found
    loosest = (query.completions or query.wordings)[-1]
    if len(loosest) > 1 or not found.rows:
        _add_partial(found, loosest, query, scope)
    return found


def _add_complete(found: Matches, wordings: Sequence[Wording], query: Query, scope: Scope) -> None:
    known = {row.thread for row in found.rows}
    threads = [thread for thread in scope.latest(wordings, MOST_MATCHES + 1) if thread not in known]
    room = MOST_MATCHES - len(known)
    if len(threads) > room:
        found.is_capped, found.overflowed = True, wordings
    weights = {one: 1.0 for wording in wordings for one in wording}
    _add(found, scope.rows(threads[:room]), weights, query)


def _add_partial(found: Matches, wording: Wording, query: Query, scope: Scope) -> None:
    telling = sample([one for one in wording if not one.is_character] or wording, _TERMS_LOOKED_UP)
    holders = _holders(telling, scope)
    if not any(holders.values()):
        return
    weights = _weights(holders)
    guesses: dict[int, float] = defaultdict(float)
    for one, threads in holders.items():
        for thread in threads:
            guesses[thread] += weights[one]
    known = {row.thread for row in found.rows}
    likely = sorted(guesses.keys() - known, key=lambda thread: (-guesses[thread], -thread))[: 3 * MOST_PARTIAL]
    # A common term's list stops short, so the rows themselves tell what each has.
    held = {
        row: sum(weight for one, weight in weights.items() if one.needle in row.terms) for row in scope.rows(likely)
    }
    whole = sum(weights.values())
    best = sum(weights[one] for one in holders if holders[one]) if known else max(held.values(), default=0)
    close = [row for row, weight in held.items() if weight >= max(_SHARE_OF_QUERY * whole, _SHARE_OF_BEST * best)]
    found.wanted.update(dict.fromkeys(wording, 1.0))
    _add(found, close, weights, query)
    if len(close) > MOST_PARTIAL:
        del found.rows[len(known) + MOST_PARTIAL :]
        found.is_capped = True


def _holders(wording: Wording, scope: Scope) -> dict[Wanted, Sequence[int]]:
    """With the words that were meant in place of a few that no thread has."""
    holders = scope.holders(wording, _THREADS_A_TERM)
    unknown = [one for one, threads in holders.items() if not threads and typos.may_be_typo(one)]
    for one in unknown[:_MOST_MENDED]:
        if meant := typos.mended(one, scope):
            del holders[one]
            holders |= scope.holders((meant,), _THREADS_A_TERM)
    return holders


def _weights(holders: Mapping[Wanted, Sequence[int]]) -> Weights:
    """A rarer term weighs more. The mean of those that occur is 1."""
    everyone = len(set().union(*holders.values()))
    rarity = {one: math.log(1 + everyone / len(threads)) for one, threads in holders.items() if threads}
    mean = sum(rarity.values()) / len(rarity)
    unknown = {one: _WEIGHT_OF_UNKNOWN_PAIR if is_han(one.term) else 1.0 for one in holders}
    return unknown | {one: weight / mean for one, weight in rarity.items()}


def _add(found: Matches, rows: list[Row], weights: Weights, query: Query) -> None:
    weights = dict.fromkeys(query.wholes, _WEIGHT_OF_WHOLE) | dict(weights)
    needles = [(one.needle, weight) for one, weight in weights.items()]
    needles += [(one.needle, _WEIGHT_OF_FILLER) for one in query.filler]

    def score(row: Row) -> float:
        total = _WEIGHT_OF_BREVITY * _USUAL_LENGTH / (_USUAL_LENGTH + len(row.terms))
        for needle, weight in needles:
            if count := row.terms.count(needle):
                total += weight if count > row.unsaid.count(needle) else weight * _WEIGHT_OF_UNSAID
        return total

    found.rows += sorted(rows, key=lambda row: (-score(row), -row.thread))
    found.wanted.update(weights)
