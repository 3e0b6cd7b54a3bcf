"""The entries of a rulebook that a server sent, which may be newer than this version, or wrong."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from datetime import date
from enum import EnumType
from typing import Any, TypeVar

from validator.catalogue import convention_from, dispute_from, shipped_form
from validator.catalogue.parameters import are_usable
from validator.catalogue.reading import CONVENTION, DISPUTE, JSON, TEXT, Table
from validator.checks import is_coded
from validator.language import Text, printable
from validator.pattern_rule import Pattern
from validator.patterns import regex
from validator.project import repository
from validator.rulebook import Convention, Dispute, Spec

_Entry = TypeVar("_Entry", Convention, Dispute)
_ID = regex(r"[A-Za-z0-9_-]{1,200}")
_NAME_RULES = {"former_ids": _ID, "conventions": _ID, "repository": repository.NAME}


class _Unusable(Exception):
    def __init__(self, key: str, value: Any = None) -> None:
        self.what = f"{key} {printable(repr(value[:40]))}" if isinstance(value, str) else key


class Reader:
    def __init__(self) -> None:
        self.losses: list[Text] = []
        self._skipped: list[str] = []

    def conventions(self, entries: list[Any]) -> tuple[Convention, ...]:
        return tuple(self._read(entries, self._convention))

    def disputes(self, entries: list[Any]) -> tuple[Dispute, ...]:
        return tuple(self._read(entries, lambda id, data: dispute_from(id, self._fitted(data, DISPUTE, ""))))

    def _read(self, entries: list[Any], build: Callable[[str, Any], _Entry]) -> Iterator[_Entry]:
        seen: set[str] = set()
        for number, data in enumerate(entries, 1):
            id, self._skipped = data.get("id") if isinstance(data, dict) else None, []
            name = id if isinstance(id, str) and _ID.fullmatch(id) else f"#{number}"
            try:
                if name != id or name in seen:
                    raise _Unusable("id")
                entry = build(name, data)
            except _Unusable as error:
                self.losses.append(Text(f"{name} 未采用（{error.what}）", f"{name} is left out ({error.what})"))
                continue
            if what := ", ".join(self._skipped[:3]):
                self.losses.append(Text(f"{name} 的 {what} 未采用", f"{name} goes without {what}"))
            seen.add(name)
            yield entry

    def _convention(self, id: str, data: dict[str, Any]) -> Convention:
        convention = convention_from(id, self._fitted(data, CONVENTION, ""))
        shipped = shipped_form(convention)
        # Every shipped convention has a coded check, and asking for one would import it.
        is_known = bool(convention.pattern or shipped or is_coded(convention))
        if convention.pattern:
            _require_sound(convention.pattern)
        if not is_known and data.get("check", "none") != "none" and convention.in_force:
            self.losses.append(Text(f"{id} 未检查（此版本没有它的检查）", f"{id} is not checked (no such check here)"))
        model = shipped.parameters if shipped and not convention.pattern else {}
        if not are_usable(convention, model, shipped.examples if shipped else ()):
            self.losses.append(Text(f"{id} 改用随附的参数", f"{id} falls back to the shipped parameters"))
            return replace(convention, parameters=model)
        return convention

    def _fitted(self, value: Any, shape: Any, key: str) -> Any:
        """The value without the keys that this version does not know."""
        if shape is str and isinstance(value, str):
            if (rule := _NAME_RULES.get(key)) and not rule.fullmatch(value):
                raise _Unusable(key, value)
            return value
        if isinstance(shape, Table) and isinstance(value, dict):
            return self._table(value, shape)
        if isinstance(shape, list) and isinstance(value, list):
            if isinstance(shape[0], EnumType):
                return self._choices(value, shape[0], key)
            return [self._fitted(item, shape[0], key) for item in value]
        if isinstance(shape, EnumType) and value in list(map(str, shape)):
            return value
        if shape is Spec:
            return Spec.UNWRITTEN
        if shape is date and isinstance(value, str):
            try:
                return date.fromisoformat(value)
            except ValueError:
                raise _Unusable(key, value) from None
        if type(value) is (dict if shape is JSON else shape):
            return value
        raise _Unusable(key, value)

    def _table(self, value: Mapping[str, Any], shape: Table) -> dict[str, Any]:
        table = {name: self._fitted(value.get(name), inner, name) for name, inner in shape.required.items()}
        if shape is TEXT:
            return {language: printable(text) for language, text in table.items()}
        given = (name for name in shape.optional if value.get(name) is not None)
        return table | {name: self._fitted(value[name], shape.optional[name], name) for name in given}

    def _choices(self, values: list[Any], choices: EnumType, key: str) -> list[Any]:
        names = list(map(str, choices))
        unknown = [_Unusable(key, value) for value in values if value not in names]
        if unknown and len(unknown) == len(values):
            raise unknown[0]
        self._skipped += [error.what for error in unknown]
        return [value for value in values if value in names]


def _require_sound(pattern: Pattern) -> None:
    from validator.matching.faults import excesses

    if found := excesses(pattern):
        raise _Unusable(f"pattern.{found[0][0]}")
