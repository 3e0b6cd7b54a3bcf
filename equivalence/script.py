"""A script that shows a fault with nothing but NumPy, PyTorch and Paddle. It fails if the fault shows."""

import ast
import re
import textwrap
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from equivalence.comparison import Difference
from equivalence.observations import Trial
from equivalence.pair import FRAMEWORKS, Framework, Pair
from equivalence.program import Program
from equivalence.topics import Topic
from equivalence.verdict import Aspect

_HEADING = '"""Runs both halves of a conversion example, and fails if the fault shows."""'
_COMMON = ("inside/common_kit.py", "distributions.py")
_SHOW = 'print("PyTorch:", ours, "Paddle:", theirs, sep="\\n")\n'
_BOTH = f"ours, theirs = with_torch(), with_paddle()\n{_SHOW}"
_ERRORS = """failed = []
for name, half in (("torch", with_torch), ("paddle", with_paddle)):
    try:
        half()
        print(name, "runs")
    except Exception as error:
        failed.append(name)
        print(name, "raises", repr(error))
"""


def script_for_syntax(pair: Pair) -> str:
    halves = [f"def with_{half}():\n    compile({pair.code(half)!r}, {half!r}, 'exec')" for half in FRAMEWORKS]
    return "\n\n\n".join([_HEADING, *halves, f"{_ERRORS}raise SystemExit(bool(failed))\n"])


def script_for_errors(program: Program, trial: Trial, must_raise: Sequence[Framework]) -> str:
    ending = f"{_ERRORS}raise SystemExit(set(failed) >= {{{', '.join(map(repr, must_raise))}}})\n"
    return _script(program, trial, dict.fromkeys(FRAMEWORKS, ""), ending)


def script_for_difference(program: Program, trial: Trial, difference: Difference) -> str:
    shown, ending = _test_of(difference, trial.repeats)
    name = difference.torch.of
    returns = {}
    for half in FRAMEWORKS:
        path = re.sub(rf"\b{re.escape(name)}\b", program.name_in(half, name), difference.path, count=1)
        returns[half] = f"return {shown.format(path)}"
    return _script(program, trial, returns, ending)


def _test_of(difference: Difference, repeats: int) -> tuple[str, str]:
    """What each half returns, and the code that compares the two."""
    ours, theirs = difference.torch, difference.paddle
    if difference.aspect is Aspect.DISTRIBUTION:
        return "features(values_of({}))", (
            f"ours = np.array([with_torch(seed) for seed in range({repeats})])\n"
            f"theirs = np.array([with_paddle(seed) for seed in range({repeats})])\n"
            'print("Mean, std, min, max and first elements, averaged over the draws")\n'
            'print("PyTorch:", ours.mean(0), "Paddle:", theirs.mean(0), sep="\\n")\n'
            "raise SystemExit(unlike_feature(ours, theirs) is not None)\n"
        )
    exact = {Aspect.REQUIRES_GRAD: "tracks_gradient({})", Aspect.DEVICE: "place_of({})"}.get(difference.aspect)
    if not exact and (ours.values is None or theirs.values is None):
        by_type = {"weights": "[values_of(one).size for one in {}]", "sequence": "len({})", "mapping": "sorted({})"}
        exact = by_type.get(ours.type, "str({})") if ours.type == theirs.type else "type({}).__name__"
    if not exact and (difference.aspect is Aspect.DTYPE or ours.shape != theirs.shape):
        exact = "dtype_of({0}), values_of({0}).shape"
    if exact:
        return exact, f"{_BOTH}raise SystemExit(ours != theirs)\n"
    is_dtype_too = difference.aspect is Aspect.MUTATION and ours.dtype != theirs.dtype
    test = "not np.allclose(ours, theirs, rtol=1e-6, atol=1e-8, equal_nan=True)"
    return "values_of({})", f"{_BOTH}raise SystemExit({'ours.dtype != theirs.dtype or ' * is_dtype_too}{test})\n"


def _script(program: Program, trial: Trial, returns: Mapping[Framework, str], ending: str) -> str:
    halves = "\n\n\n".join(_half(program, trial, half, returns[half]) for half in FRAMEWORKS)
    common = _needed(halves + ending, *_COMMON)
    return "\n\n\n".join([f"{_HEADING}\n\nimport numpy as np", *common, halves, ending])


def _half(program: Program, trial: Trial, half: Framework, last_line: str) -> str:
    pinning = program.is_about(Topic.PINNING)
    lines = [f"use_gpu(by_default={not pinning})"] * (half in trial.on_gpu) + ["seed_with(seed)"]
    code = ast.unparse(ast.fix_missing_locations(program.trees[half]))
    lines += ["np.random.seed(0)", "import random; random.seed(0)"] * (Topic.DRAWS_ELSEWHERE in program.topics["torch"])
    lines += [f"{program.name_in(half, name)} = {source}" for name, source in trial.inputs.items()]
    lines += ["", f"# The example's {half} half", code, ""]
    if trial.differentiated:
        lines.append(f"gradients = {program.gradients(half, trial.differentiated)}")
    body = "\n".join([*lines, last_line]).rstrip()
    parts = ["\n".join(program.imports[half]), *_needed(body, f"inside/{half}_kit.py"), body]
    return f"def with_{half}(seed=0):\n" + textwrap.indent("\n\n".join(parts), "    ")


def _needed(code: str, *files: str) -> list[str]:
    """The source of the helpers that the code uses, and of those that they use."""
    helpers = {name: source for file in files for name, source in _helpers(file).items()}
    used: set[str] = set()
    while more := (set(re.findall(r"\b\w+\b(?![=\w])", code)) & helpers.keys()) - used:
        used |= more
        code = "\n".join(re.sub(r'""".*?"""', "", helpers[name], flags=re.DOTALL) for name in more)
    return [source for name, source in helpers.items() if name in used]


@cache
def _helpers(file: str) -> dict[str, str]:
    """Without annotations, which would need imports of their own."""
    found = {}
    for node in ast.parse((Path(__file__).parent / file).read_text(encoding="utf-8")).body:
        if isinstance(node, ast.AnnAssign) and node.value:
            found[ast.unparse(node.target)] = f"{ast.unparse(node.target)} = {ast.unparse(node.value)}"
        elif isinstance(node, ast.FunctionDef):
            for part in ast.walk(node):
                if isinstance(part, ast.arg):
                    part.annotation = None
                elif isinstance(part, ast.FunctionDef):
                    part.returns = None
            found[node.name] = ast.unparse(node)
    return found
