"""What the checks of guides share: which pages they speak to, and a page's title and sections."""

from collections.abc import Iterable, Sequence

from validator.document import Document
from validator.markup.blocks import Block, Code, Heading, Label, Paragraph, passages_in
from validator.patterns import regex

_GUIDE_FOLDERS = frozenset({"guides", "dev_guides", "api_guides"})
_HOUSEKEEPING = ("readme", "changelog", "contributing", "license", "release_note", "skill")
_OUTPUT = regex(r"(?:输出|结果|报错|日志)(?:信息|内容)?(?:为|是|如下|如下所示)?[:：]$")


def is_project_guide(document: Document) -> bool:
    """Any other page has the kind "guide" too, but Paddle's house style is not for a README or another project."""
    path, text = document.path, document.text
    if path.name.lower().startswith(_HOUSEKEEPING):
        return False
    names_paddle = "飞桨" in text or "Paddle" in text or "paddle" in text
    is_shelved = not _GUIDE_FOLDERS.isdisjoint((document.surroundings.location or path).parts[-6:-1])
    if is_shelved and (names_paddle or path.stem.endswith("_cn")):
        return True
    return names_paddle and bool(document.chinese_passages)


def title_of(document: Document) -> Heading | None:
    first = next((block for block in document.blocks[:3] if not isinstance(block, Label)), None)
    return first if isinstance(first, Heading) and first.level == 1 else None


def sections(blocks: Sequence[Block]) -> list[list[Block]]:
    """The blocks from each heading up to the next one of any level."""
    found: list[list[Block]] = []
    for block in blocks:
        if isinstance(block, Heading) or not found:
            found.append([])
        found[-1].append(block)
    return found


def without_output(blocks: Sequence[Block]) -> list[Block]:
    """The blocks, less the code blocks that the sentence before them announces as a program's output."""
    return [
        block
        for before, block in zip([None, *blocks], blocks, strict=False)
        if not (isinstance(block, Code) and isinstance(before, Paragraph) and _OUTPUT.search(before.passage.text[-20:]))
    ]


def says_any(blocks: Sequence[Block], phrases: Iterable[str]) -> bool:
    prose = " ".join(passage.text for passage in passages_in(blocks)).lower()
    return any(phrase in prose for phrase in phrases)
