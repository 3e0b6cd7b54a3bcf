"""Each watched table's mark on PostgreSQL, which the triggers of migration 0006 change with every write."""

from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from django.db import connection
from django.http import HttpRequest, HttpResponseBase

Marks = Mapping[str, int]
_Handler = Callable[[HttpRequest], HttpResponseBase]


@dataclass
class _OfRequest:
    marks: Marks | None = None

    def forget_on_writing(self, execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        if not sql.startswith("SELECT"):
            self.marks = None
        return execute(sql, *rest)


_of_request: ContextVar[_OfRequest | None] = ContextVar("marks", default=None)


def current(*, afresh: bool = False) -> Marks:
    """A request reads them once, until it writes. A transaction may wait for a lock or roll back, so it always does."""
    request = _of_request.get()
    if request is None or connection.in_atomic_block:
        return _read()
    if afresh or request.marks is None:
        request.marks = _read()
    return request.marks


def _read() -> Marks:
    with connection.cursor() as cursor:
        cursor.execute("SELECT name, bit_xor(uuid_hash_extended(token, 0)) FROM conventions_change GROUP BY name")
        return dict(cursor.fetchall())


def read_once(get_response: _Handler) -> _Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        token = _of_request.set(known := _OfRequest())
        try:
            with connection.execute_wrapper(known.forget_on_writing):
                return get_response(request)
        finally:
            _of_request.reset(token)

    return middleware
