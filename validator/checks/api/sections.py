"""Which sections an API page has, in what order and under what titles, and where its figures go."""

import re
from collections.abc import Iterator

from validator.checks.registry import Parameters, Problem, as_habit, check, excerpt
from validator.document import Document
from validator.language import Text
from validator.markup.blocks import Block, Code, Directive, Heading, Item, Paragraph, Quote, passages_in, walk
from validator.pages.api import Entry, Section, Topic
from validator.patterns import regex

_TITLES = {
    Topic.PARAMETERS: "参数",
    Topic.KEYWORD_PARAMETERS: "关键字参数",
    Topic.SHAPE: "形状",
    Topic.RETURNS: "返回",
    Topic.EXAMPLE: "代码示例",
    Topic.ATTRIBUTES: "属性",
    Topic.METHODS: "方法",
}
_RANKS = {topic: min(rank, 5) for rank, topic in enumerate(_TITLES)}
_UNDERLINE = regex(r"\s*\n:{4}")
_UNTITLED_COPY = regex(r"^COPY-FROM", re.MULTILINE)
_SIZED = regex(r"^[^\S\n]*+:(?:width|scale|height):", re.MULTILINE)


@check("api-section-structure")
def section_structure(document: Document, parameters: Parameters) -> Iterator[Problem]:
    page = document.api
    if not page.declarations or page.is_tensor_page:
        return
    first = page.declarations[0]
    for entry in page.declarations:
        # A member may have a declaration of its own, and then is laid out as a member.
        if entry is first or (entry.signature and first.signature and entry.signature.name == first.signature.name):
            yield from _order(entry)
            yield from as_habit("titles", _titles(document.text, entry))
    yield from _missing(document, first, parameters)
    yield from _unwanted(document, parameters["exception_titles"])
    if members := [entry for entry in page.entries if not entry.directive and entry.signature]:
        yield from as_habit("member titles", _member_titles(members))
        yield from _unlike(members)


def _at_title(section: Section, message: Text, minor: bool = True) -> Problem:
    return Problem(section.title_start, section.title_start + len(section.title), message, minor=minor)


def _order(entry: Entry) -> Iterator[Problem]:
    # A worked illustration may be titled 示例 too, so of each topic the last section counts.
    last = {one.topic: one for one in entry.sections if one.topic in _RANKS and isinstance(one.opener, Heading)}
    latest = None
    for section in sorted(last.values(), key=lambda section: section.title_start):
        if latest and _RANKS[section.topic] < _RANKS[latest]:
            this, that = _TITLES[section.topic], _TITLES[latest]
            message = Text(
                f"「{this}」应在「{that}」之前：顺序是参数、形状、返回、代码示例，然后是属性和方法。",
                f"{this} goes before {that}: the order is 参数, 形状, 返回, 代码示例, then 属性 and 方法.",
            )
            yield _at_title(
                section, message, minor=latest is not Topic.EXAMPLE and section.topic is not Topic.PARAMETERS
            )
            return
        latest = section.topic


def _titles(text: str, entry: Entry) -> Iterator[Problem]:
    headed = {section.topic for section in entry.sections if isinstance(section.opener, Heading)}
    # Before the parameters, such titles belong to a worked illustration.
    first = next((at for at, section in enumerate(entry.sections) if section.topic is Topic.PARAMETERS), 0)
    for section in entry.sections[first:]:
        right = _TITLES.get(section.topic)
        if section.topic in (Topic.ATTRIBUTES, Topic.METHODS):
            return  # What follows belongs to members.
        if not right or (section.title == right and isinstance(section.opener, Heading)):
            continue
        if isinstance(section.opener, Paragraph):
            # A stray underline below it is rst-block-layout's to report.
            if section.topic not in headed and not _UNDERLINE.match(text, section.opener.end):
                message = Text(
                    f"「{right}」是一节的标题：请单独写一行「{right}」，下一行用一串冒号作下划线。",
                    f"{right} is a section's title: put it alone on a line, underlined with colons.",
                )
                yield _at_title(section, message)
        elif section.title.strip("*").rstrip("0123456789一二三四五 ") != right:
            message = Text(
                f"这一节的标题是「{right}」，不写成「{section.title}」。",
                f'This section is titled "{right}", not "{section.title}".',
            )
            yield _at_title(section, message)


def _missing(document: Document, entry: Entry, parameters: Parameters) -> Iterator[Problem]:
    page, signature, directive = document.api, entry.signature, entry.directive
    if not (signature and directive and page.title) or signature.name.endswith("_") or len(entry.sections) == 1:
        return
    topics = {section.topic for one in page.entries for section in one.sections}
    is_described = entry.sections[0].blocks or page.entries[0].sections[0].blocks or len(page.declarations) > 1
    if not is_described and entry.sections[1].topic in (Topic.PARAMETERS, Topic.RETURNS):
        message = Text(
            "声明之后缺少功能描述：请先用一两句话说明这个 API 做什么。",
            "No description follows the declaration: say first, in a sentence or two, what the API does.",
        )
        yield Problem(signature.start, signature.end, message)
    examples = entry.sections_on(Topic.EXAMPLE)
    if Topic.EXAMPLE not in topics:
        returns = entry.sections_on(Topic.RETURNS, Topic.SHAPE)
        if returns and "COPY-FROM" not in document.text and not any(isinstance(one, Code) for one in page.blocks):
            message = Text(
                f"缺少「代码示例」一节：请在最后补上，内容为「COPY-FROM: {signature.name}」。",
                f'The 代码示例 section is missing: add it at the end, holding "COPY-FROM: {signature.name}".',
            )
            yield _at_title(returns[-1], message, minor=False)
        elif returns and len(page.entries) <= 2 and Topic.OTHER not in topics:
            yield from _untitled_example(document.text, returns[-1])
    elif examples and not topics & {Topic.SHAPE, Topic.OTHER, Topic.METHODS}:
        module, _, name = signature.name.rpartition(".")
        if name[:1].isupper():
            if module in parameters["layer_modules"] and not name.startswith(tuple(parameters["not_layers"])):
                message = Text(
                    f"{name} 是可调用的层：请在「参数」之后加「形状」一节，写明输入和输出的形状。",
                    f"{name} is a callable layer: add a 形状 section after 参数, with the shapes of input and output.",
                )
                yield _at_title((entry.sections_on(Topic.RETURNS) or examples)[-1], message)
        elif directive.name == "py:function" and Topic.RETURNS not in topics:
            last_item = entry.items[-1].start if entry.items else 0
            message = Text(
                "缺少「返回」一节：请加在「代码示例」之前；没有返回值就写「无」。",
                "The 返回 section is missing: add it before 代码示例, saying 无 if nothing is returned.",
            )
            yield _at_title(next((one for one in examples if one.title_start > last_item), examples[0]), message)


