"""The rows of the table: one for each argument, rightly named, paired and ordered."""

from collections.abc import Iterator
from itertools import pairwise

from validator.checks.mapping.derivation import WORD, Derivation, at, derive, listed
from validator.checks.mapping.vocabulary import Difference
from validator.checks.registry import Cue, Edit, Parameters, Problem, check, excerpt
from validator.document import Document
from validator.language import Text
from validator.markup.passage import Passage
from validator.pages.comparison import Misnomer, Shape, partners
from validator.pages.mapping import Row

# A cell of thousands of names would be searched once for each.
_MAX_CELL = 200
# These may well change places.
_OPERANDS = ("input", "other", "x", "y")


def _whole(row: Row, message: Text, *edits: Edit, minor: bool = False) -> Problem:
    return Problem(row.torch.start, row.remark.end, message, edits, minor=minor)


def _line_of(document: Document, row: Row) -> tuple[int, int]:
    return document.text.rfind("\n", 0, row.torch.start) + 1, document.end_of_line(row.torch.start)


@check("mapping-param-missing")
def param_missing(document: Document, parameters: Parameters) -> Iterator[Problem]:
    page = derive(document)
    if page.is_free or page.correction is Difference.COMPOSITE:
        return
    for one in page.overloads:
        torch, paddle, rows = one.comparison.torch, one.comparison.paddle, one.overload.rows
        # A name that could not be traced may be the very row that seems to be missing.
        sides = [
            (framework, listed(side.unlisted))
            for framework, side in (("PyTorch", torch), ("Paddle", paddle))
            if side.unlisted and not side.untraced and side.is_known
        ]
        zh = "，".join(f"{framework} 的 {names}" for framework, names in sides)
        en = " and ".join(f"{framework}'s {names}" for framework, names in sides)
        if sides and rows:
            message = Text(
                f"参数表漏了 {zh}：请补上，两边相同的参数也要列出。",
                f"The table has no row for {en}: list every argument, even one that is the same on both sides.",
            )
            yield _whole(rows[-1], message)
        elif one.is_declared_missing:
            continue
        elif sides and one.summary and one.is_decidable and Difference.NO_ARGUMENTS not in page.means:
            message = Text(
                f"缺少参数表：请在总结句之后添加「### 参数映射」，列出 {zh}。",
                f'The table is missing: after the summary, add "### 参数映射" with rows for {en}.',
            )
            yield at(one.summary[-1][0], message)


def _is_wrong_counterpart(misnomer: Misnomer) -> bool:
    return misnomer.entry.shape is Shape.PAIRED and bool(misnomer.candidates) and not misnomer.is_typo


def _misnamed(misnomer: Misnomer) -> Problem:
    cell, framework = misnomer.cell, misnomer.framework
    written, candidates = excerpt(misnomer.written), listed(misnomer.candidates)
    words = WORD.finditer(cell.text) if len(cell.text) < _MAX_CELL else ()
    found = next((word for word in words if word[0] == misnomer.written), None)
    start, end = (cell.start + found.start(), cell.start + found.end()) if found else (cell.start, cell.end)
    if candidates:
        message = Text(
            f"{framework} 的签名里没有 {written}，而签名里的 {candidates} 不在表中：表里的参数名要与签名一致。",
            f"{framework}'s signature has no {written}, and its {candidates} has no row: name each argument as the "
            "signature does.",
        )
    else:
        message = Text(
            f"{framework} 的签名里没有 {written}：请从表中去掉它；如果是签名漏写了，请补上签名。",
            f"{framework}'s signature has no {written}: take it out of the table, or add it to the signature.",
        )
    edits = (Edit(start, end, misnomer.candidates[0]),) if found and len(misnomer.candidates) == 1 else ()
    return Problem(start, end, message, edits)


@check("mapping-param-unknown")
def param_unknown(document: Document, parameters: Parameters) -> Iterator[Problem]:
    for one in derive(document).overloads:
        yield from (_misnamed(wrong) for wrong in one.comparison.misnomers if not _is_wrong_counterpart(wrong))


