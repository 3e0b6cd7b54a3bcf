"""A convention's examples are its tests: each bad one must trigger it, and no good one may."""

from dataclasses import replace

from validator.checks import has_check
from validator.engine import validate
from validator.language import Text
from validator.reading import UnreadableError, clean
from validator.rulebook import Convention, Example, Rulebook, Status


def failures(convention: Convention) -> list[Text]:
    """Why the examples do not hold. A convention that nothing checks has nothing to fail."""
    if not has_check(convention.id):
        return []
    rulebook = Rulebook((replace(convention, status=Status.ACTIVE),))
    outcomes = ((number, _failure(example, rulebook)) for number, example in enumerate(convention.examples, 1))
    return [Text(f"示例 {number}：{why.zh}", f"Example {number}: {why.en}") for number, why in outcomes if why]


def _failure(example: Example, rulebook: Rulebook) -> Text | None:
    try:
        report = validate(example.path, clean(example.content), rulebook)
    except UnreadableError as error:
        return error.reason
    if report.errors:
        error_text = report.errors[0]
        return Text(
            f"检查出错，请核对参数。{error_text.zh}", f"the check failed; look at the parameters. {error_text.en}"
        )
    if example.good and report.findings:
        message = report.findings[0].message
        return Text(f"正例触发了此约定：{message.zh}", f"this good example triggers the convention: {message.en}")
    if not example.good and not report.findings:
        return Text("反例没有触发此约定。", "this bad example does not trigger the convention.")
    return None
