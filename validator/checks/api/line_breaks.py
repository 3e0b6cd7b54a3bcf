"""A line break inside a paragraph renders as a space, which Chinese does not have between words."""

from collections.abc import Iterator

from validator.checks.registry import Edit, Parameters, Problem, as_habit, check
from validator.document import Document
from validator.language import Text
from validator.markup.blocks import Block, Item, Paragraph, Quote
from validator.markup.passage import Mask, Passage, has_han
from validator.patterns import regex

_BREAK = regex(r"\n\s*")
# What the author meant to stand on a line of its own.
_OWN_LINE = regex(
    r"[(（]?[0-9]+[.)）、]|[-*|>$]|\.\.|COPY-FROM|[^\s，。：:]{1,12}[：:]\s*(?:\n|$)|返回(?:类型)?：|注意?："
    r"|[A-Za-z_][A-Za-z0-9_]*+ ?[(（][^\n]{1,100}?[)）] ?[-–:：]"  # A parameter that lost its bullet.
)
_PAUSES = "，、"
_STOPS = "。；！？"


def _is_wrap(text: str, start: int, end: int, in_item: bool) -> bool:
    """Whether the break from `start` to `end` falls within a sentence or, in a parameter item, between two."""
    last = text[start - 1]
    if _OWN_LINE.match(text, end):
        return False
    if last in _STOPS:
        return in_item
    return last in _PAUSES or (last not in "：:.;*" and (has_han(last) or has_han(text[end : end + 1])))


def wraps(passage: Passage, in_item: bool) -> Iterator[tuple[int, int]]:
    """The white space of each such break, as offsets in the source."""
    text, line_start = passage.text, 0
    for found in _BREAK.finditer(text):
        start, end = line_start + len(text[line_start : found.start()].rstrip()), found.end()
        line_start = end
        if start and passage.prose[start] not in (Mask.CODE, Mask.MATH) and _is_wrap(text, start, end, in_item):
            yield passage.start + start, passage.start + end


def hanging_wrap(text: str, lead: Block, rest: Block) -> tuple[int, int] | None:
    """The break before the further lines of a list item, where they are indented deeper than its text."""
    if not (isinstance(lead, Paragraph) and isinstance(rest, Quote) and isinstance(rest.children[0], Paragraph)):
        return None
    is_wrap = text.count("\n", lead.end, rest.start) == 1 and _is_wrap(text, lead.end, rest.start, in_item=True)
    return (lead.end, rest.start) if is_wrap else None


@check("rst-no-hard-wrap")
def no_hard_wrap(document: Document, parameters: Parameters) -> Iterator[Problem]:
    return as_habit("wrap", (_problem(document.text, *gap) for gap in sorted(_hard_wraps(document))))


def _hard_wraps(document: Document) -> Iterator[tuple[int, int]]:
    page, wrapped = document.api, []
    for block in page.blocks:
        if isinstance(block, Paragraph):
            if "\n" in block.passage.text:
                wrapped.append(block.passage)
        elif isinstance(block, Item) and len(block.children) > 1:
            yield from filter(None, [hanging_wrap(document.text, *block.children[:2])])
    if not wrapped:
        return
    items = {item.blocks[0].start for entry in page.entries for item in entry.items}
    # A title that runs into its text on the next line is not a sentence.
    titles = {section.opener.start for entry in page.entries for section in entry.sections if section.opener}
    for passage in wrapped:
        if passage.start not in titles and passage.is_chinese:
            yield from wraps(passage, passage.start in items)


def _problem(text: str, start: int, end: int) -> Problem:
    before, after = text[start - 1], text[end]
    splits_words = has_han(before) and has_han(after)
    message = Text(
        "这里的换行会让句子断开或多出一个空格：一句话或一条参数说明请写在同一行。",
        "This line break renders as a space or a gap: keep a sentence or a parameter item on one line.",
    )
    joint = "" if splits_words or before in _PAUSES + _STOPS or after in _PAUSES + _STOPS else " "
    return Problem(start - 1, start, message, (Edit(start, end, joint),), minor=not splits_words)
