"""The frame of a guide: its title, its headings, its length and its images."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from validator.checks.guide.outline import is_project_guide, sections, title_of
from validator.checks.registry import Cue, Parameters, Problem, check, excerpt
from validator.detection import Syntax
from validator.document import Document
from validator.language import Text
from validator.markup.blocks import Block, Code, Heading, Item, Paragraph, Quote, walk
from validator.markup.passage import Mask, Passage, has_han
from validator.patterns import regex

_CHINESE_DIGITS = "一二三四五六七八九十"
# A bare 1 needs its dot or comma, which tells it from a title such as "3 种写法".
_NUMBER = regex(rf"\**(?:(\d{{1,2}}(?:\.\d{{1,2}})+)(?![\dxX])|(\d{{1,2}})\\?[.、](?!\d)|([{_CHINESE_DIGITS}])、)")
_BOLD_LINE = regex(r"\*\*[^*\n]{3,80}\*\*[:：]?")
_IMG_SOURCE = regex(r"""<img\b[^<>]*?\bsrc *= *["']?([^"'\s<>]+)""", re.IGNORECASE)
_MOST_SIBLINGS = 0.75


@check("guide-title-style")
def title_style(document: Document, parameters: Parameters) -> Iterator[Problem | Cue]:
    title = title_of(document)
    if not title or not title.passage.is_chinese or not is_project_guide(document):
        return
    text, end = title.passage.plain, title.passage.end
    genres = tuple(parameters["genres"])
    if text.endswith(genres):
        if language := _only_language(document, text, parameters):
            message = Text(
                f"这一页似乎只讲 {language}，标题却看不出来：是否应写成「{language} {excerpt(text)}」？",
                f'The page seems to be about {language} alone: should its title be "{language} {excerpt(text)}"?',
            )
            yield Cue(title.passage.start, message, 0.3)
    elif not document.path.name.lower().startswith(("index", "overview")):
        siblings = [sibling for sibling in document.neighbours.sibling_titles() or () if has_han(sibling)]
        if not any(genre in text for genre in genres) and (model := _model_title(text, siblings, genres)):
            message = Text(
                f"同目录的其他页面都在标题末尾点明文体，如「{excerpt(model)}」：请给「{excerpt(text)}」起同样风格的标题。",
                f'The other pages in this folder end their titles with the kind of page, as "{excerpt(model)}" does: '
                f'give "{excerpt(text)}" the same pattern.',
            )
            yield Problem(title.passage.start, end, message)


def _model_title(title: str, siblings: Sequence[str], genres: tuple[str, ...]) -> str | None:
    """A sibling that shows the folder's pattern. One is enough where it is this very title with the ending added."""
    patterned = [sibling for sibling in siblings if sibling.endswith(genres)]
    if len(patterned) < _MOST_SIBLINGS * len(siblings):
        return None
    extended = (sibling for sibling in patterned if sibling.removeprefix(title).strip() in genres)
    return next(extended, patterned[0] if len(patterned) > 2 else None)


def _only_language(document: Document, title: str, parameters: Parameters) -> str | None:
    """The language that the opening dwells on and nearly all samples are in, unless the title names one."""
    languages = parameters["languages"]
    opening = next((block.passage.text for block in document.blocks if isinstance(block, Paragraph)), "")
    named = [name for name in languages if name in opening]
    if len(named) != 1 or opening.count(named[0]) < 2 or any(name.lower() in title.lower() for name in languages):
        return None
    fences = [block.language for block in walk(document.blocks) if isinstance(block, Code) and block.language]
    own = sum(fence in languages[named[0]] for fence in fences)
    return str(named[0]) if own > 2 and own >= _MOST_SIBLINGS * len(fences) else None


@check("guide-heading-structure")
def heading_structure(document: Document, parameters: Parameters) -> Iterator[Problem]:
    if is_project_guide(document):
        yield from _bold_headings(document)
        yield from _misnumbered([block for block in document.blocks if isinstance(block, Heading)])
        if document.syntax is Syntax.MARKDOWN:
            yield from _quoted_outlines(document)


def _number(passage: Passage) -> tuple[int, ...]:
    match = _NUMBER.match(passage.text)
    if not match:
        return ()
    return (_CHINESE_DIGITS.index(match[3]) + 1,) if match[3] else tuple(map(int, (match[1] or match[2]).split(".")))


def _bold_headings(document: Document) -> Iterator[Problem]:
    for section in sections(document.blocks):
        lines = [
            block.passage
            for block, following in pairwise(section)
            if _is_numbered_bold(block) and isinstance(block, Paragraph) and not _is_numbered_bold(following)
        ]
        if len(lines) > 1:
            first, count = lines[0], len(lines)
            message = Text(
                f"本节有 {count} 行带编号的加粗文字充当小节标题，它们不会进入目录：请改成正式标题，编号跟随所在的章。",
                f"{count} numbered bold lines in this section stand in for headings, and stay out of the contents: "
                "make them real headings, numbered under their chapter.",
            )
            yield Problem(first.start, first.end, message)


def _is_numbered_bold(block: Block) -> bool:
    return isinstance(block, Paragraph) and bool(_BOLD_LINE.fullmatch(block.passage.text) and _number(block.passage))


def _misnumbered(headings: Sequence[Heading]) -> Iterator[Problem]:
    """The first heading under each parent whose number does not go on from the parent's or its elder sibling's."""
    trail: list[Heading] = []
    blamed: set[int] = set()
    for heading in headings:
        elder = None
        while trail and trail[-1].level >= heading.level:
            elder = trail.pop()
        parent = trail[-1] if trail else None
        family = parent.start if parent else -1
        trail.append(heading)
        number = _number(heading.passage)
        if family in blamed:
            blamed.add(heading.start)
        elif number and (due := _due_number(heading, parent, elder)) and due != number:
            blamed |= {family, heading.start}
            is_chinese = len(due) == 1 and due[0] <= len(_CHINESE_DIGITS) and has_han(heading.passage.plain[0])
            right = _CHINESE_DIGITS[due[0] - 1] if is_chinese else ".".join(map(str, due))
            message = Text(
                f"标题编号没有接上所在的章或前一节：这里应是 {right}，后面的编号依次顺延。",
                f"This number does not follow its chapter or the section before: make it {right}, and so on.",
            )
            yield Problem(heading.passage.start, heading.passage.end, message)


def _due_number(heading: Heading, parent: Heading | None, elder: Heading | None) -> tuple[int, ...]:
    number = _number(heading.passage)
    above = _number(parent.passage) if parent else ()
    before = _number(elder.passage) if elder and elder.level == heading.level else ()
    # "1." under "一、" is the usual Chinese outline.
    is_chinese_outline = parent and len(number) == 1 and not parent.passage.plain[:1].isdigit()
    if (above and not is_chinese_outline and number[: len(above)] != above) or (
        above == number and not is_chinese_outline
    ):
        return (*above, before[-1] + 1 if before else 1)
    if elder and len(before) == len(number) and elder.passage.plain[0].isdigit() == heading.passage.plain[0].isdigit():
        return (*number[:-1], before[-1] + 1) if before[:-1] == number[:-1] else ()
    return ()


def _quoted_outlines(document: Document) -> Iterator[Problem]:
    """A note with one list is usual. Several lists, each under its own lead-in, are an outline."""
    for quote in document.blocks:
        if isinstance(quote, Quote):
            runs = Counter(is_item for is_item, _ in groupby(isinstance(block, Item) for block in quote.children))
            if runs[True] > 1 and not any(isinstance(block, Code) for block in quote.children):
                message = Text(
                    "多个列表连同引导语都套在一个引用块里，预览中看不出层级：请把它们移到引用块之外。",
                    "Several lists and their lead-ins share one block quote, which flattens them in the preview: "
                    "take them out of the quote.",
                )
                yield Problem(quote.start, document.end_of_line(quote.start), message)


@check("guide-no-thin-page")
def thin_page(document: Document, parameters: Parameters) -> Iterator[Problem | Cue]:
    if not is_project_guide(document):
        return
    title = title_of(document)
    if title and title.passage.plain.endswith(tuple(parameters["companion_endings"])):
        links = (span for passage in document.passages for span in passage.spans_of(Mask.LINK))
        main = next((link for link in links if re.fullmatch(r"(?:\./)?[\w-]+\.(?:html|md|rst)", link.target)), None)
        if main and len(document.text) < parameters["longest_companion"]:
            message = Text(
                f"这一页像是「{excerpt(main.text)}」的附页：如果内容不多，请并入主文档作为一章，并删去它的目录项。",
                f'This reads as a companion to "{excerpt(main.text)}": if little is left in it, make it a chapter of '
                "the main guide and remove its index entry.",
            )
            yield Cue(title.start, message, 0.5)
    parts = sections(document.blocks)
    for section, following in zip(parts, [*parts[1:], []], strict=False):
        match section, following[:1]:
            case [Heading(level=level), _], [Heading(level=next_level)] if next_level > level:
                continue
            case [Heading() as heading, Paragraph(passage=body)], _ if _is_bare_link(body):
                if not any(word in heading.passage.text.lower() for word in parameters["link_sections"]):
                    message = Text(
                        f"「{excerpt(heading.passage.plain)}」一节只有一个链接：请写几句要点，或把链接并入相邻的章节。",
                        f'The section "{excerpt(heading.passage.plain)}" is only a link: give the gist in a few '
                        "sentences, or move the link into a neighbouring section.",
                    )
                    yield Problem(body.start, body.end, message)


def _is_bare_link(passage: Passage) -> bool:
    """One link, with no more around it than a "see"."""
    links = list(passage.spans_of(Mask.LINK))
    if len(links) != 1 or passage.text[links[0].start - passage.start] == "!":
        return False
    around = passage.text[: links[0].start - passage.start] + passage.text[links[0].end - passage.start :]
    return sum(char.isalnum() for char in around[:100]) <= len("详情请参考")


@check("guide-image-url")
def image_url(document: Document, parameters: Parameters) -> Iterator[Problem]:
    if document.syntax is not Syntax.MARKDOWN or not is_project_guide(document):
        return
    relative = [(at, source) for at, source in _images(document) if not re.match(r"\w+:|//", source)]
    address = parameters["raw_root"] + "…"
    for at, source in relative:
        message = Text(
            f"图片用了相对路径：请写成指向文档仓库的完整地址（{address}）。",
            f"The image has a relative path: give its full address in the docs repository ({address}).",
        )
        yield Problem(at, at + len(source), message, habit="relative")


def _images(document: Document) -> Iterator[tuple[int, str]]:
    for passage in document.passages:
        for span in passage.spans:
            if span.kind is Mask.HTML and (tag := _IMG_SOURCE.match(document.text, span.start, span.end)):
                yield tag.start(1), tag[1]
            elif span.kind is Mask.LINK and document.text[span.start] == "!" and document.text[span.end - 1] == ")":
                yield span.target_start, span.target
