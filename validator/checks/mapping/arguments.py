"""How the three arguments that reviewers argued about are converted: `inplace`, a tuple `out`, and `dtype`."""

import ast
from collections.abc import Iterator
from itertools import islice

from validator.checks.registry import Parameters, Problem, check, excerpt
from validator.document import Document
from validator.language import Text
from validator.pages.mapping import Overload
from validator.pages.snippet import Half, Pair, dotted_name, last_name

_CASTS = ("astype", "cast")


@check("mapping-inplace")
def inplace(document: Document, parameters: Parameters) -> Iterator[Problem]:
    for overload in document.mapping.overloads:
        row = overload.torch_only_row("inplace")
        if not row:
            continue
        remark, stock = row.remark.plain, parameters["remark"]
        if not any(phrase in remark for phrase in parameters["droppable_phrases"]) or "不可直接删" in remark:
            message = Text(
                f"inplace 主要用于节省显存，不需要转写：备注请以「{stock}」结尾。",
                f'inplace mainly saves memory and needs no conversion: end the remark with "{stock}"',
            )
            cell = row.remark if row.remark.text else row.torch
            yield Problem(cell.start, cell.end, message)
        for example in overload.examples:
            if example.heading and _is_only_about_inplace(overload, example.heading_names, example.pairs):
                message = Text(
                    "inplace 可直接删除，不需要转写示例：请删去这个示例。",
                    "inplace can simply be dropped, so it gets no example: remove this one.",
                )
                yield Problem(example.heading.passage.start, example.heading.passage.end, message)


def _is_only_about_inplace(overload: Overload, heading_names: list[str], pairs: list[Pair]) -> bool:
    named = {name for row in overload.rows for name in row.torch_names} & set(heading_names)
    if named:
        return named == {"inplace"}
    return any("inplace" in _passed(overload, pair) and pair.paddle.calls_to("assign") for pair in pairs)


def _passed(overload: Overload, pair: Pair) -> dict[str, ast.expr]:
    calls = overload.torch_calls(pair.torch)
    return {name: value for call in calls for name, value in overload.torch_arguments(call).items()}


@check("mapping-out-tuple")
def out_tuple(document: Document, parameters: Parameters) -> Iterator[Problem]:
    for overload in document.mapping.overloads:
        for pair in overload.pairs:
            arguments = _passed(overload, pair)
            out = arguments.get("out")
            if out is None or not _out_is_tuple(overload, out, arguments, parameters):
                continue
            whole = [call for call in pair.paddle.calls if _assigns_whole(call, out)]
            for call in whole:
                message = Text(
                    "out 是元组，paddle.assign 不能一次赋值整个元组：请写成「a, b = paddle.xxx(...)」，"
                    "或对每个元素各调用一次 paddle.assign；PyTorch 一侧写成「out=(a, b)」。",
                    'out is a tuple, which one paddle.assign cannot fill: write "a, b = paddle.xxx(...)", or one '
                    'paddle.assign for each element, and pass "out=(a, b)" in the PyTorch half.',
                )
                yield Problem(*pair.paddle.span(call), message)
            if not whole and isinstance(out, ast.Name) and not _is_shown_as_tuple(out.id, pair):
                message = Text(
                    f"out 是元组，写成单个变量 {out.id} 看不出这一点：请写成「out=(a, b)」。",
                    f'out is a tuple, which the single name {out.id} hides: write "out=(a, b)".',
                )
                yield Problem(*pair.torch.span(out), message, minor=True)


def _out_is_tuple(overload: Overload, out: ast.expr, arguments: dict[str, ast.expr], parameters: Parameters) -> bool:
    name = overload.torch.name if overload.torch else ""
    row = overload.torch_only_row("out")
    return (
        isinstance(out, ast.Tuple | ast.List)
        or name in parameters["tuple_apis"]
        or (name in parameters["tuple_apis_with_dim"] and "dim" in arguments)
        or bool(row and "元组" in row.remark.plain and "或" not in row.remark.plain)
    )


def _is_shown_as_tuple(name: str, pair: Pair) -> bool:
    indexed = (dotted_name(node.value) for node in pair.paddle.nodes if isinstance(node, ast.Subscript))
    return name in pair.torch.bound_names or name in indexed


def _assigns_whole(call: ast.Call, out: ast.expr) -> bool:
    if dotted_name(call.func) != "paddle.assign":
        return False
    targets = [*call.args[1:2], *(keyword.value for keyword in call.keywords if keyword.arg == "output")]
    return any(
        isinstance(target, ast.Tuple | ast.List) or (isinstance(out, ast.Name) and dotted_name(target) == out.id)
        for target in targets
    )


@check("mapping-dtype-cast")
def dtype_cast(document: Document, parameters: Parameters) -> Iterator[Problem]:
    for overload in document.mapping.overloads:
        if not (overload.torch and overload.paddle and overload.torch_only_row("dtype")):
            continue
        casts_first = overload.torch.name.replace(".Tensor.", ".") in parameters["apis_that_cast_first"]
        for pair in overload.pairs:
            if "dtype" in _passed(overload, pair):
                problems = _casts(pair.paddle, overload.torch.name, overload.paddle.name, casts_first)
                yield from islice(problems, 1)


def _casts(half: Half, torch_api: str, paddle_api: str, casts_first: bool) -> Iterator[Problem]:
    computed = half.calls_to(paddle_api)
    results = {
        dotted_name(target)
        for statement in half.statements
        if isinstance(statement, ast.Assign) and statement.value in computed
        for target in statement.targets
    }
    one_line = (
        f"{paddle_api}(x.astype(…))"
        if ".Tensor." not in paddle_api
        else f"x.astype(…).{paddle_api.rpartition('.')[2]}()"
    )
    for cast in half.calls:
        if last_name(cast.func) not in _CASTS or not isinstance(cast.func, ast.Attribute):
            continue
        is_function = dotted_name(cast.func.value) in ("paddle", "paddle.sparse")
        subject = cast.args[0] if is_function and cast.args else cast.func.value
        is_result = subject in computed or (
            dotted_name(subject) in results - {""} and cast.lineno > min(call.lineno for call in computed)
        )
        if casts_first and is_result:
            message = Text(
                f"{torch_api} 先把输入转成 dtype 再计算，对结果做转换会得到不同的值：请转换输入，写成「{one_line}」。",
                f"{torch_api} casts its input before it computes, so casting the result can give other values: "
                f'cast the input, as in "{one_line}".',
            )
            yield Problem(*half.span(cast), message)
        elif any(isinstance(statement, ast.Expr) and statement.value is cast for statement in half.statements[:-1]):
            call = excerpt(last_name(cast.func))
            message = Text(
                f"{call} 返回新的 Tensor，这一行的结果被丢弃了，类型并没有变：请把转换与调用写在同一行。",
                f"{call} returns a new tensor, which this line throws away: cast in the same line as the call.",
            )
            yield Problem(*half.span(cast), message)
        elif is_function and ".sparse." not in paddle_api and cast.lineno not in {call.lineno for call in computed}:
            message = Text(
                f"不必单独调用 {dotted_name(cast.func)}：请用 astype 与调用写成一行。",
                f"A separate {dotted_name(cast.func)} is not needed: use astype in the same line as the call.",
            )
            yield Problem(*half.span(cast), message, minor=True)
