"""ASCII punctuation in Chinese prose."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache

from validator.checks.prose.notation import BRACKETED, chinese_commas
from validator.checks.prose.quoting import around
from validator.checks.registry import Edit, Parameters, Problem, check, excerpt
from validator.document import Document
from validator.language import Text
from validator.markup.passage import HAN, MASKS, Mask, Passage, has_han, tokens
from validator.pages.parameter_item import ParameterItem
from validator.patterns import regex

_FULL_WIDTH = dict(zip(",.:;?!", "，。：；？！", strict=True))
_NAMES = dict(zip(_FULL_WIDTH, ("逗号", "句号", "冒号", "分号", "问号", "感叹号"), strict=True))
_INVISIBLE = f" \t\n{Mask.DELIMITER}{Mask.HTML}"
_CHINESE = regex(f"[{HAN}，。：；？！、]")
_TOKEN = regex(
    r"""(?P<quoted>"[^"\n]{0,80}"|(?<![A-Za-z])'[^'\n]{0,80}'(?![A-Za-z])|“[^“”\n]{0,20}”|《[^《》]{0,200}》)"""
    r"|(?P<open>[(（\[{])|(?P<close>[)）\]}])|(?P<reset>。)|(?P<mark>[,.:;?!]+)"
)
_SIGN = regex(r"""["'“《(（\[{)）\]}。,.:;?!]""")
_ASCII_MARK = regex(r"[(),.:;?!]")
_DIGIT_AND_COMMA = regex(r"，(?<=[\d`]，) ?[`a-z]")
_LIST_END = regex(r" ?(?:[。；）)或和等]|$)")
_ENGLISH_TAIL = regex(r"(?:[A-Za-z]+,? +){2}[A-Za-z]+\W{0,2}$|\b(?:etc|al|e\.g|i\.e|vs|Inc|Ltd|No|[A-Z])$", re.ASCII)
# What tells a sentence in brackets from a tuple: a long run of Chinese, Chinese marks, or a word that opens a clause.
_CLAUSE = regex(f"[{HAN}]{{7}}|[，。：；]|(?:^|,) *(?:即|如|例如|默认|否则|则|但|且|或|可选)")
_OPENS_PATTERN = regex(r"(?:[形格]式[为是]|形如|写成)[^，。；]+$|为 ?[a-z]+$")
_CLOSES_PATTERN = regex(r"[^，。；]{1,12}(?:的[形格]式|组成)")
_OPERATOR = regex(r"[-+*/=<>×^] *$")
_NOT_AN_ASIDE = regex(f"[{HAN}]\\*[{HAN}]|可选 *$|^ *{Mask.LINK}{{8}}[^{Mask.LINK}]*$")


@dataclass
class _Bracket:
    at: int
    marks: list[re.Match[str]] = field(default_factory=list)


@check("zh-punctuation-fullwidth")
def fullwidth_punctuation(document: Document, parameters: Parameters) -> Iterator[Problem]:
    heads = {item.blocks[0].start: item for entry in document.api.entries for item in entry.items}
    dtype_list = _dtype_list(tuple(parameters["dtypes"]))
    for passage in document.chinese_passages:
        item = heads.get(passage.start)
        if item:
            yield from _comma_before_marker(item)
        # An item's name, type and separator are a fixed form, not a sentence.
        begin = item.description_start - passage.start if item else 0
        if BRACKETED.search(passage.text, begin):
            yield from chinese_commas(passage, begin, parameters["shape_words"])
        if _DIGIT_AND_COMMA.search(passage.text, begin):
            yield from _listed_with_wide_commas(passage, dtype_list, begin)
        if not _ASCII_MARK.search(passage.prose, begin):
            continue
        marks, brackets = _outside_notation(passage.prose, begin)
        commas = {mark.start() for mark in marks if mark[0] == ","}
        for listed in dtype_list.finditer(passage.text, begin) if commas else ():
            inside = [at for at in range(*listed.span()) if at in commas]
            commas.difference_update(inside)
            if inside:
                yield _between_dtypes(passage, listed, inside)
        for mark in marks:
            if (mark[0] != "," or mark.start() in commas) and _is_sentence_mark(passage.prose, mark):
                yield _ascii_mark(passage, mark)
        for opening, closing in brackets:
            if passage.text[opening + 1 : closing] not in parameters["stock_asides"]:
                yield _ascii_brackets(passage, opening, closing)


@cache
def _dtype_list(dtypes: tuple[str, ...]) -> re.Pattern[str]:
    names = "|".join(map(re.escape, sorted(dtypes, key=len, reverse=True)))
    dtype = rf"[`'\"]{{0,2}}(?:paddle\.)?(?<![A-Za-z])(?:{names})(?![A-Za-z0-9_])[`'\"]{{0,2}}"
    return re.compile(rf"{dtype}(?: *+[,，、]\s*+{dtype})+", re.IGNORECASE)


