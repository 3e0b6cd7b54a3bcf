"""An RFC: its header table, its chapters, and the APIs that it designs."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from functools import cached_property
from itertools import islice
from pathlib import PurePosixPath

from validator.markup.blocks import Block, Heading, Paragraph, Table
from validator.markup.passage import Mask, Passage
from validator.pages.rfc_interfaces import Description, Interface, Mention, read_descriptions, read_interfaces
from validator.pages.rfc_outline import Chapter, Part, Section, read_chapters, read_parts
from validator.pages.signature import MAX_NAME
from validator.patterns import regex

_MAX_NAMES = 50
_NAME = regex(r"(?<![\w.\\])[A-Za-z][\w\\]*+(?:\.(?:\[Tensor\.\])?[A-Za-z_][\w\\]*+)*+", re.ASCII)
_NOT_NAMES = frozenset({"api", "apis", "paddle", "paddlepaddle", "tensor", "rfc", "op", "design", "for", "and"})
_FILE_PREFIX = regex(r"^[0-9_-]*(?:api[_-])?(?:design[_-])?(?:for[_-])?", re.IGNORECASE)
_DATE = regex(r"(20[0-9]{2})[-./年 ]{0,3}([0-9]{1,2})[-./月 ]{0,3}([0-9]{1,2})")
_TITLE_WORDS = regex(r"设计文档|设计|文档|\bAPI\b|API(?=设计|增强)|新增|增强|升级|[为和与及]")
_TENSOR_MODULES = frozenset(
    f"paddle{module}"
    for module in (
        *("", ".linalg", ".fft", ".signal", ".sparse", ".nn.functional", ".geometric", ".vision.ops"),
        *(".incubate", ".incubate.sparse"),
    )
)
_OPERANDS = frozenset({"x", "input", "inputs", "src", "tensor", "tensors"})
_FIELDS = {"api": "api名称", "author": "作者", "date": "时间", "version": "版本号", "base": "依赖", "file": "文件名"}


def key(name: str) -> str:
    """What `PairwiseDistance`, `pairwise_distance` and an in-place variant have in common."""
    return name.rpartition(".")[2].replace("_", "").lower()


def mentions(passage: Passage) -> Iterator[Mention]:
    for match in _NAME.finditer(passage.text):
        path = match[0][:MAX_NAME].replace("\\", "").replace("[Tensor.]", "")
        if passage.prose[match.start()] not in (Mask.LINK, Mask.HTML, Mask.MATH) and path.lower() not in _NOT_NAMES:
            yield Mention(path, passage.start + match.start(), passage.start + match.end())


class RfcPage:
    def __init__(self, blocks: Sequence[Block], source: str, path: PurePosixPath) -> None:
        self._source = source
        self._path = path
        # A template, or a README that explains one, is rightly full of prompts and empty chapters.
        self.is_proposal = not re.search("^readme|template(?:_cn|_en)?$", path.stem.lower())
        blocks = blocks if self.is_proposal else ()
        self.chapters: Mapping[Chapter, Section] = read_chapters(blocks)
        self.parts: Mapping[Part, Section] = read_parts(self.chapters)
        first = min((chapter.heading.start for chapter in self.chapters.values()), default=len(source))
        self._front = [block for block in blocks if block.end <= first]

    @cached_property
    def title(self) -> Passage | None:
        for block in self._front:
            if isinstance(block, Heading) or (isinstance(block, Paragraph) and block.passage.text.startswith("#")):
                return block.passage
        return None

    @cached_property
    def header(self) -> Mapping[str, Passage]:
        """The cells of the header table, by `api`, `author`, `date`, `version`, `base` and `file`."""
        cells: dict[str, Passage] = {}
        for row in (row for block in self._front if isinstance(block, Table) for row in block.rows if len(row) > 1):
            label = row[0].plain.replace(" ", "").lower()
            if field := next((field for field, word in _FIELDS.items() if word in label), None):
                cells.setdefault(field, row[1])
        return cells

    @cached_property
    def written_on(self) -> date | None:
        for text in (self.header["date"].plain if "date" in self.header else "", self._path.stem[:8]):
            if match := _DATE.search(text):
                try:
                    return date(int(match[1]), int(match[2]), int(match[3]))
                except ValueError:
                    continue
        return None

    @cached_property
    def file_subject(self) -> str:
        """What the file's name says that the RFC is about, as a `key`; empty for a name of another pattern."""
        subject = _FILE_PREFIX.sub("", self._path.stem)
        return key(subject.replace(".", "")) if "design" in self._path.stem.lower() else ""

    @cached_property
    def title_names(self) -> Sequence[Mention]:
        return _names_in(self.title)

    @cached_property
    def cell_names(self) -> Sequence[Mention]:
        return _names_in(self.header.get("api"))

    @cached_property
    def announced(self) -> frozenset[str]:
        """The `key` of each API that the title or the header table names."""
        return frozenset(key(mention.path) for mention in (*self.title_names, *self.cell_names))

    @cached_property
    def designs_api(self) -> bool:
        """False for the design of a model, a tool or a mechanism, which follows another template or none."""
        folders = self._path.parts[:-1]
        elsewhere = "rfcs" in folders[:-1] and "APIs" not in folders
        if elsewhere and not self.cell_names:
            return False
        if self.title is None and not self.header:
            return bool(self.chapters)
        cell = self.header.get("api")
        is_named = bool(self.cell_names and cell and not _is_phrase(cell))
        return is_named or bool(self.interfaces) or bool(cell and self.title_names and not self.cell_names)

    @cached_property
    def has_whole_design(self) -> bool:
        """Whether the draft goes on after chapter 5, so that what the chapter lacks is not just yet to be typed."""
        return self.designs_api and Chapter.DESIGN in self.chapters and max(self.chapters) > Chapter.DESIGN

    @cached_property
    def written(self) -> Sequence[Interface]:
        """Every signature that chapter 5 gives for an API of its own, repeats and definitions included."""
        design = self.chapters.get(Chapter.DESIGN)
        if design is None:
            return ()
        naming = self.parts.get(Part.NAMING)
        declared = read_interfaces(naming, self._source, self._may_be_designed) if naming else []
        declared = [one for one in declared if self._is_subject(one.path) or (one.stands_alone and one.parameters)]
        keys = {key(one.path) for one in declared} | self.announced
        places = {one.start for one in declared}
        others = read_interfaces(design, self._source, lambda path: key(path) in keys and _is_ours(path))
        return declared + [one for one in others if one.start not in places and (one.is_definition or not declared)]

    @cached_property
    def interfaces(self) -> Sequence[Interface]:
        """The first readable signature of each designed function, method and class."""
        first: dict[tuple[str, bool], Interface] = {}
        for one in self.written:
            if one.parameters is not None:
                first.setdefault((one.name, one.is_method), one)
        return list(first.values())

    @cached_property
    def subjects(self) -> frozenset[str]:
        """The `key` of each designed API."""
        return frozenset(key(one.path) for one in self.written) or self.announced

    @cached_property
    def parameter_names(self) -> frozenset[str]:
        return frozenset(name for one in self.interfaces for name in one.parameter_names)

    @cached_property
    def descriptions(self) -> Sequence[Description]:
        naming = self.parts.get(Part.NAMING)
        found = read_descriptions(naming, self._source) if naming else ()
        return [one for one in found if key(one.name) not in self.subjects]

    @cached_property
    def tensor_functions(self) -> Sequence[Interface]:
        """The designed functions that compute on tensors, as opposed to methods, classes and utilities."""
        functions = (one for one in self.interfaces if one.parameters and not one.is_method and not one.is_class)
        return [one for one in functions if _is_tensor_function(self.full_path(one), one)]

    def sections(self, *names: Chapter | Part) -> list[Section]:
        """Those of these chapters and parts that the draft has."""
        found = (self.chapters.get(name) if isinstance(name, Chapter) else self.parts.get(name) for name in names)
        return [section for section in found if section]

    def passages(self, *names: Chapter | Part) -> list[Passage]:
        return [passage for section in self.sections(*names) for passage in section.passages]

    def prose(self, *names: Chapter | Part) -> str:
        return "\n".join(section.prose for section in self.sections(*names))

    def full_path(self, interface: Interface) -> str:
        """The dotted path of a designed API, from the header if its signature has none; empty if it is not given."""
        if interface.is_method:
            return f"paddle.Tensor.{interface.name}"
        paths = (one.path for one in (interface, *self.cell_names, *self.title_names) if one.name == interface.name)
        return next((path for path in paths if path.startswith("paddle.")), "")

    def signatures_in(self, chapter: Chapter) -> Sequence[Interface]:
        """What another chapter quotes under the names of the designed APIs."""
        section = self.chapters.get(chapter)
        found = read_interfaces(section, self._source, lambda path: key(path) in self.subjects) if section else []
        return [one for one in found if one.parameters]

    def _is_subject(self, path: str) -> bool:
        return key(path) in self.announced or key(path) == self.file_subject

    def _may_be_designed(self, path: str) -> bool:
        if not (self.announced or self.file_subject) and "." not in path:
            return False
        return _is_ours(path) and (self._is_subject(path) or path.startswith(("paddle.", "Tensor.")))


def _is_tensor_function(path: str, interface: Interface) -> bool:
    module = path.rpartition(".")[0]
    if path and module not in _TENSOR_MODULES:
        return False
    names = interface.parameter_names
    return names[0] in _OPERANDS or (bool(path) and names != ["dtype"])


def _is_ours(path: str) -> bool:
    """Public, and not of another framework."""
    head, dot, _ = path.partition(".")
    return "._" not in f".{path}" and bool(key(path)) and (not dot or head.lower() in ("paddle", "tensor"))


def _names_in(passage: Passage | None) -> list[Mention]:
    """The APIs that a title or a cell names. In a phrase about something else, only a dotted path is one."""
    if passage is None:
        return []
    names = list(islice(mentions(passage), _MAX_NAMES))
    return [name for name in names if "." in name.path] if _is_phrase(passage) else names


def _is_phrase(passage: Passage) -> bool:
    rest = _TITLE_WORDS.sub("/", passage.plain)
    return any(char.isalpha() and not char.isascii() for char in rest) or bool(re.search(r"\w +\w", rest))
