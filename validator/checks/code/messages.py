"""What a C++ error says."""

from collections.abc import Iterator

from validator.checks.code.scope import cpp_check
from validator.checks.registry import Cue, Edit, Parameters, Problem, excerpt
from validator.document import Document
from validator.language import Text
from validator.markup.passage import has_han
from validator.patterns import regex
from validator.source.cpp import Call, CppSource, is_within

_PLACEHOLDER = regex(r"%%|%[-+#0]*+(?:\d++|\*)?(?:\.(?:\d++|\*))?[hlLzjt]*+[a-zA-Z]")
_BLANK_ESCAPE = regex(r"\\[nt]|\\\n")
_COMPARING = ("_EQ", "_GT", "_GE", "_LT", "_LE")


@cpp_check("cpp-error-message")
def error_message(document: Document, parameters: Parameters) -> Iterator[Problem | Cue]:
    source = document.cpp
    on_device = source.blocks_marked(parameters["device_markers"])
    for call in source.calls(parameters["operands"]):
        # A directive among the arguments may choose between two messages.
        if is_within(call.at, on_device) or source.holds(("#if", "#ifdef", "#ifndef", '"'), range(call.at, call.close)):
            continue
        operands = parameters["operands"][call.name]
        if len(call.arguments) == operands:
            message = Text(
                f"{call.name} 没有报错信息：请加上错误类型和一句话，说明哪里出错、期望值和实际值。",
                f"{call.name} has no message: add an error type and a sentence that says what failed, "
                "what was expected and what was received.",
            )
            yield Problem(*source.span(range(call.at, call.at + 1)), message)
        elif len(call.arguments) > operands and (argument := call.arguments[operands]):
            if _literal(source, argument) is not None:
                message = Text(
                    "报错信息没有错误类型：请用 common::errors::InvalidArgument(…) 等合适的类型包住它和它的参数。",
                    "The message has no error type: wrap it and its arguments in the one that fits, "
                    "such as common::errors::InvalidArgument(…).",
                )
                yield Problem(*source.span(argument), message)
            elif error := _error_in(source, argument):
                yield from _wording(source, call, error, parameters)


def _error_in(source: CppSource, argument: range) -> Call | None:
    """The call in `common::errors::Type(...)`, if that is the whole argument."""
    for at in argument[:6]:
        if source.word(at) == "errors" and (error := source.call_at(at + 2)):
            return error if error.close == argument.stop - 1 else None
    return None


def _literal(source: CppSource, run: range) -> str | None:
    """The text of adjacent plain string literals, or None if the run holds anything else."""
    if not run or not all(source.tokens[at].kind == "string_literal" and source.word(at)[0] == '"' for at in run):
        return None
    return _BLANK_ESCAPE.sub(" ", "".join(word[1:-1] for word in source.words(run))).strip()


def _wording(source: CppSource, call: Call, error: Call, parameters: Parameters) -> Iterator[Problem | Cue]:
    text = _literal(source, error.arguments[0]) if error.arguments else ""
    if text is None:
        return
    start, end = source.span(error.arguments[0] if error.arguments else range(error.at, error.close + 1))
    placeholders = [found for found in _PLACEHOLDER.findall(text) if found != "%%"]
    if fault := _fault(source, error, text, placeholders, parameters["longer_than"]):
        yield Problem(start, end, fault)
    # A final `%s` may well bring a sentence of its own.
    elif not text.rstrip(")]'\\\"`").endswith((".", "!", "?")) and not text.endswith("%s"):
        last = source.tokens[error.arguments[0].stop - 1]
        ends_in_word = last.text[-2].isalnum() and last.text[-3:-2] != "\\"
        edits = (Edit(end - 1, end - 1, "."),) if ends_in_word or last.text[-2] in ")]" else ()
        message = Text(
            "报错信息应是完整的句子：请以英文句号结尾。", "An error is a full sentence: end it with a period."
        )
        yield Problem(last.start, end, message, edits, minor=True)
    yield from _cues(source, call, error, text, parameters)


def _fault(source: CppSource, error: Call, text: str, placeholders: list[str], longer_than: int) -> Text | None:
    if has_han(text):
        return Text("报错信息请用英文书写。", "Write the error message in English.")
    if len(text) <= longer_than and "%s" not in placeholders:
        return Text(
            f"报错信息「{excerpt(text)}」过短：请写一句长于 {longer_than} 个字符的话，说明哪里出错、期望值和实际值。",
            f'The message "{excerpt(text)}" is too short: write a sentence of over {longer_than} characters that '
            "says what failed, what was expected and what was received.",
        )
    values = error.arguments[1:]
    # The commas of template arguments and packs cannot be counted.
    if any(source.word(at) in ("<", "...") for value in values for at in source.outermost(value)):
        return None
    wanted = sum(1 + placeholder.count("*") for placeholder in placeholders)
    if wanted == len(values):
        return None
    return Text(
        f"报错信息有 {wanted} 个占位符，却传入了 {len(values)} 个值：请让两者一一对应，否则实际值无法正确显示。",
        f"The message's placeholders ({wanted}) and values ({len(values)}) differ in number: "
        "match them one to one, or the values will not be shown properly.",
    )


def _cues(source: CppSource, call: Call, error: Call, text: str, parameters: Parameters) -> Iterator[Cue]:
    start = source.tokens[error.at].start
    if error.name == "InvalidArgument":
        for fitting, phrases in parameters["type_phrases"].items():
            if phrase := next((phrase for phrase in phrases if phrase in text.lower()), None):
                message = Text(
                    f"信息里写的是「{phrase}」，类型却是 InvalidArgument：{fitting} 是否更合适？",
                    f'The message says "{phrase}", but its type is InvalidArgument: would {fitting} fit better?',
                )
                yield Cue(start, message, 0.25)
    is_flag = any(source.holds(("true", "false", "nullptr"), operand) for operand in call.arguments[:2])
    if call.name.endswith(_COMPARING) and len(error.arguments) == 1 and not is_flag:
        message = Text(
            "这条报错比较了两个值，却没有写出它们：能否补上期望值和实际值（Expected …, but received …）？",
            "This error compares two values but names neither: can it say what was expected and what was received?",
        )
        yield Cue(start, message, 0.2)