def _listed_with_wide_commas(passage: Passage, dtype_list: re.Pattern[str], begin: int) -> Iterator[Problem]:
    """Where the sentence runs on after the last dtype, that one may open a new clause."""
    for listed in dtype_list.finditer(passage.text, begin):
        commas = [at for at in range(*listed.span()) if passage.prose[at] == "，"]
        if (
            not _LIST_END.match(passage.text, listed.end())
            and commas
            and "、" not in passage.text[commas[-1] : listed.end()]
        ):
            commas.pop()
        if commas and "," not in listed[0] and not passage.text.endswith("[", 0, listed.start()):
            yield replace(_between_dtypes(passage, listed, commas), safe=False, minor=True, habit="dtypes")


def _outside_notation(prose: str, begin: int) -> tuple[list[re.Match[str]], list[tuple[int, int]]]:
    """The marks that are in no shape, tuple, call or string, and the ASCII brackets that hold a Chinese aside."""
    stack, asides = [_Bracket(-1)], []
    for token in tokens(_SIGN, _TOKEN, prose, begin):
        if token["mark"]:
            stack[-1].marks.append(token)
        elif token["open"]:
            stack.append(_Bracket(token.start()))
        elif token["reset"]:
            # Notation never spans sentences, so a bracket that is still open was never closed.
            if len(stack) > 1 and prose[stack[-1].at] in "[{":
                stack.pop()
        elif token["close"] and len(stack) > 1:
            bracket = stack.pop()
            pair = prose[bracket.at] + token[0]
            if pair[0] in "(（" and pair[1] in ")）" and len(stack) < 4 and _is_aside(prose, bracket.at, token.start()):
                stack[-1].marks += bracket.marks
                if (
                    pair != "（）"
                    and len(stack) == 1
                    and not _NOT_AN_ASIDE.search(prose[bracket.at + 1 : token.start()])
                ):
                    asides.append((bracket.at, token.start()))
    return stack[0].marks, asides


def _is_aside(prose: str, opening: int, closing: int) -> bool:
    content, before = prose[opening + 1 : closing], prose[max(opening - 3, 0) : opening]
    if (
        not has_han(content)
        or _OPERATOR.search(before)
        or re.match(r" ?[-+*/=<>×^] ", prose[closing + 1 : closing + 4])
    ):
        return False
    if re.search(r"[A-Za-z0-9_]$", before) and not _CLAUSE.search(content[:200]) and re.search("[,=]", content):
        return False
    return "," not in content or bool(_CLAUSE.search(content[:200]))


def _is_sentence_mark(prose: str, mark: re.Match[str]) -> bool:
    if len(mark[0]) > 1:
        return False
    head, tail = prose[max(mark.start() - 40, 0) : mark.start()], prose[mark.end() : mark.end() + 40]
    before, after = head.rstrip(_INVISIBLE)[-1:], tail.lstrip(_INVISIBLE)[:1]
    chinese_before, chinese_after = bool(_CHINESE.match(before)), bool(_CHINESE.match(after))
    if not before or (_ENGLISH_TAIL.search(head) and mark[0] in ".?!"):
        return False
    match mark[0]:
        case ".":
            # A numbered step or chapter, or a float such as `1.`
            if after and (before.isdigit() or re.fullmatch(r"\W*[一二三四五六七八九十]+", head)):
                return False
            if chinese_before:  # Not a file's extension, nor the dot as a subject.
                return has_han(before) and not head.endswith(" ") and not re.match(r"[A-Za-z0-9/\\]", tail)
            return has_han(head) and (not after or has_han(after)) and before not in "/\\"
        case ":":
            # Not a broken role, a slice, an emoji's name or the colon as a subject.
            if re.match(r"[\w+-]+:|[/\\=]", tail, re.ASCII) or re.search(r":[\w+-]+$", head, re.ASCII):
                return False
            if _is_in_pattern(head, tail):
                return False
            return chinese_before or chinese_after or (not after and has_han(head))
        case "?" | "!":
            return has_han(before) and not head.endswith(" ") and not tail.startswith(("=", "["))
    ends_clause = not after and has_han(head) and not _ENGLISH_TAIL.search(head)
    return chinese_before or chinese_after or ends_clause


def _is_in_pattern(head: str, tail: str) -> bool:
    """Whether a colon joins the parts of a value that the sentence spells out, as in 格式为 IP:端口."""
    beside = head[-1:] + tail[:1]
    if len(beside) < 2 or not beside.isalnum() or not any(char.isascii() for char in beside):
        return False
    return bool(_OPENS_PATTERN.search(head) or _CLOSES_PATTERN.match(tail))


