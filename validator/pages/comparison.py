"""One overload's table laid against its two signatures: what each row stands for, and what has no row."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from validator.markup.passage import Passage, has_han
from validator.pages.mapping import Overload, Row, Side
from validator.pages.signature import Parameter

Counterparts = Mapping[str, Sequence[str]]

_SELF = ("self", "cls")
_CATCH_ALL = ("args", "kwargs")
_RECEIVERS = ("x", "input")
# Guessing what a wrong name stands for takes quadratic time, so only a table of a real size gets guesses.
_MAX_GUESSES = 400
_MAX_NAME = 60


class Shape(Enum):
    PAIRED = auto()
    TORCH_ONLY = auto()
    PADDLE_ONLY = auto()
    RETURN = auto()
    # One half of a pair, written as if it had no counterpart.
    SPLIT = auto()
    # Paddle's `name`.
    NAME = auto()
    # The receiver of a method, or words in place of a name.
    OTHER = auto()


@dataclass(slots=True)
class Entry:
    """A row, with the names that its author meant. `partner` is the counterpart of a `SPLIT` one."""

    row: Row
    torch: list[str]
    paddle: list[str]
    shape: Shape = Shape.OTHER
    partner: str = ""
    is_swapped: bool = False
    is_misnamed: bool = False


@dataclass(frozen=True, slots=True)
class Misnomer:
    """A name in a cell that the signature lacks. `candidates` are the arguments without a row that it may mean."""

    entry: Entry
    cell: Passage
    framework: str
    written: str
    candidates: Sequence[str]
    is_typo: bool


class Arguments:
    """One side's arguments. `unlisted` are those that need a row and have none."""

    def __init__(self, side: Side | None) -> None:
        signatures = [side.signature, *side.alternatives] if side and side.signature else []
        self.api = side.name if side else ""
        self.is_known = bool(signatures) and all(one.parameters is not None for one in signatures)
        self.is_overloaded = len(signatures) > 1
        self.by_name: dict[str, Parameter] = {
            one.name: one for signature in signatures for one in signature.parameters or () if one.name not in _SELF
        }
        self.is_open = any(_catches_all(one) for one in self.by_name.values())
        first = {one.name for one in signatures[0].parameters or ()} if signatures else ()
        self.unlisted = {name: None for name, one in self.by_name.items() if name in first and not _catches_all(one)}
        # How many names in the table could not be traced to an argument.
        self.untraced = 0

    @property
    def is_method(self) -> bool:
        return self.api.rpartition(".")[0].rpartition(".")[2][:1].isupper()

    def lacks(self, name: str) -> bool:
        return self.is_known and name not in self.by_name and name not in _SELF and not self.is_open


@dataclass
class Comparison:
    overload: Overload
    torch: Arguments
    paddle: Arguments
    entries: list[Entry]
    misnomers: list[Misnomer] = field(default_factory=list)

    def shaped(self, shape: Shape) -> list[Entry]:
        return [entry for entry in self.entries if entry.shape is shape]

    def parameters(self, entry: Entry) -> tuple[Parameter, Parameter] | None:
        """Those of a row that pairs one argument with one."""
        if entry.shape is not Shape.PAIRED or len(entry.torch) != 1 or len(entry.paddle) != 1:
            return None
        ours, theirs = self.torch.by_name.get(entry.torch[0]), self.paddle.by_name.get(entry.paddle[0])
        return (ours, theirs) if ours and theirs else None


def compare(overload: Overload, counterparts: Counterparts) -> Comparison:
    """`counterparts` gives, for a PyTorch argument, the other names that Paddle usually has for it."""
    torch, paddle = Arguments(overload.torch), Arguments(overload.paddle)
    comparison = Comparison(overload, torch, paddle, [_entry(row, torch, paddle) for row in overload.rows])
    if "name" not in torch.unlisted:
        paddle.unlisted.pop("name", None)
    for entry in comparison.entries:
        for arguments, names in ((torch, entry.torch), (paddle, entry.paddle)):
            for name in names:
                arguments.unlisted.pop(name, None)
    _set_receiver_aside(comparison, counterparts)
    _trace_names(comparison, counterparts)
    _find_splits(comparison, counterparts)
    return comparison


def partners(name: str, counterparts: Counterparts) -> Iterator[str]:
    yield name
    yield from counterparts.get(name, ())


def _catches_all(parameter: Parameter) -> bool:
    return parameter.stars == "**" or (parameter.stars == "*" and parameter.name in _CATCH_ALL)


def _entry(row: Row, torch: Arguments, paddle: Arguments) -> Entry:
    if "返回" in row.torch.text or "返回" in row.paddle.text:
        return Entry(row, [], [], Shape.RETURN)
    ours, theirs = _named(row.torch, row.torch_names, torch), _named(row.paddle, row.paddle_names, paddle)
    entry = Entry(row, ours, theirs)
    if len(ours) < len(row.torch_names) or len(theirs) < len(row.paddle_names) or not (ours or theirs):
        return entry
    if ours and len(ours[0]) > 1 and ours[0].isupper() and ours[0] not in torch.by_name and not torch.is_known:
        return entry  # A member of an enumeration.
    if ours and theirs and row.remark.text.startswith("返回") and torch.lacks(ours[0]) and paddle.lacks(theirs[0]):
        return Entry(row, [], [], Shape.RETURN)
    if ours and theirs:
        entry.shape = Shape.PAIRED
        if torch.lacks(ours[0]) and paddle.lacks(theirs[0]) and theirs[0] in torch.by_name:
            entry.is_swapped = ours[0] in paddle.by_name
            entry.torch, entry.paddle = (theirs, ours) if entry.is_swapped else (ours, theirs)
    else:
        entry.shape = Shape.TORCH_ONLY if ours else Shape.PADDLE_ONLY
    if entry.paddle == ["name"] and not ours:
        entry.shape = Shape.NAME
    elif ours and ours[0] in _SELF:
        entry.shape = Shape.OTHER
    return entry


