"""A run of inline text, with everything that is not prose masked out."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from unicodedata import combining, east_asian_width

from validator.patterns import regex

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
_HAN = regex(f"[{HAN}]")
# An address may hold Chinese, so it ends at a space or at Chinese punctuation.
BARE_URL = r"(?:https?|ftp)://[^\s<>`\"，。；：、！？（）【】“”‘’]*[^\s<>`\"，。；：、！？（）【】“”‘’.,;:!?)*]"
# A lone star after a letter or a digit multiplies.
_EMPHASIS = regex(r"\*(?<!\*\*)(\*{1,2}|(?<![A-Za-z0-9]\*))(?=[^\s*])[^*]++(?<!\s)\*\1")


class Mask(StrEnum):
    """The kinds of inline markup. Each value is the Unicode noncharacter that stands for it in `Passage.prose`."""

    CODE = "\ufdd0"
    MATH = "\ufdd1"
    ROLE = "\ufdd2"
    LINK = "\ufdd3"
    HTML = "\ufdd4"
    DELIMITER = "\ufdd5"


MASKS = "".join(Mask)
_DELIMITER = Mask.DELIMITER.value
_UNSEEN = regex(f"[{Mask.DELIMITER}{Mask.HTML}]+")


@dataclass(slots=True)
class Span:
    """Inline markup from `start` to `end`. A link's `text` is what it shows, and `target` where it leads."""

    kind: Mask
    start: int
    end: int
    text: str = ""
    target: str = ""
    target_start: int = 0
    # The part that a reader sees as prose, such as the text of a link.
    shown: tuple[int, int] | None = None


@dataclass(slots=True)
class Passage:
    """A paragraph, heading or table cell.

    `text` and `prose` are as long as the source from `start` to `end`, so a match in either has an exact position.
    A `rigid` passage cannot change freely: an underline, a table's frame or an anchor depends on it.
    """

    start: int
    text: str
    prose: str
    spans: Sequence[Span]
    rigid: bool = False
    _plain: str | None = field(default=None, init=False, repr=False, compare=False)

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_chinese(self) -> bool:
        return not self.prose.isascii() and _HAN.search(self.prose) is not None

    @property
    def plain(self) -> str:
        """The text without emphasis, escapes, backticks and HTML tags."""
        if self._plain is None:
            text = self.text
            if self.prose is not text:
                cuts = [0, *(at for unseen in _UNSEEN.finditer(self.prose) for at in unseen.span()), len(text)]
                text = "".join([text[first:last] for first, last in zip(cuts[::2], cuts[1::2], strict=True)])
            self._plain = text.replace("`", "").strip()
        return self._plain

    def spans_of(self, kind: Mask) -> Iterator[Span]:
        return (span for span in self.spans if span.kind is kind)


Scanner = Callable[[str, int], Iterable[Span]]


def has_han(text: str) -> bool:
    return not text.isascii() and _HAN.search(text) is not None


def width(text: str) -> int:
    """In columns of a terminal, where a Chinese character takes two."""
    return sum(0 if combining(char) else 2 if east_asian_width(char) in "WF" else 1 for char in text)


def tokens(sign: re.Pattern[str], token: re.Pattern[str], text: str, at: int = 0) -> Iterator[re.Match[str]]:
    """As `token.finditer`, trying only where `sign` matches: `re` skips ahead quickly only for a simple pattern."""
    while found := sign.search(text, at):
        if match := token.match(text, found.start()):
            yield match
        at = match.end() if match else found.start() + 1


def read_passage(text: str, start: int, scan: Scanner, rigid: bool = False) -> Passage:
    """Mask what `scan` finds in `text`, which begins at offset `start` of the source."""
    spans = () if text.isidentifier() else list(scan(text, start))
    prose = _masked(text, start, spans) if spans else text
    if "*" in prose:
        prose = _EMPHASIS.sub(_mask_emphasis, prose)
    return Passage(start, text, prose, spans, rigid)


def _masked(text: str, start: int, spans: Sequence[Span]) -> str:
    hidden: list[tuple[int, int, Mask]] = []
    for span in spans:
        if span.shown:
            hidden += [(span.start, span.shown[0], span.kind), (span.shown[1], span.end, span.kind)]
        else:
            hidden.append((span.start, span.end, span.kind))
    pieces, done = [], 0
    for first, last, kind in sorted(hidden):
        first = max(first - start, done)
        if last - start > first:
            pieces += [text[done:first], kind * (last - start - first)]
            done = last - start
    return "".join(pieces) + text[done:]


def _mask_emphasis(match: re.Match[str]) -> str:
    mask = _DELIMITER * (len(match[1]) + 1)
    return mask + match[0][len(mask) : -len(mask)] + mask
