"""A report as an editor shows it."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from lsprotocol import types

from precedent.commands.text_output import CUT_OFF
from precedent.lsp.buffer import Buffer
from precedent.lsp.client import Client
from precedent.lsp.comments import Silencer
from precedent.lsp.projects import Regime
from validator.engine import shortened
from validator.language import Text
from validator.report import Finding, Region, Reminder, Report
from validator.rulebook import Severity

SOURCE = "precedent"
_NAMED_LINE = re.compile(r"\b[Ll]ine ([1-9]\d{0,8})\b")
_SEVERITIES = {
    Severity.ERROR: types.DiagnosticSeverity.Error,
    Severity.WARNING: types.DiagnosticSeverity.Warning,
    Severity.NOTE: types.DiagnosticSeverity.Information,
}


class Mark(NamedTuple):
    result: Finding | Reminder
    diagnostic: types.Diagnostic


@dataclass
class Checked:
    """One version of a buffer, with what was found in it. `whole` is the report before it is shortened."""

    buffer: Buffer
    regime: Regime
    whole: Report
    client: Client
    # An editor asks for actions at every move of the cursor. By line and convention.
    silencers: dict[tuple[int, str], Silencer | None] = field(default_factory=dict)

    @cached_property
    def report(self) -> Report:
        return shortened(self.whole)

    @cached_property
    def marks(self) -> list[Mark]:
        hint = types.DiagnosticSeverity.Hint
        return [
            *(self._mark(one, one.region, _SEVERITIES[one.severity]) for one in self.report.findings),
            *(self._mark(one, self.buffer.whole_line(one.line), hint) for one in self.report.reminders),
        ]

    def diagnostics(self) -> list[types.Diagnostic]:
        notices = [*self.report.errors, *[CUT_OFF] * self.report.truncated]
        return [*(mark.diagnostic for mark in self.marks), *(notice(self.buffer, one, self.client) for one in notices)]

    def touching(self, place: types.Range) -> list[Mark]:
        return [
            mark
            for mark in self.marks
            if mark.diagnostic.range.start <= place.end and place.start <= mark.diagnostic.range.end
        ]

    def _mark(self, result: Finding | Reminder, region: Region, severity: types.DiagnosticSeverity) -> Mark:
        name, message = result.convention, result.message[self.client.language]
        link = self.regime.page_of(name) or next(iter(self.regime.rulebook.by_id[name].sources), None)
        description = types.CodeDescription(link) if link and self.client.links_codes else None
        return Mark(result, types.Diagnostic(self.buffer.range(region), message, severity, name, description, SOURCE))


def notice(buffer: Buffer, why: Text, client: Client) -> types.Diagnostic:
    """What could not be checked. Unlike a message, this is there once however long one types, and goes by itself."""
    named = _NAMED_LINE.search(why.en)
    line = min(int(named[1]), len(buffer.lines)) - 1 if named else 0
    place = types.Range(types.Position(line, 0), types.Position(line, 0))
    return types.Diagnostic(place, why[client.language], types.DiagnosticSeverity.Warning, source=SOURCE)
