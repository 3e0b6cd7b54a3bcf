"""Chinese commas in shapes and tuples, which keep ASCII ones."""

import re
from collections.abc import Iterator, Sequence

from validator.checks.registry import Edit, Problem, excerpt
from validator.language import Text
from validator.markup.passage import Mask, Passage
from validator.patterns import regex

_MEMBERS = r"[A-Za-z0-9_ .,*+/\\{}^-]"
BRACKETED = regex(rf"[\[(（]({_MEMBERS}{{1,120}}+(?:[，、]{_MEMBERS}{{0,120}}+){{1,12}}+)[\])）]")
_COMMA = regex(" *[，、] *")
_PHRASE = regex(r"[A-Za-z]{2} +[A-Za-z]")
# A number, a symbol such as N or x1, or a name that only code would have.
_SYMBOL = regex(r"[A-Za-z]?[\d.*-]*|.*[_*].*")
_REACH = 12


def chinese_commas(passage: Passage, begin: int, shape_words: Sequence[str]) -> Iterator[Problem]:
    for match in BRACKETED.finditer(passage.text, begin):
        if passage.prose[match.start()] in (Mask.LINK, Mask.HTML) or not _is_notation(match, shape_words):
            continue
        opening, closing = match[0][0].replace("（", "("), match[0][-1].replace("）", ")")
        right = f"{opening}{_COMMA.sub(', ', match[1]).strip()}{closing}"
        message = Text(
            f"形状、区间和元组里用英文标点：请写成「{excerpt(right)}」。",
            f'A shape, an interval or a tuple keeps ASCII marks: write "{excerpt(right)}".',
        )
        start, end = passage.start + match.start(), passage.start + match.end()
        yield Problem(start, end, message, (Edit(start, end, right),), minor=True, habit="notation")


def _is_notation(match: re.Match[str], shape_words: Sequence[str]) -> bool:
    """Round brackets may as well hold an aside that lists names, or gives a term and its abbreviation."""
    if _PHRASE.search(match[1]):
        return False
    lead = match.string[max(match.start() - _REACH, 0) : match.start()].lower()
    if any(word in lead for word in shape_words):
        return True
    if "、" in match[1]:
        return False
    return match[0][0] == "[" or all(_SYMBOL.fullmatch(member.strip()) for member in re.split("[，,]", match[1]))
