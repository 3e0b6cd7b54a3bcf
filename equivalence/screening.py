"""The verdicts that need no run: code that is not Python, or not fit to be run."""

import ast
import re

from equivalence import reasons
from equivalence.pair import FRAMEWORKS, Pair
from equivalence.program import FILE_NAME
from equivalence.rewriting import calls_in
from equivalence.sandbox.reply import printable
from equivalence.script import script_for_syntax
from equivalence.verdict import Failure, Kind, Verdict

MAX_CHARACTERS = 10_000
_MAX_NESTING = 60


def verdict_from_text(pair: Pair) -> Verdict | None:
    failures, is_empty, is_sketch = [], False, False
    for half in FRAMEWORKS:
        if len(pair.code(half)) > MAX_CHARACTERS:
            return Verdict(Kind.INCONCLUSIVE, reasons.too_large(half, MAX_CHARACTERS, _MAX_NESTING))
        try:
            tree = ast.parse(pair.code(half), FILE_NAME)
            if _nesting(tree) > _MAX_NESTING:
                raise RecursionError
            is_empty |= not tree.body
            is_sketch |= _is_sketch(tree)
        except (SyntaxError, ValueError) as error:
            message = re.sub(r" (?:\(detected at|on) line [0-9]+\)?", "", getattr(error, "msg", str(error)))
            failures.append(Failure(half, getattr(error, "lineno", None) or 1, printable(f"SyntaxError: {message}")))
        except (RecursionError, MemoryError):
            return Verdict(Kind.INCONCLUSIVE, reasons.too_large(half, MAX_CHARACTERS, _MAX_NESTING))
    if failures:
        script = script_for_syntax(pair)
        return Verdict(Kind.BROKEN, reasons.broken(pair, failures, {}), failures=tuple(failures), script=script)
    return (
        Verdict(Kind.INCONCLUSIVE, reasons.NO_CODE if is_empty else reasons.SKETCH) if is_empty or is_sketch else None
    )


def _is_sketch(tree: ast.Module) -> bool:
    """It has `...` for an argument, or is a piece of a function's body."""
    try:
        compile(tree, FILE_NAME, "exec")
    except SyntaxError as error:
        if "outside" not in error.msg:
            raise
        return True
    arguments = [one for call in calls_in(tree) for one in (*call.args, *(word.value for word in call.keywords))]
    return any(isinstance(one, ast.Constant) and one.value is ... for one in arguments)


def _nesting(tree: ast.AST) -> int:
    depth, level = 0, [tree]
    while level := [child for node in level for child in ast.iter_child_nodes(node)]:
        depth += 1
    return depth
