"""What Paddle's English docstrings hold."""

import re

_BLOCK = re.compile(r"^[ \t]*\.\. code-block::.*(?:\n[ \t]*:name:[ \t]*(\S*))?", re.MULTILINE)
_EXAMPLES = re.compile(r"^[ \t]*Examples?:", re.MULTILINE)


def example_names(docstring: str) -> tuple[str, ...]:
    """Each block that COPY-FROM can take: those of the Examples section, and named ones before it."""
    section = _EXAMPLES.search(docstring)
    blocks = _BLOCK.finditer(docstring)
    return tuple(block[1] or "" for block in blocks if block[1] or (section and block.start() > section.start()))
