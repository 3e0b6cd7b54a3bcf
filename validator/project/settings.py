"""A checkout's settings: the nearest precedent.toml, or [tool.precedent] in the nearest pyproject.toml that has it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import rtoml

from validator.language import InputError, Text, unknown_name
from validator.project.repository import NAME
from validator.project.rules import Rules
from validator.reading import read_file
from validator.rulebook import Rulebook, Severity, Status

EDITIONS = ("2024", "2025")
OWN_FILE = "precedent.toml"
FILE_NAMES = (OWN_FILE, "pyproject.toml")
_PER_PATH = ("select", "ignore", "severity", "edition")
PATH_SETTINGS = ("baseline", "signatures", "paddle-source")
# From the `server` of a file's settings, or None where they name none.
RulesFor = Callable[[str | None], Rules]
_Built = TypeVar("_Built")
_TYPE_NAMES: dict[type, Text] = {
    str: Text("字符串", "a string"),
    list: Text("列表", "a list"),
    dict: Text("表", "a table"),
}


@dataclass(frozen=True)
class Settings:
    """What holds for one file. With no `select`, every convention in force is checked."""

    select: frozenset[str] | None = None
    ignore: frozenset[str] = frozenset()
    severity: tuple[tuple[str, Severity], ...] = ()
    edition: str | None = None
    fail_on: Severity = Severity.WARNING
    baseline: Path | None = None
    signatures: Path | None = None
    paddle_source: Path | None = None
    server: str | None = None
    repository: str | None = None

    def amended(self, select: frozenset[str] | None, ignore: frozenset[str], edition: str | None) -> "Settings":
        """A new selection starts afresh, without what was ignored before it."""
        base = self if select is None else replace(self, select=select, ignore=frozenset())
        return replace(base, ignore=base.ignore | ignore, edition=edition or self.edition)

    def applied_to(self, rulebook: Rulebook) -> Rulebook:
        """Naming a convention that is only proposed turns it on."""
        severities, chosen = dict(self.severity), []
        for convention in rulebook.conventions:
            if convention.id in self.ignore or (self.select is not None and convention.id not in self.select):
                continue
            if convention.id in severities:
                convention = replace(convention, severity=severities[convention.id])
            if self.select is not None and convention.status is Status.PROPOSED:
                convention = replace(convention, status=Status.ACTIVE)
            chosen.append(convention)
        return replace(rulebook, conventions=tuple(chosen))


def convention_ids(patterns: Iterable[str], rulebook: Rulebook, is_whole: bool = True) -> frozenset[str]:
    """The ids that these name, or once did. A pattern such as `api-*` names only conventions that are in force."""
    ids: set[str] = set()
    for pattern in patterns:
        aliases = chain(rulebook.by_id.items(), rulebook.by_former_id.items())
        in_force = (one.id for alias, one in aliases if one.in_force and fnmatchcase(alias, pattern))
        named = [exact.id] if (exact := rulebook.convention(pattern)) else list(in_force)
        if not named and is_whole:
            raise InputError(unknown_name(Text("约定", "convention"), pattern, rulebook.by_id))
        ids.update(named)
    return frozenset(ids)


class SettingsFile:
    def __init__(self, folder: Path, table: Mapping[str, Any], rules_for: RulesFor) -> None:
        _expect_keys(table, (*_PER_PATH, *PATH_SETTINGS, "fail-on", "exclude", "overrides", "server", "repository"))
        self.server, repository = _typed(table, "server", str, "") or None, _typed(table, "repository", str, None)
        if repository is not None and not NAME.fullmatch(repository):
            raise InputError(Text("repository 须写成 OWNER/NAME。", "repository must be written as OWNER/NAME."))
        self.folder, self.rules = folder, rules_for(self.server)
        baseline, signatures, source = (self._file(table, key) for key in PATH_SETTINGS)
        fail_on = Severity(_choice(table.get("fail-on", Severity.WARNING), "fail-on", Severity))
        whole = Settings(fail_on=fail_on, baseline=baseline, signatures=signatures, paddle_source=source)
        self._base = self._amendment(table)(replace(whole, server=self.server, repository=repository))
        self._is_excluded = _matcher(_strings(table, "exclude"))
        self._overrides = []
        for override in _typed(table, "overrides", list, []):
            if not isinstance(override, dict) or not override.get("paths"):
                raise InputError(Text("每个 overrides 都要有 paths。", "each of the overrides needs paths."))
            _expect_keys(override, (*_PER_PATH, "paths"))
            self._overrides.append((_matcher(_strings(override, "paths")), self._amendment(override)))

    def settings_for(self, file: Path) -> Settings | None:
        """None for a file that is excluded."""
        inside = file.relative_to(self.folder).as_posix() if file.is_relative_to(self.folder) else file.name
        if self._is_excluded(inside):
            return None
        settings = self._base
        for matches, amend in self._overrides:
            if matches(inside):
                settings = amend(settings)
        return settings

    def _file(self, table: Mapping[str, Any], key: str) -> Path | None:
        name = _typed(table, key, str, "")
        return (self.folder / Path(name).expanduser()).resolve() if name else None

    def _ids(self, patterns: Iterable[str]) -> frozenset[str]:
        return convention_ids(patterns, self.rules.rulebook, self.rules.is_whole)

    def _amendment(self, table: Mapping[str, Any]) -> Callable[[Settings], Settings]:
        select = self._ids(_strings(table, "select")) if "select" in table else None
        ignore = self._ids(_strings(table, "ignore"))
        edition = _choice(str(table["edition"]), "edition", EDITIONS) if "edition" in table else None
        severity = tuple(
            (name, Severity(_choice(level, f"severity.{pattern}", Severity)))
            for pattern, level in _typed(table, "severity", dict, {}).items()
            for name in sorted(self._ids([pattern]))
        )

        def amend(settings: Settings) -> Settings:
            return replace(settings.amended(select, ignore, edition), severity=settings.severity + severity)

        return amend


def read_settings(folder: Path, rules_for: RulesFor) -> SettingsFile | None:
    """The settings that this very folder holds."""
    return _read(folder, lambda table: SettingsFile(folder, table, rules_for))


def nearest_server(folder: Path) -> str | None:
    """The `server` of the settings that hold here. Nothing else in them needs to be right."""
    found = (_read(one, lambda table: str(_typed(table, "server", str, ""))) for one in (folder, *folder.parents))
    return next((server for server in found if server is not None), None) or None


def table_in(name: str, data: Mapping[str, Any]) -> Mapping[str, Any] | None:
    """The settings in the parsed file of that name, or None if it has none."""
    table: Mapping[str, Any] | None = _typed(_typed(data, "tool", dict, {}), "precedent", dict, None)
    return data if table is None and name == OWN_FILE else table


def _read(folder: Path, build: Callable[[Mapping[str, Any]], _Built]) -> _Built | None:
    for name in FILE_NAMES:
        path = folder / name
        try:
            if path.is_file() and (table := _table(path)) is not None:
                return build(table)
        except PermissionError:  # A folder above the checkout need not be open to its user.
            continue
        except InputError as error:
            raise InputError(Text(f"{path}：{error.reason.zh}", f"{path}: {error.reason.en}")) from error
    return None


def _table(path: Path) -> Mapping[str, Any] | None:
    text = read_file(path)
    if path.name != OWN_FILE and "precedent" not in text:
        return None
    try:
        data = rtoml.loads(text)
    except rtoml.TomlParsingError as error:
        cause = " ".join(str(error).split())
        raise InputError(Text(f"不是合法的 TOML：{cause}", f"not valid TOML: {cause}")) from error
    return table_in(path.name, data)


def _matcher(patterns: list[str]) -> Callable[[str], bool]:
    if not patterns:
        return lambda path: False
    from pathspec import GitIgnoreSpec  # Most runs have no patterns, and need not pay for the import.

    try:
        return GitIgnoreSpec.from_lines(patterns).match_file
    except ValueError as error:
        raise InputError(Text(f"路径模式有误：{error}", f"a path pattern is not valid: {error}")) from error


def _typed(table: Mapping[str, Any], key: str, kind: type, default: Any) -> Any:
    if key in table and not isinstance(table[key], kind):
        name = _TYPE_NAMES[kind]
        raise InputError(Text(f"{key} 必须是{name.zh}。", f"{key} must be {name.en}."))
    return table.get(key, default)


def _strings(table: Mapping[str, Any], key: str) -> list[str]:
    values: list[Any] = _typed(table, key, list, [])
    if not all(isinstance(value, str) for value in values):
        raise InputError(Text(f"{key} 的每一项都必须是字符串。", f"each item of {key} must be a string."))
    return values


def _choice(value: object, key: str, allowed: Iterable[str]) -> str:
    names = [str(name) for name in allowed]
    if value not in names:
        listed = ", ".join(names)
        raise InputError(
            Text(f"{key} 不能是 {value!r}，只能是 {listed}。", f"{key} is {value!r}, not one of {listed}.")
        )
    return str(value)


def _expect_keys(table: Mapping[str, Any], known: tuple[str, ...]) -> None:
    for key in table:
        if key not in known:
            raise InputError(unknown_name(Text("设置", "setting"), key, known))
