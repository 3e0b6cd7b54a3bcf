"""The title and the headings of a mapping page, and the API names in them."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from validator.checks.registry import Edit, Parameters, Problem, check, excerpt
from validator.checks.spelling import is_slip
from validator.document import Document
from validator.language import Text
from validator.markup.blocks import Block, Comment, FrontMatter, Heading, Paragraph, Table
from validator.pages.mapping import Side
from validator.patterns import regex

_NAME = regex(r"[A-Za-z_][\w\\]*+(?:\.[\w\\]++)+", re.ASCII)
_TABLE, _EXAMPLES = "参数映射", "转写示例"


class _Mention(NamedTuple):
    name: str
    start: int
    end: int
    place: Text


@check("mapping-title-format")
def title_format(document: Document, parameters: Parameters) -> Iterator[Problem]:
    page = document.mapping
    first = page.overloads[0].torch
    if page.title:
        yield from _title(document, page.title, first)
    elif first and first.block and _file_name(document):
        message = Text(
            f"缺少标题：第 1 行应是「## [ 分类名称 ]{first.name}」。",
            f'The title is missing: line 1 should be "## [ category ]{first.name}".',
        )
        yield Problem(first.block.passage.start, first.block.passage.end, message)
    for overload in page.overloads:
        for side in (overload.torch, overload.paddle):
            if side:
                yield from _api_heading(side)
    yield from _sections(document, parameters)


def _title(document: Document, title: Heading, torch: Side | None) -> Iterator[Problem]:
    passage, category = title.passage, document.mapping.category
    named = _title_name(title)
    right = f"## [ {excerpt(category) or '分类名称'} ]{named.name if named else torch.name if torch else 'torch.…'}"
    after = document.text[named.end : passage.end].strip("`* ") if named else ""
    if not category:
        fault = Text("API 名前面没有写在方括号里的分类", "has no category in brackets before the API's name")
    elif not named:
        fault = Text("缺少 API 全称", "lacks the API's full name")
    elif after and after[0] != "]":
        fault = Text(f"API 名后面多了「{excerpt(after, 30)}」", f'has "{excerpt(after, 30)}" after the name')
    elif "【" in passage.text or "】" in passage.text:
        fault = Text("分类要放在英文方括号里", "needs ASCII square brackets")
    elif title.level != 2:
        fault = Text("应是二级标题", "is not of level 2")
    elif next(block for block in document.blocks if not isinstance(block, Comment | FrontMatter)) is not title and (
        _file_name(document)
    ):
        fault = Text("前面不应有其他内容", "is not the first thing on the page")
    else:
        return
    message = Text(
        f"标题格式不对，{fault.zh}：第 1 行应是「{right}」。", f'The title {fault.en}: line 1 should be "{right}".'
    )
    edits = (Edit(title.start, title.end, right),) if category and named else ()
    yield Problem(passage.start, passage.end, message, edits)


def _api_heading(side: Side) -> Iterator[Problem]:
    if not side.block:
        return
    passage = side.block.passage
    if "(" in (side.link.text if side.link else passage.text):
        fault = Text("不带参数列表", "takes no argument list")
    elif not side.link:
        fault = Text("要写成链接（没有文档时括号留空）", "is a link (an empty one if the API has no page)")
    elif not isinstance(side.block, Heading) or side.block.level != 3:
        fault = Text("应是三级标题", "is of level 3")
    else:
        return
    message = Text(
        f"API 标题{fault.zh}：请写成「### [{side.name}](链接)」。",
        f'An API heading {fault.en}: write "### [{side.name}](address)".',
    )
    yield Problem(passage.start, passage.end, message)


def _sections(document: Document, parameters: Parameters) -> Iterator[Problem]:
    page = document.mapping
    examples = [example for overload in page.overloads for example in overload.examples]
    sides = [side for overload in page.overloads for side in (overload.torch, overload.paddle) if side]
    api_headings = {side.block.start for side in sides if side.block}
    example_headings = {example.heading.start for example in examples if example.heading}
    # What the current section is for; None before the first API heading, where a fragment starts.
    section: str | None = None
    code_starts = {example.code[0].start for example in examples if example.halves}
    for block in document.blocks:
        if block.start in api_headings:
            section = ""
        elif isinstance(block, Heading) and block is not page.title:
            written = block.passage.plain
            name = written.strip(" ：:")
            if right := name if name in (_TABLE, _EXAMPLES) else parameters["section_names"].get(name):
                section = right
                if (written, block.level) != (right, 3):
                    yield _section_name(block, right)
            elif block.level < 4 and block.start not in example_headings and section == "" and name:
                section = name
                message = Text(
                    f"模板里没有「{excerpt(name)}」一节：小节只有「### {_TABLE}」和「### {_EXAMPLES}」。",
                    f'The template has no section "{excerpt(name)}", only "### {_TABLE}" and "### {_EXAMPLES}".',
                )
                yield Problem(block.passage.start, block.passage.end, message, minor=True)
        elif isinstance(block, Paragraph) and block.passage.text in (f"###{_TABLE}", f"###{_EXAMPLES}"):
            section = block.passage.text.lstrip("#")  # Its missing space is a fault of layout.
        elif isinstance(block, Table) and section == "":
            section = _TABLE
            yield _section_missing(document, block, section)
        elif block.start in code_starts and section in ("", _TABLE):
            section = _EXAMPLES
            yield _section_missing(document, block, section)


def _section_name(heading: Heading, right: str) -> Problem:
    message = Text(f"这一节的标题是固定的：请写成「### {right}」。", f'This heading is fixed: write "### {right}".')
    edit = Edit(heading.start, heading.end, f"### {right}")
    return Problem(heading.passage.start, heading.passage.end, message, (edit,))


def _section_missing(document: Document, block: Block, name: str) -> Problem:
    message = Text(
        f"这里缺少小节标题：请在上方加上「### {name}」。", f'Add the section\'s heading, "### {name}", above.'
    )
    return Problem(block.start, document.end_of_line(block.start), message)


def _title_name(title: Heading) -> _Mention | None:
    return _mention(title.passage.text, title.passage.start, Text("标题", "the title"))


def _mention(text: str, start: int, place: Text) -> _Mention | None:
    match = _NAME.search(text[:400])
    return _Mention(match[0].replace("\\", ""), start + match.start(), start + match.end(), place) if match else None


def _file_name(document: Document) -> str:
    """The API that the file is named after, where the file is one of the mapping pages."""
    stem = document.path.stem.removesuffix("__upper")
    is_page = stem.startswith("torch.") or any(part.startswith("api_difference") for part in document.path.parts)
    return stem if is_page and document.path.suffix == ".md" and _NAME.fullmatch(stem) else ""


@check("mapping-name-mismatch")
def name_mismatch(document: Document, parameters: Parameters) -> Iterator[Problem]:
    page, file = document.mapping, _file_name(document)
    title = _title_name(page.title) if page.title else None
    mentions = [title] if title else []
    for overload in page.overloads:
        if overload.torch:
            mentions += _mentions(overload.torch, "PyTorch")
        if overload.paddle and len(both := _mentions(overload.paddle, "Paddle")) == 2:
            heading, signature = both
            # A heading that its own link contradicts is the one to blame.
            linked = overload.paddle.link.target if overload.paddle.link else ""
            if f"/{signature.name.replace('.', '/')}_cn" in linked:
                heading, signature = signature, heading
            yield from _differs(signature, heading.name, heading.place, parameters)
    if not mentions:
        return
    votes = Counter([file] * bool(file) + [mention.name for mention in mentions])
    right = max(votes, key=votes.__getitem__)
    place = next((mention.place for mention in mentions if mention.name == right), Text("文件名", "the file name"))
    for mention in mentions:
        yield from _differs(mention, right, place, parameters)
    first = next((mention for mention in mentions if mention.name == right), mentions[0])
    if file and file != right:
        message = Text(
            f"文件名是 {file}，内容写的却是 {right}：请改正其中一个，使两者一致。",
            f"The file is named after {file}, but the page is about {right}: correct one of them.",
        )
        yield Problem(first.start, first.end, message)
    elif (torch := page.overloads[0].torch) and torch.link and right.count(".") == len(votes) == 1:
        root, _, last = right.partition(".")
        for module in parameters["modules"]:
            if f"/{root}.{module}.{last}.html" in torch.link.target:
                message = Text(
                    f"链接指向 {root}.{module}.{last}，页面上的名字 {right} 少了 {module}：请写全称，或改正链接。",
                    f"The link leads to {root}.{module}.{last}, but the page's {right} lacks {module}: write the "
                    "full name, or correct the link.",
                )
                yield Problem(first.start, first.end, message)


def _mentions(side: Side, framework: str) -> list[_Mention]:
    heading = Text(f"{framework} 的 API 标题", f"the {framework} heading")
    found = _mention(side.block.passage.text, side.block.passage.start, heading) if side.block else None
    mentions = [found] if found else []
    if (signature := side.signature) and " " not in signature.name and signature.name not in ("import", "from"):
        place = Text(f"{framework} 的签名", f"the {framework} signature")
        mentions.append(_Mention(signature.name, signature.start, signature.end, place))
    return mentions


def _differs(mention: _Mention, right: str, source: Text, parameters: Parameters) -> Iterator[Problem]:
    if mention.name == right:
        return
    # A misspelt `Tensor` or `paddle` is a typo wherever it stands, and is reported as one.
    for name in (mention.name, right):
        if any(is_slip(part, word) for part in name.split(".") for word in parameters["left_to_typo"]):
            return
    written, right_name = excerpt(mention.name, 100), excerpt(right, 100)
    message = Text(
        f"名字不一致（{mention.place.zh}：{written}；{source.zh}：{right_name}）：请统一写成同一个全称。",
        f"The name is {written} in {mention.place.en} but {right_name} in {source.en}: use one full name in both.",
    )
    yield Problem(mention.start, mention.end, message, (Edit(mention.start, mention.end, right),))
