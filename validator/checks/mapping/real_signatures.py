"""The two signatures of a mapping page against the real libraries."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from validator.checks.registry import Cue, Parameters, Problem, check, excerpt
from validator.checks.signature_problems import signature_problems
from validator.document import Document
from validator.language import Text
from validator.pages.mapping import Overload, Side
from validator.pages.signature import Parameter, Signature
from validator.patterns import regex
from validator.signatures.comparison import Difference, Fault, differences, explained
from validator.signatures.model import Api

_METHODS = ("torch.Tensor.", "paddle.Tensor.")
_SETTING = regex(r"True|False|-? ?[0-9][0-9.e-]*")
_FULL_WIDTH = regex(r"""'[^'\n]*'|"[^"\n]*"|#.*|([，（）“”‘’＝])""")
_RUN_ON = regex(r"""(?:[\w.+-]++|'[^']*+'|"[^"]*+")\s++([A-Za-z_]\w*+)\s*+=""")


@check("mapping-signature")
def mapping_signature(document: Document, parameters: Parameters) -> Iterator[Problem | Cue]:
    for overload in document.mapping.overloads:
        for side, tabled in zip((overload.torch, overload.paddle), _tabled(overload), strict=True):
            if side and side.signature:
                for signature in (side.signature, *side.alternatives):
                    yield from _signature(document, side, signature, () if side.alternatives else tabled, parameters)


def with_signatures_mended(document: Document, overload: Overload, parameters: Parameters) -> Overload:
    """Where the table is right and a signature wrong, the rest of the page is held to the mended signature."""
    ours, theirs = _tabled(overload)
    torch, paddle = (
        _mended(document, overload.torch, ours, parameters),
        _mended(document, overload.paddle, theirs, parameters),
    )
    return (
        overload
        if torch is overload.torch and paddle is overload.paddle
        else replace(overload, torch=torch, paddle=paddle)
    )


def _tabled(overload: Overload) -> tuple[set[str], set[str]]:
    rows = overload.rows
    return {name for row in rows for name in row.torch_names}, {name for row in rows for name in row.paddle_names}


def _mended(document: Document, side: Side | None, tabled: set[str], parameters: Parameters) -> Side | None:
    if not (side and side.signature and side.signature.parameters is not None and tabled) or side.alternatives:
        return side
    signature, written = side.signature, list(side.signature.parameters)
    declared = {one.name for one in written}
    has_stray_out = "out" in declared and "out" not in tabled
    if (tabled <= declared and not has_stray_out) or _syntax(document.text, signature):
        return side
    extra, found = _faults(document, side, signature, tabled, parameters)
    written = [one for one in written if one not in extra or one.name in tabled]
    for one in found:
        if not (one.real and _is_shown_by_table(one, tabled)):
            continue
        real = Parameter(one.real.name, signature.start, signature.end, one.real.default)
        if one.written:
            written[written.index(one.written)] = replace(one.written, name=real.name)
        else:
            later = {argument.name for argument in one.call[one.call.index(one.real) :]}
            written.insert(next((at for at, other in enumerate(written) if other.name in later), len(written)), real)
    return replace(side, signature=replace(signature, parameters=tuple(written)))


def _signature(
    document: Document, side: Side, signature: Signature, tabled: Collection[str], parameters: Parameters
) -> Iterator[Problem | Cue]:
    if problem := _syntax(document.text, signature):
        yield problem
        return
    extra, found = _faults(document, side, signature, tabled, parameters)
    if extra:
        names = excerpt(", ".join(one.name for one in extra))
        message = Text(
            f"{side.name} 是 Tensor 的方法，{names} 是同名函数才有的参数：请从签名中删去。",
            f"{side.name} is a method of Tensor, and only the function takes {names}: leave that out of the signature.",
        )
        yield Problem(extra[0].start, extra[0].end, message)
    elif found and (api := document.real_api(side.name)):
        yield from signature_problems((one for one in found if not _is_doubtful(one, api)), signature, api)
        if (doubtful := [one for one in found if _is_doubtful(one, api)]) and (first := doubtful[0]).written:
            yield Cue(first.written.start, explained([one for one in doubtful if one.fault is first.fault], api), 0.6)


def _faults(
    document: Document, side: Side, signature: Signature, tabled: Collection[str], parameters: Parameters
) -> tuple[list[Parameter], list[Difference]]:
    """What a method has of the function's parameters, or else how the signature differs from the real one."""
    # Where heading and signature name different APIs, that is the fault.
    if signature.parameters is None or not side.name.endswith(signature.name):
        return [], []
    written, api = signature.parameters, document.real_api(side.name)
    extra = _of_the_function(side.name, written, api, parameters) if side.name.startswith(_METHODS) else []
    if extra or not api:
        return extra, []
    found = []
    for one in differences([one for one in written if one.name not in ("self", "cls")], api, tabled):
        if _is_shown_by_table(one, tabled):
            found.append(one._replace(is_certain=True))
        elif _matters(one, api):
            # A page may leave out the options of a Paddle API that it uses for one narrow purpose.
            found.append(one._replace(is_certain=False) if _is_omitted_option(one) else one)
    return [], found


