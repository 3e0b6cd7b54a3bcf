"""What every line logged by this thread says about its request or job. It is down here so that both can set it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from types import MappingProxyType

_fields: ContextVar[Mapping[str, object]] = ContextVar("log_fields", default=MappingProxyType({}))


@contextmanager
def bound(**fields: object) -> Iterator[None]:
    outer = _fields.set({**_fields.get(), **fields})
    try:
        yield
    finally:
        _fields.reset(outer)


def current() -> Mapping[str, object]:
    return _fields.get()


def origin() -> dict[str, object]:
    """For a new job's arguments: the request that led to it, directly or through other jobs."""
    request_id = current().get("request_id")
    return {"request_id": request_id} if request_id else {}
