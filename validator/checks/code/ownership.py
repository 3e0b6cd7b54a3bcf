"""Who owns an object on the heap."""

from collections.abc import Iterator, Sequence

from validator.checks.code.scope import cpp_check
from validator.checks.registry import Cue, Parameters, Problem
from validator.document import Document
from validator.language import Text
from validator.source.cpp import CppSource, Variable

_MOST_USES = 200
# How far above a line a comment may stand and still be about it.
_COMMENT_REACH = 240
_RETURNED = Text(
    "这里新建的对象以 shared_ptr 交出：它真的有多个持有者吗？只是临时结果的话，请按值或用 unique_ptr 返回；"
    "确需共享，请在注释里写明生命周期上的理由。",
    "The object made here is handed on in a shared_ptr: does it really have several owners? Return a temporary "
    "result by value or in a unique_ptr; if it must be shared, give the lifetime reason in a comment.",
)


@cpp_check("cpp-ownership-minimal")
def ownership(document: Document, parameters: Parameters) -> Iterator[Problem | Cue]:
    source = document.cpp
    reasons = parameters["reason_words"]
    for variable in source.variables:
        if variable.role == "local" and not _is_explained(source, variable.at, reasons):
            yield from _local(source, variable)
    for at in source.places.get("make_shared", ()):
        function = source.function_at(at)
        if function:
            is_handed_on = source.holds(("shared_ptr",), function.head) and not _is_kept(source, at, function.rest)
        else:
            # A hunk does not show what its function returns.
            is_handed_on = not source.functions and not _is_kept(source, at, range(0))
        places = (at, function.head.start) if function else (at,)
        if is_handed_on and not any(_is_explained(source, place, reasons) for place in places):
            yield Cue(source.tokens[at].start, _RETURNED, 0.35)


def _local(source: CppSource, variable: Variable) -> Iterator[Problem]:
    name = source.word(variable.at)
    opening = source.words(variable.value[:3])
    is_shared = "make_shared" in opening or (variable.type_name == "shared_ptr" and "new" in opening)
    is_raw = opening[:1] == ["new"] and opening[1:2] != ["("]
    if not is_shared and not is_raw:
        return
    uses = source.find(name, variable.scope, _MOST_USES)
    span = source.span(range(variable.at, variable.at + 1))
    if is_shared and 0 < len(uses) < _MOST_USES and all(_only_borrows(source, at) for at in uses):
        message = Text(
            f"{name} 从未被复制或传出，只有一个持有者：请用局部对象或 std::make_unique，不必用 shared_ptr。",
            f"{name} is never copied or handed on, so it has one owner: "
            "use a local object or std::make_unique, not a shared_ptr.",
        )
        yield Problem(*span, message)
    elif is_raw and (_is_released_late(source, variable, uses) or _is_never_released(source, variable, uses)):
        message = Text(
            f"{name} 用裸指针持有 new 出的对象，中途抛出异常就会泄漏：请在创建时就交给 std::unique_ptr 或容器。",
            f"{name} holds the result of new in a raw pointer, which leaks if anything throws: "
            "give it to a std::unique_ptr or a container at once.",
        )
        yield Problem(*span, message)


def _only_borrows(source: CppSource, at: int) -> bool:
    if source.word(at + 1) == "->":
        return source.word(at + 2) != "shared_from_this"
    return source.word(at - 1) == "*" or source.words(range(at + 1, at + 3)) == [".", "get"]


def _is_released_late(source: CppSource, variable: Variable, uses: Sequence[int]) -> bool:
    """Wrapping it in the next statement is soon enough, and a pointer stored elsewhere has another owner."""
    if any(source.word(at - 1) == "=" and source.word(at + 1) == ";" for at in uses):
        return False
    return any(_releases(source, at) and source.holds((";",), range(variable.scope.start, at)) for at in uses)


def _is_never_released(source: CppSource, variable: Variable, uses: Sequence[int]) -> bool:
    """Only its members are used, so no owner ever gets it. A static one is meant to live for ever."""
    is_static = "static" in _leading_words(source, variable.at)
    return not is_static and 0 < len(uses) < _MOST_USES and all(source.word(at + 1) == "->" for at in uses)


def _releases(source: CppSource, at: int) -> bool:
    """Whether this use deletes the pointer, or only now hands it to a smart pointer."""
    before = _leading_words(source, at)
    if before[-1:] == ["delete"] or before[-3:] == ["delete", "[", "]"]:
        return source.word(at + 1) == ";"
    is_wrapped = before[-2:-1] == ["reset"] or bool({"shared_ptr", "unique_ptr"} & set(before))
    return is_wrapped and before[-1:] == ["("] and source.word(at + 1) == ")"


def _is_kept(source: CppSource, at: int, body: range) -> bool:
    """Whether the object also stays in a member or a static, which makes a second owner."""
    before = _leading_words(source, at)
    target = next((word for word in before if word.isidentifier() and word not in ("this", "auto")), "")
    return target.endswith("_") or source.holds(("static", "thread_local"), body)


def _leading_words(source: CppSource, at: int) -> list[str]:
    """The last few words of the same statement before this token."""
    words = source.words(range(max(at - 12, 0), at))
    return words[max((index + 1 for index, word in enumerate(words) if word in (";", "{", "}")), default=0) :]


def _is_explained(source: CppSource, at: int, reasons: Sequence[str]) -> bool:
    start = source.tokens[at].start
    line_end = source.text.find("\n", start, start + _COMMENT_REACH)
    comments = source.comments_between(start - _COMMENT_REACH, max(line_end, start))
    endings = (comment.text[-_COMMENT_REACH * 4 :].lower() for comment in comments)
    return any(reason in text for text in endings if "licen" not in text for reason in reasons)
