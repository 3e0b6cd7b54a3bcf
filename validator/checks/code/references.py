"""How C++ passes and binds values that are costly to copy."""

from collections.abc import Iterator, Sequence

from validator.checks.code.scope import cpp_check
from validator.checks.registry import Parameters, Problem
from validator.document import Document
from validator.language import Text
from validator.source.cpp import CppSource, Variable, is_within

_MOST_USES = 200
_WRITING = frozenset({"=", "+=", "-=", "*=", "/=", "%=", "|=", "&=", "^=", "<<=", ">>=", "++", "--"})
_TAKING = frozenset({"move", "forward", "swap", "ref", "getline"})


@cpp_check("cpp-const-ref")
def const_ref(document: Document, parameters: Parameters) -> Iterator[Problem]:
    source = document.cpp
    on_device = source.blocks_marked(parameters["device_markers"])
    constants = {
        (source.word(one.at), source.function_at(one.at))
        for one in source.variables
        if one.role == "parameter" and one.is_const and one.indirection == "&"
    }
    for variable in source.variables:
        if variable.type_name not in parameters["costly_types"] or is_within(variable.at, on_device):
            continue
        function = source.function_at(variable.at)
        if variable.role == "parameter" and (not function or function.is_virtual):
            continue
        # The kernel registry prescribes `std::vector<DenseTensor*>`, by value, for a list of outputs.
        if source.holds(("*",), variable.declaration) and not variable.is_const and not variable.indirection:
            continue
        if variable.role == "local" and (
            len(variable.value) != 1 or (source.word(variable.value.start), function) not in constants
        ):
            continue
        if message := _advice(source, variable, parameters["reading_methods"]):
            yield Problem(*source.span(variable.declaration), message, minor=variable.role != "parameter")


def _advice(source: CppSource, variable: Variable, reading_methods: Sequence[str]) -> Text | None:
    name = source.word(variable.at)
    if variable.indirection == "" and (variable.is_const or _is_only_read(source, variable, reading_methods)):
        return Text(
            f"{name} 只被读取，却复制了一份 {variable.type_name}：请改用 const 引用。",
            f"{name} is only read, yet it copies a {variable.type_name}: make it a const reference.",
        )
    if variable.indirection != "&" or variable.is_const or variable.role != "parameter" or _is_meant(source, variable):
        return None
    return Text(
        f"{name} 是非 const 引用，调用处看不出它会不会被修改：输出请用指针传递，只读的输入请用 const 引用。",
        f"{name} is a non-const reference, so a caller cannot see whether it changes: "
        "pass an output by pointer, and an input by const reference.",
    )


def _is_meant(source: CppSource, variable: Variable) -> bool:
    """Operators, `swap` and in-place APIs need the reference, and NOLINT is how Paddle's linter is told so."""
    function = source.function_at(variable.at)
    if not function or function.name.endswith("_") or source.holds(("operator", "swap"), function.head):
        return True
    start, end = source.tokens[function.head.start].start, source.tokens[function.rest.start].end
    return any("NOLINT" in comment.text for comment in source.comments_between(start, end + 4))


def _is_only_read(source: CppSource, variable: Variable, reading_methods: Sequence[str]) -> bool:
    uses = source.find(source.word(variable.at), variable.scope, _MOST_USES)
    own = [at for at in uses if source.word(at - 1) not in (".", "->", "::")]
    function = source.function_at(variable.at)
    # A kernel's inputs are read-only by contract, so its `data()` is too.
    is_kernel_input = variable.role == "parameter" and function and function.name.endswith("Kernel")
    methods = [*reading_methods, "data"] if is_kernel_input else reading_methods
    return bool(own) and len(uses) < _MOST_USES and all(_reads(source, at, methods) for at in own)


def _reads(source: CppSource, at: int, reading_methods: Sequence[str]) -> bool:
    before, after = source.word(at - 1), at + 1
    if before in ("&", "++", "--", ">>") or (before == "(" and source.word(at - 2) in _TAKING):
        return False
    if source.word(after) == ")" and source.word(at - 4) == "swap":
        return False
    if before == "return" and source.word(after) == ";":
        return False
    if before == ":" and source.word(at - 3) in ("&", "&&") and source.word(at - 5) != "const":
        return False
    while source.word(after) == "[" and (close := source.closer(after)):
        after = close + 1
    if source.word(after) == ".":
        return source.word(after + 1) in reading_methods
    return source.word(after) not in _WRITING and not (before == "=" and source.word(at - 3) == "&")
