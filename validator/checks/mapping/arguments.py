"""How the three arguments that reviewers argued about are converted: `inplace`, `out` and `dtype`."""

import ast
from collections.abc import Iterator
from itertools import islice

from validator.checks.registry import Edit, Parameters, Problem, check, excerpt
from validator.document import Document
from validator.language import Text
from validator.pages.mapping import Overload, Row
from validator.pages.snippet import Half, Pair, dotted_name, last_name
from validator.patterns import regex

_TUPLE, _OR = regex("元组"), regex("或")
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
                f"inplace 主要用于节省显存，不需要转写，也不写示例：备注请以「{stock}」结尾。",
                f'inplace mainly saves memory, and needs no conversion or example: end the remark with "{stock}"',
            )
            cell = row.remark if row.remark.text else row.torch
            yield Problem(cell.start, cell.end, message)


@check("mapping-out-assign")
def out_assign(document: Document, parameters: Parameters) -> Iterator[Problem]:
    for overload in document.mapping.overloads:
        row = overload.torch_only_row("out") if overload.examples else None
        for pair in overload.pairs:
            arguments = overload.passed(pair)
            out = arguments.get("out")
            if not isinstance(out, ast.Name) or not pair.paddle.statements:
                continue
            # Whether `out` is a tuple is the other convention's to say.
            tuples = document.rulebook.convention("mapping-out-tuple")
            if not (tuples and _out_is_tuple(overload, row, out, arguments, tuples.parameters)):
                yield from _out_not_filled(document, pair.paddle, out.id, parameters)


def _out_not_filled(document: Document, half: Half, out: str, parameters: Parameters) -> Iterator[Problem]:
    for call in half.calls:
        if last_name(call.func) == "assign" and len(call.args) + len(call.keywords) > 1:
            if len(call.args) == 2 and dotted_name(call.args[0]) == out and isinstance(call.args[1], ast.Call):
                message = Text(
                    f"paddle.assign 的两个参数写反了：先写结果，后写输出，即「paddle.assign(…, {out})」。",
                    f'The arguments of paddle.assign are swapped: the result comes first, "paddle.assign(…, {out})".',
                )
                yield Problem(*half.span(call), message)
            return
        if last_name(call.func) in parameters["other_writers"] or any(word.arg == "out" for word in call.keywords):
            return
    last = half.statements[-1]
    rebinding = [one for one in half.statements if isinstance(one, ast.Assign) and dotted_name(one.targets[0]) == out]
    statement: ast.Assign | ast.Expr | None = rebinding[-1] if rebinding else None
    if statement:
        message = Text(
            f"「{out} = …」只是重新绑定名字，没有写入原来的 Tensor：请写成「paddle.assign(…, {out})」。",
            f'"{out} = …" only rebinds the name, whereas out={out} fills the existing tensor: write '
            f'"paddle.assign(…, {out})".',
        )
    elif isinstance(last, ast.Expr | ast.Assign) and out not in half.names:
        statement = last
        message = Text(
            f"PyTorch 写法把结果写入了 {out}，Paddle 写法却没有：请写成「paddle.assign(…, {out})」。",
            f'The PyTorch half writes its result into {out}, and this one does not: write "paddle.assign(…, {out})".',
        )
    if statement:
        start, end = half.span(statement)
        value = document.text[slice(*half.span(statement.value))]
        yield Problem(start, end, message, (Edit(start, end, f"paddle.assign({value}, {out})"),))


@check("mapping-out-tuple")
def out_tuple(document: Document, parameters: Parameters) -> Iterator[Problem]:
    for overload in document.mapping.overloads:
        row = overload.torch_only_row("out") if overload.examples else None
        for pair in overload.pairs:
            arguments = overload.passed(pair)
            # The half may call another API by mistake, and still show how `out` is handled.
            keywords = (word.value for call in pair.torch.calls for word in call.keywords if word.arg == "out")
            out = arguments.get("out") or next(keywords, None)
            if out is None or not _out_is_tuple(overload, row, out, arguments, parameters):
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


def _out_is_tuple(
    overload: Overload, row: Row | None, out: ast.expr, arguments: dict[str, ast.expr], parameters: Parameters
) -> bool:
    name = overload.torch.name if overload.torch else ""
    return (
        isinstance(out, ast.Tuple | ast.List)
        or name in parameters["tuple_apis"]
        or (name in parameters["tuple_apis_with_dim"] and "dim" in arguments)
        or bool(row and row.says(_TUPLE) and not row.says(_OR))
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
            if "dtype" in overload.passed(pair):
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
