"""The code of a conversion example is short, in Paddle's own idiom, and in step with the converter."""

import ast
from collections.abc import Iterator, Sequence
from itertools import islice

from validator.checks.registry import Cue, Parameters, Problem, check, excerpt
from validator.document import Document
from validator.language import Text
from validator.pages.mapping import Overload
from validator.pages.snippet import Half, Pair, dotted_name, is_in_place, last_name


@check("mapping-example-minimal")
def example_minimal(document: Document, parameters: Parameters) -> Iterator[Problem | Cue]:
    for overload in document.mapping.overloads:
        api = overload.torch.name if overload.torch else ""
        for example in overload.examples:
            for code in example.code:
                yield from islice(_internals(code.lines, parameters), 1)
            # One finding for each example: the first thing to cut.
            is_about_result = bool(example.heading and "返回值" in example.heading.passage.text)
            excess = (found for pair in example.pairs for found in _excess(api, pair, is_about_result, parameters))
            yield from islice(excess, 1)
            for pair in example.pairs:
                if _is_a_program(pair.paddle):
                    message = Text(
                        "这段 Paddle 写法比较长：能否针对一个具体的调用，手写一两行来说明思路？",
                        "This Paddle half is long: could a line or two, written for one concrete call, show the idea?",
                    )
                    yield Cue(pair.paddle.marker[0], message, 0.3)


def _internals(lines: Sequence[tuple[int, str]], parameters: Parameters) -> Iterator[Problem]:
    for start, line in lines:
        for name in parameters["converter_names"]:
            if name in line:
                message = Text(
                    f"{name} 是转换工具的内部实现，读者没有这个模块：请直接写出 Paddle 的代码。",
                    f"{name} is internal to the converter, and readers do not have it: write the Paddle code itself.",
                )
                yield Problem(start + line.index(name), start + line.index(name) + len(name), message)


def _is_a_program(half: Half) -> bool:
    return len(half.nodes) > 30 and any(isinstance(node, ast.FunctionDef | ast.For | ast.While) for node in half.nodes)


def _excess(api: str, pair: Pair, is_about_result: bool, parameters: Parameters) -> Iterator[Problem]:
    torch, paddle = pair.torch, pair.paddle
    for half in (torch, paddle):
        if "print" in half.names and "print" not in api:
            for statement in half.statements:
                match statement:
                    case ast.Expr(ast.Call(ast.Name("print"))):
                        message = Text(
                            "示例不需要打印结果：请去掉 print。", "An example prints nothing: remove the print."
                        )
                        yield Problem(*half.span(statement), message)
    if not (api and torch.statements and paddle.statements):
        return
    if not is_about_result:
        yield from _unused_result(api, pair)
    for call in paddle.calls_to("range") if len(paddle.statements) > 2 else ():
        if call.args and _is_rank(call.args[-1]):
            message = Text(
                "这几行是为任意维数写的通用代码：请假定一个具体的维数，手写一行来说明思路。",
                "These lines cater for any number of dimensions: assume a concrete one, and show the idea in a line.",
            )
            yield Problem(*paddle.span(call), message, minor=True)
    for half in (torch, paddle):
        for statement in half.statements[:-1]:
            if isinstance(statement, ast.Import) and statement.names[0].name in ("torch", "paddle"):
                message = Text(
                    "示例不需要导入框架：请删去这一行。", "An example needs no such import: remove this line."
                )
                yield Problem(*half.span(statement), message, minor=True)
    # Where the halves set up different things, or comment on them, the set-up is part of the conversion.
    made = [_inputs_made(half, api, parameters) for half in (torch, paddle)]
    if made[0] and made[0].keys() == made[1].keys() and not _rests_on_set_up(pair):
        names = excerpt("、".join(made[0]))
        message = Text(
            f"示例不必构造输入：请删去两边创建 {names} 的代码，直接使用变量，每边只留转写的那一行。",
            f"An example need not build its inputs: drop the lines that create {names} from both halves, leaving the "
            "converted line.",
        )
        yield Problem(*torch.span(next(iter(made[0].values()))), message, minor=True)


def _rests_on_set_up(pair: Pair) -> bool:
    """Whether the converted line has a number of its own, which may come from the inputs' shape or data type."""
    ours, theirs = (
        {node.value for node in ast.walk(half.statements[-1]) if isinstance(node, ast.Constant)}
        for half in (pair.torch, pair.paddle)
    )
    return any(type(value) is int for value in theirs - ours)


def _is_rank(node: ast.expr) -> bool:
    match node:
        case ast.Attribute(attr="ndim") | ast.Call(ast.Attribute(attr="dim" | "ndimension")):
            return True
        case ast.Call(ast.Name("len"), [ast.Attribute(attr="shape")]):
            return True
    return False


def _inputs_made(half: Half, api: str, parameters: Parameters) -> dict[str, ast.stmt]:
    made: dict[str, ast.stmt] = {}
    for statement in half.statements[:-1]:
        if isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Call):
            root, _, maker = dotted_name(statement.value.func).partition(".")
            is_plain = root in ("torch", "paddle") and maker in parameters["input_makers"] and api != f"torch.{maker}"
            if is_plain and "#" not in half.line(statement.lineno)[1] and (name := dotted_name(statement.targets[0])):
                made.setdefault(name, statement)
    return made