def _is_shown_by_table(difference: Difference, tabled: Collection[str]) -> bool:
    """Whether the page's own table has the real name that its signature lacks, which no release can explain."""
    written, real = difference.written, difference.real
    if not real or difference.fault not in (Fault.RENAMED, Fault.MISSING) or real.name == "name":
        return False
    return real.name in tabled and not (written and written.name in tabled)


def _is_omitted_option(difference: Difference) -> bool:
    return difference.fault is Fault.MISSING and difference.real is not None and difference.real.default is not None


def _is_doubtful(difference: Difference, api: Api) -> bool:
    """Whether the index is as likely as the page to be the cause."""
    written, real = difference.written, difference.real
    if difference.is_certain or not (written and real):
        return False
    if difference.fault is Fault.ORDER:
        return difference.is_required_moved
    if difference.fault is Fault.RENAMED:
        # A docstring and the code may give one parameter two names.
        at = difference.call.index(real)
        return any(len(call) == len(difference.call) and call[at].name != real.name for call in api.calls)
    # One number or flag for another is the change that releases make most often.
    return difference.fault is Fault.DEFAULT and all(_SETTING.fullmatch(one.default or "") for one in (written, real))


def _syntax(text: str, signature: Signature) -> Problem | None:
    if not text.startswith(("(", "（"), signature.end):
        return None
    written = signature.parameters
    if written is None:
        message = Text(
            f"{excerpt(signature.name)} 的签名不是合法的参数列表：请检查括号是否配对，参数之间是否都有逗号。",
            f"The signature of {excerpt(signature.name)} is not a parameter list: look for an unmatched bracket or a "
            "missing comma.",
        )
        return Problem(signature.start, signature.end, message)
    end = written[-1].end + 1 if written else signature.end + 2
    if not text[signature.end : end].isascii():
        for mark in _FULL_WIDTH.finditer(text, signature.end, end):
            if mark[1]:
                message = Text(
                    f"签名是代码，不能用全角的「{mark[1]}」：请改用半角符号。",
                    f'A signature is code, where the full-width "{mark[1]}" is invalid: use the ASCII mark.',
                )
                return Problem(mark.start(), mark.end(), message)
    seen = set()
    for one in written:
        if one.default and "=" in one.default and (run_on := _RUN_ON.match(one.default)):
            name = excerpt(run_on[1])
            return Problem(one.start, one.end, Text(f"{name} 前面少了逗号。", f"A comma is missing before {name}."))
        if one.name in seen:
            name = excerpt(one.name)
            message = Text(f"签名中 {name} 出现了两次：请删去一个。", f"The signature has {name} twice: remove one.")
            return Problem(one.start, one.end, message)
        seen.add(one.name)
    return None


def _of_the_function(
    name: str, written: Sequence[Parameter], api: Api | None, parameters: Parameters
) -> list[Parameter]:
    """The receiver and PyTorch's `out`, unless the method really has a parameter of that name."""
    real = {one.name for call in api.calls for one in call} if api else set()
    receiver = [one for one in written[:1] if one.name in parameters["receivers"] and one.name not in real]
    # A method's first parameter under another name is not a receiver.
    if receiver and receiver[0].name != "self" and api and api.calls:
        rest = differences(written[1:], api)
        receiver = [] if any(one.fault is Fault.MISSING for one in rest) else receiver
    return receiver + [one for one in written if one.name == "out" and name.startswith("torch.") and "out" not in real]


def _matters(difference: Difference, api: Api) -> bool:
    written, real = difference.written, difference.real
    is_torch = api.name.startswith("torch.")
    if real and not written:
        # A docstring may give only the type of an argument that is passed by position.
        return real.name not in ("name", "int", "float", "bool", "str")
    if not written or not real:
        # PyTorch's classes may take their arguments in C++, and have lost some over time.
        return not (is_torch and api.kind == "class")
    if difference.fault is Fault.RENAMED:
        # PyTorch's docstrings often say `A` where the keyword is `input`, and its stubs `from_` for `from`.
        return not is_torch or (written.name != "input" and written.name.lower() != real.name.lower().rstrip("_"))
    if difference.fault is Fault.ORDER:
        return written.name != "name"  # New options go in before it, or after.
    if difference.fault is Fault.DEFAULT:
        # A page may spell out what None stands for, or pin a Paddle argument to the value that the mapping needs.
        vague = (None, "None")
        if is_torch:
            return written.default not in vague and real.default not in vague
        if written.default is None and api.release:
            return written.name == "name"  # Any other may have been given its default since.
        return written.default in vague or real.default not in vague
    return True
