"""Text and a rulebook in, findings and reminders out."""

import gc
from itertools import islice

from validator.checks import check_for
from validator.checks.registry import CHECKS, Cue, Problem
from validator.document import Document
from validator.habits import gathered
from validator.language import Text
from validator.reading import UnreadableError
from validator.report import Finding, Fix, Reminder, Report
from validator.rulebook import Convention, Dispute, Rulebook, Severity
from validator.suppression import Suppressions
from validator.surroundings import NOWHERE, Surroundings

MAX_FINDINGS = 1000
MAX_REMINDERS = 3
MAX_EXAMINED = 10_000
_LONG_TEXT = 50_000
_GRAVITY = {severity: rank for rank, severity in enumerate(Severity)}


def validate(path: str, text: str, rulebook: Rulebook, surroundings: Surroundings = NOWHERE) -> Report:
    """Check clean text. A crash is reported as Precedent's own fault, and the other checks still run."""
    return shortened(examine(path, text, rulebook, surroundings))


def examine(
    path: str, text: str, rulebook: Rulebook, surroundings: Surroundings, most: int | None = MAX_EXAMINED
) -> Report:
    """All that there is to say, up to `most` for each convention, for a caller that filters before it shortens."""
    if len(text) < _LONG_TEXT or not gc.isenabled():
        return _examine(path, text, rulebook, surroundings, most)
    # The collector would walk a long page's model again and again, free nothing, and make time outgrow length.
    gc.disable()
    try:
        return _examine(path, text, rulebook, surroundings, most)
    finally:
        gc.enable()


def _examine(path: str, text: str, rulebook: Rulebook, surroundings: Surroundings, most: int | None) -> Report:
    try:
        document = Document(path, text, rulebook, surroundings)
        suppressions = Suppressions(document)
    except Exception as error:
        return Report(path, errors=(_our_fault("parser", error),))
    findings: list[Finding] = []
    reminders: list[Reminder] = []
    errors: list[Text] = []
    for convention in rulebook.in_force_for(document.kind):
        try:
            check = CHECKS.get(convention.id) or check_for(convention.id)
            for result in islice(check(document, convention.parameters), most) if check else ():
                if suppressions.covers(convention.id, result.start):
                    continue
                if isinstance(result, Cue):
                    line = document.region(result.start, result.start).line
                    reminders.append(Reminder(line, convention.id, result.message, result.strength))
                else:
                    findings.append(_finding(document, convention, result, suppressions))
        except UnreadableError as error:  # Source code is parsed when a check first needs it.
            return Report(path, errors=(error.reason,))
        except Exception as error:
            errors.append(_our_fault(convention.id, error))
    findings.sort(key=_place)
    return Report(path, tuple(findings), tuple(reminders), errors=tuple(errors), consulted=document.neighbours.asked)


def shortened(report: Report) -> Report:
    """The gravest findings, and the strongest reminders of conventions that have no finding."""
    kept = gathered(report.findings)
    if truncated := len(kept) > MAX_FINDINGS:
        kept = sorted(kept, key=lambda finding: (_GRAVITY[finding.severity], _place(finding)))[:MAX_FINDINGS]
    findings = tuple(sorted(kept, key=_place))
    reminders: dict[str, Reminder] = {}
    found = {finding.convention for finding in findings}
    for reminder in sorted(report.reminders, key=lambda reminder: -reminder.strength):
        if reminder.convention not in found:
            reminders.setdefault(reminder.convention, reminder)
    strongest = tuple(reminders.values())[:MAX_REMINDERS]
    return Report(report.path, findings, strongest, truncated, report.errors, report.consulted)


def _place(finding: Finding) -> tuple[int, int, str]:
    return finding.region.line, finding.region.column, finding.convention


def _finding(document: Document, convention: Convention, problem: Problem, suppressions: Suppressions) -> Finding:
    open_disputes = document.rulebook.open_disputes.get(convention.id, ())
    is_let_pass = document.kind in convention.parameters.get("only_notes_on", ())
    lenient = problem.minor or open_disputes or is_let_pass
    message = problem.message
    for dispute in open_disputes:
        message = _with_both_sides(message, dispute)
    edits = tuple((document.region(edit.start, edit.end), edit.text) for edit in problem.edits)
    # A fix of several places must not reach into one that is suppressed.
    is_held = open_disputes or any(suppressions.covers(convention.id, edit.start) for edit in problem.edits)
    return Finding(
        document.region(problem.start, problem.end),
        convention.id,
        Severity.NOTE if lenient else convention.severity,
        message,
        Fix(problem.safe and not is_held, edits) if edits else None,
        problem.habit or (convention.id if is_let_pass else ""),
    )


def _with_both_sides(message: Text, dispute: Dispute) -> Text:
    sides = [(number, position.statement) for number, position in enumerate(dispute.positions, 1)]
    zh = "".join(f"（{number}）{' '.join(side.zh.split())}" for number, side in sides)
    en = "".join(f" ({number}) {' '.join(side.en.split())}" for number, side in sides)
    return Text(f"{message.zh}此约定尚有争议：{zh}", f"{message.en} This is in dispute:{en}")


def _our_fault(part: str, error: Exception) -> Text:
    import logging  # Slow to import, and seldom needed.

    logging.getLogger(__name__).info("%s failed", part, exc_info=error)
    cause = " ".join(f"{type(error).__name__}: {error}".split())[:200]
    return Text(
        f"Precedent 内部错误，与你的文稿无关：{part} 未能完成（{cause}）。请向维护者反馈。",
        f"Internal error in Precedent, not a fault of your draft: {part} did not finish ({cause}). Please report it.",
    )