def _unused_result(api: str, pair: Pair) -> Iterator[Problem]:
    torch, paddle = pair.torch.statements[-1], pair.paddle.statements[-1]
    calls = pair.torch.calls_to(api)
    if not calls or any(keyword.arg in ("out", "inplace") for call in calls for keyword in call.keywords):
        return
    if isinstance(torch, ast.Assign) and torch.value in calls and isinstance(target := torch.targets[0], ast.Name):
        # An in-place method has already changed its receiver; a Paddle half that copies it only keeps up.
        copies = isinstance(paddle, ast.Assign) and last_name(getattr(paddle.value, "func", paddle)) == "clone"
        if (is_in_place(api) and copies) or (target.id not in pair.paddle.names and isinstance(paddle, ast.Expr)):
            yield _needless_target(pair.torch, target)
    elif isinstance(torch, ast.Expr) and torch.value in calls and isinstance(paddle, ast.Assign):
        target = paddle.targets[0]
        is_alone = len(pair.paddle.statements) <= len(pair.torch.statements) and not is_in_place(api)
        # A name that PyTorch takes as an argument may be one that it writes into.
        arguments = {dotted_name(argument) for call in calls for argument in call.args}
        if is_alone and isinstance(target, ast.Name) and target.id not in arguments:
            yield _needless_target(pair.paddle, target)


def _needless_target(half: Half, target: ast.Name) -> Problem:
    message = Text(
        f"「{target.id} =」是多余的，另一种写法用不到它：请去掉这个赋值，让两边保持一致。",
        f'"{target.id} =" is needless, and the other half has no use for it: drop it, so that the halves match.',
    )
    return Problem(*half.span(target), message, minor=True)


@check("mapping-example-idiom")
def example_idiom(document: Document, parameters: Parameters) -> Iterator[Problem]:
    for overload in document.mapping.overloads:
        for pair in overload.pairs:
            yield from islice(_detours(document, overload, pair, parameters), 1)


def _detours(document: Document, overload: Overload, pair: Pair, parameters: Parameters) -> Iterator[Problem]:
    half = pair.paddle
    api = overload.torch.name if overload.torch else ""
    target = overload.paddle.name if overload.paddle else ""
    if is_in_place(api) and api.startswith("torch.Tensor."):
        for call in half.calls:
            name = dotted_name(call.func)
            if name == "paddle.assign" and api not in parameters["apis_that_assign"]:
                message = Text(
                    f"{api} 是原地操作：请用 Paddle 的原地方法链式组合（如 x.divide_(y).floor_()），"
                    "不要用 paddle.assign 写回。",
                    f"{api} works in place: chain Paddle's in-place methods, as in x.divide_(y).floor_(), rather than "
                    "copy back with paddle.assign.",
                )
                yield Problem(*half.span(call.func), message)
            elif is_in_place(name) and name.rpartition(".")[0] == "paddle" and name != target:
                method = last_name(call.func)
                if not document.real_api(f"paddle.Tensor.{method}"):
                    continue
                message = Text(
                    f"Tensor 方法也转写成方法调用：请把 {name}(x, …) 写成 x.{method}(…)，多步操作链式调用。",
                    f"Convert a method to methods: write x.{method}(…) for {name}(x, …), chaining several steps.",
                )
                yield Problem(*half.span(call.func), message, minor=True)
        if half.statements and pair.torch.calls_to(api) and not any(map(_writes, half.nodes)):
            message = Text(
                f"{api} 是原地操作，这段 Paddle 写法却没有修改原来的 Tensor：请用以「_」结尾的原地方法组合。",
                f"{api} works in place, but this half leaves the tensor as it was: compose it from in-place methods, "
                'whose names end in "_".',
            )
            yield Problem(*half.span(half.statements[-1]), message, minor=True)
    for node in half.nodes:
        match node:
            # Only an input is known to be a tensor, rather than a list or a dictionary.
            case ast.Subscript(ast.Subscript(ast.Name(tensor), ast.Name(first)), ast.Name(second)) if (
                tensor in pair.torch.names
            ):
                right = excerpt(f"{tensor}[{first}, {second}]")
                message = Text(
                    f"连续索引会多产生一个中间 Tensor：请合成一次，写成「{right}」。",
                    f'Indexing twice makes a needless tensor on the way: index once, as in "{right}".',
                )
                yield Problem(*half.span(node), message, minor=True)


def _writes(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        return (name := last_name(node.func)).endswith("_") or name in ("assign", "set_value")
    is_stored = isinstance(node, ast.Subscript | ast.Attribute) and isinstance(node.ctx, ast.Store)
    return is_stored or isinstance(node, ast.AugAssign)


@check("mapping-paconvert-sync")
def paconvert_sync(document: Document, parameters: Parameters) -> Iterator[Cue]:
    for overload in document.mapping.overloads:
        for pair in overload.pairs if not overload.paddle else ():
            if len(pair.paddle.statements) > 2 or _is_a_program(pair.paddle):
                message = Text(
                    "这是一段多步的组合实现：PaConvert 里有对应的转换规则和单测吗？评审会要求它经过测试。",
                    "This composite takes several steps: does PaConvert have the matching rule and a test? Reviewers "
                    "ask that it be tested there.",
                )
                yield Cue(pair.paddle.marker[0], message, 0.35)
