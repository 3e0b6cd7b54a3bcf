"""The signatures that an RFC writes, in prose or in code, and its descriptions of their parameters."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from validator.markup.blocks import Code, Heading, Table, walk
from validator.markup.passage import Mask, Passage
from validator.pages.rfc_outline import Section
from validator.pages.signature import Parameter, parse_signature
from validator.patterns import regex

# Far above any real RFC; they keep the work on a huge page in proportion.
MAX_SIGNATURES = 200
_LONGEST_SIGNATURE = 3000

_CALL = regex(r"(?<![\w.\\])(?:(def|class) +)?([A-Za-z_][\w.\\]{0,120}+)(?:`|\*\*)?( ?[(（]|(?=:))", re.ASCII)
_CONSTRUCTOR = regex(r"def +__init__ *\(|\bclass +\w")
_COMMENT = regex(r"(?<!\S)#[^\n]*")
_USE = regex(r"(?:[=(\[]|\breturn|>>>|\bvoid|\bTensor) *$")
_DECLARATION = regex(r"(?:^[\s>*+\-0-9.]*|(?:API|设计为|[:：])\s*|\)`?\s*[和及、]\s*)`*$")
_ITEM = regex(
    r"^[ \t]*+(?:参数 ?)?(?P<marks>[`*]{0,4}+)(?P<name>[A-Za-z_][A-Za-z0-9_\\]*+)(?!\.)[`*]*+ *+"
    r"(?P<colon>[:：]?) *+(?:[(（](?P<kinds>(?:[^()（）\n]|\([^()\n]*+\))*+)[)）])?"
    r"[`*]*+ *+(?P<dash>[-–—:：,，]*+)(?P<meaning>[^\n]*)",
    re.MULTILINE,
)


@dataclass(frozen=True, slots=True)
class Mention:
    """The name of an API, with as much of its path as was written."""

    path: str
    start: int
    end: int

    @property
    def name(self) -> str:
        return self.path.rpartition(".")[2]


@dataclass(frozen=True, slots=True)
class Interface(Mention):
    """One written signature. `parameters` lacks `self`, and is None where they cannot be read."""

    parameters: tuple[Parameter, ...] | None
    # Where the parameters end.
    close: int
    # Written with `def` or `class`.
    is_definition: bool
    # Written by itself, and not in the course of a sentence about something else.
    stands_alone: bool

    @property
    def is_method(self) -> bool:
        return self.path.lower().split(".")[-2:-1] == ["tensor"]

    @property
    def is_class(self) -> bool:
        return self.name[:1].isupper()

    @property
    def parameter_names(self) -> list[str]:
        return [parameter.name for parameter in self.parameters or ()]


@dataclass(frozen=True, slots=True)
class Description:
    """A line or a table row about one parameter. It `continues` if a deeper list or more text follows."""

    name: str
    start: int
    end: int
    kinds: str
    meaning: str
    continues: bool = False


def read_interfaces(section: Section, source: str, wanted: Callable[[str], bool]) -> list[Interface]:
    """The signatures whose dotted path is `wanted`, in reading order. Calls are left out where they can be told."""
    headings = [block.passage for block in section.blocks if isinstance(block, Heading)]
    pieces = [(passage.start, _without_math(passage), False) for passage in (*section.passages, *headings)]
    pieces += [(block.start, _without_comments(source, block), True) for block in section.code]
    found = (one for start, text, is_code in sorted(pieces) for one in _interfaces(text, start, is_code, wanted))
    return list(islice(found, MAX_SIGNATURES))


def _without_math(passage: Passage) -> str:
    if Mask.MATH not in passage.prose:
        return passage.text
    return "".join(" " if mask == Mask.MATH else char for char, mask in zip(passage.text, passage.prose, strict=True))


def _without_comments(source: str, block: Code) -> str:
    return _COMMENT.sub(lambda comment: " " * len(comment[0]), source[block.start : block.end])


def _interfaces(text: str, start: int, is_code: bool, wanted: Callable[[str], bool]) -> Iterator[Interface]:
    in_body = False
    for call in _CALL.finditer(text):
        keyword, path = call[1], call[2].replace("\\", "")
        in_body = in_body or (is_code and keyword is not None)
        if not wanted(path) or (keyword != "class" and not call[3]) or (in_body and not keyword):
            continue
        before = text[max(0, call.start() - 40) : call.start()].rpartition("\n")[2]
        if _USE.search(before):
            continue
        opening = call.end()
        parameters = _parameters(text, opening, start) if call[3] else None
        if keyword == "class":
            constructor = _CONSTRUCTOR.search(text, opening, opening + 3 * _LONGEST_SIGNATURE)
            if constructor and constructor[0].startswith("def"):
                opening = constructor.end()
                parameters = _parameters(text, opening, start)
            elif not parameters or parameters[0].name[0].isupper() or parameters[0].name == "object":
                continue
        close = parameters[-1].end if parameters else start + opening
        if parameters and parameters[0].name == "self":
            parameters = parameters[1:]
            path = path if keyword == "class" or "." in path else f"Tensor.{path}"
        alone = bool(keyword or _DECLARATION.search(before))
        yield Interface(path, start + call.start(2), start + call.end(2), parameters, close, bool(keyword), alone)


def _parameters(text: str, opening: int, start: int) -> tuple[Parameter, ...] | None:
    signature = parse_signature(f"f({text[opening : opening + _LONGEST_SIGNATURE]}", start + opening - 2)
    return signature.parameters if signature else None


def read_descriptions(section: Section, source: str) -> Iterator[Description]:
    cells = set()
    for block in walk(section.blocks):
        for row in block.rows if isinstance(block, Table) else ():
            cells |= {cell.start for cell in row}
            if len(row) > 1 and row[0].plain.isascii() and row[0].plain.isidentifier():
                meaning = " ".join(cell.plain for cell in row[1:])
                yield Description(row[0].plain, row[0].start, row[0].end, "", meaning)
    for passage in section.passages:
        for item in () if passage.start in cells else _ITEM.finditer(passage.text):
            if item["kinds"] or item["colon"] or item["dash"].strip(",，") or item["marks"]:
                start, end = (passage.start + at for at in item.span("name"))
                meaning = item["meaning"].strip()
                continues = not meaning and _continues(source, start, passage.start + item.end())
                yield Description(item["name"].replace("\\", ""), start, end, item["kinds"] or "", meaning, continues)


def _continues(source: str, start: int, end: int) -> bool:
    """Whether the next line is indented further, or is text that starts no item of its own."""
    line = source[max(0, start - 80) : start].rpartition("\n")[2]
    following = next((one for one in source[end : end + 400].split("\n")[1:] if one.strip(" >")), "")
    if len(following) - len(following.lstrip()) > len(line) - len(line.lstrip()):
        return True
    opening = following.lstrip(" >")
    item = _ITEM.match(opening)
    return bool(opening) and opening[0] not in "-+*#`" and not (item and item["kinds"]) and "返回" not in opening[:4]
