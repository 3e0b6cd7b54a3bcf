"""A caution is a directive, so that the site sets it off in a box."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from validator.checks.api.line_breaks import wraps
from validator.checks.registry import Cue, Edit, Parameters, Problem, check, excerpt
from validator.document import Document
from validator.language import Text
from validator.markup.blocks import Block, Comment, Directive, Heading, Paragraph
from validator.markup.rst import ADMONITIONS


@cache
def _patterns(words: tuple[str, ...]) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """A caution's label at the start of a line, and an attempt at its directive."""
    word = "|".join(map(re.escape, words))
    ending = r"】| ?[：:]+\**|(?=[ \t]*$)|(?P<comma>，)"
    return (
        re.compile(
            rf"^[ \t]*+(?:> )?(\**【?(?P<word>{word}) ?[0-9]?\**(?:{ending}))",
            re.I | re.M,
        ),
        re.compile(rf"\.{{1,3}} *(?P<word>{word}) *[:：]*", re.I),
    )


@check("rst-admonition")
def admonition(document: Document, parameters: Parameters) -> Iterator[Problem | Cue]:
    directives = {word: name for name in ("note", "warning") for word in parameters[f"{name}_words"]}
    text = document.text.lower()
    if any(word in text for word in directives):
        yield from _cautions(document, document.blocks, directives)


def _cautions(document: Document, blocks: Sequence[Block], directives: dict[str, str]) -> Iterator[Problem | Cue]:
    label, attempt = _patterns(tuple(sorted(directives, key=len, reverse=True)))
    text = document.text
    for block in blocks:
        is_box = isinstance(block, Directive) and block.name in ADMONITIONS
        if text[block.start] == "." and (found := attempt.match(text, block.start)):
            following = text[found.end() : found.end() + 1].strip()
            is_remark = isinstance(block, Comment) and found[0][-1] not in ":：" and following
            if (following or not is_box) and not is_remark:
                right = f".. {directives.get(found['word'].lower(), 'note')}::"
                message = Text(
                    f"「{excerpt(found[0] + following)}」不会显示为提示框：请写成「{right}」，内容另起一行并缩进。",
                    f'"{excerpt(found[0] + following)}" does not make a box: write "{right}", '
                    "with the text indented on the next line.",
                )
                yield Problem(*found.span(), message, (Edit(*found.span(), right + " " * len(following)),))
        elif isinstance(block, Paragraph | Heading):
            labels = list(label.finditer(block.passage.text))
            # In hard-wrapped text, a sentence may start a line by chance.
            is_wrapped = bool(labels) and any(wraps(block.passage, in_item=False))
            for found in labels:
                start, end = (block.passage.start + at for at in found.span(1))
                right = f".. {directives.get(found['word'].lower(), 'note')}::"
                message = Text(
                    f"提醒读者注意的内容请用「{right}」指令，内容缩进写在其下，不用「{found[1]}」。",
                    f'Put a caution under a "{right}" directive, indented, rather than after "{found[1]}".',
                )
                if found.start() and is_wrapped:
                    continue
                if not found["comma"]:
                    yield Problem(start, end, message)
                elif not found.start():
                    yield Cue(start, message, 0.15)
        elif block.children and not is_box:
            yield from _cautions(document, block.children, directives)
