"""The lines of a reStructuredText source, as its block reader sees them."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(slots=True)
class Line:
    """`text` has no outer white space; it starts at offset `start`, in column `indent`."""

    start: int
    indent: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def after(self, count: int) -> "Line":
        """The rest of the line once a marker of `count` characters is taken off."""
        rest = self.text[count:].lstrip()
        taken = len(self.text) - len(rest)
        return Line(self.start + taken, self.indent + taken, rest)


def split_lines(source: str) -> list[Line]:
    lines, offset = [], 0
    for raw in source.split("\n"):
        text = raw.lstrip()
        margin = len(raw) - len(text)
        indent = len(raw[:margin].expandtabs()) if "\t" in raw else margin
        lines.append(Line(offset + margin, indent, text.rstrip()))
        offset += len(raw) + 1
    return lines


def end_of_indented(lines: Sequence[Line], index: int, indent: int) -> int:
    """The index after the last line, from `index` on, that is indented deeper than `indent`."""
    end = index
    for at in range(index, len(lines)):
        line = lines[at]
        if line.text:
            if line.indent <= indent:
                break
            end = at + 1
    return end


def end_of_chunk(lines: Sequence[Line], index: int) -> int:
    """The index of the first blank line from `index` on."""
    while index < len(lines) and lines[index].text:
        index += 1
    return index


def code_lines(lines: Sequence[Line]) -> list[tuple[int, str]]:
    """The lines of a code block, without leading blank ones and the indent that they share."""
    first = next((at for at, line in enumerate(lines) if line.text), len(lines))
    margin = min((line.indent for line in lines if line.text), default=0)
    extras = ((line, line.indent - margin if line.text else 0) for line in lines[first:])
    return [(line.start - extra, " " * extra + line.text) for line, extra in extras]
