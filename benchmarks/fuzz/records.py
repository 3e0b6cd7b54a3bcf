"""What is run on review threads, diffs and rulebooks, with what must hold of the result."""

import io
import json
from collections.abc import Iterable
from dataclasses import fields, is_dataclass
from datetime import UTC, datetime

from reviews.pulls import patches
from reviews.records import Record
from reviews.sources import events, files
from reviews.sources.fields import Fields
from reviews.text import storable
from validator.source import hunk
from validator.wire import from_wire, to_wire

_BIGINT = 2**63
# Storing mends these itself.
_FREE_TEXT = {"title", "body", "path", "hunk", "login", "url", "zh", "en"}


def read_saved_page(text: str) -> None:
    _hold_storable(files.read(io.BytesIO(text.encode(errors="surrogatepass")), repository="example/tools"))


def read_export(text: str) -> None:
    read_file(text.encode(errors="surrogatepass"))


def read_file(data: bytes) -> None:
    _hold_storable(files.read(io.BytesIO(data)))


def read_webhook(text: str) -> None:
    try:
        payload = json.loads(text)
    except (ValueError, RecursionError):
        return  # The view refuses it.
    sent = Fields(payload)
    _hold_storable(events.facts(events.event_of(sent), sent))
    events.is_revision(sent)


def _hold_storable(records: Iterable[Record]) -> None:
    for record in records:
        _hold_value(record)


def _hold_value(value: object) -> None:
    """Both databases take it."""
    if is_dataclass(value):
        for field in fields(value):
            if field.name not in _FREE_TEXT:
                _hold_value(getattr(value, field.name))
    elif isinstance(value, str):
        assert storable(value) == value, "a record holds NUL or half a surrogate pair"
    elif isinstance(value, int):
        assert -_BIGINT <= value < _BIGINT, "a record holds too large a number"
    elif isinstance(value, datetime):
        value.astimezone(UTC)


def read_diff(text: str) -> None:
    patch = patches.parse(text)
    assert all(1 <= first <= last for first, last in patch.added + patch.hunks), "a span of lines is backwards"
    patches.renumbered(patch.added, patch.added_text)
    if hunk.is_diff(text):
        assert len(hunk.new_side(text)) == len(text), "the new side moved the offsets"


def read_rulebook(text: str) -> None:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        return  # The client refuses it.
    json.dumps(to_wire(from_wire(data)[0]))
