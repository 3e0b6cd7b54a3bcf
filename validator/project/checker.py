"""Checking one file of a checkout: its settings, the cache, what was known before, and fixes."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from validator.catalogue import shipped_rulebook
from validator.engine import MAX_EXAMINED, examine, shortened
from validator.files import DiskFiles, Files
from validator.fixing import mend
from validator.language import InputError, Text
from validator.neighbours import still_holds
from validator.project.baseline import Baseline
from validator.project.cache import ReportCache, stamp
from validator.project.known import Trace, traces, without_known
from validator.project.settings import Settings, SettingsFile, read_settings
from validator.project.writing import replace_file
from validator.reading import as_saved, decode, read_bytes
from validator.report import Report
from validator.rulebook import Rulebook, Severity
from validator.signatures.index import BadIndexError, load_index
from validator.surroundings import Surroundings

if TYPE_CHECKING:
    from validator.project.history import Before


@dataclass(frozen=True)
class Request:
    """What the command line asks for. It overrules the settings files."""

    select: frozenset[str] | None = None
    ignore: frozenset[str] = frozenset()
    edition: str | None = None
    fail_on: Severity | None = None
    baseline: Path | None = None
    signatures: Path | None = None
    paddle_source: Path | None = None
    diff: str | None = None
    fix: bool = False
    cache: Path | None = None
    wants_traces: bool = False

    def over(self, settings: Settings) -> Settings:
        if self.select is not None:
            settings = replace(settings, select=self.select, ignore=frozenset())
        return replace(
            settings,
            ignore=settings.ignore | self.ignore,
            edition=self.edition or settings.edition,
            fail_on=self.fail_on or settings.fail_on,
            baseline=None if self.wants_traces else self.baseline or settings.baseline,
            signatures=self.signatures or settings.signatures,
            paddle_source=self.paddle_source or settings.paddle_source,
        )


@dataclass(slots=True)
class Outcome:
    """`lines` has the text of each line with a finding; `traces` and `checked` are for writing a baseline."""

    report: Report
    fails: bool = False
    fixed: int = 0
    lines: dict[int, str] = field(default_factory=dict)
    traces: Sequence[Trace] = ()
    checked: frozenset[str] = frozenset()


@dataclass(frozen=True)
class _Plan:
    """What files with the same settings share."""

    settings: Settings
    rulebook: Rulebook
    baseline: Baseline | None
    cache_key: str | None


class Checker:
    def __init__(self, request: Request) -> None:
        self.request = request
        self._files = DiskFiles()
        self._cache = ReportCache(request.cache) if request.cache else None
        self._settings_files: dict[Path, SettingsFile | None] = {}
        self._plans: dict[Settings, _Plan] = {}
        self._checkouts: dict[Path, Before] = {}
        self._located: dict[str, tuple[Path, _Plan | None]] = {}

    def prepare(self, path: str) -> bool:
        """Whether the file is to be checked. Raises for a fault that is not the file's own, such as bad settings."""
        file, plan = self._locate(path)
        if plan and self.request.diff:
            self._before(file.resolve())
        return plan is not None

    def check(self, path: str) -> Outcome:
        file, plan = self._locate(path)
        assert plan
        try:
            data = read_bytes(file)
            text = decode(data)
        except InputError as error:
            return Outcome(Report(path, errors=(error.reason,)))
        whole = self._report(path, file, text, plan)
        known = self._known_before(path, file, text, whole, plan) if self.request.diff else ()
        report, fixed = self._only_new(whole, file, text, plan, known), 0
        if self.request.fix and any(finding.fix and finding.fix.safe for finding in report.findings):
            try:
                text, fixed = self._fix(path, file, data, plan, known)
                report = self._only_new(self._report(path, file, text, plan), file, text, plan, known)
            except InputError as error:
                report = replace(report, errors=(*report.errors, error.reason))
        if self.request.wants_traces:
            checked = frozenset(plan.rulebook.by_id) if not report.errors else frozenset()
            return Outcome(Report(path, errors=report.errors), traces=traces(report, text), checked=checked)
        report = shortened(report)
        lines = text.split("\n") if report.findings else []
        return Outcome(
            report,
            any(finding.severity.reaches(plan.settings.fail_on) for finding in report.findings),
            fixed,
            {finding.region.line: lines[finding.region.line - 1] for finding in report.findings},
        )

    def close(self) -> None:
        for checkout in self._checkouts.values():
            checkout.close()

    def _locate(self, path: str) -> tuple[Path, _Plan | None]:
        if path not in self._located:
            file = absolute(path)
            self._located[path] = file, self._plan(file)
        return self._located[path]

    def _plan(self, file: Path) -> _Plan | None:
        source = self._settings_file(file.parent)
        settings = source.settings_for(file) if source else _DEFAULTS
        if settings and settings not in self._plans:
            self._plans[settings] = _new_plan(self.request.over(settings))
        return self._plans[settings] if settings else None

    def _settings_file(self, folder: Path) -> SettingsFile | None:
        if folder not in self._settings_files:
            own = read_settings(folder, shipped_rulebook())
            self._settings_files[folder] = own or (self._settings_file(folder.parent) if folder.name else None)
        return self._settings_files[folder]

    def _report(self, path: str, file: Path, text: str, plan: _Plan) -> Report:
        surroundings = _surroundings(self._files, _posix(file), plan)
        if not (self._cache and plan.cache_key):
            return examine(path, text, plan.rulebook, surroundings)
        key = self._cache.key(plan.cache_key, path, text)
        report = self._cache.get(file, key)
        if report is None or not still_holds(surroundings, report.consulted):
            report = examine(path, text, plan.rulebook, surroundings)
            if not report.errors:
                self._cache.put(file, key, report)
        return report

    def _before(self, file: Path) -> "Before":
        from validator.project.history import Before, checkout_of  # Only --diff pays for importing subprocess.

        root = checkout_of(file)
        if root not in self._checkouts:
            self._checkouts[root] = Before(root, self.request.diff or "")
        return self._checkouts[root]

    def _known_before(self, path: str, file: Path, text: str, now: Report, plan: _Plan) -> Sequence[Trace]:
        """What the file had before the change. Checking it again also catches a fault on a line that did not change."""
        if not (now.findings or now.reminders):
            return ()
        real = file.resolve()
        before, location = self._before(real), _posix(real)
        former = before.former_path(location)
        old_text = before.read(former)
        if old_text is None:
            return ()
        surroundings = _surroundings(before, former, plan)
        if (former, old_text) == (location, text) and still_holds(surroundings, now.consulted):
            return traces(now, text)
        return traces(
            examine(path if former == location else str(former), old_text, plan.rulebook, surroundings), old_text
        )

    @staticmethod
    def _only_new(report: Report, file: Path, text: str, plan: _Plan, known: Sequence[Trace]) -> Report:
        if plan.baseline:
            report = without_known(report, text, plan.baseline.known(file), reworded=True)
        return without_known(report, text, known, reworded=False)

    def _fix(self, path: str, file: Path, data: bytes, plan: _Plan, known: Sequence[Trace]) -> tuple[str, int]:
        surroundings = _surroundings(self._files, _posix(file), plan)
        # Where only new findings count, those past the limit cannot be told from old ones.
        most = MAX_EXAMINED if known or plan.baseline else None
        saved, encoding = as_saved(data)
        mended, count = mend(
            path,
            saved,
            lambda text: (
                self._only_new(examine(path, text, plan.rulebook, surroundings, most), file, text, plan, known).findings
            ),
        )
        if read_bytes(file) != data:
            raise InputError(
                Text("文件在检查期间被修改，未应用修复。", "It changed while it was checked, so nothing was fixed.")
            )
        data = mended.encode(encoding)
        text = decode(data)
        replace_file(file, data)
        return text, count


