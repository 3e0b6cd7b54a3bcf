"""The kernel library's own ways: no fluid, and memory from the device context."""

from collections.abc import Iterator

from validator.checks.code.scope import cpp_check, full_path
from validator.checks.registry import Edit, Parameters, Problem, excerpt
from validator.document import Document
from validator.language import Text
from validator.source.cpp import Call, CppSource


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
        yield Problem(*source.span(range(at, at + 1)), _alloc_advice(source, range(at + 1, opener), call))


def _alloc_advice(source: CppSource, template: range, call: Call) -> Text:
    """In `mutable_data`, a shape comes before the place; a dtype and a size, which Alloc takes too, come after it."""
    arguments = [" ".join(source.quote(one[:60]).split()) for one in call.arguments if one]
    places = [index for index, text in enumerate(arguments) if "place" in text.lower()]
    place = places[-1] if places else 0
    function = f"template Alloc{excerpt(source.quote(template))}" if template else "Alloc"
    # The context brings its own stream.
    kept = [text for text in arguments[place + 1 : place + 3] if "stream" not in text.lower()]
    passed = ", ".join(["tensor", *(excerpt(text, 80) for text in kept)])
    alloc = f"dev_ctx.{function}({passed})"
    return Text(
        f"不要用 mutable_data 分配内存：请{'先 Resize，再' if place else ''}通过设备上下文调用 {alloc}。",
        f"Do not allocate with mutable_data: {'Resize the tensor, then ' if place else ''}"
        f"use the device context, as in {alloc}.",
    )