def _swap(passage: Passage, at: int, text: str) -> Edit:
    """Full-width marks carry their own space, but markup needs the one next to it."""
    start, end = at, at + 1
    prose = passage.prose
    while start and prose[start - 1] == " ":
        start -= 1
    while prose.startswith(" ", end):
        end += 1
    if not start or prose[start - 1] in f"\n{Mask.LINK}" or (text == "（" and prose[start - 1] in MASKS):
        start = at
    if prose.startswith("\n", end) or (text == "）" and prose[end : end + 1] in MASKS):
        end = at + 1
    return Edit(passage.start + start, passage.start + end, text)


def _ascii_mark(passage: Passage, mark: re.Match[str]) -> Problem:
    wide, name, where = _FULL_WIDTH[mark[0]], _NAMES[mark[0]], around(passage.text, *mark.span())
    message = Text(
        f"「{where}」中用了英文{name}「{mark[0]}」，请改为中文{name}「{wide}」。",
        f'The "{mark[0]}" in "{where}" is an ASCII mark in Chinese text; write the full-width "{wide}".',
    )
    at = passage.start + mark.start()
    # After a digit, the dot may belong to a float.
    doubtful = mark[0] == "." and passage.prose[mark.start() - 1].isdigit()
    # With no space after it, a colon next to Latin may be notation, as in IP:端口.
    beside = passage.prose[mark.start() - 1 : mark.end() + 1 : 2]
    doubtful |= (
        mark[0] == ":" and len(beside) == 2 and not beside[1].isspace() and bool(re.search("[A-Za-z0-9]", beside))
    )
    # GitHub would take a full-width mark, and all after it, into a bare address.
    doubtful |= "://" in passage.text[max(mark.start() - 2000, 0) : mark.start()].rpartition(" ")[2].rpartition(")")[2]
    doubtful |= _is_among_marks(passage.prose, mark) or passage.text.endswith(("http", "https"), 0, mark.start())
    return Problem(at, at + 1, message, (_swap(passage, mark.start(), wide),), safe=not (passage.rigid or doubtful))


def _is_among_marks(prose: str, mark: re.Match[str]) -> bool:
    """A run of marks is no sentence. Each one that was widened would make the next look Chinese, pass after pass."""
    before = prose[max(mark.start() - 40, 0) : mark.start()].rstrip(_INVISIBLE)[-1:]
    after = prose[mark.end() : mark.end() + 40].lstrip(_INVISIBLE)[:1]
    return {before, after} <= {*_FULL_WIDTH, *_FULL_WIDTH.values()}


def _between_dtypes(passage: Passage, listed: re.Match[str], commas: list[int]) -> Problem:
    right = excerpt(re.sub(r"\s*[,，]\s*", "、", listed[0]))
    message = Text(
        f"数据类型之间用顿号，不用逗号：请写成「{right}」。",
        f'Separate dtypes with "、", not commas: write "{right}".',
    )
    edits = tuple(_swap(passage, at, "、") for at in commas)
    return Problem(passage.start + commas[0], passage.start + commas[-1] + 1, message, edits, safe=not passage.rigid)


def _ascii_brackets(passage: Passage, opening: int, closing: int) -> Problem:
    content = excerpt(passage.text[opening + 1 : closing], 30)
    message = Text(
        f"括号里是中文，请用全角括号：「（{content}）」。",
        f'These brackets hold Chinese, so make them full-width: "（{content}）".',
    )
    sides = ((opening, "（"), (closing, "）"))
    edits = tuple(_swap(passage, at, wide) for at, wide in sides if passage.prose[at] != wide)
    start = passage.start
    # What is left of a link needs its brackets to be mended, and tells that the text is Markdown.
    safe = not (passage.rigid or passage.text.startswith("](http", max(opening - 1, 0)))
    return Problem(start + opening, start + closing + 1, message, edits, safe=safe, minor=True)


def _comma_before_marker(item: ParameterItem) -> Iterator[Problem]:
    marker = item.bracket.marker if item.bracket else None
    if item.bracket and marker and has_han(marker[1]) and "," in marker[0]:
        start, end = item.bracket.start + marker.start(), item.bracket.start + marker.start(1)
        right = f"({excerpt(item.bracket.type)}，可选)"
        message = Text(
            f"「可选」前应是中文逗号：请写成「{right}」。",
            f'The comma before 可选 should be full-width: write "{right}".',
        )
        yield Problem(start, end, message, (Edit(start, end, "，"),), safe=True)
