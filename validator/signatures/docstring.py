"""What Paddle's English docstrings say, as facts that a Chinese page can be compared with."""

import inspect
import re
from collections import defaultdict

from validator.patterns import regex
from validator.signatures.model import Described, English

_BLOCK = regex(r"^[ \t]*\.\. code-block::.*(?:\n[ \t]*:name:[ \t]*(\S*))?", re.MULTILINE)
_EXAMPLES = regex(r"^[ \t]*Examples?:", re.MULTILINE)
_SECTION = regex(r"(Args|Arguments|Parameters|Keyword Arg\w*|Returns?|Raises|Shapes?|Examples?|Attributes) ?:(.*)")
_ITEM = regex(r"(?:- )?[\\*]*+(\w++)\**+ *+(?:\((.{0,300}?)\) *+(?::|[-–]|$)|:)(.*)")
_LEADING_LINES = regex(r"\A\s*\n")
_OPTIONAL = regex(r",? ?\boptional\b")
_UNREAD = regex(r"\s*\.\. (?:math|code-block|image|figure|note|warning)::")
_WORD = regex(r"(?<![\w`:\\])[A-Za-z][a-z]+\b")
_DTYPE = regex(r"(?<![A-Za-z0-9_])(?:b?float|u?int|complex)(?:8|16|32|64|128)(?![A-Za-z0-9_])")


def example_names(docstring: str) -> tuple[str, ...]:
    """Each block that COPY-FROM can take: those of the Examples section, and named ones before it."""
    section = _EXAMPLES.search(docstring)
    blocks = _BLOCK.finditer(docstring)
    return tuple(block[1] or "" for block in blocks if block[1] or (section and block.start() > section.start()))


def dtypes_in(text: str) -> tuple[str, ...]:
    """The sized dtypes that a text names, in either language. `bool` is left out: it is as often Python's type."""
    text = text.lower()
    if "double" in text:
        text = re.sub(r"\bfloat\b", "float32", text).replace("double", "float64")
    return tuple(dict.fromkeys(_DTYPE.findall(text)))


def read_english(docstring: str) -> English | None:
    if not docstring.strip():
        return None
    sections: dict[str, list[str]] = defaultdict(list)
    lines = sections["description"]
    # cleandoc takes quadratic time over leading blank lines.
    for line in inspect.cleandoc(_LEADING_LINES.sub("\n", docstring)).split("\n"):
        if title := _SECTION.fullmatch(line.strip()):
            lines = sections["parameters" if title[1].startswith(("Arg", "Param", "Keyword")) else title[1]]
            line = title[2]
        lines.append(line)
    has_formula = any(".. math::" in line for line in sections["description"])
    return English(_parameters(sections["parameters"]), has_formula, _words(sections["description"]))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _parameters(lines: list[str]) -> dict[str, Described]:
    lines = [line for line in lines if line.strip()]
    margin = _indent(lines[0]) if lines else 0
    items: list[tuple[str, str, list[str]]] = []
    for line in lines:
        item = _ITEM.match(line.strip())
        # Docstrings are indented carelessly, so brackets make an item wherever it stands.
        if item and (item[2] or _indent(line) <= margin):
            items.append((item[1], _OPTIONAL.sub("", item[2] or "").strip(), [item[3]]))
        elif items:
            items[-1][2].append(line)
    described: dict[str, Described] = {}
    for name, written, text in items:
        described.setdefault(name, Described(written, _words(text), dtypes_in(" ".join([written, *text]))))
    return described


def _words(lines: list[str]) -> int:
    """How many words of prose the lines have, outside formulas, listings and notes."""
    count, skipped_below = 0, None
    for line in filter(str.strip, lines):
        if skipped_below is None or _indent(line) <= skipped_below:
            skipped_below = _indent(line) if _UNREAD.match(line) else None
            count += len(_WORD.findall(line)) if skipped_below is None else 0
    return count
