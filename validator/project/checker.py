"""Checking one file of a checkout: its settings, the cache, what was known before, and fixes."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from validator.engine import MAX_EXAMINED, examine, examine_together, shortened
from validator.files import DiskFiles, Files
from validator.fixing import mend
from validator.language import InputError, Text
from validator.neighbours import still_holds
from validator.project.cache import ReportCache
from validator.project.known import Trace, traces, without_known
from validator.project.plan import Plan, Request, Running, posix
from validator.project.planner import Place, Planner
from validator.project.rules import Rules, shipped_rules
from validator.project.walking import in_true_case
from validator.project.writing import replace_file
from validator.reading import MAX_BYTES, as_saved, clean, decode, read_bytes, read_file
from validator.report import Finding, Report
from validator.surroundings import Surroundings

if TYPE_CHECKING:
    from equivalence.pair import Pair
    from validator.project.history import Before

FILES_TOGETHER = 25
_BYTES_TOGETHER = 200_000


@dataclass(slots=True)
class Outcome:
    """`lines` has the text of each line with a finding; `traces` and `checked` are for writing a baseline."""

    report: Report
    fails: bool = False
    fixed: int = 0
    lines: dict[int, str] = field(default_factory=dict)
    traces: Sequence[Trace] = ()
    checked: frozenset[str] = frozenset()
    fix_failed: bool = False
    # As the file holds it, with its BOM and its own line ends. Only where there is something to report.
    text: str = ""
    encoding: str = "utf-8"
    rules: Rules = field(default_factory=shipped_rules)


@dataclass
class _Draft:
    path: str
    file: Path
    plan: Plan
    data: bytes
    text: str
    running: Running | None
    place: Place
    # Otherwise it is an editor's buffer or standard input, and is neither cached nor written.
    is_on_disk: bool = True

    @cached_property
    def cache_key(self) -> str | None:
        shared = self.plan.cache_key if self.is_on_disk else None
        return shared and ReportCache.key(shared, self.path, repr(self.place), self.text)

    def surroundings(self, files: Files) -> Surroundings:
        settings = self.plan.settings
        source = posix(settings.paddle_source) if settings.paddle_source else None
        verdict_of = self.running.verdict_of if self.running else None
        return Surroundings(
            files,
            posix(self.file),
            source,
            settings.edition,
            verdict_of,
            self.place.repository,
            path_in_repository=self.place.path,
            may_exist=self.plan.rules.may_have,
        )


class Checker:
    def __init__(self, request: Request, files: Files | None = None) -> None:
        self.request = request
        self._files = files or DiskFiles()
        self._cache = ReportCache(request.cache) if request.cache else None
        self.planner = Planner(request)
        self._checkouts: dict[Path, Before] = {}
        self._located: dict[str, tuple[Path, Plan | None]] = {}

    def prepare(self, path: str) -> bool:
        """Whether the file is to be checked. Raises for a fault that is not the file's own, such as bad settings."""
        file, plan = self._locate(path)
        if plan and self.request.diff:
            self._before(file.resolve())
        return plan is not None

    def plan(self, path: str) -> Plan | None:
        """None for a file that is excluded. Raises for bad settings."""
        return self._locate(path)[1]

    def check_bytes(self, path: str, data: bytes) -> tuple[Outcome | None, bytes]:
        """As if the file at `path`, which need not exist, held these bytes. No outcome if it is excluded.

        Also returns the bytes once any fixes that were asked for are applied. Nothing is written.
        """
        if not self.prepare(path):
            return None, data
        try:
            draft = self._draft(path, data, decode(data), is_on_disk=False)
        except InputError as error:
            return Outcome(Report(path, errors=(error.reason,))), data
        outcome, draft = self._outcome(draft, self._reports([draft])[0])
        return outcome, draft.data

    def examine_text(self, path: str, text: str) -> Report:
        """All that the baseline leaves to say of an unsaved text, before it is shortened. The path must have a plan."""
        draft = self._unsaved(path, text)
        return _only_new(self._reports([draft])[0], draft, ())

    def mend_text(self, path: str, text: str) -> tuple[str, int]:
        """The text with its own BOM and line ends once no safe fix is left, and how many were applied."""
        return self._mended(self._unsaved(path, text), text, ()) if self.plan(path) else (text, 0)

    def pairs_to_run(self, paths: Iterable[str]) -> "list[Pair]":
        """Those that a check will ask about. A file that cannot be read is reported when it is checked."""
        from validator.conversions import pairs_to_check

        pairs = []
        for path in paths:
            file, plan = self._locate(path)
            assert plan
            with suppress(InputError):
                pairs += pairs_to_check(path, read_file(file), plan.rulebook)
        return pairs

    def check(self, paths: Iterable[str]) -> Iterator[Outcome]:
        """An outcome for each path, in order. Files are examined a few at a time."""
        waiting: list[_Draft] = []
        for path in paths:
            file = self._locate(path)[0]
            try:
                data = read_bytes(file)
                waiting.append(self._draft(path, data, decode(data)))
            except InputError as error:
                yield from self._outcomes(waiting)
                yield Outcome(Report(path, errors=(error.reason,)))
            if len(waiting) == FILES_TOGETHER or sum(len(draft.data) for draft in waiting) > _BYTES_TOGETHER:
                yield from self._outcomes(waiting)
        yield from self._outcomes(waiting)

    def _draft(self, path: str, data: bytes, text: str, is_on_disk: bool = True) -> _Draft:
        file, plan = self._locate(path)
        assert plan
        place = self.planner.place(file, plan) if plan.rules.asks_for_place else Place()
        return _Draft(path, file, plan, data, text, self.request.running, place, is_on_disk)

    def _unsaved(self, path: str, content: str) -> _Draft:
        text = clean(content)
        # Line ends of two bytes must not push a text over the limit that it has just passed.
        saved = content.encode()
        return self._draft(path, saved if len(saved) <= MAX_BYTES else text.encode(), text, is_on_disk=False)

    def _outcomes(self, waiting: list[_Draft]) -> list[Outcome]:
        """Empties the list."""
        outcomes = [outcome for outcome, _ in map(self._outcome, waiting, self._reports(waiting))]
        waiting.clear()
        return outcomes

    def _outcome(self, draft: _Draft, whole: Report) -> tuple[Outcome, _Draft]:
        """With the draft as any fixes have left it."""
        known = self._known_before(draft, whole) if self.request.diff else ()
        report, fixed, fix_failed = _only_new(whole, draft, known), 0, False
        if self.request.fix and any(finding.fix and finding.fix.safe for finding in report.findings):
            try:
                draft, fixed = self._fix(draft, known)
                report = _only_new(self._reports([draft])[0], draft, known)
            except InputError as error:
                report, fix_failed = replace(report, errors=(*report.errors, error.reason)), True
        if self.request.wants_traces:
            checked = frozenset(draft.plan.rulebook.by_id) if not report.errors else frozenset()
            found, bare = traces(report, draft.text), Report(draft.path, errors=report.errors)
            return Outcome(bare, traces=found, checked=checked, rules=draft.plan.rules), draft
        report = shortened(report)
        lines = draft.text.split("\n") if report.findings else []
        outcome = Outcome(
            report,
            any(finding.severity.reaches(draft.plan.settings.fail_on) for finding in report.findings),
            fixed,
            {finding.region.line: lines[finding.region.line - 1] for finding in report.findings},
            fix_failed=fix_failed,
            rules=draft.plan.rules,
        )
        if report.findings or report.reminders:
            outcome.text, outcome.encoding = as_saved(draft.data)
        return outcome, draft

    def close(self) -> None:
        for checkout in self._checkouts.values():
            checkout.close()

    def _locate(self, path: str) -> tuple[Path, Plan | None]:
        if path not in self._located:
            file = absolute(path)
            self._located[path] = file, self.planner.plan(file)
        return self._located[path]

    def _reports(self, drafts: Sequence[_Draft]) -> list[Report]:
        reports = {draft.path: report for draft in drafts if (report := self._cached(draft))}
        for plan, group in groupby((draft for draft in drafts if draft.path not in reports), lambda draft: draft.plan):
            alike = list(group)
            inputs = [(draft.path, draft.text, draft.surroundings(self._files)) for draft in alike]
            for draft, report in zip(alike, examine_together(inputs, plan.rulebook), strict=True):
                reports[draft.path] = report
                if self._cache and draft.cache_key and not report.errors:
                    self._cache.put(draft.file, draft.cache_key, report)
        return [reports[draft.path] for draft in drafts]

    def _cached(self, draft: _Draft) -> Report | None:
        report = self._cache.get(draft.file, draft.cache_key) if self._cache and draft.cache_key else None
        return report if report and still_holds(draft.surroundings(self._files), report.consulted) else None

    def _before(self, file: Path) -> "Before":
        from validator.project.history import Before, checkout_of  # Only --diff pays for importing subprocess.

        root = checkout_of(file)
        if root not in self._checkouts:
            self._checkouts[root] = Before(root, self.request.diff or "")
        return self._checkouts[root]

    def _known_before(self, draft: _Draft, now: Report) -> Sequence[Trace]:
        """What the file had before the change. Checking it again also catches a fault on a line that did not change."""
        if not (now.findings or now.reminders):
            return ()
        real = draft.file.resolve()
        before, location = self._before(real), posix(real)
        former = before.former_path(location)
        old_text = before.read(former)
        if old_text is None:
            return ()
        surroundings = replace(draft.surroundings(before), location=former)
        if (former, old_text) == (location, draft.text) and still_holds(surroundings, now.consulted):
            return traces(now, old_text)
        label = draft.path if former == location else str(former)
        return traces(examine(label, old_text, draft.plan.rulebook, surroundings), old_text)

    def _mended(self, draft: _Draft, saved: str, known: Sequence[Trace]) -> tuple[str, int]:
        # Where only new findings count, those past the limit cannot be told from old ones.
        most = MAX_EXAMINED if known or draft.plan.baseline else None

        def findings_in(text: str) -> Sequence[Finding]:
            report = examine(draft.path, text, draft.plan.rulebook, draft.surroundings(self._files), most)
            return _only_new(report, replace(draft, text=text), known).findings

        return mend(draft.path, saved, findings_in)

    def _fix(self, draft: _Draft, known: Sequence[Trace]) -> tuple[_Draft, int]:
        saved, encoding = as_saved(draft.data)
        mended, count = self._mended(draft, saved, known)
        if draft.is_on_disk and read_bytes(draft.file) != draft.data:
            raise InputError(
                Text("文件在检查期间被修改，未应用修复。", "It changed while it was checked, so nothing was fixed.")
            )
        data = mended.encode(encoding)
        fixed = replace(draft, data=data, text=decode(data))
        if draft.is_on_disk:
            replace_file(draft.file, data)
        return fixed, count


def _only_new(report: Report, draft: _Draft, known: Sequence[Trace]) -> Report:
    if draft.plan.baseline:
        accepted = draft.plan.baseline.known(draft.file, draft.plan.rules.rulebook)
        report = without_known(report, draft.text, accepted, reworded=True)
    return without_known(report, draft.text, known, reworded=False)


def absolute(path: str) -> Path:
    return Path(in_true_case(os.path.abspath(path)))  # noqa: PTH100 - a link's own place decides its settings
