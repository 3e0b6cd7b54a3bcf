"""Findings for the differences between a signature on a page, of either kind, and the real one."""

from collections.abc import Iterable, Iterator

from validator.checks.registry import Problem
from validator.pages.signature import Signature
from validator.signatures.comparison import Difference, Fault, explained
from validator.signatures.model import Api


def signature_problems(found: Iterable[Difference], signature: Signature, api: Api) -> Iterator[Problem]:
    """One for each kind of fault. What another release could explain is a note."""
    groups: dict[Fault, list[Difference]] = {}
    for difference in found:
        groups.setdefault(difference.fault, []).append(difference)
    for group in groups.values():
        place = group[0].written or signature
        is_certain = any(one.is_certain for one in group)
        yield Problem(place.start, place.end, explained(group, api), minor=not is_certain)
