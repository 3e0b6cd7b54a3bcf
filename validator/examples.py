"""A convention's examples are its tests: each bad one must trigger it, and no good one may.

An example that needs other files has them after its own text, each under a line `-- path --`.
Those under `python/paddle/` are Paddle's source.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from validator.catalogue import shipped_form
from validator.checks import is_checked, is_coded
from validator.engine import validate
from validator.files import MemoryFiles
from validator.language import Text
from validator.patterns import regex
from validator.reading import UnreadableError, clean
from validator.report import Report
from validator.rulebook import Convention, Example, Rulebook, Status
from validator.surroundings import NOWHERE, Surroundings

_NEXT_FILE = regex(r"^-- (\S+) --\n", re.MULTILINE)
_ROOT = PurePosixPath("/example")
_UNTESTED = Text(
    "有检查的约定需要一个反例和一个正例：它们就是它的测试。",
    "A convention with a check needs a bad example and a good one: they are its tests.",
)
_CODED = Text(
    "此约定已有用代码写成的检查，不能再加模式。", "This convention has a coded check, so it takes no pattern."
)


def refusals(convention: Convention) -> list[Text]:
    """Why it cannot be saved in its status."""
    if convention.pattern:
        if is_coded(convention):
            return [_CODED]
        from validator.matching.faults import faults

        if found := faults(convention.pattern, convention.kinds):
            return [Text(f"pattern.{field}：{why.zh}", f"pattern.{field}: {why.en}") for field, why in found]
    shipped = shipped_form(convention) or convention
    return misshapen(convention.parameters, shipped.parameters) or (
        obstacles(convention) if convention.in_force else []
    )


def obstacles(convention: Convention) -> list[Text]:
    """What its examples lack for it to be in force."""
    is_untested = is_checked(convention) and {example.good for example in convention.examples} != {True, False}
    return [_UNTESTED] * is_untested + failures(convention)


def failures(convention: Convention) -> list[Text]:
    """Why the examples do not hold. A convention that nothing checks has nothing to fail."""
    if is_coded(convention) and not convention.pattern:
        rulebook = Rulebook((replace(convention, status=Status.ACTIVE),))
        outcomes = [_coded_failure(example, rulebook) for example in convention.examples]
    else:
        outcomes = _pattern_failures(convention) if convention.pattern else []
    numbered = enumerate(outcomes, 1)
    return [Text(f"示例 {number}：{why.zh}", f"Example {number}: {why.en}") for number, why in numbered if why]


def misshapen(parameters: Mapping[str, Any], shipped: Mapping[str, Any]) -> list[Text]:
    """Entries that lack a key which every shipped one has. An example rarely reaches a term that was just added."""
    reasons = []
    for name, models in shipped.items():
        entries = parameters.get(name)
        if not (isinstance(entries, list) and models and isinstance(models, list)):
            continue
        required = set.intersection(*(set(model) if isinstance(model, dict) else set() for model in models))
        for number, entry in enumerate(entries, 1):
            if keys := ", ".join(sorted(required.difference(entry if isinstance(entry, dict) else ()))):
                reasons.append(Text(f"{name} 的第 {number} 项缺少 {keys}。", f"Entry {number} of {name} lacks {keys}."))
    return reasons


def validate_example(path: str, content: str, rulebook: Rulebook) -> Report:
    text, others = split_example(content)
    return validate(path, text, rulebook, among(others, path, text))


def split_example(content: str) -> tuple[str, dict[str, str]]:
    """Its own text, and the other files' texts by their paths."""
    text, *others = _NEXT_FILE.split(clean(content))
    return text, dict(zip(others[::2], others[1::2], strict=True))


def among(others: Mapping[str, str], path: str, text: str) -> Surroundings:
    """The surroundings of a draft that lies among an example's other files."""
    if not others:
        return NOWHERE
    texts = {_ROOT / name: other for name, other in others.items()}
    source = _ROOT if any(name.startswith("python/paddle/") for name in others) else None
    return Surroundings(MemoryFiles(texts | {_ROOT / path: text}), _ROOT / path, source)


def _coded_failure(example: Example, rulebook: Rulebook) -> Text | None:
    try:
        report = validate_example(example.path, example.content, rulebook)
    except UnreadableError as error:
        return error.reason
    if report.errors:
        cause = report.errors[0]
        return Text(f"检查出错，请核对参数。{cause.zh}", f"the check failed; look at the parameters. {cause.en}")
    return _failure(example, report)


def _pattern_failures(convention: Convention) -> list[Text | None]:
    from validator.matching.trial import reports_on_examples

    outcomes = zip(convention.examples, reports_on_examples(convention), strict=True)
    return [report.errors[0] if report.errors else _failure(example, report) for example, report in outcomes]


def _failure(example: Example, report: Report) -> Text | None:
    messages = [finding.message for finding in report.findings] + [reminder.message for reminder in report.reminders]
    if example.good and messages:
        said = messages[0]
        return Text(f"正例触发了此约定：{said.zh}", f"this good example triggers the convention: {said.en}")
    if not example.good and not messages:
        return Text("反例没有触发此约定。", "this bad example does not trigger the convention.")
    return None
