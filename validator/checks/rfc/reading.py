"""Small readings of an RFC that several checks share."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from validator.checks.registry import Problem
from validator.document import Document
from validator.language import Text
from validator.markup.passage import Mask, Passage
from validator.pages.rfc import RfcPage, mentions
from validator.pages.rfc_interfaces import Interface, Mention
from validator.pages.rfc_outline import Chapter, Part
from validator.patterns import regex
from validator.signatures.model import Api

_SENTENCE = regex(r"[^。；！？\n]+")
_WORD = regex(r"[A-Za-z_][\w\\]*", re.ASCII)
_NO_OPERATOR = regex(
    r"(?:不|无需|无须|没有|没必要)[^，。；\n]{0,16}(?:op|算子|kernel)|^不涉及|组合(?:实现|方式|[已现]有)|(?:进行|通过)组合"
)
_NEW_OPERATOR = regex(
    r"(?:新增|增加|添加|新写|编写|开发|实现相关|单独实现|单独设计)[^，。；\n]{0,14}?(?:kernel|算子|(?<![a-z])op(?![a-z]))"
)
_NEGATED = regex(r"[不无没未]")
_WITHHELD = regex(r"不(?:再|会|予)?(?:提供|支持|实现|绑定|添加|新增|作为|需要)|无需|没有")
_PAUSE = regex(r"[，。；\n]")


class Sentence(NamedTuple):
    start: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def sentences(passages: Iterable[Passage]) -> Iterator[Sentence]:
    """With their inline code, and with link targets and comments blanked out."""
    for passage in passages:
        for match in _SENTENCE.finditer(shown(passage)):
            if text := match[0].lstrip():
                yield Sentence(passage.start + match.end() - len(text), text.rstrip())


def shown(passage: Passage) -> str:
    link, html = Mask.LINK.value, Mask.HTML.value
    if link not in passage.prose and html not in passage.prose:
        return passage.text
    return "".join(
        " " if mask in (link, html) else char for char, mask in zip(passage.text, passage.prose, strict=True)
    )


def says(text: str, phrases: Iterable[str]) -> bool:
    """Whether `text` holds one of these lower-case phrases."""
    lowered = text.lower()
    return any(phrase in lowered for phrase in phrases)


def affirmed(passages: Iterable[Passage]) -> Iterator[Mention]:
    """The names in these passages, less those that their clause says are not offered."""
    for passage in passages:
        for one in mentions(passage):
            first, last = one.start - passage.start, one.end - passage.start
            if not _WITHHELD.search(_clause(passage.text, first, last)):
                yield one


def _clause(text: str, first: int, last: int) -> str:
    return _PAUSE.split(text[max(0, first - 40) : first])[-1] + _PAUSE.split(text[last : last + 20])[0]


def clauses(passages: Iterable[Passage]) -> Iterator[Sentence]:
    for sentence in sentences(passages):
        for match in re.finditer("[^，]+", sentence.text):
            yield Sentence(sentence.start + match.start(), match[0])


def words(text: str) -> set[str]:
    return {word.replace("\\", "") for word in _WORD.findall(text)}


def chinese_length(text: str) -> int:
    return sum(char.isalpha() and not char.isascii() for char in text)


def at(place: Passage | Sentence | Interface, message: Text, minor: bool = False) -> Problem:
    return Problem(place.start, place.end, message, minor=minor)


def listed(names: Iterable[str]) -> Text:
    some = list(dict.fromkeys(names))
    some = [name[:60] for name in some[:8]] + ["…"] * (len(some) > 8)
    return Text("、".join(some), ", ".join(some))


def released(document: Document, interface: Interface) -> Api | None:
    """What the index of signatures has under a designed API's path."""
    path = document.rfc.full_path(interface)
    api = document.rulebook.signatures.find(path) if path else None
    return api if api and api.calls else None


def promises_operator(sentence: Sentence) -> bool:
    lowered = sentence.text.lower()
    match = _NEW_OPERATOR.search(lowered)
    return match is not None and not _NEGATED.search(lowered[max(0, match.start() - 6) : match.end()])


def new_operator(rfc: RfcPage) -> Sentence | None:
    """Where the operator design says that it adds an operator or a kernel."""
    return next(filter(promises_operator, sentences(rfc.passages(Part.OPERATOR))), None)


def no_operator(rfc: RfcPage) -> Sentence | None:
    """Where the operator design says that existing APIs or operators are enough."""
    part = rfc.parts.get(Part.OPERATOR)
    if part is None or part.code or new_operator(rfc):
        return None
    for sentence in sentences(part.passages):
        lowered = sentence.text.lower()
        if _NO_OPERATOR.search(lowered) or re.search("(?:直接调用|复用|依赖).{0,8}[现已]有", lowered):
            return sentence
    return None


def design_heading(rfc: RfcPage, part: Part) -> Passage:
    """The heading of a part of chapter 5, or of the chapter where the part is missing."""
    return rfc.sections(part, Chapter.DESIGN)[0].heading