@check("mapping-param-pairing")
def param_pairing(document: Document, parameters: Parameters) -> Iterator[Problem]:
    for one in derive(document).overloads:
        yield from (_misnamed(wrong) for wrong in one.comparison.misnomers if _is_wrong_counterpart(wrong))
        yield from _splits(one)
        yield from _crossed(one, parameters)
        absent = (("Paddle", "remark-convert"), ("PyTorch", "remark-paddle-only"))
        for remark in one.shaped(Shape.PAIRED):
            entry, row = remark.entry, remark.entry.row
            if entry.is_swapped:
                message = Text(
                    "这一行的两列写反了：第一列是 PyTorch 的参数，第二列是 Paddle 的。",
                    "The columns of this row are swapped: PyTorch's argument comes first, and then Paddle's.",
                )
                cells = ((row.torch, row.paddle), (row.paddle, row.torch))
                yield _whole(row, message, *(Edit(cell.start, cell.end, other.text) for cell, other in cells))
            for (framework, owner), cell in zip(absent, (row.paddle, row.torch), strict=True):
                if not entry.is_misnamed and one.words.phrases(owner, "absent_phrases").search(remark.said):
                    name = excerpt(cell.plain)
                    message = Text(
                        f"备注说 {framework} 无此参数，{framework} 一列却写着 {name}："
                        "两者不对应就写「-」，否则请改备注。",
                        f"The remark says that {framework} has no such argument, yet its column holds {name}: write "
                        '"-" if the two are not counterparts, or else correct the remark.',
                    )
                    yield at(cell, message)
                    break


def _crossed(one: Derivation, parameters: Parameters) -> Iterator[Problem]:
    """Two rows that hold each other's counterpart."""
    pairs = {
        entry.torch[0]: entry
        for entry in one.comparison.shaped(Shape.PAIRED)
        if len(entry.torch) == len(entry.paddle) == 1 and not entry.is_misnamed
    }
    holders = {entry.paddle[0]: entry for entry in pairs.values()}
    told = set()
    for name, entry in pairs.items():
        usual = list(partners(name, parameters["counterparts"]))
        if entry.paddle[0] in usual or name in told or name in _OPERANDS:
            continue
        if other := next((holders[partner] for partner in usual if partner in holders), None):
            if other.paddle[0] in partners(other.torch[0], parameters["counterparts"]):
                continue
            told.add(other.torch[0])
            ours, written, right = excerpt(name), excerpt(entry.paddle[0]), excerpt(other.paddle[0])
            message = Text(
                f"{ours} 对应的是 Paddle 的 {right}，不是 {written}：请按含义配对，不要按位置。",
                f"The counterpart of {ours} is Paddle's {right}, not {written}: pair by meaning, not by position.",
            )
            yield at(entry.row.paddle, message, minor=True)


def _splits(one: Derivation) -> Iterator[Problem]:
    told = set()
    for entry in one.comparison.shaped(Shape.SPLIT):
        if not entry.partner:
            continue
        torch, paddle = (entry.torch[0], entry.partner) if entry.torch else (entry.partner, entry.paddle[0])
        if torch not in told:
            told.add(torch)
            torch, paddle = excerpt(torch), excerpt(paddle)
            message = Text(
                f"PyTorch 的 {torch} 与 Paddle 的 {paddle} 相对应：请写在同一行，不要写成只有一方才有的参数。",
                f"PyTorch's {torch} and Paddle's {paddle} are counterparts: put them in one row, not as arguments "
                "that one side lacks.",
            )
            yield _whole(entry.row, message, minor=True)


@check("mapping-param-order")
def param_order(document: Document, parameters: Parameters) -> Iterator[Problem]:
    for one in derive(document).overloads:
        torch = one.comparison.torch
        place = {} if torch.is_overloaded else {name: index for index, name in enumerate(torch.by_name)}
        entries = [
            entry
            for entry in one.comparison.entries
            if entry.torch and entry.torch[0] in place and not entry.is_misnamed
        ]
        late = next(((a, b) for a, b in pairwise(entries) if place[a.torch[0]] > place[b.torch[0]]), None)
        if late:
            after, before = (excerpt(entry.torch[0]) for entry in late)
            message = Text(
                f"PyTorch 的签名里 {before} 在 {after} 之前：请按签名的顺序排列各行。",
                f"In PyTorch's signature {before} comes before {after}: put the rows in the signature's order.",
            )
            lines = [_line_of(document, entry.row) for entry in entries]
            order = sorted(range(len(entries)), key=lambda index: place[entries[index].torch[0]])
            moves = ((line, lines[index]) for line, index in zip(lines, order, strict=True) if line != lines[index])
            yield _whole(late[1].row, message, *(Edit(*line, document.text[slice(*new)]) for line, new in moves))


