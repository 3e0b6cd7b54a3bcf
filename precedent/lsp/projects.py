"""Checking a buffer as `precedent check` would check its file."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from precedent.lsp.buffer import Buffer
from precedent.lsp.places import has_known_suffix, label_of, path_of
from precedent.lsp.watching import Watch, WatchedFiles
from validator.file_types import is_other_source
from validator.language import InputError, Text
from validator.project.checker import Checker, absolute
from validator.project.plan import Request, posix
from validator.project.settings import FILE_NAMES
from validator.report import Report
from validator.rulebook import Rulebook

_INSTALLED = ("node_modules", "site-packages", "dist-packages")


@dataclass(frozen=True)
class Regime:
    """What one buffer is held to."""

    path: str
    rulebook: Rulebook
    # All that there is to say of a text, before repeated faults are gathered.
    examine: Callable[[str], Report]
    # A text as saved, with the safe fixes applied.
    mend: Callable[[str], str]
    # A convention's page on the team's server, if there is one.
    page_of: Callable[[str], str | None]


class Projects:
    """It remembers settings and neighbours, and is replaced once either watch sees a change."""

    def __init__(self, request: Request, root: Path) -> None:
        files = WatchedFiles()
        self.settings, self.neighbours = Watch(), files.watch
        self._request, self._root = request, root
        self._checker = Checker(request, files)
        self._regimes: dict[tuple[str, str], Regime | None] = {}

    def regime_for(self, buffer: Buffer) -> Regime | None:
        """None for a buffer that is left alone. Raises for bad settings."""
        key = buffer.uri, buffer.language_id
        if key not in self._regimes:
            file = self._file_of(buffer)
            self._regimes[key] = self._regime(file) if file else None
        return self._regimes[key]

    def _file_of(self, buffer: Buffer) -> Path | None:
        """A buffer that is no file stands in the workspace's folder, and takes its settings."""
        if not (path := path_of(buffer.uri)):
            return self._root / label_of(buffer.uri, buffer.language_id)
        # An editor also opens logs, commit messages and libraries, which nobody would give to `precedent check`.
        file = absolute(path)
        is_draft = has_known_suffix(file.name) or is_other_source(posix(file))
        return file if is_draft and not self._is_installed(file) else None

    def _is_installed(self, file: Path) -> bool:
        folders = (folder for folder in file.parents if not self._root.is_relative_to(folder))
        return any(one.name in _INSTALLED or os.path.exists(one / "pyvenv.cfg") for one in folders)  # noqa: PTH110

    def _regime(self, file: Path) -> Regime | None:
        path, checker = str(file), self._checker
        for folder in file.parents:
            for name in FILE_NAMES:
                self.settings.file(folder / name)
        try:
            plan = checker.plan(path)
        except InputError:  # The fault may lie in a file that the settings name.
            self.settings.add(path, partial(_fault, self._request, path))
            raise
        if not plan:
            return None
        for named in filter(None, (plan.settings.baseline, plan.settings.signatures)):
            self.settings.file(named)
        return Regime(
            path,
            plan.rulebook,
            partial(checker.examine_text, path),
            lambda saved: checker.mend_text(path, saved)[0],
            plan.rules.page,
        )


def _fault(request: Request, path: str) -> Text | None:
    try:
        Checker(request).plan(path)
    except InputError as error:
        return error.reason
    return None
