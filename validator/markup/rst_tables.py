"""Grid, simple and CSV tables of reStructuredText. A cell that spans lines gives one passage for each."""

from collections.abc import Sequence

from validator.markup.blocks import Table
from validator.markup.passage import Passage, read_passage
from validator.markup.rst_inline import scan
from validator.markup.rst_lines import Line, end_of_chunk
from validator.patterns import regex

_GRID_BORDER = regex(r"\+[-=][-=+]*\+")
_SIMPLE_BORDER = regex(r"=+(?: +=+)+")
_GRID_CELL = regex(r"[^|\s](?:[^|]*[^|\s])?")
_SIMPLE_CELL = regex(r"\S+(?: \S+)*")
_CSV_CELL = regex(r'"\s*+((?:[^"]|"")*+)"|([^,"\s][^,\n]*)')


def framed_table(lines: Sequence[Line], index: int) -> tuple[Table, int] | None:
    """The grid or simple table that starts at `index`, and the index after it."""
    if _GRID_BORDER.fullmatch(lines[index].text):
        end, border, cell = end_of_chunk(lines, index), _GRID_BORDER, _GRID_CELL
    elif _SIMPLE_BORDER.fullmatch(lines[index].text):
        end, border, cell = _end_of_simple_table(lines, index), _SIMPLE_BORDER, _SIMPLE_CELL
    else:
        return None
    rows = [
        [read_passage(match[0], line.start + match.start(), scan, rigid=True) for match in cell.finditer(line.text)]
        for line in lines[index:end]
        if line.text and not border.fullmatch(line.text)
    ]
    return Table(lines[index].start, lines[end - 1].end, rows), end


def _end_of_simple_table(lines: Sequence[Line], index: int) -> int:
    for at in range(index + 1, len(lines)):
        if _SIMPLE_BORDER.fullmatch(lines[at].text) and (at + 1 == len(lines) or not lines[at + 1].text):
            return at + 1
    return len(lines)


def csv_rows(source: str, start: int, end: int) -> list[list[Passage]]:
    rows: list[list[Passage]] = []
    previous = start
    for match in _CSV_CELL.finditer(source, start, end):
        if not rows or "\n" in source[previous : match.start()]:
            rows.append([])
        group = 2 if match[1] is None else 1
        rows[-1].append(read_passage(match[group].rstrip(), match.start(group), scan))
        previous = match.end()
    return rows
