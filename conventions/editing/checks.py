"""What the admin's forms would refuse, for a value that comes by another door. Each reason starts with its key."""

import re
from collections.abc import Iterator
from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db.models import Model
from django.utils import translation

from conventions import selectors
from conventions.editing import rows
from conventions.validators import validate_id
from reviews.text import storable
from validator import examples
from validator.catalogue import shipped_form
from validator.catalogue.reading import at
from validator.language import Text, unknown_name
from validator.rulebook import Convention, Entry

_UNSTORABLE = Text("含有 NUL 或不完整的 Unicode 字符。", "It holds a NUL, or half of a Unicode surrogate pair.")
_BLANK = Text("不能为空。", "It cannot be empty.")


def refusals(entry: Entry, pk: int | None) -> list[Text]:
    """Why the row with this primary key, or a new one, cannot hold the entry."""
    reasons = [*_of_row("", rows.model_for(entry), rows.columns(entry)), *_of_ids(entry, pk)]
    for key, model, columns in rows.parts(entry):
        reasons += _of_row(f"{key}.", model, columns)
    if isinstance(entry, Convention):
        return reasons or _of_check(entry)
    found = selectors.conventions_named(entry.conventions)
    unknown = (unknown_name(Text("约定", "convention"), id, ()) for id in entry.conventions if id not in found)
    return reasons + [at("conventions", reason) for reason in unknown]


def _of_check(entry: Convention) -> list[Text]:
    shipped = shipped_form(entry) or entry
    misshapen = [at("parameters", reason) for reason in examples.misshapen(entry.parameters, shipped.parameters)]
    return misshapen or examples.refusals(entry)


def _of_ids(entry: Entry, pk: int | None) -> Iterator[Text]:
    owners = rows.owners_of_ids(entry, pk)
    for key, id in (("id", entry.id), *(("former_ids", id) for id in entry.former_ids)):
        if (owner := owners.get(id)) == id:
            yield at(key, Text(f"{id} 已被另一个条目使用。", f"Another entry has the id {id}."))
        elif owner:
            yield at(key, Text(f"{id} 是 {owner} 的曾用标识。", f"{id} is a former id of {owner}."))
        elif key == "former_ids":
            try:
                validate_id(id)
            except ValidationError as error:
                yield at(key, _in_both_languages(error))


def _of_row(prefix: str, model: type[Model], columns: rows.Columns) -> Iterator[Text]:
    row, faults = model(**columns), {name: _of_value(model, name, value) for name, value in columns.items()}
    skipped = {field.name for field in model._meta.fields if field.name not in columns or faults[field.name]}
    yield from (at(prefix + _key(name), fault) for name, fault in faults.items() if fault)
    try:
        row.clean_fields(skipped)
        if not prefix and not any(faults.values()):
            row.validate_constraints()
    except ValidationError as errors:
        for name, found in errors.error_dict.items():
            yield from (at(prefix + _key(name), _in_both_languages(error)) for error in found)


def _of_value(model: type[Model], name: str, value: Any) -> Text | None:
    """What a form's field checks and a model's does not."""
    field: Any = model._meta.get_field(name)
    if any(
        isinstance(text, str) and storable(text) != text for text in (value if isinstance(value, list) else [value])
    ):
        return _UNSTORABLE
    if not field.blank and (value == [] or (name.endswith(("_zh", "_en")) and not value.strip())):
        return _BLANK
    if isinstance(value, str) and len(value) > (limit := field.max_length or len(value)):
        return Text(f"最多 {limit} 个字符。", f"It may have at most {limit} characters.")
    return None


def _key(column: str) -> str:
    return {"slug": "id", NON_FIELD_ERRORS: ""}.get(column, re.sub(r"_(zh|en)$", r".\1", column))


def _in_both_languages(error: ValidationError) -> Text:
    said = []
    for language in ("zh-hans", "en"):
        with translation.override(language):
            said.append(" ".join(error.messages))
    return Text(*said)
