"""Conversion examples: present where they are needed, and right as far as their text can show."""

import ast
import builtins
import re
import sys
from collections.abc import Iterator
from itertools import chain, islice

from validator.checks.registry import Edit, Parameters, Problem, check, excerpt
from validator.document import Document
from validator.language import Text
from validator.markup.passage import has_han
from validator.pages.mapping import ConversionExample, Overload
from validator.pages.snippet import Half, Pair, dotted_name, last_name
from validator.patterns import regex

_ASCII_FOR = dict(zip("，（）：；“”‘’【】", ",():;\"\"''[]", strict=True))
_STRING_OR_COMMENT = regex(r"""#.*|'[^']*'|"[^"]*"|‘[^’]*’|“[^”]*”""")
_FRAMEWORKS = {"torch": "PyTorch", "paddle": "Paddle"}
# `input` is a builtin too, but in an example it is always a tensor.
_BUILTINS = frozenset(dir(builtins)) - {"input"}


@check("mapping-example-missing")
def example_missing(document: Document, parameters: Parameters) -> Iterator[Problem]:
    page = document.mapping
    convert = re.compile(f"(?<![不无])(?:{'|'.join(map(re.escape, parameters['convert_phrases']))})")
    # Overloads may share one example section.
    examples = [example for overload in page.overloads for example in overload.examples]
    shown = {name for overload in page.overloads for example in overload.examples for name in _shown(overload, example)}
    # Code that does not parse hides what it passes by position.
    is_opaque = any(half.error for example in examples for half in example.halves)
    for overload in page.overloads:
        declared = {parameter.name for parameter in overload.torch_parameters if not parameter.stars}
        for row in overload.rows:
            if not convert.search(row.remark.plain) or row.torch_names == ["inplace"]:
                continue
            # A return value, a variadic or a misspelt name has nothing to look for in an example.
            names = declared.intersection(row.torch_names)
            if not examples or (names and not names & shown and not is_opaque):
                cell = row.torch if row.torch.plain.strip("-") else row.paddle
                name = excerpt(cell.plain)
                message = Text(
                    f"{name} 标注了「需要转写」，但没有对应的示例："
                    f"请在「### 转写示例」下添加「#### {name}：……」，给出 PyTorch 与 Paddle 两种写法。",
                    f'{name} is marked 需要转写 but has no example: under "### 转写示例", add "#### {name}：……" with '
                    "the PyTorch and the Paddle code.",
                )
                yield Problem(cell.start, cell.end, message)
    # A bare helper function is an example in the wrong form.
    has_code = examples or any(overload.stray_code for overload in page.overloads)
    if page.title and page.category in parameters["categories_with_example"] and not has_code:
        message = Text(
            f"「{page.category}」类的文档必须有示例：请添加「### 转写示例」，给出 PyTorch 与 Paddle 两种写法。",
            f'A page of the category {page.category} needs an example: add "### 转写示例" with the PyTorch and the '
            "Paddle code.",
        )
        yield Problem(page.title.passage.start, page.title.passage.end, message)


def _shown(overload: Overload, example: ConversionExample) -> set[str]:
    """The names that an example is about: those in its heading or its code, and those passed by position."""
    names = set(example.heading_names)
    for code in example.code:
        names.update(re.findall(r"\w+", code.text, re.ASCII))
    for half in example.halves:
        for call in overload.torch_calls(half):
            names.update(overload.torch_arguments(call))
    return names


@check("mapping-example-wrong")
def example_wrong(document: Document, parameters: Parameters) -> Iterator[Problem]:
    if not (verdict_of := document.surroundings.verdict_of):
        return _faults_in_text(document, parameters)
    from validator.checks.mapping.runs import faults_by_running  # Only a run pays for importing it.

    in_text = list(_faults_in_text(document, parameters))
    return chain(in_text, faults_by_running(document, verdict_of, in_text))


