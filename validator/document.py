"""A draft, parsed once. Checks read this and never parse again."""

import json
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from validator.detection import Syntax, detect
from validator.markup.blocks import Block, passages_in
from validator.markup.passage import Passage
from validator.neighbours import Neighbours
from validator.pages.api import ApiPage, read_api_page
from validator.report import Region
from validator.rulebook import Kind, Rulebook
from validator.signatures.index import decode
from validator.signatures.model import Api
from validator.surroundings import NOWHERE, Surroundings

if TYPE_CHECKING:
    from validator.pages.mapping import MappingPage, Overload
    from validator.pages.rfc import RfcPage
    from validator.source.cpp import CppSource
    from validator.source.python import PythonSource

_NO_RULES = Rulebook(())


def _blocks(syntax: Syntax, text: str) -> Sequence[Block]:
    """Readers and page models are imported where they are first needed, which keeps the check of one page quick."""
    if syntax is Syntax.RST:
        from validator.markup import rst

        return rst.parse(text)
    if syntax is Syntax.MARKDOWN:
        from validator.markup import markdown

        return markdown.parse(text)
    return ()


class Document:
    """`text` is clean, as `validator.reading` gives it; `path` is a label, and is never opened."""

    def __init__(
        self, path: str, text: str, rulebook: Rulebook = _NO_RULES, surroundings: Surroundings = NOWHERE
    ) -> None:
        self.path = PurePosixPath(path.replace("\\", "/"))
        self.text = text
        self.rulebook = rulebook
        self.surroundings = surroundings
        self._defined: dict[str, Api | None] = {}
        self.syntax, self.kind = detect(self.path, text, surroundings.kind)
        self.blocks = _blocks(self.syntax, text)

    @cached_property
    def passages(self) -> Sequence[Passage]:
        return passages_in(self.blocks)

    @cached_property
    def chinese_passages(self) -> Sequence[Passage]:
        return [passage for passage in self.passages if passage.is_chinese]

    @cached_property
    def chinese_prose(self) -> str:
        """All of it, a passage to a line, for one quick look before going through the passages."""
        return "\n".join([passage.prose for passage in self.chinese_passages])

    @cached_property
    def api(self) -> ApiPage:
        """Empty unless this is an API page."""
        return read_api_page(self.blocks if self.kind is Kind.API else ())

    @cached_property
    def mapping(self) -> "MappingPage":
        """Empty unless this is a mapping page."""
        from validator.pages.mapping import read_mapping_page

        return read_mapping_page(self.blocks if self.kind is Kind.MAPPING else ())

    @property
    def overloads(self) -> "Sequence[Overload]":
        return self.mapping.overloads if self.kind is Kind.MAPPING else ()

    @cached_property
    def neighbours(self) -> Neighbours:
        return Neighbours(self.surroundings)

    def real_api(self, name: str) -> Api | None:
        """What Paddle's source says of a dotted name, or else the rulebook's index. None means unknown."""
        if not (self.surroundings.paddle_source and name.startswith("paddle.")):
            return self.rulebook.signatures.find(name)
        if name not in self._defined:
            record = self.neighbours.definition(name)
            self._defined[name] = decode(name, json.loads(record)) if record else self.rulebook.signatures.find(name)
        return self._defined[name]

    @cached_property
    def cpp(self) -> "CppSource":
        """Empty unless this is C++."""
        from validator.source.cpp_reader import read_cpp

        return read_cpp(self.text if self.kind is Kind.CPP else "")

    @cached_property
    def python(self) -> "PythonSource":
        """Empty unless this is Python."""
        from validator.source.python import read_python

        return read_python(self.text if self.kind is Kind.PYTHON else "")

    @cached_property
    def rfc(self) -> "RfcPage":
        """Empty unless this is an RFC."""
        from validator.pages.rfc import RfcPage

        return RfcPage(self.blocks if self.kind is Kind.RFC else (), self.text, self.path)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n")[:-1])]

    @cached_property
    def _line_ends(self) -> list[int]:
        lines = self.text.split("\n")
        return [start + len(line.rstrip()) for start, line in zip(self._line_starts, lines, strict=True)]

    def region(self, start: int, end: int) -> Region:
        starts = self._line_starts
        line, end_line = bisect_right(starts, start), bisect_right(starts, end)
        return Region(line, start - starts[line - 1] + 1, end_line, end - starts[end_line - 1] + 1)

    def end_of_line(self, offset: int) -> int:
        """Where the line that holds `offset` ends, without its trailing spaces."""
        return max(offset, self._line_ends[bisect_right(self._line_starts, offset) - 1])
