"""Inputs that are each checked to be in range, but not against each other."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from validator.checks.code.scope import cpp_check
from validator.checks.registry import Cue, Parameters, excerpt
from validator.document import Document
from validator.language import Text
from validator.source.cpp import Call, CppSource, Function

_LONGEST_INDEX = 12
_LONGEST_CHECK = 200


@cpp_check("cpp-validate-exclusive-state")
def exclusive_state(document: Document, parameters: Parameters) -> Iterator[Cue]:
    source = document.cpp
    checks: dict[Function | None, list[Call]] = defaultdict(list)
    for call in source.calls([*parameters["range_macros"], *parameters["other_macros"]]):
        if call.arguments and call.close - call.at < _LONGEST_CHECK:
            checks[source.function_at(call.at)].append(call)
    for function, calls in checks.items():
        if function is None and source.functions:
            continue
        body = function.rest if function else range(len(source.tokens))
        bounds = [call for call in calls if call.name in parameters["range_macros"]]
        others = [call for call in calls if call.name not in parameters["range_macros"]]
        if cue := _rival_states(source, bounds, others, parameters["states"]) or _shared_slots(source, bounds, body):
            yield cue


def _rival_states(
    source: CppSource, bounds: Sequence[Call], others: Sequence[Call], states: Mapping[str, Sequence[str]]
) -> Cue | None:
    """Range checks about two states that exclude each other, and no other check about either."""

    def about(call: Call) -> list[str]:
        text = source.quote(range(call.at, call.close)).lower()
        return [state for state, words in states.items() if any(word in text for word in words)]

    checked = {named[0]: call for call in bounds if len(named := about(call)) == 1}
    if len(checked) < 2 or any(map(about, others)):
        return None
    first, second = list(checked)[:2]
    message = Text(
        f"这里分别检查了 {first} 和 {second} 的范围：是否也应检查同一个维度不会同时处于这两种状态？",
        f"The {first} and {second} axes are each checked to be in range: "
        "should the code also check that no axis is in both states?",
    )
    return Cue(source.tokens[checked[second].at].start, message, 0.45)


def _shared_slots(source: CppSource, bounds: Sequence[Call], body: range) -> Cue | None:
    """Two range-checked indices that write into one container, whose slots nothing ever reads."""
    checked = {tuple(source.words(call.arguments[0])) for call in bounds}
    writes: dict[str, dict[str, int]] = defaultdict(dict)
    read = set()
    for opener in source.find("[", body):
        close = source.closer(opener) or opener
        name, index = source.word(opener - 1), range(opener + 1, close)
        if source.word(close + 1) != "=":
            read.add(name)
        elif len(index) <= _LONGEST_INDEX and tuple(source.words(index)) in checked:
            writes[name].setdefault(excerpt(source.quote(index)), opener)
    for name, indices in writes.items():
        if len(indices) > 1 and name not in read and name.isidentifier():
            first, second = list(indices)[:2]
            message = Text(
                f"{first} 和 {second} 都用作写入 {name} 的下标，却只检查了范围：两者相同时会相互覆盖，是否应当报错？",
                f"{first} and {second} both choose a slot of {name} to write, and only their range is checked: "
                "if they are equal, one overwrites the other. Should that be an error?",
            )
            return Cue(source.tokens[indices[second]].start, message, 0.3)
    return None
