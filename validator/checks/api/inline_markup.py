"""Inline markup that its author meant, and that docutils would not read so."""

import unicodedata
from collections.abc import Iterator, Sequence

from validator.checks.registry import Edit, Parameters, Problem, as_habit, check, excerpt
from validator.detection import Syntax
from validator.document import Document
from validator.language import Text
from validator.markup.passage import Mask, Passage, Span, has_han
from validator.patterns import regex

_STARS = regex(r"(?<!\\)\*{2,}")
_LONE_STAR = regex(r"(?<!\*)\*(?=[^\s*])")
_ENCLOSURES = frozenset({"()", "[]", "{}", "<>", "''", '""', "（）", "“”", "‘’", "【】", "「」", "《》"})
_ROLES = "ref|math|attr|code"
# A role's name that lost a colon, took a Chinese one, or stands before a double backtick.
_BROKEN_ROLE = regex(rf"(?:[:：]({_ROLES})[:：]?|(?<![A-Za-z])({_ROLES})[:：]) ?\Z")
_BARE_ROLE = regex(rf":(?:{_ROLES}):")
_MARKDOWN_LINK = regex(r"\[([^\[\]\n]{1,200})\]\((https?://[^\s()]{1,500})\)")
# Most passages: a bold name, and markup between spaces or Chinese punctuation that needs no closer look.
_IS_PLAINLY_SOUND = regex(
    r"(?:[^`*:\]]++|\](?!\()|(?<![^ ，。、])(?:\*\*\w++\*\*|``[\w.']++``|:(?:ref|attr|math):`\w++`)(?![^ ，。、]))*+"
).fullmatch
_ADDRESS = regex(r"<(?:https?://|\.\.?/)[^<>]*>\Z")
_NESTED = Text(
    "行内标记不能嵌套，加粗文字里的反引号会原样显示：请删去反引号，或把这部分移到 ** 之外。",
    "Inline markup does not nest, so backticks in bold text show as typed: remove them, or move this out of the **.",
)


def _may_precede(char: str) -> bool:
    if char.isascii():
        return char in " \n\t\"'(<[{-/:"
    return char.isspace() or unicodedata.category(char) in ("Po", "Ps", "Pd", "Pi", "Pf")


def _may_follow(char: str) -> bool:
    if char.isascii():
        return char in " \n\t\"')>]}-/:\\.,;!?"
    return char.isspace() or unicodedata.category(char) in ("Po", "Pe", "Pd", "Pi", "Pf")


@check("rst-inline-markup")
def inline_markup(document: Document, parameters: Parameters) -> Iterator[Problem]:
    if document.syntax is not Syntax.RST:
        return
    touching: list[Problem] = []
    broken: list[Problem] = []
    stars: list[Problem] = []
    for passage in document.passages:
        text = passage.text
        if _IS_PLAINLY_SOUND(text):
            continue
        pairs: list[tuple[int, int]] = []
        faults = list(_bold(passage, pairs)) if "**" in text else []
        faults += _backticks(passage, pairs)
        broken += sorted(faults, key=lambda fault: fault.start)
        if "*" in passage.prose and not faults and not passage.rigid:
            stars += _lone_stars(passage)
        if "](" in text:
            yield from _markdown_links(passage)
        # Once a delimiter is astray, what looks like a pair may not be one.
        touching += _touching(passage, sorted(pairs), safe=not faults and not passage.rigid)
    nested = [problem for problem in broken if problem.message is _NESTED]
    yield from (problem for problem in broken if problem.message is not _NESTED)
    yield from as_habit("nested", nested)
    yield from as_habit("stars", stars)
    yield from as_habit("touching", touching)


