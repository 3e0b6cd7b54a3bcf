"""Slips of the hand in reference pages: wrong terms, confusable words, stray marks and look-alike characters."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from validator.checks.prose.misspellings import declared_names, misspellings
from validator.checks.prose.quoting import around
from validator.checks.registry import Edit, Parameters, Problem, check
from validator.checks.terms import wrong_terms
from validator.document import Document
from validator.language import Text
from validator.markup.passage import Passage, has_han
from validator.patterns import regex
from validator.rulebook import Kind

# A mark before another or before a dash, after an opening bracket or a sentence's end, or before any text.
_STRAY = regex(
    r"[，。、；：](?:(?: *+[，。、；：])+|(?<=。)\.(?![\w./\\])"
    r"|(?<=[，、；])(?=——)|(?<=[（(].)|(?<=[！？][，。、])|(?<=\A[，。、；]))"
)
# Radicals, invisible characters, full-width letters and digits, and Cyrillic next to Latin.
_ODD = regex("[\u2e80-\u2fd5\u200b\u2060\ufeff０-９Ａ-Ｚａ-ｚаеорсху]")
_CYRILLIC = dict(zip("аеорсху", "aeopcxy", strict=True))
_DOUBLED = regex(r"([^\W\x00-\xff][^\W\x00-\xff]{1,3})\1")
_DIMENSIONS = regex(r" ?(?<![\w.])([123])d ", re.ASCII)
_LONGEST_REMEMBERED = 500
_BRACKET = regex(r"[（）()\[\]]")


@check("term-spelling")
def term_spelling(document: Document, parameters: Parameters) -> Iterator[Problem]:
    entries = parameters["terms"] + parameters["api_terms"] * (document.kind is Kind.API)
    declared = None
    for problem in wrong_terms(document, entries):
        if declared is None:
            declared = declared_names(document)
        # A page may be about the very word, or have a parameter of that name.
        if document.text[problem.start : problem.end] not in declared:
            yield problem
    if document.kind is Kind.API and "d " in document.chinese_prose:
        yield from _untranslated_dimensions(document, tuple(parameters["dimensional_words"]))


def _untranslated_dimensions(document: Document, words: tuple[str, ...]) -> Iterator[Problem]:
    for passage in document.chinese_passages:
        for match in _DIMENSIONS.finditer(passage.prose):
            if passage.prose.startswith(words, match.end()) or passage.prose.endswith(words, 0, match.start()):
                written, right = match[0].strip(), f"{'一二三'[int(match[1]) - 1]}维"
                message = Text(
                    f"中文名里的「{written}」没有翻译：请与同类页面一致，在名词前写「{right}」。",
                    f'"{written}" is left untranslated in a Chinese name: put "{right}" before the noun.',
                )
                yield Problem(passage.start + match.start(1), passage.start + match.end(1) + 1, message, minor=True)


@check("typo")
def typo(document: Document, parameters: Parameters) -> Iterator[Problem]:
    yield from wrong_terms(document, parameters["confusables"])
    has_odd = _ODD.search(document.text)
    for passage in document.chinese_passages:
        if not _needs_a_look(passage.prose[:_LONGEST_REMEMBERED]):
            continue
        yield from _stray_marks(passage)
        for doubled in _DOUBLED.finditer(passage.prose):
            around = passage.prose[doubled.start() : doubled.end() + 2]
            if has_han(doubled[1]) and not re.match("|".join(map(re.escape, parameters["repeats"])) or "(?!)", around):
                start, end = passage.start + doubled.start(), passage.start + doubled.end()
                message = Text(f"「{doubled[1]}」重复了：请删去一个。", f'"{doubled[1]}" is doubled: remove one.')
                yield Problem(start, end, message, (Edit(start, end, doubled[1]),))
        if "（" in passage.prose or "）" in passage.prose:
            yield from _unpaired_bracket(passage)
    for passage in document.passages if has_odd else ():
        yield from _look_alikes(passage, parameters)
    yield from misspellings(document, parameters)


@lru_cache(maxsize=4096)
def _needs_a_look(prose: str) -> bool:
    """Remembered, because half the passages of a page stand on other pages too."""
    if len(prose) == _LONGEST_REMEMBERED or "（" in prose or "）" in prose:
        return True
    return bool(_STRAY.search(prose) or _DOUBLED.search(prose))


def _stray_marks(passage: Passage) -> Iterator[Problem]:
    for marks in _STRAY.finditer(passage.prose):
        written = marks[0]
        if written.startswith("。。。"):
            right = "……"
        elif len(written) == 1:
            right = ""
        else:
            ends = marks.end() == len(passage.prose)
            right = "。" if ends and "。" in written else written[0]
        where = around(passage.text, *marks.span())
        if right:
            message = Text(
                f"「{where}」中的标点重复了：请写成「{right}」。",
                f'The marks in "{where}" are doubled: write "{right}".',
            )
        else:
            message = Text(
                f"「{where}」中多了一个「{written}」：请删去。", f'Remove the stray "{written}" from "{where}".'
            )
        start, end = passage.start + marks.start(), passage.start + marks.end()
        safe = set(written) == {right} and not passage.rigid
        yield Problem(start, end, message, (Edit(start, end, right),), safe=safe)


def _unpaired_bracket(passage: Passage) -> Iterator[Problem]:
    """Any bracket may close any other, as in an interval; `1）` numbers a step."""
    opened: list[int] = []
    unpaired: list[int] = []
    prose = passage.prose
    for bracket in _BRACKET.finditer(prose):
        at = bracket.start()
        if bracket[0] in "（([":
            opened.append(at)
        elif opened:
            opened.pop()
        elif not re.search(r"(?:^|[\s，。；：])\w$", prose[max(at - 2, 0) : at]):
            unpaired.append(at)
    for at in [at for at in unpaired + opened if prose[at] in "（）"][:1]:
        where = around(passage.text, at, at + 1)
        message = Text(
            f"「{where}」中的「{prose[at]}」没有配对：请补上另一半，或删去它。",
            f'The "{prose[at]}" in "{where}" has no partner: add it, or remove this one.',
        )
        yield Problem(passage.start + at, passage.start + at + 1, message)


def _look_alikes(passage: Passage, parameters: Parameters) -> Iterator[Problem]:
    for match in _ODD.finditer(passage.prose):
        char, at = match[0], match.start()
        code = f"U+{ord(char):04X}"
        if unicodedata.category(char) == "Cf":
            right, message = "", Text(f"这里有一个看不见的字符（{code}）：请删去。", f"Remove this invisible {code}.")
        else:
            right = parameters["radicals"].get(char) or _CYRILLIC.get(char) or unicodedata.normalize("NFKC", char)
            is_russian = char in _CYRILLIC and not re.search("[A-Za-z]", passage.prose[max(at - 1, 0) : at + 2])
            if right == char or is_russian:
                continue
            message = Text(
                f"「{char}」（{code}）只是长得像「{right}」，搜索时匹配不到：请改为「{right}」。",
                f'"{char}" ({code}) only looks like "{right}", and a search will miss it: write "{right}".',
            )
        at += passage.start
        # Not safe: the new character may need a space beside it.
        yield Problem(at, at + 1, message, (Edit(at, at + 1, right),))