def _named(cell: Passage, names: list[str], arguments: Arguments) -> list[str]:
    """Among Chinese words, as in `运算 Tensor`, only a declared name is a name."""
    is_words = has_han(cell.text)
    return [name for name in names if not is_words or name in arguments.by_name]


def _set_receiver_aside(comparison: Comparison, counterparts: Counterparts) -> None:
    """The argument of Paddle's that stands for the object which PyTorch's method is called on is not compared."""
    torch, paddle = comparison.torch, comparison.paddle
    if not torch.is_method:
        return
    # A method's signature that lists its receiver is wrong, but its table is not.
    if (listed := next(iter(torch.by_name), "")) in _RECEIVERS and ".Tensor." in torch.api:
        torch.unlisted.pop(listed, None)
    declared = [name for name in paddle.by_name if name != "name"]
    if not paddle.is_method:
        # `paddle.where` takes it second.
        candidates = [*declared[:1], "x"]
    elif "x" not in declared:
        candidates = ["x"]
    else:
        candidates = ["x"] if declared[0] == "x" and len(declared) > len(torch.by_name) else []
    for candidate in candidates:
        entries = [entry for entry in comparison.entries if entry.paddle == [candidate]]
        is_paired = any(name in torch.by_name for entry in entries for name in entry.torch)
        if is_paired or any(candidate in partners(name, counterparts) for name in torch.unlisted):
            continue
        paddle.unlisted.pop(candidate, None)
        for entry in entries:
            if not (entry.torch and torch.unlisted):
                entry.shape = Shape.OTHER
        return


def _trace_names(comparison: Comparison, counterparts: Counterparts) -> None:
    for framework, arguments in (("PyTorch", comparison.torch), ("Paddle", comparison.paddle)):
        is_torch = arguments is comparison.torch
        strangers = [
            (entry, names, index)
            for entry in comparison.entries
            if entry.shape is not Shape.NAME
            for names in [entry.torch if is_torch else entry.paddle]
            for index, name in enumerate(names)
            if arguments.lacks(name)
        ]
        may_guess = len(strangers) * len(arguments.unlisted) <= _MAX_GUESSES
        for entry, names, index in strangers:
            written = names[index]
            candidates = list(arguments.unlisted) if may_guess else []
            typo = _closest(written, candidates)
            related = [name for name in candidates if _belongs_in(entry, name, is_torch, counterparts)]
            # An argument whose namesake has no row either is missing on both sides, and is no candidate.
            other = comparison.paddle if is_torch else comparison.torch
            is_on_both_sides = entry.row.torch_names[:1] == entry.row.paddle_names[:1]
            spare = [name for name in candidates if is_on_both_sides or name not in other.unlisted]
            candidates = typo or related[:1] or spare
            cell = entry.row.torch if is_torch else entry.row.paddle
            # One wrong name in both columns is one fault.
            if not (entry.is_misnamed and not is_torch and is_on_both_sides):
                comparison.misnomers.append(Misnomer(entry, cell, framework, written, candidates, bool(typo)))
            entry.is_misnamed = True
            if len(candidates) == 1:
                names[index] = candidates[0]
                del arguments.unlisted[candidates[0]]
            elif candidates or not may_guess:
                arguments.untraced += 1


def _closest(written: str, names: Sequence[str]) -> list[str]:
    if not names or len(written) > _MAX_NAME:
        return []
    from difflib import get_close_matches  # Few pages need it.

    by_lower = {name.lower(): name for name in names if len(name) <= _MAX_NAME}
    return [by_lower[name] for name in get_close_matches(written.lower(), by_lower, n=1, cutoff=0.75)]


def _belongs_in(entry: Entry, name: str, is_torch: bool, counterparts: Counterparts) -> bool:
    if is_torch:
        return bool(entry.paddle) and entry.paddle[0] in partners(name, counterparts)
    return bool(entry.torch) and name in partners(entry.torch[0], counterparts)


def _find_splits(comparison: Comparison, counterparts: Counterparts) -> None:
    lone = {entry.paddle[0]: entry for entry in comparison.shaped(Shape.PADDLE_ONLY)}
    halves: list[tuple[str, Entry | None]] = [(entry.torch[0], entry) for entry in comparison.shaped(Shape.TORCH_ONLY)]
    halves += ((name, None) for name in comparison.torch.unlisted)
    for name, entry in halves:
        for partner in partners(name, counterparts):
            if other := lone.pop(partner, None):
                other.shape, other.partner = Shape.SPLIT, name
                comparison.torch.unlisted.pop(name, None)
                if entry:
                    entry.shape = Shape.SPLIT
            elif entry and partner in comparison.paddle.unlisted:
                entry.shape, entry.partner = Shape.SPLIT, partner
                del comparison.paddle.unlisted[partner]
