"""The JSON of `precedent check`, written file by file so that memory does not grow with the run."""

import json
import sys
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from precedent.commands.tally import Tally
from validator.language import Language
from validator.project.checker import Outcome
from validator.report import as_json, findings_json
from validator.rulebook import Rulebook

_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False)


def print_json(outcomes: Iterable[Outcome], rulebook: Rulebook, language: Language, statistics: Tally | None) -> None:
    opening = b'{"findings": ['
    cited: set[str] = set()
    rest = []
    for outcome in outcomes:
        report = outcome.report
        if report.findings:
            sys.stdout.buffer.write(opening + _encoded(findings_json(report, rulebook, language))[1:-1])
            opening = b", "
            cited.update(finding.convention for finding in report.findings)
        if report.reminders or report.truncated or report.errors:
            rest.append(replace(report, findings=()))
    tail = as_json(rest, rulebook, language, also_cited=cited)
    del tail["findings"]
    if statistics:
        tail["statistics"] = statistics.by_convention()
    sys.stdout.buffer.write((b"" if cited else opening) + b"], " + _encoded(tail)[1:] + b"\n")
    sys.stdout.buffer.flush()


def _encoded(value: Any) -> bytes:
    """UTF-8 whatever the console is; a file name that is not Unicode keeps its escapes."""
    return _ENCODER.encode(value).encode(errors="backslashreplace")