def _faults_in_text(document: Document, parameters: Parameters) -> Iterator[Problem]:
    for overload in document.mapping.overloads:
        if not overload.examples:
            continue
        renamed = _renamed(document, overload)
        # An argument that only Paddle has needs a value of its own.
        paddle_only = {name for row in overload.rows if not row.torch_names for name in row.paddle_names}
        for example in overload.examples:
            for half in example.halves:
                if half.error:
                    yield _syntax_error(half, half.error)
                else:
                    yield from _other_framework(half)
            for pair in example.pairs:
                if pair.torch.statements and pair.paddle.statements:
                    faults = chain(
                        _lists_for_tensors(overload, pair, parameters),
                        _unshared_inputs(pair, paddle_only, parameters),
                        _other_numbers(pair),
                        _torch_keywords(overload, pair, renamed),
                        _unknown_keywords(document, overload, pair),
                        _other_target(overload, pair),
                    )
                    yield from islice(faults, 1)
                else:
                    yield from _lists_for_tensors(overload, pair, parameters)
        yield from _api_not_used(overload)


def _syntax_error(half: Half, error: SyntaxError) -> Problem:
    framework = _FRAMEWORKS[half.framework]
    start, line = half.line(error.lineno or 1)
    end = start + len(line)
    at = half.offset(error.lineno or 1, (error.offset or 1) - 1)
    # Python blames the start of the token that holds the character.
    wide = next((index for index in range(max(at - start, 0), len(line)) if line[index] in _ASCII_FOR), None)
    if line.startswith("```"):
        message = Text(
            "上一个代码块没有闭合：请在这一行之前补上「```」。",
            'The code block above is not closed: add "```" before this line.',
        )
    elif has_han(_STRING_OR_COMMENT.sub("", line[:1000])):
        message = Text(
            f"{framework} 写法中的这行中文不是合法的 Python：请在说明文字前加「#」，或移到代码块外。",
            f'This Chinese in the {framework} half is not Python: put "#" before it, or move it out of the block.',
        )
    elif wide is not None and ("invalid" in error.msg):
        mark, narrow = line[wide], _ASCII_FOR[line[wide]]
        message = Text(
            f"{framework} 写法的代码里有全角的「{mark}」，无法运行：请改为半角的「{narrow}」。",
            f'The {framework} half cannot run with the full-width "{mark}" in its code: write an ASCII "{narrow}".',
        )
        start, end = start + wide, start + wide + 1
        return Problem(start, end, message, (Edit(start, end, narrow),))
    else:
        cause = re.sub(r" (?:\(detected at|on) line [0-9]+\)?", "", excerpt(error.msg, 120))
        message = Text(
            f"{framework} 写法不是合法的 Python（{cause}）：请改成可以直接运行的代码。",
            f"The {framework} half is not valid Python ({cause}): write code that runs as it stands.",
        )
    return Problem(start, end, message)


def _other_framework(half: Half) -> Iterator[Problem]:
    other = "paddle" if half.framework == "torch" else "torch"
    if other in half.names:
        # Outer nodes come first, so this is the whole dotted name.
        use = next(node for node in half.nodes if dotted_name(node).partition(".")[0] == other)
        assert isinstance(use, ast.expr)
        ours, theirs = _FRAMEWORKS[half.framework], _FRAMEWORKS[other]
        message = Text(
            f"标为「{ours} 写法」的代码用了 {dotted_name(use)}：请改用 {ours} 的 API；"
            f"若这段其实是 {theirs} 的代码，请改正上方的注释。",
            f"The half marked as {ours} uses {dotted_name(use)}: use {ours}'s own API, or correct the comment above "
            f"if this is the {theirs} half.",
        )
        yield Problem(*half.span(use), message)


