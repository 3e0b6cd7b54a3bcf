"""Text and a rulebook in, findings out."""

import logging
from collections.abc import Iterator
from itertools import islice

from validator.checks import CHECKS
from validator.checks.registry import Problem
from validator.document import Document
from validator.language import Text
from validator.report import Finding, Fix, Report
from validator.rulebook import Convention, Dispute, Rulebook, Severity

MAX_FINDINGS = 1000

logger = logging.getLogger(__name__)


def validate(path: str, text: str, rulebook: Rulebook) -> Report:
    """Check clean text. A crash is reported as Precedent's own fault, and the other checks still run."""
    try:
        document = Document(path, text)
    except Exception as error:
        return Report(path, errors=(_our_fault("parser", error),))
    findings: list[Finding] = []
    errors: list[Text] = []
    for convention in rulebook.conventions:
        if convention.in_force and document.kind in convention.kinds and convention.id in CHECKS:
            try:
                findings += islice(_findings(document, convention, rulebook), MAX_FINDINGS + 1)
            except Exception as error:
                errors.append(_our_fault(convention.id, error))
    # A flood of notes must not push out an error.
    kept = sorted(findings, key=lambda finding: (list(Severity).index(finding.severity), *_place(finding)))
    return Report(path, tuple(sorted(kept[:MAX_FINDINGS], key=_place)), len(kept) > MAX_FINDINGS, tuple(errors))


def _place(finding: Finding) -> tuple[int, int, str]:
    return finding.region.line, finding.region.column, finding.convention


def _findings(document: Document, convention: Convention, rulebook: Rulebook) -> Iterator[Finding]:
    open_disputes = [dispute for dispute in rulebook.disputes_about(convention.id) if dispute.is_open]
    lenient = bool(open_disputes) or document.kind in convention.parameters.get("only_notes_on", ())
    for problem in CHECKS[convention.id](document, convention.parameters):
        message = problem.message
        for dispute in open_disputes:
            message = _with_both_sides(message, dispute)
        severity = Severity.NOTE if lenient or problem.minor else convention.severity
        fix = _fix(document, problem, safe=problem.safe and not open_disputes)
        yield Finding(document.region(problem.start, problem.end), convention.id, severity, message, fix)


def _fix(document: Document, problem: Problem, safe: bool) -> Fix | None:
    edits = tuple((document.region(edit.start, edit.end), edit.text) for edit in problem.edits)
    return Fix(safe, edits) if edits else None


def _with_both_sides(message: Text, dispute: Dispute) -> Text:
    sides = [(number, position.statement) for number, position in enumerate(dispute.positions, 1)]
    zh = "".join(f"（{number}）{' '.join(side.zh.split())}" for number, side in sides)
    en = "".join(f" ({number}) {' '.join(side.en.split())}" for number, side in sides)
    return Text(f"{message.zh}此约定尚有争议：{zh}", f"{message.en} This is in dispute:{en}")


def _our_fault(part: str, error: Exception) -> Text:
    logger.info("%s failed", part, exc_info=error)
    cause = " ".join(f"{type(error).__name__}: {error}".split())[:200]
    return Text(
        f"Precedent 内部错误，与你的文稿无关：{part} 未能完成（{cause}）。请向维护者反馈。",
        f"Internal error in Precedent, not a fault of your draft: {part} did not finish ({cause}). Please report it.",
    )
