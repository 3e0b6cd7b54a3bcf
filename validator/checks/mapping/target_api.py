"""The Paddle API that a mapping page chooses, against those that Paddle really has."""

from collections.abc import Iterator

from validator.checks.registry import Cue, Parameters, Problem, check, excerpt
from validator.document import Document
from validator.language import Text
from validator.pages.mapping import Overload, Side
from validator.pages.snippet import is_in_place
from validator.signatures.model import Api


@check("mapping-target-api")
def mapping_target_api(document: Document, parameters: Parameters) -> Iterator[Problem | Cue]:
    for overload in document.mapping.overloads:
        if overload.torch and overload.paddle:
            if problem := _target(document, overload.torch, overload.paddle):
                yield problem
        elif overload.torch and parameters["composite_category"] in document.mapping.category:
            yield from _namesake(document, overload, overload.torch)


def _target(document: Document, torch: Side, paddle: Side) -> Problem | Cue | None:
    start, end = _place(paddle)
    if not end or not paddle.name.startswith("paddle."):
        return None
    target = excerpt(paddle.name, 100)
    if any(part.startswith("_") and not part.endswith("__") for part in paddle.name.split(".")):
        message = Text(
            f"{target} 是内部接口，随时可能变动：请改用公开的 API，或用公开的 API 组合实现。",
            f"{target} is private and may change at any time: map to a public API, or compose one from public APIs.",
        )
        return Problem(start, end, message, minor=True)
    module, _, last = paddle.name.rpartition(".")
    works_in_place = is_in_place(torch.name) and ".init." not in torch.name
    in_place = f"{last}_" if works_in_place and not last.endswith("_") else last
    if torch.name.startswith("torch.Tensor.") and module in ("paddle", "paddle.linalg", "paddle.nn.functional"):
        why = Text("方法应映射到方法", "A method maps to a method")
        better = _method_like(document, paddle.name, in_place) or _method_like(document, paddle.name, last)
    elif in_place != last:
        why = Text("原地操作应映射到原地操作", "An in-place API maps to an in-place one")
        better = document.real_api(f"{module}.{in_place}")
    else:
        return None
    if not better:
        return None
    release = better.release or "Paddle"
    message = Text(
        f"{why.zh}：{release} 已有 {better.name}（即使还没有文档），请用它代替 {target}。",
        f"{why.en}: {release} has {better.name}, documented or not, so use it in place of {target}.",
    )
    namesake = document.real_api("paddle" + torch.name.removeprefix("torch"))
    if namesake and namesake.name not in (better.name, paddle.name) and namesake.kind == better.kind:
        message = Text(
            f"{why.zh}：{release} 已有同名的 {namesake.name}（即使还没有文档），请用它代替 {target}；"
            f"若它的功能不同，请用 {better.name}。",
            f"{why.en}: {release} has {namesake.name}, documented or not, so use it in place of {target}, "
            f"or {better.name} if that namesake does something else.",
        )
    # Paddle binds a plain top-level function as a method when it adds it, and the others often releases later.
    is_bound_late = module != "paddle" or last.endswith("_")
    if better.release and in_place == last and is_bound_late:
        return Cue(start, message, 0.6)
    return Problem(start, end, message, minor=bool(better.release))


def _method_like(document: Document, function_name: str, name: str) -> Api | None:
    """The Tensor method of this name, if it is the function with its first argument bound."""
    method, function = document.real_api(f"paddle.Tensor.{name}"), document.real_api(function_name)
    if not method or method.kind != "method":
        return None
    first = function.calls[0][0] if function and function.calls and function.calls[0] else None
    takes_a_list = first is not None and (first.annotation or "").startswith(("Sequence", "list"))
    return None if takes_a_list else method


def _namesake(document: Document, overload: Overload, torch: Side) -> Iterator[Cue]:
    api = document.real_api("paddle" + torch.name.removeprefix("torch")) if torch.name.startswith("torch.") else None
    if not api:
        return
    # A composite that calls the namesake has already weighed it.
    halves = (half for example in overload.examples for half in example.halves if half.framework == "paddle")
    call = "." + api.name.rpartition(".")[2]
    if not any(call in half.code for half in halves):
        release = api.release or "Paddle"
        message = Text(
            f"{release} 已有同名的 {api.name}：若它的功能相同，请直接映射到它，不必组合实现。",
            f"{release} has {api.name}, of the same name: if it does the same, map to it and drop the composite.",
        )
        yield Cue(_place(torch)[0], message, 0.5)


def _place(side: Side) -> tuple[int, int]:
    place = side.link or side.signature
    return (place.start, place.end) if place else (0, 0)
