"""Text as the terms by which it is found, the same for documents and for queries.

A term holds only letters and digits, so no index takes it apart and no query language reads an operator in it.
"""

import re
import unicodedata
from array import array
from collections.abc import Collection, Iterator, Sequence
from functools import cache, lru_cache
from operator import add
from typing import Any, NamedTuple

from conventions.mining.words import HAN, LONGEST_REMEMBERED

# Raise it whenever `terms` gives anything new for any text: stored terms are then made again.
VERSION = 1

_WORD = rf"[^\W_{HAN}]+"
RUN = re.compile(rf"([{HAN}]+)|({_WORD}(?:(?:_+|[.-]|::){_WORD})*)")
_PART = re.compile(_WORD)
_HAN = re.compile(f"[{HAN}]")
# A longer one is a hash or encoded data, and PostgreSQL refuses very long terms.
_LONGEST_TERM = 64
_LONGEST_STEMMED = 24


class Token(NamedTuple):
    """A term, and where it stands in the text as it was written."""

    term: str
    start: int
    end: int


class _Folding(dict[int, str]):
    """Each character is folded alone, so that a few words of a text fold as they do inside it."""

    def __missing__(self, code: int) -> str:
        plain = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", chr(code)).casefold())
        folded = "".join(map(_folded_character, plain))
        if code <= 0xFFFF:
            self[code] = folded
        return folded


_FOLDING = _Folding()


def fold(text: str) -> str:
    """In lower case, normal width and Simplified characters, without accents, NUL or lone surrogates."""
    return text.lower().replace("\0", " ") if text.isascii() else text.translate(_FOLDING)


def terms(text: str) -> list[str]:
    """In the text's order. Chinese gives each pair of characters and the last one, so every character starts a term.

    A word gives its stem. An identifier gives the stem of each part, and then that of its parts joined.
    """
    found: list[str] = []
    for han, word in RUN.findall(fold(text)):
        if word:
            found += word_terms(word)
        else:
            found += map(add, han, han[1:])
            found.append(han[-1])
    return found


def phrases(query: str) -> list[tuple[str, ...]]:
    """For each word, identifier and run of Chinese, the terms that follow one another in any text that has it.

    The exception is a lone Chinese character, which is the start of a term there.
    """
    return list(
        dict.fromkeys(
            (word_terms(word)[:-1] or word_terms(word)) if word else (tuple(map(add, han, han[1:])) or (han,))
            for han, word in RUN.findall(fold(query))
        )
    )


class Passage:
    """A text that is taken apart once, however often it is searched."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._folded, self._origins = fold_with_origins(text)
        self._terms: list[str] = []
        self._spans = array("I")
        for term, span in _words(self._folded):
            self._terms.append(term)
            self._spans.extend(span)

    def places(self, wanted: Collection[str]) -> list[Token]:
        """Where those terms stand, in order. Any Chinese character counts as a term."""
        spans, origins = self._spans, self._origins
        words = [(spans[2 * n], spans[2 * n + 1], term) for n, term in enumerate(self._terms) if term in wanted]
        found = sorted([*_han_places(self._folded, wanted), *words])
        return [Token(term, origins[start], max(origins[end], origins[end - 1] + 1)) for start, end, term in found]


def fold_with_origins(text: str) -> tuple[str, Sequence[int]]:
    """The folded text and, for each place in it and for its end, the place in `text`."""
    if text.isascii() or all(len(_FOLDING[ord(character)]) == 1 for character in set(text)):
        return fold(text), range(len(text) + 1)
    pieces = [_FOLDING[ord(character)] for character in text]
    return "".join(pieces), [*(place for place, piece in enumerate(pieces) for _ in piece), len(text)]


def is_han(term: str) -> bool:
    return bool(_HAN.match(term))


def word_terms(word: str) -> tuple[str, ...]:
    """Of one folded word or identifier."""
    return (_word_terms if len(word) <= LONGEST_REMEMBERED else _word_terms.__wrapped__)(word)


@lru_cache(maxsize=100_000)
def _word_terms(word: str) -> tuple[str, ...]:
    parts = _PART.findall(word)
    return (*map(stem, parts), stem("".join(parts))) if len(parts) > 1 else (stem(word),)


def stem(word: str) -> str:
    is_english = 2 < len(word) <= _LONGEST_STEMMED and word.isascii() and word.isalpha()
    return _english_stem(word) if is_english else word[:_LONGEST_TERM]


def _han_places(folded: str, wanted: Collection[str]) -> Iterator[tuple[int, int, str]]:
    present = [term for term in wanted if not term.isascii() and term in folded and is_han(term)]
    for term in present:
        place = -1
        while (place := folded.find(term, place + 1)) >= 0:
            yield place, place + len(term), term


def _words(folded: str) -> Iterator[tuple[str, tuple[int, int]]]:
    for run in RUN.finditer(folded):
        if word := run[2]:
            found = word_terms(word)
            yield found[-1], run.span()
            if len(found) > 1:
                yield from zip(found, (part.span() for part in _PART.finditer(folded, *run.span())), strict=False)


@lru_cache(maxsize=100_000)
def _english_stem(word: str) -> str:
    import snowballstemmer

    # A stemmer keeps its state in itself, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))


def _folded_character(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Cf" or unicodedata.combining(character):
        return ""
    if category == "Cs" or character == "\0":
        return " "
    if not is_han(character):
        return character
    # A few Simplified forms are themselves the Traditional form of another.
    return str(_simplifier().convert(_simplifier().convert(character)))


@cache
def _simplifier() -> Any:
    from opencc import OpenCC

    return OpenCC("t2s")