_DEFAULTS = Settings()


def absolute(path: str) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 - a link's own place decides its settings


def _posix(path: Path) -> PurePosixPath:
    return path if isinstance(path, PurePosixPath) else PurePosixPath(path.as_posix())


def _surroundings(files: Files, location: PurePosixPath, plan: _Plan) -> Surroundings:
    source = plan.settings.paddle_source
    return Surroundings(files, location, _posix(source) if source else None, plan.settings.edition)


def _require_paddle(source: Path) -> None:
    from validator.signatures.source import package_folder

    if not source.is_dir():
        raise InputError(Text(f"paddle-source 不是文件夹：{source}", f"paddle-source is not a folder: {source}"))
    if not package_folder(DiskFiles(), _posix(source)):
        raise InputError(
            Text(
                f"paddle-source 中没有 paddle 包（python/paddle/__init__.py）：{source}",
                f"paddle-source holds no paddle package (python/paddle/__init__.py): {source}",
            )
        )


def _new_plan(settings: Settings) -> _Plan:
    rulebook = settings.applied_to(shipped_rulebook())
    if settings.signatures:
        try:
            rulebook = replace(rulebook, signatures=load_index(settings.signatures))
        except BadIndexError as error:
            raise InputError(Text(f"签名索引无法使用：{error}", str(error))) from error
    if source := settings.paddle_source:
        _require_paddle(source)
    inputs = [sorted(rulebook.by_id), settings.select is None, settings.severity, settings.edition]
    inputs.append(settings.signatures and stamp(settings.signatures))
    baseline = Baseline(settings.baseline) if settings.baseline else None
    # A source tree is too large to watch for changes.
    return _Plan(settings, rulebook, baseline, None if settings.paddle_source else repr(inputs))
