"""A record as text or as JSON. Both say the same, and in neither can a value begin a line of its own."""

import json
import logging
import re
import traceback
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from jobs import log_context
from precedent.logs import tracebacks
from precedent.logs.redaction import Redactor

LONGEST_MESSAGE = 4000
_PLAIN_VALUE = re.compile(r"[\w.:/@+-]*")


class _Format(logging.Formatter):
    def __init__(self, secrets: Iterable[str] = (), *, quotes_errors: bool = False) -> None:
        super().__init__()
        self._redact, self._quotes_errors = Redactor(secrets), quotes_errors

    def message(self, record: logging.LogRecord) -> str:
        message = self._redact(record.getMessage()).rstrip()
        return message if len(message) <= LONGEST_MESSAGE else f"{message[:LONGEST_MESSAGE]}…"

    def fields(self, record: logging.LogRecord) -> dict[str, Any]:
        """`extra={"fields": ...}` is for numbers and names of our own, and is not searched for secrets."""
        fields = {**log_context.current(), **getattr(record, "fields", {})}
        # Django reports some responses only once they have left every middleware.
        if request_id := getattr(getattr(record, "request", None), "id", None):
            fields.setdefault("request_id", request_id)
        return {name: value for name, value in fields.items() if value is not None}

    def traceback(self, record: logging.LogRecord) -> str:
        error = record.exc_info[1] if record.exc_info else None
        if error is None:
            return ""
        # Only a request or a job has a draft in hand.
        if log_context.current() and not self._quotes_errors:
            return self._redact(tracebacks.discreet(error))
        return self._redact("".join(traceback.format_exception(error)).rstrip())


class TextFormat(_Format):
    def format(self, record: logging.LogRecord) -> str:
        fields = "".join(f" {name}={_quoted(str(value))}" for name, value in self.fields(record).items())
        head = f"{self.formatTime(record)} {record.levelname} {record.name}: {self.message(record)}{fields}"
        below = self.traceback(record)
        return "\n  ".join(map(_escaped, [head, *below.split("\n")] if below else [head]))


class JSONFormat(_Format):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": self.message(record),
            **self.fields(record),
        }
        if below := self.traceback(record):
            line["traceback"] = below
        return json.dumps(line, default=str)


FORMATS = {"text": TextFormat, "json": JSONFormat}


def _quoted(value: str) -> str:
    return value if _PLAIN_VALUE.fullmatch(value) else json.dumps(value)


def _escaped(line: str) -> str:
    """Line breaks of every kind, and what a terminal would obey."""
    return line if line.isprintable() else "".join(one if one.isprintable() else ascii(one)[1:-1] for one in line)
