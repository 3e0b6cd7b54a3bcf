"""In the page of `paddle.Tensor`, a method that is also a function is a summary and a link."""

from collections.abc import Iterator

from validator.checks.registry import Parameters, Problem, check
from validator.document import Document
from validator.language import Text
from validator.markup.blocks import Paragraph, passages_in
from validator.pages.api import Entry, Section, Topic


@check("api-tensor-method-entry")
def tensor_method_entry(document: Document, parameters: Parameters) -> Iterator[Problem]:
    if not document.api.is_tensor_page:
        return
    for entry in document.api.entries:
        if entry.signature and entry.signature.parameters is not None and not entry.directive:
            yield from _entry(document, entry, entry.signature.name, parameters["function_modules"])


def _entry(document: Document, entry: Entry, name: str, modules: list[str]) -> Iterator[Problem]:
    passages = [passage for section in entry.sections for passage in passages_in(section.blocks)]
    targets = [span.target for passage in passages for span in passage.spans if span.target.startswith("cn_api_")]
    has_link = any(target.endswith(f"_{name}") for target in targets)
    if not passages or not (has_link or _is_also_function(document, entry, name, modules)):
        return
    pointer = f"请参考 :ref:`cn_api_paddle_{name}`"
    repeated = [section for section in entry.sections_on(Topic.PARAMETERS, Topic.EXAMPLE) if _is_block(section)]
    if repeated:
        message = Text(
            f"{name} 有自己的函数页面，这里不重复参数和示例：请只留简介和返回值，最后用「请参考 :ref:」指向该页。",
            f"{name} has a function page of its own, so its parameters and example are not repeated here: "
            'keep a summary and the return value, and end with "请参考 :ref:" to that page.',
        )
        section = repeated[0]
        yield Problem(section.title_start, section.title_start + len(section.title), message, minor=has_link)
    elif not targets and not any(":ref:" in passage.text for passage in passages):
        message = Text(
            f"{name} 的条目没有指向它的函数页面：请在最后加上形如「{pointer}」的一行。",
            f'The entry for {name} does not lead to its function page: end it with a line such as "{pointer}".',
        )
        yield Problem(passages[-1].start, passages[-1].end, message)


def _is_block(section: Section) -> bool:
    """Unlike a one-line `示例：…`, which is a part of the summary."""
    return (
        not isinstance(section.opener, Paragraph)
        or section.opener.passage.text.partition("\n")[0].strip() == section.title
    )


def _is_also_function(document: Document, entry: Entry, name: str, modules: list[str]) -> bool:
    if name.endswith("_"):
        return False
    find = document.rulebook.signatures.find
    if any((api := find(f"{module}.{name}")) and api.kind == "function" for module in modules):
        return True
    # For a method that the index does not know yet, a heading that keeps the receiver was copied from a function.
    return not find(f"paddle.Tensor.{name}") and next(iter(entry.declared), "") == "x"