def _unshared_inputs(pair: Pair, paddle_only: set[str], parameters: Parameters) -> Iterator[Problem]:
    known = {*_BUILTINS, *parameters["ambient_names"], *pair.paddle.bound_names, *pair.torch.bound_names}
    known.update(pair.torch.names)
    known.update(node.arg for node in pair.torch.nodes if isinstance(node, ast.keyword))
    # Imports go without saying.
    modules = {
        node.value.id
        for node in pair.paddle.nodes
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name)
    }
    known.update(modules & sys.stdlib_module_names)
    if any(isinstance(statement, ast.FunctionDef | ast.ClassDef) for statement in pair.paddle.statements):
        return
    strangers = [node for node in pair.paddle.nodes if isinstance(node, ast.Name) and node.id not in known]
    if strangers := [node for node in strangers if node.id not in paddle_only]:
        first = min(strangers, key=pair.paddle.span)
        names = excerpt(", ".join(dict.fromkeys(node.id for node in strangers)))
        message = Text(
            f"Paddle 写法用到的 {names} 没有定义，PyTorch 写法里也没有：请检查拼写，并让两种写法使用相同的输入。",
            f"The Paddle half uses {names}, which it does not define and the PyTorch half does not have: check the "
            "spelling, and give both halves the same inputs.",
        )
        yield Problem(*pair.paddle.span(first), message)


def _other_numbers(pair: Pair) -> Iterator[Problem]:
    """Each half builds as many tensors from literals, but not from the same numbers."""
    theirs, ours = _literal_tensors(pair.torch, "torch.tensor"), _literal_tensors(pair.paddle, "paddle.to_tensor")
    if len(theirs) == len(ours):
        known = {_numbers(node) for node in theirs}
        for node in ours:
            if _numbers(node) not in known:
                message = Text(
                    "这个 Tensor 的数值与 PyTorch 写法里的不同：请让两种写法使用相同的输入。",
                    "This tensor holds other numbers than any in the PyTorch half: give both halves the same inputs.",
                )
                yield Problem(*pair.paddle.span(node), message)


def _literal_tensors(half: Half, maker: str) -> list[ast.expr]:
    return [call.args[0] for call in half.calls_to(maker) if call.args and _is_list_of_numbers(call.args[0])]


def _numbers(node: ast.expr) -> tuple[object, ...]:
    return tuple(part.value for part in ast.walk(node) if isinstance(part, ast.Constant))


def _renamed(document: Document, overload: Overload) -> dict[str, str]:
    """Paddle's name for each PyTorch argument that the page's Paddle signature does not have."""
    signature = overload.paddle.signature if overload.paddle else None
    if not signature or not signature.parameters or any(one.stars == "**" for one in signature.parameters):
        return {}
    taken = {parameter.name for parameter in signature.parameters}
    # Paddle now accepts many of PyTorch's names as aliases.
    real = document.rulebook.signatures.find(signature.name)
    accepted = real.parameter_names if real else frozenset()
    return {
        row.torch_names[0]: row.paddle_names[0]
        for row in overload.rows
        if len(row.torch_names) == len(row.paddle_names) == 1
        and row.torch_names[0] not in taken
        and row.torch_names[0] not in accepted
        and row.paddle_names[0] in taken
    }


def _torch_keywords(overload: Overload, pair: Pair, renamed: dict[str, str]) -> Iterator[Problem]:
    for call in pair.paddle.calls_to(overload.paddle.name) if overload.paddle and renamed else ():
        for keyword in call.keywords:
            if keyword.arg in renamed and not dotted_name(call.func).startswith("torch."):
                right, start = renamed[keyword.arg], pair.paddle.span(keyword)[0]
                message = Text(
                    f"{keyword.arg} 是 PyTorch 的参数名：按本页的表格，Paddle 写法里应是 {right}。",
                    f"{keyword.arg} is PyTorch's name: by this page's table, the Paddle half passes {right}.",
                )
                end = start + len(keyword.arg)
                # Only a note: the index does not know every alias.
                yield Problem(start, end, message, (Edit(start, end, right),), minor=True)