def _bold(passage: Passage, pairs: list[tuple[int, int]]) -> Iterator[Problem]:
    """The faults of bold text; the sound pairs are added to `pairs`."""
    text, opener = passage.text, None
    for run in _STARS.finditer(text):
        start, end = run.span()
        if passage.prose[start] not in ("*", Mask.DELIMITER):
            continue
        if opener is None:
            before = text[start - 1 : start]
            is_power = before.isascii() and (before.isalnum() or before in (")", "]"))
            is_spaced = before.isspace() and text[end : end + 1].isspace()
            opener = None if is_power or is_spaced else start
            continue
        inside = text[opener + 2 : end - 2]
        if inside == inside.strip():
            pairs.append((opener, end))
        elif not passage.rigid:
            right = f"**{inside.strip()}**"
            message = Text(
                f"** 内侧不能有空格，否则不会加粗：请写成「{excerpt(right)}」。",
                f'A space just inside ** keeps it from being bold: write "{excerpt(right)}".',
            )
            yield _problem(passage, opener, end, message)
        opener = None
    # A method's heading shows `**kwargs` as it is.
    if opener is None or passage.rigid:
        return
    if _may_precede(text[opener - 1 : opener] or " ") and text[opener + 2 : opener + 3].strip():
        message = Text(
            "这个 ** 没有闭合：要加粗请补上结尾的 **，要显示星号请写成 \\*\\*。",
            "This ** is never closed: add the closing ** for bold, or write \\*\\* to show the stars.",
        )
        yield _problem(passage, opener, opener + 2, message)


def _lone_stars(passage: Passage) -> Iterator[Problem]:
    """A star that opens emphasis, as in `[N, *]`. One between a pair of brackets or quotes does not."""
    for star in _LONE_STAR.finditer(passage.prose):
        at = star.start()
        before, after = passage.text[at - 1 : at] or " ", passage.text[at + 1]
        if _may_precede(before) and before + after not in _ENCLOSURES and passage.prose.find("*", at + 1) < 0:
            message = Text(
                "这个 * 会被当成斜体的开头而报错：请写成 \\*，或把整个表达式放进双反引号。",
                "This * is read as opening italics that never close: write \\*, or make the expression a literal.",
            )
            start = passage.start + at
            yield Problem(start, start + 1, message, (Edit(start, start, "\\"),), minor=True)


def _backticks(passage: Passage, pairs: list[tuple[int, int]]) -> Iterator[Problem]:
    text, bold = passage.text, pairs[::-1]
    stray = passage.prose.find("`")
    for span in passage.spans:
        start, end = span.start - passage.start, span.end - passage.start
        if 0 <= stray < start - 1:
            break
        if text[start] not in "`:" or end - start < 3:
            continue
        written = text[start:end]
        if text[start - 1 : start] == "`" or text[end : end + 1] == "`" or _swallows_a_backtick(written, span):
            yield _unbalanced(passage, start - (text[start - 1 : start] == "`"), end + (text[end : end + 1] == "`"))
            return
        while bold and bold[-1][1] <= start:
            bold.pop()
        if bold and bold[-1][0] < start:
            yield _problem(passage, start, end, _NESTED)
        elif fault := _misformed(passage, start, end):
            yield fault
            if span.text != span.text.strip() and has_han(span.text):
                return  # This is the prose between two pieces of markup.
        else:
            pairs.append((start, end))
    if stray >= 0:
        yield _unbalanced(passage, stray, stray + 1)
    elif ":" in passage.prose:
        for role in _BARE_ROLE.finditer(passage.prose):
            if text[role.end() : role.end() + 2].lstrip()[:1] != "`":
                message = Text(
                    f"{role[0]} 后面的内容要放在一对反引号里：请写成「{role[0]}`…`」。",
                    f'What follows {role[0]} goes between backticks: write "{role[0]}`…`".',
                )
                yield _problem(passage, *role.span(), message)


def _swallows_a_backtick(written: str, span: Span) -> bool:
    inside = span.text
    return written[1] == "`" and "`" in inside and ("`" in (inside[0], inside[-1]) or not inside.isascii())


def _unbalanced(passage: Passage, start: int, end: int) -> Problem:
    message = Text(
        "这里的反引号不成对：代码两侧各写两个，:ref:、:math: 的内容和链接两侧各写一个。",
        "The backticks here do not pair up: code takes two on each side, and a role or a link takes one.",
    )
    return _problem(passage, start, end, message)


