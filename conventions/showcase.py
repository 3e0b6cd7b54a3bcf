"""A convention's examples as a reader wants them: each bad one with what the check says, and with its answer."""

from dataclasses import dataclass, replace
from functools import lru_cache

from rapidfuzz.distance import Indel

from conventions.abilities import ByContent
from conventions.remembering import derived
from validator.catalogue import shipped_rulebook
from validator.examples import validate_example
from validator.fixing import apply_safe_fixes
from validator.language import Text
from validator.reading import UnreadableError, clean
from validator.report import Region, Report
from validator.rulebook import Convention, Example, Rulebook, Status

# The share of characters in common at which a good example answers a bad one. Less will do if it is nearer to no other.
_NEAR, _NEAR_IF_NEAREST = 0.85, 0.55
_MAX_COMPARED = 20_000
_MAX_PASSES = 5


@dataclass(frozen=True)
class Case:
    # Its place among all of the convention's examples, from 1.
    number: int
    example: Example
    messages: tuple[Text, ...] = ()
    regions: tuple[Region, ...] = ()
    answer: Example | None = None
    # The answer is what the fix makes of it.
    is_fixed: bool = False


@dataclass(frozen=True)
class Showcase:
    bad: tuple[Case, ...]
    # Those that are no bad example's answer.
    good: tuple[Case, ...]
    gives_findings: bool
    gives_reminders: bool


def of(convention: Convention) -> Showcase:
    return derived(convention, "showcase", lambda: _showcase(ByContent(convention)))


@lru_cache(maxsize=4096)
def _showcase(key: ByContent) -> Showcase:
    convention = replace(key.convention, status=Status.ACTIVE)
    numbered = list(enumerate(convention.examples, 1))
    reports = {number: _report(convention, one) for number, one in numbered if not one.good}
    bad = tuple(_case(convention, number, report) for number, report in reports.items())
    answers = {case.answer for case in bad}
    return Showcase(
        bad,
        tuple(Case(number, one) for number, one in numbered if one.good and one not in answers),
        any(report.findings for report in reports.values()),
        any(report.reminders for report in reports.values()),
    )


def _case(convention: Convention, number: int, report: Report) -> Case:
    example = convention.examples[number - 1]
    messages = [*(one.message for one in report.findings), *(one.message for one in report.reminders)]
    regions = tuple(finding.region for finding in report.findings)
    fixed = _fixed(convention, example, report)
    answer = _tidied(fixed, example) if fixed else _nearest_good(example, convention.examples)
    return Case(number, example, tuple(dict.fromkeys(messages)), regions, answer, fixed is not None)


def _report(convention: Convention, example: Example) -> Report:
    try:
        if convention.pattern:
            from validator.matching.trial import reports_on_examples

            return reports_on_examples(replace(convention, examples=(example,)))[0]
        return validate_example(example.path, example.content, Rulebook((convention,)))
    except UnreadableError as error:
        return Report(example.path, errors=(error.reason,))


def _fixed(convention: Convention, example: Example, report: Report) -> Example | None:
    """Only if the fixes, safe or not, leave nothing to object to."""
    for _ in range(_MAX_PASSES):
        findings = [replace(one, fix=replace(one.fix, safe=True)) for one in report.findings if one.fix]
        if not findings:
            break
        example = replace(example, content=apply_safe_fixes(clean(example.content), findings)[0])
        report = _report(convention, example)
        if not (report.findings or report.reminders):
            return replace(example, good=True)
    return None


def _tidied(fixed: Example, bad: Example) -> Example:
    """A fix may break another convention, as a Latin word put between Chinese ones does. `--fix` mends that too."""
    found = validate_example(fixed.path, fixed.content, shipped_rulebook()).findings
    if not (mendable := [one for one in found if one.fix and one.fix.safe]):
        return fixed
    earlier = {one.convention for one in validate_example(bad.path, bad.content, shipped_rulebook()).findings}
    provoked = [one for one in mendable if one.convention not in earlier]
    return replace(fixed, content=apply_safe_fixes(fixed.content, provoked)[0])


def _nearest_good(bad: Example, examples: tuple[Example, ...]) -> Example | None:
    def is_answered_by(good: Example) -> bool:
        likeness = _likeness(bad, good)
        is_nearest = all(_likeness(other, good) <= likeness for other in examples if not other.good)
        return likeness >= (_NEAR_IF_NEAREST if is_nearest else _NEAR)

    good = sorted((one for one in examples if one.good), key=lambda one: -_likeness(bad, one))
    return next(filter(is_answered_by, good), None)


def _likeness(one: Example, other: Example) -> float:
    return Indel.normalized_similarity(one.content[:_MAX_COMPARED], other.content[:_MAX_COMPARED])
