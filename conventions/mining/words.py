"""Comments in Chinese, English or both, made ready for comparing. The web process imports this, so it stays light."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from validator.language import Text

HAN = "\u3400-\u9fff\U00020000-\U0003134f"

# A cache of words is bounded by their number, so long ones from searches or pasted data could make it gigabytes.
LONGEST_REMEMBERED = 40
# GitHub allows 65,536 characters. What lies this far in is a log or a patch.
_MOST_READ = 8000
_FENCE = re.compile(r"\s*(?:(`{3,}+)([^`]*)|(~{3,}+)(.*))")
_HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)|!\[[^\[\]\n]*+\]|</?(?:img|br|details|summary|p|a|b|sub)\b[^<>]*+>", re.DOTALL)
_URL = re.compile(r"https?://[!#-'*-;=?-_a-~]+")
_MENTION = re.compile(r"(?<![A-Za-z0-9`@])@[A-Za-z0-9][A-Za-z0-9/-]*")
_RUN = re.compile(rf"([{HAN}]+)|([^\W{HAN}]+(?:[.-][^\W{HAN}]+)*)")
_JOINT = re.compile(r"[._-]+")
# Words that say nothing of a subject, however rare the rulebook's terse style makes them.
FILLER_ZH = re.compile(
    "[这那哪][里个些样儿边种么]?|此处|[一]下|是不是|要不要|能不能|是否|可以|应该|建议|麻烦|辛苦|感觉|觉得|好像|似乎|[我你他她它咱]们?"
    "|什么|怎么|如果|因为|所以|但是|然后|或者|还是|就是|现在|其实|[的了吧呢吗啊呀哈哦嘛啦请也就把是]"
)
FILLER_EN = frozenset(
    """a about after again all also am an and any are as at be because been before being both but by can could d did
    didn do does doesn doing don e each either else eg etc even for from g get had has have he her here him his how i ie
    if im in into is isn it its just let ll m may maybe me might more most much must my need needs nit no nor not now of
    on once one or other our out over perhaps please pls probably re really s seem seems shall she should so some such
    sure t than that the their them then there these they thing think this those though to too up us ve very was way we
    well were what when where whether which while who why will with won would you your""".split()  # noqa: SIM905
)
_ENDING = re.compile(r"(?<=[a-z]{3})(?:(?<=[^su])s|(?<=s)es|ie[sd]|ings?|ations?|at(?:e[sd]?|ing)|e[sd]?|ly|y)\Z")


@dataclass(frozen=True, slots=True)
class Parts:
    """A comment taken apart. `prose` is its writer's own words, with inline code; `code` leaves out suggestions."""

    prose: str
    quoted: str
    code: str


def parts(body: str) -> Parts:
    prose, quoted, code = _blocks(body[:_MOST_READ])
    prose = _URL.sub(" ", _HIDDEN.sub(" ", prose))
    return Parts(_MENTION.sub(" ", prose).strip(), quoted, code)


def _blocks(body: str) -> tuple[str, str, str]:
    """Not Markdown's reading: to people, a line right under a quote is the answer, and no part of the quote."""
    prose: list[str] = []
    quoted: list[str] = []
    code: list[str] = []
    opening, is_suggestion = "", False
    for line in body.splitlines():
        fence = _FENCE.fullmatch(line)
        marks, label = (fence[1] or fence[3], (fence[2] or fence[4] or "").strip()) if fence else ("", "")
        if opening:
            if marks.startswith(opening) and not label:
                opening = ""
            elif not is_suggestion:
                code.append(line)
        elif marks:
            opening, is_suggestion = marks, label == "suggestion"
        elif line.lstrip().startswith(">") and not line.lstrip().startswith(">>> "):
            quoted.append(line.lstrip("> \t"))
        else:
            prose.append(line)
    return "\n".join(prose), "\n".join(quoted), "\n".join(code)


def both(*texts: Text) -> str:
    return "\n".join(f"{text.zh}\n{text.en}" for text in texts)


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def terms(text: str) -> Iterator[str]:
    """Stems of words, and pairs of Chinese characters. A name such as `paddle.assign` comes whole and in pieces."""
    for han, word in _RUN.findall(FILLER_ZH.sub(" ", fold(text))):
        if word:
            yield from (_word_terms if len(word) <= LONGEST_REMEMBERED else _word_terms.__wrapped__)(word)
        elif len(han) == 1:
            yield han
        else:
            yield from map("".join, pairwise(han))


@lru_cache(maxsize=50_000)
def _word_terms(word: str) -> tuple[str, ...]:
    pieces = _JOINT.split(word)
    stems = [_ENDING.sub("", piece, 1) for piece in pieces if piece and piece not in FILLER_EN and not piece.isdigit()]
    return (word, *stems) if len(pieces) > 1 and stems else tuple(stems)
