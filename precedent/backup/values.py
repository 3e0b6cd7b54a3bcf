"""A table's rows in the form that they have in a backup, which is the same for every engine."""

import json
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.models import Field, Max, Model
from django.db.models.functions import Cast, Length

from precedent.backup.archive import Row

Conversion = Callable[[Any], Any]

_AS_THEY_ARE = (models.CharField, models.TextField, models.IntegerField, models.FloatField, models.BooleanField)
_ROWS_AT_ONCE = 100
_BINARY_BYTES_AT_ONCE = 16 * 2**20


def read(model: type[Model], fields: Sequence["Field[Any, Any]"]) -> Iterator[Row]:
    # As text, JSON's null stays apart from SQL's, and no number is rounded.
    selected: list[Any] = [
        Cast(field.attname, models.TextField()) if isinstance(field, models.JSONField) else field.attname
        for field in fields
    ]
    rows = model._base_manager.order_by(model._meta.pk.attname).values_list(*selected)
    return _converted(rows.iterator(_rows_at_once(model, fields)), [_encoder(stored_as(field)) for field in fields])


def for_database(rows: Iterable[Row], fields: Sequence["Field[Any, Any]"]) -> Iterator[Row]:
    return _converted(rows, [_decoder(stored_as(field)) for field in fields])


def stored_as(field: "Field[Any, Any]") -> "Field[Any, Any]":
    return stored_as(field.target_field) if isinstance(field, models.ForeignKey) else field


def _encoder(field: "Field[Any, Any]") -> Conversion | None:
    if isinstance(field, models.BinaryField):
        return lambda value: b64encode(value).decode()
    return None if isinstance(field, (*_AS_THEY_ARE, models.JSONField)) else str


def _decoder(field: "Field[Any, Any]") -> Conversion | None:
    connection = connections[DEFAULT_DB_ALIAS]
    if isinstance(field, models.JSONField):
        # SQLite compares JSON as text, so it must be spelled as Django spells it.
        return (lambda text: json.dumps(json.loads(text))) if connection.vendor == "sqlite" else None
    if isinstance(field, models.BinaryField):
        return field.to_python
    if isinstance(field, _AS_THEY_ARE):
        return None
    return lambda text: field.get_db_prep_value(field.to_python(text), connection, prepared=True)


def _converted(rows: Iterable[Sequence[Any]], conversions: Sequence[Conversion | None]) -> Iterator[Row]:
    needed = [(place, convert) for place, convert in enumerate(conversions) if convert]
    for row in map(list, rows):
        for place, convert in needed:
            if row[place] is not None:
                row[place] = convert(row[place])
        yield row


def _rows_at_once(model: type[Model], fields: Sequence["Field[Any, Any]"]) -> int:
    """An upload that waits for a worker is one very large value."""
    longest = {f"longest_{one.name}": Max(Length(one.name)) for one in fields if isinstance(one, models.BinaryField)}
    size = sum(filter(None, model._base_manager.aggregate(**longest).values())) if longest else 0
    return max(1, min(_ROWS_AT_ONCE, _BINARY_BYTES_AT_ONCE // max(size, 1)))
