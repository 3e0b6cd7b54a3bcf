"""Applying safe fixes to a text as it was saved, with its own BOM and line ends."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from validator.document import Document
from validator.language import InputError, Text
from validator.markup.blocks import Code, Math, walk
from validator.markup.passage import Mask
from validator.patterns import regex
from validator.reading import normalise
from validator.report import Finding, Region
from validator.rulebook import Kind
from validator.surroundings import Surroundings

_LINE_END = regex(r"\r\n|\r|\n")
_MAX_PASSES = 50


class Layout:
    """Where the lines of a saved text start, and the line end that most of them have."""

    def __init__(self, saved: str) -> None:
        line_ends = list(_LINE_END.finditer(saved))
        self._starts = [int(saved.startswith("\ufeff")), *(end.end() for end in line_ends)]
        self.newline = Counter(end[0] for end in line_ends).most_common(1)[0][0] if line_ends else "\n"

    def span(self, at: Region) -> tuple[int, int]:
        return self._starts[at.line - 1] + at.column - 1, self._starts[at.end_line - 1] + at.end_column - 1


def mend(
    path: str, saved: str, findings_in: Callable[[str], Sequence[Finding]], kind: Kind | None = None
) -> tuple[str, int]:
    """The text once no safe fix is left, and how many were applied. One fix can uncover another, hence the passes."""
    mended, total = saved, 0
    for _ in range(_MAX_PASSES):
        mended, count = apply_safe_fixes(mended, findings_in(normalise(mended)))
        total += count
        if not count:
            if not total or _untouchable(path, saved, kind) <= _untouchable(path, mended, kind):
                return mended, total
            break
    raise InputError(
        Text(
            "Precedent 内部错误，与你的文稿无关：自动修复不收敛或会改动代码，文件保持原样。请向维护者反馈。",
            "Internal error in Precedent, not a fault of your draft: its fixes do not settle, or would change code. "
            "The file is unchanged. Please report it.",
        )
    )


def apply_safe_fixes(saved: str, findings: Iterable[Finding]) -> tuple[str, int]:
    """One pass. A fix that touches an earlier one waits for the next."""
    layout = Layout(saved)
    taken = bytearray(len(saved) + 1)
    chosen: list[tuple[int, int, str]] = []
    count = 0
    for finding in findings:
        if not (finding.fix and finding.fix.safe):
            continue
        edits = [(*layout.span(region), text) for region, text in finding.fix.edits]
        if not any(any(taken[start : end + 1]) for start, end, _ in edits):
            for start, end, _ in edits:
                taken[start : end + 1] = b"\1" * (end + 1 - start)
            chosen += edits
            count += 1
    pieces, done = [], 0
    for start, end, text in sorted(chosen, key=lambda edit: edit[:2]):
        pieces += [saved[done:start], text.replace("\n", layout.newline)]
        done = end
    return "".join(pieces) + saved[done:], count


def _untouchable(path: str, saved: str, kind: Kind | None) -> Counter[str]:
    """The code, math and link targets, which no safe fix may change."""
    document = Document(path, normalise(saved), surroundings=Surroundings(kind=kind))
    parts: Counter[str] = Counter()
    for block in walk(document.blocks):
        if isinstance(block, Code):
            parts[block.text] += 1
        elif isinstance(block, Math):
            parts[document.text[block.start : block.end]] += 1
    for passage in document.passages:
        for span in passage.spans:
            if span.kind in (Mask.CODE, Mask.MATH, Mask.LINK):
                parts[span.target if span.kind is Mask.LINK else span.text] += 1
    return parts