def _unknown_keywords(document: Document, overload: Overload, pair: Pair) -> Iterator[Problem]:
    """A keyword of the PyTorch half that neither the page's signature nor the real one has."""
    torch = overload.torch
    if not (torch and overload.torch_parameters) or torch.alternatives:
        return
    for call in overload.torch_calls(pair.torch):
        called = dotted_name(call.func)
        if not call.keywords or (called.startswith("torch.") and called != torch.name):
            continue
        unknown = [word for word in call.keywords if word.arg and word.arg not in overload.torch_parameter_names]
        api = document.real_api(torch.name) if unknown else None
        if not (api and api.calls) or any(one.stars == "**" for real in api.calls for one in real):
            continue
        for keyword in (word for word in unknown if word.arg not in api.parameter_names):
            name = excerpt(keyword.arg or "")
            message = Text(
                f"{torch.name} 没有参数 {name}：请改用签名里的参数名。",
                f"{torch.name} has no argument {name}: use a name from its signature.",
            )
            yield Problem(*pair.torch.span(keyword), message, minor=True)


def _other_target(overload: Overload, pair: Pair) -> Iterator[Problem]:
    """A lone `paddle.assign` of another function's result, as when the example was copied from a sibling page."""
    match pair.paddle.statements:
        case [ast.Expr(ast.Call(assign, [ast.Call(function), _]))] if dotted_name(assign) == "paddle.assign":
            target, called = overload.paddle.name if overload.paddle else "", dotted_name(function)
            is_elsewhere = len(pair.paddle.calls) > 2 or pair.paddle.calls_to(target)
            # A namesake of PyTorch's API may be an alias of the page's.
            is_namesake = overload.torch and overload.torch.name.rpartition(".")[2] == last_name(function)
            if target and called.startswith("paddle.") and not (is_elsewhere or is_namesake):
                called = excerpt(called)
                message = Text(
                    f"本页映射到 {target}，Paddle 写法调用的却是 {called}：请改正示例，或改正映射的 API。",
                    f"This page maps to {target}, but the Paddle half calls {called}: correct one of them.",
                )
                yield Problem(*pair.paddle.span(function), message, minor=True)


def _lists_for_tensors(overload: Overload, pair: Pair, parameters: Parameters) -> Iterator[Problem]:
    for call in overload.torch_calls(pair.torch):
        for name, value in overload.torch_arguments(call).items():
            if name in parameters["tensor_arguments"] and _is_list_of_numbers(value):
                message = Text(
                    f"{name} 需要 Tensor，传入 Python 列表会报错："
                    "请改用变量（如 x），或用 torch.tensor 构造；Paddle 写法同理。",
                    f"{name} must be a tensor, and a Python list raises an error: pass a variable such as x, or build "
                    "one with torch.tensor; likewise in the Paddle half.",
                )
                yield Problem(*pair.torch.span(value), message)
                return


def _is_list_of_numbers(node: ast.expr) -> bool:
    allowed = ast.List | ast.Constant | ast.UnaryOp | ast.unaryop | ast.expr_context
    return isinstance(node, ast.List) and bool(node.elts) and all(isinstance(part, allowed) for part in ast.walk(node))


def _api_not_used(overload: Overload) -> Iterator[Problem]:
    if not overload.torch:
        return
    api = overload.torch.name
    name = api.rpartition(".")[2]
    if name.startswith("__"):  # An operator calls it.
        return
    for example in overload.examples:
        halves = [half for half in example.halves if half.framework == "torch"]
        # Where the Paddle code has lost its marker, only the first line is surely PyTorch's.
        calls = [
            (half, call) for half in halves for call in half.calls if "paddle" not in half.names or call.lineno == 1
        ]
        if not calls or any(half.error for half in halves):
            continue
        if not any(last_name(node) == name for half in halves for node in half.nodes):
            half, call = max(calls, key=lambda found: (found[0].marker, found[1].lineno, -found[1].col_offset))
            called = excerpt(last_name(call.func))
            message = Text(
                f"本页介绍的是 {api}，PyTorch 写法调用的却是 {called}：请改为调用 {name}。",
                f"This page is about {api}, but the PyTorch half calls {called}: call {name} instead.",
            )
            yield Problem(*half.span(call.func), message)