@check("mapping-name-param")
def name_param(document: Document, parameters: Parameters) -> Iterator[Problem]:
    for one in derive(document).overloads:
        for entry in one.comparison.shaped(Shape.NAME):
            message = Text(
                "Paddle 的 name 参数不参与对比，也不算「paddle 参数更多」：请删去这一行。",
                "Paddle's name is not compared, and does not count as an extra argument: remove this row.",
            )
            start, end = _line_of(document, entry.row)
            yield _whole(entry.row, message, Edit(max(start - 1, 0), end, ""))


@check("mapping-table-dash")
def table_dash(document: Document, parameters: Parameters) -> Iterator[Problem]:
    for one in derive(document).overloads:
        for entry in one.comparison.entries:
            row = entry.row
            for cell, other, side in (
                (row.torch, row.paddle, one.comparison.torch),
                (row.paddle, row.torch, one.comparison.paddle),
            ):
                if entry.shape in (Shape.RETURN, Shape.NAME) or entry.partner or not other.text:
                    continue
                if not cell.text:
                    # A blank may also be a name that is yet to be typed.
                    yield _blank(document, cell, other, safe=side.is_known and not side.unlisted)
                elif cell.text in parameters["look_alikes"]:
                    message = Text(
                        f"没有此参数的一方请写「-」，不写「{cell.text}」。",
                        f'The side that lacks an argument holds "-", not "{cell.text}".',
                    )
                    yield Problem(cell.start, cell.end, message, (Edit(cell.start, cell.end, "-"),), True, True)


def _blank(document: Document, cell: Passage, other: Passage, safe: bool) -> Problem:
    name = excerpt(other.plain)
    message = Text(
        f"{name} 旁边的单元格是空的：没有此参数的一方请写「-」。",
        f'The cell beside {name} is blank: the side that lacks an argument holds "-".',
    )
    start = document.text.rfind("|", 0, cell.start) + 1
    if not start or document.text[start : cell.end].strip(" \t"):
        return at(other, message)
    return Problem(start, cell.end, message, (Edit(start, cell.end, " - ".ljust(cell.end - start)),), safe)


@check("mapping-return-value")
def return_value(document: Document, parameters: Parameters) -> Iterator[Problem | Cue]:
    page = derive(document)
    name = parameters["row_name"]
    has_row = any(one.comparison.shaped(Shape.RETURN) for one in page.overloads)
    for one in () if page.is_free else page.overloads:
        for entry in one.comparison.shaped(Shape.RETURN):
            if name not in entry.row.torch.text and name not in entry.row.paddle.text:
                message = Text(
                    f"对比返回值的这一行，前两列都请写「{name}」。",
                    f'The row that compares the returned values has "{name}" in both name columns.',
                )
                yield _whole(entry.row, message, minor=True)
        # Reviewers also accepted a note under the table.
        if has_row or any("返回" in note.passage.text for note in one.overload.notes):
            continue
        if Difference.RETURN in one.claims and (one.overload.rows or not one.comparison.torch.unlisted):
            message = Text(
                f"总结句说返回值不一致，参数表里却没有对比："
                f"请加一行「| {name} | {name} | 两者各返回什么，需要转写。 |」。",
                f'The summary says that the results differ, but no row compares them: add "| {name} | {name} | … |", '
                "saying what each returns and whether it needs converting.",
            )
            yield _whole(one.overload.rows[-1], message) if one.overload.rows else at(one.summary[0][0], message)
            continue
        returns = page.words.phrases("return-value", "cue_phrases")
        if remark := next((remark for remark in one.remarks if returns.search(remark.said)), None):
            message = Text(
                f"{remark.name} 的备注提到了返回的内容：如果返回值的类型、形状或个数不同，请另加一行「{name}」说明。",
                f"The remark on {remark.name} speaks of what is returned: if the type, shape or number of results "
                f'differs, say so in a "{name}" row.',
            )
            yield Cue(remark.cell.start, message, 0.35)
