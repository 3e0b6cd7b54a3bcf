"""What a convention can do, learnt by trying it on its own bad examples."""

import json
from dataclasses import replace
from functools import lru_cache

from conventions.remembering import derived
from validator.checks import is_checked
from validator.examples import validate_example
from validator.reading import UnreadableError
from validator.report import Report
from validator.rulebook import Convention, Rulebook, Status


class ByContent:
    """A convention as a key, equal to another when their checks must behave alike."""

    def __init__(self, convention: Convention) -> None:
        self.convention = convention
        settings = json.dumps(convention.parameters, default=str), repr(convention.pattern)
        self._key = (convention.id, convention.former_ids, convention.kinds, convention.examples, settings)

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ByContent) and self._key == other._key


def is_fixable(convention: Convention) -> bool:
    """Whether its check offers a fix, safe or not, for any of its bad examples."""
    return is_checked(convention) and derived(convention, "fixable", lambda: _offers_a_fix(ByContent(convention)))


@lru_cache(maxsize=4096)
def _offers_a_fix(key: ByContent) -> bool:
    return any(finding.fix for report in _reports_on_bad_examples(key.convention) for finding in report.findings)


def _reports_on_bad_examples(convention: Convention) -> list[Report]:
    bad = tuple(example for example in convention.examples if not example.good)
    active = replace(convention, status=Status.ACTIVE, examples=bad)
    try:
        if convention.pattern:
            from validator.matching.trial import reports_on_examples

            return list(reports_on_examples(active))
        return [validate_example(example.path, example.content, Rulebook((active,))) for example in bad]
    except UnreadableError:
        return []
