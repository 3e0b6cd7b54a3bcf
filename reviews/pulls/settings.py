"""The settings at a repository's root. A stranger may have written them, so they name no file and no server."""

import re
import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import re2
import rtoml
from pathspec import GitIgnoreSpec

from validator.language import InputError, Text
from validator.project.rules import Rules
from validator.project.settings import OWN_FILE, Settings, SettingsFile, table_in

MAX_BYTES = 64 * 1024
MAX_SECONDS = 3
_TAKEN = ("select", "ignore", "severity", "edition", "fail-on", "exclude", "overrides")
# Each compiled, with whether it takes a path in or, after a `!`, out.
_Patterns = list[tuple[Any, bool]]
_SLOW = Text(f"匹配其中的模式用时超过 {MAX_SECONDS} 秒。", f"its patterns take over {MAX_SECONDS} seconds to match.")
_BAD_PATHS = Text("exclude 和 paths 必须是合法路径模式的列表。", "exclude and paths must be lists of valid patterns.")


def holds_settings(name: str, text: str) -> bool:
    try:
        return _table(name, text) is not None
    except InputError:  # The check says what is wrong, unless the file is plainly another tool's.
        return name == OWN_FILE or "tool.precedent" in text


class RepositorySettings:
    """Everything here raises InputError for settings that cannot be used."""

    def __init__(self, name: str, text: str) -> None:
        table = {key: value for key, value in (_table(name, text) or {}).items() if key in _TAKEN}
        self._deadline = time.monotonic() + MAX_SECONDS
        self._exclude, self._table = _compiled(table.pop("exclude", [])), table
        overrides = table.pop("overrides", [])
        if not isinstance(overrides, list) or not all(isinstance(one, dict) and one.get("paths") for one in overrides):
            raise InputError(Text("每个 overrides 都要有 paths。", "each of the overrides needs paths."))
        self._overrides = [(_compiled(one["paths"]), one | {"paths": ["*"]}) for one in overrides]

    def excluded(self, paths: Iterable[str]) -> set[str]:
        return {path for path in paths if self._matches(self._exclude, path)}

    def for_each(self, paths: Iterable[str], rules: Rules) -> dict[str, Settings]:
        known: dict[tuple[int, ...], Settings] = {}
        found = {}
        for path in paths:
            which = tuple(at for at, (patterns, _) in enumerate(self._overrides) if self._matches(patterns, path))
            if which not in known:
                table = self._table | {"overrides": [self._overrides[at][1] for at in which]}
                own = SettingsFile(Path(), table, lambda _server: rules)
                known[which] = own.settings_for(Path("file")) or Settings()
            found[path] = known[which]
        return found

    def _matches(self, patterns: _Patterns, path: str) -> bool:
        if time.monotonic() > self._deadline:
            raise InputError(_SLOW)
        return next((includes for pattern, includes in reversed(patterns) if pattern.search(path)), False)


def _table(name: str, text: str) -> Mapping[str, Any] | None:
    if len(text.encode()) > MAX_BYTES:
        raise InputError(Text(f"超过 {MAX_BYTES // 1024} KB。", f"it is over {MAX_BYTES // 1024} KB."))
    try:
        data = rtoml.loads(text)
    except ValueError as error:
        raise InputError(Text("不是合法的 TOML。", "it is not valid TOML.")) from error
    return table_in(name, data)


def _compiled(lines: object) -> _Patterns:
    """For RE2: `re` could take hours over a pattern of many stars."""
    if not isinstance(lines, list) or not all(isinstance(line, str) for line in lines):
        raise InputError(_BAD_PATHS)
    options = re2.Options()
    options.log_errors = False
    try:
        patterns = GitIgnoreSpec.from_lines(lines).patterns
        return [(re2.compile(one.regex.pattern, options), bool(one.include)) for one in patterns if one.regex]
    except (ValueError, re.error, re2.error) as error:
        raise InputError(_BAD_PATHS) from error
