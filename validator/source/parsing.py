"""Python's own parser, on code that may be anything."""

import ast
import re
import warnings
from collections.abc import Sequence

# The parser takes quadratic time on a long line.
MAX_LINE_CHARACTERS = 2_000
_FILE_NAME = "<draft>"
# A draft's doubtful escapes are not this program's warnings. `catch_warnings` would not be safe among threads.
warnings.filterwarnings("ignore", module=re.escape(_FILE_NAME))


def parse_python(code: str) -> ast.Module | SyntaxError | None:
    """None where the parser gives up without a verdict, as on code that nests too deeply."""
    try:
        return ast.parse(code, _FILE_NAME)
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError):
        return None


def line_at(lines: Sequence[tuple[int, str]], number: int) -> tuple[int, str]:
    """The offset and text of a line as Python counts them, without its indent."""
    start, text = lines[min(max(number, 1), len(lines)) - 1]
    return start + len(text) - len(text.lstrip()), text.strip()