def _untitled_example(text: str, last: Section) -> Iterator[Problem]:
    if copy := _UNTITLED_COPY.search(text, last.title_start):
        message = Text(
            "COPY-FROM 上面缺少「代码示例」标题，示例会落在上一节里：请补上。",
            "With no 代码示例 title above COPY-FROM, the example falls in the section before: add one.",
        )
        yield Problem(*copy.span(), message)


def _unwanted(document: Document, exception_titles: list[str]) -> Iterator[Problem]:
    for entry in document.api.entries:
        for section in entry.sections:
            if section.topic is Topic.OTHER and section.title.strip("*:： ") in exception_titles:
                message = Text(
                    "API 文档不单列抛出的异常：请删去这一节，必要的限制写进参数说明。",
                    "An API page has no section on exceptions: remove it, and state limits with the parameters.",
                )
                yield _at_title(section, message)
            elif section.topic is Topic.PARAMETERS and not entry.items and section.opener and not entry.declared:
                said = "".join(passage.text for passage in passages_in(section.body))
                if said.strip("。 ") in ("无", "None", "无参数"):
                    message = Text(
                        "没有参数就不写「参数」一节：请删去。", "With no parameters, leave the 参数 section out."
                    )
                    yield _at_title(section, message)


def _member_titles(members: list[Entry]) -> Iterator[Problem]:
    for entry in members:
        for section in entry.sections_on(Topic.PARAMETERS, Topic.RETURNS, Topic.EXAMPLE):
            right = _TITLES[section.topic]
            if isinstance(section.opener, Paragraph) and not section.title.startswith(f"**{right}"):
                message = Text(
                    f"方法和属性里的小标题写成单独一行的「**{right}**」，不写成「{excerpt(section.title)}」。",
                    f'Within a member, write "**{right}**" on a line of its own, not "{excerpt(section.title)}".',
                )
                yield _at_title(section, message)


def _unlike(members: list[Entry]) -> Iterator[Problem]:
    """The first member whose parameters or single return value are laid out unlike those of the first."""
    layouts: dict[Topic, Text] = {}
    for entry in members:
        for section in entry.sections_on(Topic.PARAMETERS, Topic.RETURNS):
            layout = _layout(section.topic, section.body)
            if layout and layout != (usual := layouts.setdefault(section.topic, layout)):
                title = _TITLES[section.topic]
                message = Text(
                    f"这里的「{title}」{layout.zh}，前面的却{usual.zh}：各个方法请用同一种排版。",
                    f"{title} is {layout.en} here but {usual.en} above: lay all the members out alike.",
                )
                yield _at_title(section, message)
                return


def _layout(topic: Topic, body: list[Block]) -> Text | None:
    if not body:
        return None
    if topic is Topic.PARAMETERS:
        return Text("有缩进", "indented") if isinstance(body[0], Quote) else Text("没有缩进", "not indented")
    blocks = body[0].children if isinstance(body[0], Quote) else body
    if len(blocks) > 1:
        return None
    return Text("写成列表项", "a list item") if isinstance(blocks[0], Item) else Text("写成段落", "a paragraph")


@check("api-figure")
def figure(document: Document, parameters: Parameters) -> Iterator[Problem]:
    text, page = document.text, document.api
    if "image::" not in text and "figure::" not in text:
        return
    for entry in page.entries:
        is_late = False
        for section in entry.sections:
            is_late = is_late or (section.topic is Topic.PARAMETERS and entry.directive is not None)
            blocks = list(walk(section.blocks))
            for image, following in zip(blocks, [*blocks[1:], None], strict=False):
                if not isinstance(image, Directive) or image.name not in ("image", "figure"):
                    continue
                end = document.end_of_line(image.start)
                if is_late and section.topic is not Topic.OTHER:
                    message = Text(
                        "图例属于功能描述：请连同它的说明文字移到「参数」之前。",
                        "A figure belongs to the description: move it, with its text, above 参数.",
                    )
                    yield Problem(image.start, end, message)
                # An option that lost its indent is rst-block-layout's to report.
                if not _SIZED.search(text[image.start : following.end if isinstance(following, Item) else image.end]):
                    option = f":width: {parameters['usual_width']}"
                    message = Text(
                        f"图片没有指定宽度，会按原始大小显示：请在下一行缩进写「{option}」。",
                        f'This image has no width, so it shows at full size: add "{option}", indented, under it.',
                    )
                    yield Problem(image.start, end, message)
