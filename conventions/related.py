"""Which conventions a reader of one may want next."""

import math
from collections import Counter
from functools import lru_cache

from conventions.remembering import derived
from conventions.search.terms import terms
from validator.rulebook import Convention, Rulebook

MOST = 5
_LEAST_LIKENESS = 0.08


def related(convention: Convention, rulebook: Rulebook) -> list[Convention]:
    """Those that share a dispute with it, then those for the same kind of document that share its rarer words."""
    ids = derived(convention, ("related", rulebook.version), lambda: _nearest(convention, rulebook))
    return [rulebook.by_id[id] for id in ids]


def _nearest(convention: Convention, rulebook: Rulebook) -> list[str]:
    words, weight, size = derived(rulebook, "weighed words", lambda: _weighed_words(rulebook))
    partners = {id for dispute in rulebook.disputes_about(convention.id) for id in dispute.conventions}

    def nearness(other: Convention) -> float:
        shared = words[other.id] & words[convention.id] if set(other.kinds) & set(convention.kinds) else ()
        likeness = math.fsum(weight[word] for word in shared) / (size[other.id] * size[convention.id])
        return likeness + (other.id in partners)

    scores = [(nearness(one), one) for one in rulebook.conventions if one.in_force and one.id != convention.id]
    return [one.id for score, one in sorted(scores, key=lambda pair: -pair[0])[:MOST] if score >= _LEAST_LIKENESS]


def _weighed_words(rulebook: Rulebook) -> tuple[dict[str, frozenset[str]], dict[str, float], dict[str, float]]:
    """Each convention's words, each word's weight, and each convention's size by those weights."""
    words = {one.id: _words_of(one) for one in rulebook.conventions}
    spread = Counter(word for found in words.values() for word in found)
    weight = {word: math.log(1 + len(words) / count) for word, count in spread.items()}
    return words, weight, {id: math.sqrt(sum(weight[word] for word in found)) or 1 for id, found in words.items()}


def _words_of(convention: Convention) -> frozenset[str]:
    title, rule = convention.title, convention.rule
    return _words(
        "\n".join((convention.id.replace("-", " "), title.zh, title.en, rule.zh, rule.en, *convention.keywords))
    )


@lru_cache(maxsize=4096)
def _words(text: str) -> frozenset[str]:
    return frozenset(terms(text))
