"""Narrowing a search's results, and counting what each choice would leave."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from conventions.abilities import is_fixable
from conventions.remembering import derived
from conventions.search.documents import evidence_of
from conventions.search.results import Filters
from validator.rulebook import Convention, Dispute, Kind, Rulebook, Severity, Status

YES_OR_NO = ("yes", "no")
# The values of each filter but `repository`, in the order in which they are shown.
CHOICES: Mapping[str, tuple[str, ...]] = {
    "kind": tuple(kind.value for kind in Kind),
    "status": tuple(status.value for status in Status),
    "severity": tuple(severity.value for severity in Severity),
    "fixable": YES_OR_NO,
    "disputed": YES_OR_NO,
}

# A convention's values for each filter.
Facets = Mapping[str, tuple[str, ...]]


def facets(convention: Convention, rulebook: Rulebook) -> Facets:
    is_disputed = convention.status is Status.DISPUTED or convention.id in rulebook.open_disputes
    return derived(convention, ("facets", is_disputed), lambda: _facets(convention, is_disputed))


def _facets(convention: Convention, is_disputed: bool) -> Facets:
    cited = (evidence.repository for evidence in convention.evidence)
    repositories = {name.lower(): name for name in (*cited, *convention.mined_from, *convention.repositories)}
    return {
        "kind": tuple(kind.value for kind in convention.kinds),
        "status": (convention.status.value,),
        "severity": (convention.severity.value,),
        "fixable": ("yes" if is_fixable(convention) else "no",),
        "disputed": ("yes" if is_disputed else "no",),
        "repository": tuple(repositories.values()),
    }


def failed(values: Facets, filters: Filters) -> set[str]:
    """The names of the filters that keep a convention out."""
    chosen = ((name, value.lower()) for name, value in vars(filters).items() if value)
    return {name for name, value in chosen if value not in map(str.lower, values[name])}


def lets_through(dispute: Dispute, rulebook: Rulebook, filters: Filters) -> bool:
    """It goes with its conventions, but is `disputed` while it is open, and of a repository that it cites."""
    if filters.disputed and filters.disputed != ("yes" if dispute.is_open else "no"):
        return False
    cited = {name.lower() for name in (*dispute.mined_from, *(one.repository for one in evidence_of(dispute)))}
    rest = replace(filters, disputed="", repository="" if filters.repository.lower() in cited else filters.repository)
    about = filter(None, map(rulebook.convention, dispute.conventions))
    return rest == Filters() or any(not failed(facets(convention, rulebook), rest) for convention in about)


def counts(found: Sequence[Facets], filters: Filters) -> dict[str, dict[str, int]]:
    """A filter's own choice does not count against its other values. Values that would leave nothing are left out."""
    tallies: dict[str, Counter[str]] = {name: Counter() for name in vars(filters)}
    spellings: dict[str, str] = {}
    for values in found:
        failures = failed(values, filters)
        for name, tally in tallies.items():
            if failures <= {name}:
                tally.update(spellings.setdefault(value.lower(), value) for value in values[name])
    return {
        name: {value: tally[value] for value in CHOICES.get(name) or sorted(tally, key=str.lower) if tally[value]}
        for name, tally in tallies.items()
    }
