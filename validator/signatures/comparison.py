"""How a signature on a page differs from the real one, and whether another release could explain it."""

from collections.abc import Collection, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from validator.language import Text
from validator.pages.defaults import canonical, is_plain_literal
from validator.pages.signature import Parameter
from validator.signatures.model import OPAQUE, Api, Argument, Call, spelled

_LONGEST_DEFAULT = 100


class Fault(Enum):
    RENAMED = auto()
    UNKNOWN = auto()
    MISSING = auto()
    ORDER = auto()
    DEFAULT = auto()


class Difference(NamedTuple):
    """`written` is None for what the page lacks, and `real` for what the API lacks."""

    fault: Fault
    written: Parameter | None
    real: Argument | None
    call: Call
    # Whether no other release could account for it.
    is_certain: bool

    @property
    def is_required_moved(self) -> bool:
        """Pages jumble options, but required arguments change places because a release moved them."""
        return self.fault is Fault.ORDER and not self.is_certain and self.real is not None and self.real.default is None


def differences(written: Sequence[Parameter], api: Api, expected: Collection[str] = ()) -> list[Difference]:
    """Against the closest overload, without what merely dates the page or the index, such as an added option.

    An optional parameter is missed only if it is `expected`, or if `api` comes from the source.
    """
    if api.kind == "attribute":
        return []
    plain = [(one.name, one.default) for one in written]
    if any(plain == [(one.name, one.default) for one in call] for call in api.calls):
        return []
    return min((list(_against(written, call, api, expected)) for call in api.calls), key=_weight, default=[])


def _weight(found: list[Difference]) -> int:
    return sum(1 if one.fault is Fault.DEFAULT else 3 for one in found)


def _against(written: Sequence[Parameter], call: Call, api: Api, expected: Collection[str]) -> Iterator[Difference]:
    is_current = api.release is None
    real = {one.name: one for one in call}
    # A page may call a parameter by its alias.
    named = {one.name if one.name in real else api.aliases.get(one.name, one.name): one for one in written}
    unknown = [one for name, one in named.items() if name not in real and not one.stars]
    missing = [one for one in call if one.name not in named and not one.stars]
    for parameter, argument in zip(written, call, strict=False):
        is_awaited = argument.name in expected and parameter.name not in expected
        if parameter in unknown and argument in missing and (is_awaited or _could_be_one(parameter, argument)):
            unknown.remove(parameter)
            missing.remove(argument)
            is_certain = is_current or _is_misspelt(parameter.name, argument.name)
            yield Difference(Fault.RENAMED, parameter, argument, call, is_certain)
    if not any(one.stars for one in call):
        # A release adds only parameters that have defaults.
        extra = (one for one in unknown if is_current or one.default is None)
        yield from (Difference(Fault.UNKNOWN, one, None, call, is_current) for one in extra)
    if not any(one.stars for one in written):
        lacking = (one for one in missing if is_current or one.default is None or one.name in expected)
        yield from (Difference(Fault.MISSING, None, one, call, is_current) for one in lacking)
    shared = [name for name, one in named.items() if name in real and not (one.stars or real[name].stars)]
    positional = [name for name in shared if not real[name].keyword_only and not named[name].keyword_only]
    due = [name for name in real if name in positional]
    if misplaced := next((name for name, right in zip(positional, due, strict=True) if name != right), None):
        yield Difference(Fault.ORDER, named[misplaced], real[misplaced], call, is_current)
    for name in shared:
        if _defaults_differ(named[name].default, real[name].default):
            yield Difference(Fault.DEFAULT, named[name], real[name], call, is_current)


def _could_be_one(parameter: Parameter, argument: Argument) -> bool:
    """Whether two names in the same place are one parameter, and not two options of different releases."""
    if parameter.default is None or argument.default is None:
        return parameter.default is argument.default
    if argument.keyword_only or "name" in (parameter.name, argument.name):
        return _is_misspelt(parameter.name, argument.name)
    return canonical(parameter.default) == canonical(argument.default) or _is_misspelt(parameter.name, argument.name)


def _is_misspelt(written: str, real: str) -> bool:
    """Whether letters were swapped, or one was lost, added or changed in a name long enough to tell."""
    if len(real) < 4 or abs(len(written) - len(real)) > 1 or written.rstrip("s_") == real.rstrip("s_"):
        return False
    same = next((at for at, letter in enumerate(real) if written[at : at + 1] != letter), len(real))
    ours, theirs = written[same:], real[same:]
    is_swap = ours[1::-1] + ours[2:] == theirs
    if len(real) == 4:  # `tol` is not `atol` misspelt, nor `axis` `axes`.
        return is_swap or (same > 0 and ours == theirs[1:])
    return is_swap or theirs in (ours[1:], theirs[:1] + ours, theirs[:1] + ours[1:])


def _defaults_differ(written: str | None, real: str | None) -> bool:
    if written is None or real is None:
        return written is not real
    if real == OPAQUE or written == real or not 0 < len(written) < _LONGEST_DEFAULT:
        return False
    # A number may stand for the same number in each dimension.
    if set(canonical(written).strip("[]").split(",")) == {canonical(real)}:
        return False
    return is_plain_literal(written) and is_plain_literal(real) and canonical(written) != canonical(real)


def explained(found: Sequence[Difference], api: Api) -> Text:
    """One message for differences of one kind from one overload."""
    first = found[0]
    written = ", ".join(one.written.name[:60] for one in found[:8] if one.written)
    real = ", ".join(one.real.name for one in found if one.real)
    if first.fault is Fault.RENAMED:
        what = Text(f"{written} 的真实名称是 {real}", f"The real name of {written} is {real}")
    elif first.fault is Fault.UNKNOWN:
        what = Text(f"{api.name} 没有参数 {written}", f"{api.name} has no parameter {written}")
    elif first.fault is Fault.MISSING:
        what = Text(f"签名漏掉了 {real}", f"The signature leaves out {real}")
    elif first.fault is Fault.ORDER:
        what = Text(f"{written} 的位置与真实签名不同", f"{written} is not where the real signature has it")
    elif all(one.written and one.written.default is None for one in found):
        what = Text(f"签名漏掉了 {written} 的默认值", f"The signature leaves out the default of {written}")
    elif any(one.real and one.real.default is not None for one in found):
        what = Text(f"{written} 的默认值与真实签名不同", f"The default of {written} is not the real one")
    else:
        what = Text(f"{written} 实际上没有默认值", f"{written} really has no default")
    right = f"{api.name.rpartition('.')[2]}({spelled(first.call)})"
    if api.release is None:
        return Text(f"{what.zh}：源码中是 {right}，请改为一致。", f"{what.en}: the source has {right}. Follow it.")
    return Text(
        f"{what.zh}：{api.release} 中是 {right}。除非本页写的是其他版本，请改为一致。",
        f"{what.en}: {api.release} has {right}. Follow it, unless this page is for another release.",
    )
