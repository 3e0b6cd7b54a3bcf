"""The kernel library's own ways: no fluid, and memory from the device context."""

from collections.abc import Iterator

from validator.checks.code.scope import cpp_check, full_path
from validator.checks.registry import Edit, Parameters, Problem
from validator.document import Document
from validator.language import Text


@cpp_check("cpp-phi-no-fluid")
def no_fluid(document: Document, parameters: Parameters) -> Iterator[Problem]:
    if not _is_in_phi(document):
        return
    source = document.cpp
    for include in source.includes:
        if include.text[1:].startswith("paddle/fluid/"):
            message = Text(
                "phi 不能依赖 fluid：请改用 paddle/phi 或 paddle/common 下对应的头文件，没有的话先把所需代码迁入 phi。",
                "phi must not depend on fluid: include the matching header of paddle/phi or paddle/common, "
                "or first move what you need into phi.",
            )
            yield Problem(include.start, include.end, message)
    for old, new in parameters["equivalents"].items():
        namespace, _, name = old.partition("::")
        for at in source.places.get(name, ()):
            if (source.word(at - 2), source.word(at - 1)) != (namespace, "::"):
                continue
            is_qualified = source.word(at - 3) == "::"
            # Other libraries have a `platform` too, and some of paddle::platform itself now lives under phi.
            if source.word(at - 4) == "paddle" if is_qualified else "paddle" not in source.namespaces:
                start, end = source.span(range(at - (4 if is_qualified else 2), at + 1))
                message = Text(
                    f"paddle::{old} 是 fluid 的名字，phi 中请写 {new}。",
                    f"paddle::{old} is fluid's name: in phi, write {new}.",
                )
                yield Problem(start, end, message, (Edit(start, end, new),))


def _is_in_phi(document: Document) -> bool:
    path = full_path(document)
    if "/paddle/phi/" in path:
        return "/tests/" not in path.partition("/paddle/phi/")[2]
    if any(folder in path for folder in ("/paddle/fluid/", "/paddle/pir/", "/paddle/cinn/", "/test/cpp/")):
        return False
    source = document.cpp
    # Code elsewhere opens the namespace only to declare a class ahead.
    return "phi" in source.namespaces and not source.namespaces & {"paddle", "egr", "pir", "cinn"}


@cpp_check("cpp-ctx-alloc")
def context_alloc(document: Document, parameters: Parameters) -> Iterator[Problem]:
    source = document.cpp
    for at in source.places.get("mutable_data", ()):
        if source.word(at - 1 - (source.word(at - 1) == "template")) not in (".", "->"):
            continue
        # Protocol buffers, NumPy arrays and the inference API have a `mutable_data` too, but it takes no place.
        opener = next((after for after in range(at + 1, at + 20) if source.word(after) == "("), at)
        call = source.call_at(opener - 1)
        if not call or not any("place" in source.word(one).lower() for one in range(opener, call.close)[:60]):
            continue
        if source.holds(("PlaceType",), range(opener, call.close)):
            continue
        message = Text(
            "不要用 mutable_data 分配内存：请先 Resize，再调用 dev_ctx.template Alloc<T>(tensor)。",
            "Do not allocate with mutable_data: Resize the tensor, then call dev_ctx.template Alloc<T>(tensor).",
        )
        yield Problem(*source.span(range(at, at + 1)), message)
