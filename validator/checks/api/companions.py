"""What a new API needs besides its own page: a row in the overview, and a page for its in-place variant."""

from collections.abc import Iterator
from itertools import pairwise

from validator.checks.api.real import unless_removed
from validator.checks.registry import Cue, Parameters, Problem, check, excerpt
from validator.document import Document
from validator.language import Text
from validator.markup.blocks import Heading, Item, Label, Table, passages_in
from validator.markup.passage import Mask
from validator.neighbours import OVERVIEW, label_of
from validator.pages.signature import Signature


def _declared(document: Document) -> Signature | None:
    """The declared API, if the file is named for it. Otherwise the name or the path is the fault to mend first."""
    declarations = document.api.declarations
    signature = declarations[0].signature if declarations else None
    if not signature or not signature.name.startswith("paddle."):
        return None
    stem = document.path.name.removesuffix("_cn.rst").removesuffix("__upper")
    return signature if signature.name.endswith(f".{stem}") else None


@check("api-overview-entry")
def overview_entry(document: Document, parameters: Parameters) -> Iterator[Problem]:
    if not document.api.declarations:
        yield from _sections_left_out(document)
        yield from _functions_among_classes(document, parameters)
    elif signature := _declared(document):
        name, label = signature.name, document.api.label
        if document.neighbours.overview_lists(name, label.name if label else label_of(name)) is False:
            row = f'" :ref:`{name} <{label_of(name)}>` ", "……"'
            message = Text(
                f"所在包的 {OVERVIEW} 里没有 {name}：请在合适的表格中加一行 {row}。",
                f"The package's {OVERVIEW} does not list {name}: add the row {row} to the fitting table.",
            )
            yield Problem(signature.start, signature.start + len(name), unless_removed(document, name, message))


def _sections_left_out(document: Document) -> Iterator[Problem]:
    """Labelled sections that the list at the top lacks, among those of the level that it lists."""
    labelled = [
        (label, heading)
        for label, heading in pairwise(document.blocks)
        if isinstance(label, Label) and isinstance(heading, Heading) and heading is not document.api.title
    ]
    if not labelled:
        return
    top = [block for block in document.blocks if isinstance(block, Item) and block.end <= labelled[0][0].start]
    roles = [span for passage in passages_in(top) for span in passage.spans_of(Mask.ROLE)]
    targets, titles = {span.target.strip().lstrip("_").lower() for span in roles}, {span.text for span in roles}
    levels = {heading.level for label, heading in labelled if label.name.lower() in targets}
    for label, heading in labelled:
        title = heading.passage.text
        if heading.level in levels and label.name.lower() not in targets and title not in titles:
            entry = f"-  :ref:`{excerpt(title)} <{excerpt(label.name)}>`"
            message = Text(
                f"页首的目录里没有这一节：请加上「{entry}」。",
                f'The list at the top of the page lacks this section: add "{entry}".',
            )
            yield Problem(heading.passage.start, heading.passage.end, message)


def _functions_among_classes(document: Document, parameters: Parameters) -> Iterator[Problem]:
    for table in document.blocks:
        if not isinstance(table, Table) or not table.rows or not table.rows[0]:
            continue
        options = document.text[table.start : table.rows[0][0].start]
        if any(f'"{header}"' in options for header in parameters["class_headers"]):
            for span in (span for row in table.rows for cell in row[:1] for span in cell.spans_of(Mask.ROLE)):
                if span.shown and span.text.rpartition(".")[2].islower():
                    message = Text(
                        f"这张表列的是类，{excerpt(span.text)} 却是函数：请移到列函数的表里，或为它另开一节。",
                        f"This table lists classes, and {excerpt(span.text)} is a function: move it to a table of "
                        "functions, or give it a section.",
                    )
                    yield Problem(*span.shown, message, minor=True)


@check("api-companion-page")
def companion_page(document: Document, parameters: Parameters) -> Iterator[Problem | Cue]:
    signature = _declared(document)
    if not signature or signature.name.endswith("_"):
        return
    twin = f"{signature.name}_"
    if not document.rulebook.signatures.find(twin):
        return
    page = f"{twin.rpartition('.')[2]}_cn.rst"
    exists = document.neighbours.has_page(page)
    if exists:
        return
    listed = document.neighbours.overview_lists(twin, label_of(twin))
    # In a partial checkout, the overview still shows whether the variant is documented at all.
    if exists is False or listed is False:
        message = Text(
            f"{signature.name} 有原位（inplace）版本 {twin}，但它还没有中文文档：请一并添加 {page}。",
            f"{signature.name} has the in-place variant {twin}, which has no Chinese page: add {page} as well.",
        )
        yield Problem(signature.start, signature.start + len(signature.name), message)
    elif listed:
        message = Text(
            f"总览页列出了 {twin}，但旁边没有看到 {page}：如果它还不存在，请一并添加。",
            f"The overview lists {twin}, but {page} is not beside this page: add it if it does not exist yet.",
        )
        yield Cue(signature.start, message, 0.4)
