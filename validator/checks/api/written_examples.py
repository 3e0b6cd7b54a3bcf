"""An example that a page writes out, where it should copy the English docstring's."""

from collections.abc import Iterator

from validator.checks.api.real import is_unknown_member, unless_removed
from validator.checks.registry import Cue, Parameters, Problem, check
from validator.document import Document
from validator.language import Text
from validator.markup.blocks import Block, Code, Paragraph, passages_in, walk
from validator.pages.api import Topic


def _is_python(block: Block, languages: list[str]) -> bool:
    """Also a block that names no language but imports paddle, and a Markdown fence that is left open."""
    if isinstance(block, Paragraph):
        return block.passage.text.startswith("```py")
    if not isinstance(block, Code):
        return False
    if block.language:
        return block.language in languages
    return any("import paddle" in line for _, line in block.lines)


@check("api-example-copy-from")
def example_copy_from(document: Document, parameters: Parameters) -> Iterator[Problem | Cue]:
    declared = [entry.signature.name for entry in document.api.declarations if entry.signature]
    if document.api.title and not declared:  # An overview has no docstring to copy from.
        return
    owner = declared[0] if declared else "paddle.xxx"
    for entry in document.api.entries:
        target = f"{owner}.{entry.signature.name}" if entry.signature and not entry.directive else owner
        for section in entry.sections_on(Topic.EXAMPLE):
            if any("COPY-FROM" in passage.text for passage in passages_in(section.blocks)):
                continue
            languages = parameters["python_languages"]
            if block := next((one for one in walk(section.blocks) if _is_python(one, languages)), None):
                yield from _written_example(document, block, target)


def _written_example(document: Document, block: Block, target: str) -> Iterator[Problem | Cue]:
    api = document.real_api(target)
    message = Text(
        f"示例代码不要写在中文文档里：请改为「COPY-FROM: {target}」，与英文文档共用同一份代码。",
        f'Do not write the example out here: use "COPY-FROM: {target}", which takes it from the English docstring.',
    )
    if api and not api.examples:
        # Some of Tensor's members are written in C++, with no example to copy.
        if document.api.is_tensor_page:
            return
        message = Text(
            f"示例代码不要写在中文文档里：英文文档还没有示例，请先把它移过去，再在这里写「COPY-FROM: {target}」。",
            "Do not write the example out here: move it to the English docstring, which has none yet, "
            f'and use "COPY-FROM: {target}".',
        )
    message = unless_removed(document, target, message)
    if is_unknown_member(document, target):
        yield Cue(block.start, message, 0.4)
    else:
        yield Problem(block.start, document.end_of_line(block.start), message)