def _misformed(passage: Passage, start: int, end: int) -> Problem | None:
    text = passage.text
    head, _, rest = text[start:end].partition("`")
    body, _, tail = rest.rpartition("`")
    ticks = "``" if body.startswith("`") else "`"
    body = body.strip("`")
    if not head and (role := _BROKEN_ROLE.search(passage.prose, max(start - 8, 0), start)):
        start, right = role.start(), f":{role[1] or role[2]}:`{body.strip()}`"
        why = Text("角色名两侧要用英文冒号，内容放在单个反引号里", "A role has ASCII colons and single backticks")
    elif head.endswith(" ") or (head and tail):
        right = f"{head.rstrip()}`{body.strip()}`"
        why = Text("角色名后不能有空格，结尾也不加下划线", "A role takes no space after its name and no closing _")
    elif body != body.strip():
        if has_han(body) and not head and not tail:
            return _unbalanced(passage, start, end)
        right = f"{head}{ticks}{body.strip()}{ticks}{tail}"
        why = Text("反引号内侧有空格，标记不会生效", "A space just inside a backtick keeps the markup from working")
    elif not head and ticks == "`" and body.endswith(">") and (address := _ADDRESS.search(body)):
        title = body[: address.start()]
        if tail and (not title or title[-1].isspace()):
            return None
        right = f"`{title.rstrip()} {address[0]}`{tail or '_'}"
        why = Text("链接的 < 前要有空格，结尾要有下划线", "A link needs a space before < and an underscore at its end")
    else:
        return None
    shown = excerpt(right, 100)
    message = Text(f"{why.zh}：请写成「{shown}」。", f'{why.en}: write "{shown}".')
    before, after = _gaps(text, start, end)
    return _problem(passage, start, end, message, " " * before + right + " " * after)


def _gaps(text: str, start: int, end: int) -> tuple[bool, bool]:
    """Whether a space is wanted before the markup, and after it."""
    return start > 0 and not _may_precede(text[start - 1]), end < len(text) and not _may_follow(text[end])


def _touching(passage: Passage, pairs: Sequence[tuple[int, int]], safe: bool) -> Iterator[Problem]:
    text, spaced = passage.text, -1
    for start, end in pairs:
        before, after = _gaps(text, start, end)
        places = [at for at, wanted in ((start, before and start != spaced), (end, after)) if wanted]
        if not places:
            continue
        spaced = places[-1]
        shown, neighbour = excerpt(text[start:end], 40), text[start - 1] if places[0] == start else text[end]
        message = Text(
            f"{shown} 紧挨着「{neighbour}」，不会被识别为标记：请在两者之间加一个空格。",
            f'{shown} touches "{neighbour}", so it is not read as markup: put a space between them.',
        )
        edits = tuple(Edit(passage.start + at, passage.start + at, " ") for at in places)
        # An underscore or a star beside markup may be a part of it that went wrong.
        plain = not any(text[at - 1 if at == start else at] in "_*" for at in places)
        # Two dots and a space would begin a comment, which hides the rest.
        plain = plain and text[max(start - 3, 0) : start].strip() != ".."
        yield Problem(passage.start + start, passage.start + end, message, edits, safe and plain)


def _markdown_links(passage: Passage) -> Iterator[Problem]:
    for link in _MARKDOWN_LINK.finditer(passage.text):
        if passage.prose[link.start()] == "[":
            right = f"`{link[1].strip()} <{link[2]}>`_"
            message = Text(
                "这是 Markdown 的链接写法，在 reStructuredText 里会原样显示：请写成「`文字 <网址>`_」。",
                'This is a Markdown link, which reStructuredText shows as typed: write "`text <address>`_".',
            )
            before, after = _gaps(passage.text, *link.span())
            yield _problem(passage, *link.span(), message, " " * before + right + " " * after)


def _problem(passage: Passage, start: int, end: int, message: Text, right: str | None = None) -> Problem:
    start, end = passage.start + start, passage.start + end
    return Problem(start, end, message, () if right is None else (Edit(start, end, right),))
