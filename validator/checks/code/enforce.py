"""The macros that C++ code checks conditions with."""

from collections.abc import Iterator

from validator.checks.code.scope import cpp_check
from validator.checks.registry import Edit, Parameters, Problem, excerpt
from validator.document import Document
from validator.language import Text
from validator.source.cpp import Call, CppSource, is_within

_SUFFIXES = {"==": "EQ", "!=": "NE", ">": "GT", ">=": "GE", "<": "LT", "<=": "LE"}
_OPPOSITES = {"==": "!=", "!=": "==", ">": "<=", ">=": "<", "<": ">=", "<=": ">"}
_LOOSER_THAN_COMPARISON = frozenset({"&&", "||", "?", "&", "|", "^", "=", "and", "or"})
_TRUTH = {"true": True, "false": False}
_UNCONDITIONAL = Text(
    "这个检查永远不会通过：无条件报错请用 PADDLE_THROW。",
    "This check can never pass: use PADDLE_THROW for an unconditional failure.",
)


@cpp_check("cpp-enforce-macro")
def enforce_macro(document: Document, parameters: Parameters) -> Iterator[Problem]:
    source = document.cpp
    on_device = source.blocks_marked(parameters["device_markers"])
    replacements = parameters["replacements"]
    for call in source.calls([*replacements, "LOG", "PADDLE_ENFORCE", "PADDLE_ENFORCE_EQ", "PADDLE_ENFORCE_NE"]):
        if not call.arguments or is_within(call.at, on_device):
            continue
        if call.name == "LOG":
            if source.quote(call.arguments[0]) == "FATAL":
                message = Text(
                    "LOG(FATAL) 的报错难以阅读，也没有错误类型：请改用 PADDLE_THROW。",
                    "LOG(FATAL) gives an error that is hard to read and has no type: use PADDLE_THROW.",
                )
                yield Problem(*source.span(range(call.at, call.close + 1)), message)
        elif call.name in replacements:
            yield _replaced(source, call, replacements[call.name])
        elif call.name != "PADDLE_ENFORCE":
            yield from _hidden_operands(source, call)
        elif not _may_be_device_code(document, call):
            yield _replaced(source, call, "")


def _may_be_device_code(document: Document, call: Call) -> bool:
    """A hunk may not show its function's head, and only device code leaves out the error type with reason."""
    source = document.cpp
    if source.holds(("errors",), range(call.at, call.close)):
        return False
    return source.function_at(call.at) is None or "__CUDA_ARCH__" in source.places


def _replaced(source: CppSource, call: Call, replacement: str) -> Problem:
    name = source.tokens[call.at]
    takes_condition = call.name in ("PADDLE_ENFORCE", "CHECK")
    if takes_condition and source.quote(call.arguments[0]) in ("false", "0"):
        return Problem(name.start, name.end, _UNCONDITIONAL)
    if takes_condition:
        specific = _specific(source, call.arguments[0], expected=True)
        replacement = f"{specific[0]}({excerpt(specific[1])}, …)" if specific else "PADDLE_ENFORCE_EQ"
    if call.name == "PADDLE_ENFORCE":
        message = Text(
            f"PADDLE_ENFORCE 报不出操作数的值，只留给设备端函数使用：请改用 {replacement}。",
            f"PADDLE_ENFORCE cannot report its operands, and is kept for device functions: use {replacement}.",
        )
    else:
        message = Text(
            f"{call.name} 失败时直接终止进程：请改用 {replacement}，并写明错误类型和原因。",
            f"{call.name} aborts the process when it fails: use {replacement}, with an error type and a message.",
        )
    return Problem(name.start, name.end, message)


def _hidden_operands(source: CppSource, call: Call) -> Iterator[Problem]:
    if len(call.arguments) < 2 or not all(call.arguments[:2]):
        return
    left, right = call.arguments[:2]
    one, other = (source.word(run.start) if len(run) == 1 else "" for run in (left, right))
    start, end = source.span(range(call.at, right.stop))
    is_equality = call.name == "PADDLE_ENFORCE_EQ"
    if {one, other} <= _TRUTH.keys() or {one, other} <= {"0", "1"}:
        if (one == other) != is_equality:
            yield Problem(start, end, _UNCONDITIONAL)
    elif one in _TRUTH or other in _TRUTH:
        condition, truth = (left, other) if other in _TRUTH else (right, one)
        if specific := _specific(source, condition, expected=_TRUTH[truth] == is_equality):
            macro, operands = specific
            message = Text(
                f"把比较结果再与 {truth} 比较，失败时看不到两边的值：请写成 {macro}({excerpt(operands)}, …)。",
                f"Comparing a comparison with {truth} hides both values when it fails: "
                f"write {macro}({excerpt(operands)}, …).",
            )
            yield Problem(start, end, message, (Edit(start, end, f"{macro}({operands}"),))
    elif other == "nullptr" and not is_equality:
        message = Text(
            "判断空指针有专门的宏：请改用 PADDLE_ENFORCE_NOT_NULL。",
            "There is a macro for null pointers: use PADDLE_ENFORCE_NOT_NULL.",
        )
        edit = Edit(start, end, f"PADDLE_ENFORCE_NOT_NULL({source.quote(left)}")
        yield Problem(start, end, message, (edit,), minor=True)


def _specific(source: CppSource, condition: range, expected: bool) -> tuple[str, str] | None:
    """The macro and operands that say the same, if the condition is one comparison."""
    while source.word(condition.start) == "(" and source.closer(condition.start) == condition.stop - 1:
        condition = condition[1:-1]
    outer = list(source.outermost(condition))
    comparisons = [
        at for at in outer if source.word(at) in _SUFFIXES and source.tokens[at].parent == "binary_expression"
    ]
    if len(comparisons) != 1 or any(source.word(at) in _LOOSER_THAN_COMPARISON for at in outer):
        return None
    (at,) = comparisons
    operator = source.word(at) if expected else _OPPOSITES[source.word(at)]
    left, right = source.quote(range(condition.start, at)), source.quote(range(at + 1, condition.stop))
    # The macros copy their operands, and a `type_info` cannot be copied.
    if not left or not right or any(source.word(at) == "typeid" for at in outer):
        return None
    if (operator, right) == ("!=", "nullptr"):
        return "PADDLE_ENFORCE_NOT_NULL", left
    return f"PADDLE_ENFORCE_{_SUFFIXES[operator]}", f"{left}, {right}"
