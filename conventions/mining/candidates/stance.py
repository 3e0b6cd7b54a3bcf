"""Which way a request points. "Add a space" and "missing space" want it; "no need for a space" does not."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from conventions.mining.phrases import either

# These hold a negative and negate nothing.
_RHETORICAL = either(
    r"(?P<twice>[要是能用需可该])不(?P=twice)[要以]? 有没有 要不然? 不如 不妨 (?:别|不要)(?=[忘漏]) 不是.*吗",
    r"""why_not why_don.t (?:do|does|should|could|would|is|are|ca)n.t_(?:we|you|this|it|that|these|there)
    (?:don.t|do_not)_forget not_sure if_not or_not not_(?:only|just)""",
)
_NEGATIVE = either(
    r"""不[要用必该能应可宜] 不需要? 不建议 不推荐 不允许 无需 无须 没有?必要 用不着 禁止 避免 请?勿
    (?<![分区类特个级识性差])别(?![的人名处]) 不(?=[加写删带留]) 为[啥何](?=要|[加删去]) 为什么(?=要|[加删去])""",
    r"""(?:do|does|should|must|would|need|ca)n.?t cannot not never avoid no_need no_longer stop
    why(?=_(?:\w+_){0,3}(?:add|remov|delet|drop|need|us[ei]))""",
)
_LESS = either(
    "删[除掉去]? 去[掉除] 拿掉 移除 多余 冗余 多了 多[写加打] 省略",
    r"""remov(?:e|ing|al) delet(?:e|ing) drop(?:ping)? (?<=be_)(?:removed|deleted|dropped) omit get_rid_of
    extra(?:neous)? unnecessary unneeded redundant superfluous spurious stray useless needless too_many""",
)
_LACKING = either(
    r"缺[少失了]? 遗?漏[了掉]? (?<![多至])少[了个写] 忘[了记] 没有?[加写带补留列] 没有(?!必要) 没了",
    "missing lacks? lacking forgot(?:ten)? without",
)
_MORE = either(
    r"""[添增]?加[上个入]? 补[上充全个]? [写带列]上 保留 留着 使用 采用 [需必][要须] 应[该当] 要有?
    (?<![作调引应通复费])用(?![法户例于])""",
    r"""add(?:ing)? (?<=be_)added insert put keep needs? needed necessary required us(?:e|ing) prefer mark(?:ed)?
    (?:should|could|can|must)(?:_\w+)??_(?:be|have|get) make_(?:this|that|it|these|them) deserves?""",
)
_TAKES_NO_OBJECT = re.compile(r"(?:n.?t|not|never|longer|(?:remov|delet|dropp|add)ed)\Z")
_CUES = (_LESS, _LACKING, _NEGATIVE, _MORE)
# "Add a comment that it is not checked" asks for a comment: a negative reaches no further than its own clause.
_CLAUSE_END = re.compile(
    r"[,;!?。\n]|[.:](?=\s|\Z)|(?<=[^\x00-\x7f]):|\s\(| - |但是?|否则|不然|因为"
    r"|\b(?:but|because|since|otherwise|which|when|if|unless|explaining|saying|to (?:explain|say|avoid))\s"
    r"|(?<!think )(?<!sure )\bthat (?=\S+ \S)"
)
_CODE = re.compile(r"`[^`\n]*`")
_OLD_THEN_NEW = re.compile(
    r"[-=]+>|→|[改换写][成为用]|替换[成为]|(?<=\s)(?:should|must) (?:be|read) (?=[`\"])|应该?[是为]"
)
_NEW_THEN_OLD = re.compile(r"\b(?:instead of|rather than|in place of)\b|而不是|而非|代替|替代(?!实现)|(?<![是都])不是")
_REPLACING = re.compile(
    r"\bs/([^/]+)/([^/]+)|\b(?:replac|chang|renam|switch)\w* (.+?) (?:with|by|to) (.+)|\binstead of (.+?) use (.+)"
)
_WORD = re.compile(r"\w")


@dataclass(frozen=True, slots=True)
class Clause:
    text: str
    # 1 if what it names is wanted, -1 if that is unwanted, and 0 if it does not say.
    sign: int
    # Whether it says "don't", and so is the opposite of the same words without it.
    forbids: bool = False
    # Whether it is one side of "this instead of that".
    is_swap: bool = False


def clauses(words: str) -> Iterator[Clause]:
    # Punctuation inside inline code ends nothing.
    masked = _CODE.sub(lambda code: "x" * len(code[0]), words)
    start = 0
    for end in [*_CLAUSE_END.finditer(masked), None]:
        text = words[start : end.start() if end else None].strip()
        start = end.end() if end else start
        if _WORD.search(text):
            yield from _signed(text)


def without_cues(text: str) -> str:
    """What is left when the words for "add" and "remove" are gone: the thing that is asked about."""
    for cue in (_RHETORICAL, *_CUES):
        text = cue.sub(" ", text)
    return text


def objects(text: str) -> Iterator[str]:
    """What follows each word for "add" or "remove"."""
    found = sorted((cue.end(), cue[0]) for pattern in _CUES for cue in pattern.finditer(text))
    yield from (text[end:] for end, cue in found if not _TAKES_NO_OBJECT.search(cue))


def _signed(text: str) -> Iterator[Clause]:
    plain = _RHETORICAL.sub(lambda found: " 要 " if found["twice"] else " ", text)
    negated = -1 if _NEGATIVE.search(_CODE.sub(" ", plain)) else 1
    if sides := _sides(plain):
        old, new = sides
        yield Clause(old, -negated, is_swap=True)
        yield Clause(new, negated, is_swap=True)
        return
    prose = _CODE.sub(" ", plain)
    if _LESS.search(prose):
        sign = -negated
    elif _LACKING.search(prose):
        # "Must not be missing" wants it as much as "missing" does.
        sign = 1
    else:
        sign = negated if negated < 0 or _MORE.search(prose) else 0
    yield Clause(text, sign, forbids=sign < 0 and negated < 0)


def _sides(text: str) -> tuple[str, str] | None:
    """The old and the new, if the clause puts one in the other's place."""
    if found := _REPLACING.search(text):
        old, new = (side for side in found.groups() if side)
        return old, new
    if found := _NEW_THEN_OLD.search(text):
        return text[found.end() :], text[: found.start()]
    if found := _OLD_THEN_NEW.search(_CODE.sub(lambda code: "x" * len(code[0]), text)):
        return text[: found.start()], text[found.end() :]
    return None
