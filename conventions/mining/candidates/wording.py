"""What a comment asks for, read from its words."""

import re
from collections.abc import Iterator, Sequence

from conventions.mining.candidates.edits import swap
from conventions.mining.candidates.stance import Clause, objects, without_cues
from conventions.mining.candidates.subjects import SUBJECTS
from conventions.mining.candidates.values import FORBIDDEN, Ask
from conventions.mining.phrases import either
from conventions.mining.synonyms import plain_terms
from conventions.mining.words import HAN, terms

_CODE = re.compile(r"`([^`\n]*)`")
_NAME = re.compile(r"[a-z_]\w{2,}+(?!-\w)", re.ASCII)
# Reviewers write these without backticks.
_QUALIFIERS = frozenset({"const", "constexpr", "static", "inline", "override", "noexcept", "volatile", "readonly"})
# Words that may stand between "add" and what is to be added.
_BETWEEN = re.compile(
    r"(?:\s|(?:an?|the|this|these|that|some|one|two|another|more|also|just|short|brief|small|simple|extra|unit|of|for)\b"
    rf"|[{HAN}](?=[{HAN} `])(?<=[一两个些条点下了的上]))*+"
)
# Other terms that a clause may have, if its subject is not what a verb acts on.
_BESIDE_A_THING = 0
_BESIDE_A_FAULT = 3
_POSITION = re.compile(r" (?:after|before|between|around)\b")
_QUOTED = rf"[`\"'“”「」]*+([{HAN}]{{1,4}}+|[^\W{HAN}]++|[^\w\s])[`\"'“”「」]*+"
_SWAP = re.compile(
    rf"\bs/(\w+)/(\w+)|(?<!\w){_QUOTED}(?: [-=]+> | ?→ ?| ?(?:->|=>)(?=[^\x00-\x7f])| ?改[成为] ?){_QUOTED}(?!\w)"
)
# Pointing, hedging and opinion. Remarks that share only such words ask for nothing in common.
_IDLE = either(
    """同[上理前下样] 如上 类似 其[他它余] 下同 上面 下面 前面 后面 中间 旁边 没法 [这那][里行句段] 问题 地方
    修改 改[成为]? 即可 就[行好] 直接""",
    r"""same ditto likewise similar(?:ly)? here above below elsewhere everywhere anywhere again places? lines? minor
    micro tiny \w*nits? nitpick\w* style see right correct wrong work(?:s|ed|ing)? touch\w* read(?:s|ing|ab\w+)? names?
    eas\w+ better good fine ok(?:ay)? yes yeah yep oh ah hm+ oops indeed actually like look\w* want\w* know guess
    wonder\w* curious believe suggest\w* consider\w* understand\w* mean\w* sense reason\w* idea worth\w*
    still already anymore always only instead something anything nothing things? bit little slightly quite rather
    simpl(?:e|er|y) chang(?:e[sd]?|ing) fix(?:e[sd])? mak(?:es?|ing) made go(?:es|ing)? tr(?:y|ied) say\w* said
    used done now new case cases point issue problem question
    code function functions file files commit pr comment comments note two first second next last previous
    possible intentional\w* intended exactly happen\w* imo agree\w* matter\w* personally""",
)
_COMMIT = re.compile(r"\b(?=[a-f]*\d)[0-9a-f]{7,40}\b")
_OPPOSITES = [
    (either(*one), either(*other), name)
    for name, one, other in [
        ("upper", ("大写", r"upper.?case capitali[sz]\w+"), ("小写", "lower.?case")),
        ("wide", ("全角 中文的?(?=标点|.号)", "full.?width"), ("半角 英文的?(?=标点|.号)", "half.?width")),
        (
            "earlier",
            ("[之到在最]前 前面 提前", "before earlier top first"),
            ("[之到在最]后 后面", "after later bottom last"),
        ),
        ("tabs", ("制表符", "tabs?"), ("空格(?=缩进)", r"(?<=with_)spaces spaces(?=_(?:for|to)_indent)")),
        ("plural", ("复数", "plural"), ("单数", "singular")),
        (
            "longer",
            ("详细 太短 调大 增大", "longer increase larger"),
            ("简[洁短] 精简 太长 调小 减小", "shorter decrease smaller"),
        ),
        ("together", ("合并", "merge combine"), ("拆[开分成]", "split")),
        ("on", ("开启 打开 启用", "enabled? true"), ("关闭 关掉 禁用", "disabled? false")),
        ("public", ("公开 公有", "public"), ("私有", "private")),
    ]
]


def asks_in(clauses: Sequence[Clause]) -> Iterator[Ask]:
    for clause in clauses:
        if ask := _about_subject(clause):
            yield ask
        elif clause.sign and (name := _name(clause)):
            yield Ask(clause.sign, f"`{name}`")


def swaps_in(text: str) -> Iterator[Ask]:
    """`text` is not folded: capitals may be all that differs."""
    for found in _SWAP.finditer(text):
        yield from swap(*filter(None, found.groups()))


def signed_terms(clauses: Sequence[Clause]) -> dict[str, int]:
    """Each term and its sign. One that is both wanted and unwanted has 0."""
    signs: dict[str, set[int]] = {}
    for clause in clauses:
        for term in plain_terms(without_cues(_IDLE.sub(" ", _COMMIT.sub(" ", clause.text)))):
            if len(term) > 1:
                # A hyphenated word comes unstemmed.
                stem = term.removesuffix("s") if "-" in term else term
                signs.setdefault(stem, set()).add(FORBIDDEN if clause.forbids else clause.sign)
        for one, other, name in _OPPOSITES:
            if way := bool(one.search(clause.text)) - bool(other.search(clause.text)):
                signs.setdefault(f"<{name}>", set()).add(way * (clause.sign or 1))
    return {term: 0 if min(found) < 0 < max(found) else max(found, key=abs) for term, found in signs.items()}


def _about_subject(clause: Clause) -> Ask | None:
    prose = _CODE.sub(" ", clause.text)
    for name, subject in SUBJECTS.items():
        if not (found := subject.said.search(prose)):
            continue
        # "Space after the comma" says how it should be.
        is_placed = not found.start() and _POSITION.match(prose, found.end())
        sign = clause.sign or subject.implied or int(bool(is_placed))
        if sign not in subject.titles or (clause.is_swap and not subject.implied):
            return None
        others = len(list(terms(without_cues(subject.said.sub(" ", prose)))))
        is_object = any(subject.said.match(rest, _start(rest)) for rest in objects(prose))
        if is_object or is_placed or others <= (_BESIDE_A_FAULT if subject.implied else _BESIDE_A_THING):
            return Ask(sign, name)
    return None


def _start(rest: str) -> int:
    found = _BETWEEN.match(rest)
    return found.end() if found else 0


def _name(clause: Clause) -> str | None:
    """The name in code that the clause would add or take away."""
    for rest in [clause.text] if clause.is_swap else objects(clause.text):
        rest = rest[_start(rest) :]
        if (name := _NAME.match(rest.lstrip("`"))) and (
            rest.startswith("`") or "_" in name[0] or name[0] in _QUALIFIERS
        ):
            return name[0]
    return None
