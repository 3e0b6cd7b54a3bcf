"""Telling pasted C++ or Python from a page. When in doubt it is a page: one line of prose or markup decides."""

import re

from validator.patterns import regex
from validator.reading import UnreadableError
from validator.rulebook import Kind
from validator.source.hunk import is_diff, new_side

_CPP_QUOTED = regex(
    r"""(?<!:)//.*|/\*(?s:.*?)(?:\*/|\Z)|R"\((?s:.*?)(?:\)"|\Z)|"(?:[^"\\\n]|\\.)*+"?|'\\?.'""",
)
_DIRECTIVE = regex(r"#(?:include|define|undef|if|ifdef|ifndef|elif|else|endif|pragma|error)\b|# *include *[<\"]")
_CPP_SIGN = regex(
    r"\w::\w|\w->\w|^ *#(?:include|pragma)|\b(?:PADDLE_|CHECK)\w*+\(|\btemplate ?<"
    r"|\b(?:auto|void|const|namespace|int|int64_t|size_t|bool|float)[ *&]+\w",
    re.MULTILINE,
)
_PYTHON_SIGN = regex(
    r"^[ \t]*+(?:(?:async )?def \w++\(|class \w++[(:]|import [a-z_]|from [\w.]++ import |assert |self\.\w)"
    r"|\b(?:np|numpy|paddle)\.[\w.]{1,80}+\(",
    re.MULTILINE,
)
_PAGE_LINE = regex(
    r"[^\x00-\x7f]|`|^(?:#{1,6} |\.\. |[-*+>] [A-Za-z]++ [A-Za-z]|\|.*\|$|<[a-z!/]|([-=~^:*#])\1{2,}$|\d++\. )"
    r"|\]\(http|::$|^[A-Z][a-z]++(?: [a-z]++,?){3}|^[A-Z][a-z]++(?: [A-Za-z]++)*+[.:]?$"
)
_FENCE = regex(r"^(?:```|~~~)", re.MULTILINE)


def language_of(text: str) -> Kind | None:
    code = new_side(text) if is_diff(text) else text
    if _FENCE.search(code):
        return None
    if _is_cpp(code):
        return Kind.CPP
    return Kind.PYTHON if _PYTHON_SIGN.search(code) and _is_python(text) else None


def _is_cpp(text: str) -> bool:
    code = _CPP_QUOTED.sub(" ", text)
    lines = [line for line in map(str.strip, code.split("\n")) if line]
    if not any(line.endswith(";") or _DIRECTIVE.match(line) for line in lines) or not _CPP_SIGN.search(code):
        return False
    if sum(line.endswith((";", "{", ",", "\\")) or bool(_DIRECTIVE.match(line)) for line in lines) * 4 < len(lines):
        return False
    return not any(_is_page_line(line) for line in lines if not _DIRECTIVE.match(line))


def _is_page_line(line: str) -> bool:
    """A line that ends as code does may still begin like a list item or a tag, as `* x + y;` and `<float>(x),` do."""
    if line.endswith((";", "{", "(", "\\")) and line.isascii() and "`" not in line and not line.startswith(("#", "..")):
        return False
    return bool(_PAGE_LINE.search(line))


def _is_python(text: str) -> bool:
    from validator.source.python import read_python

    try:
        source = read_python(text)
    except UnreadableError:
        return False
    if not source.statements or source.has_stray_words:
        return False
    lines = [line for line in source.lines if line.strip()]
    code = [line for line in lines if not line.lstrip().startswith("#")]
    # Markdown's headings over indented code would pass for comments.
    if any(line.startswith("#") for line in lines) and all(line[0].isspace() for line in code):
        return False
    skipped = [line for line in map(str.strip, source.skipped) if line and not line.startswith("#")]
    return len(skipped) * 2 <= len(code) and not any(line.endswith(";") or _is_page_line(line) for line in skipped)
