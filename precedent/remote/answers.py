"""What a server answered, and the error for an answer that is of no use."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from validator.language import InputError, Text


class RemoteError(InputError):
    """`may_pass` if asking again later could help, after `retry_after` seconds where the server said so."""

    def __init__(self, reason: Text, may_pass: bool = False, status: int = 0, retry_after: int | None = None) -> None:
        super().__init__(reason)
        self.may_pass, self.status, self.retry_after = may_pass, status, retry_after


class NotConnected(RemoteError):
    """No connection was made, so the server has nothing of the request."""


class Answer(NamedTuple):
    status: int
    # By their names in lower case.
    headers: Mapping[str, str]
    body: bytes


def cut_short() -> RemoteError:
    return RemoteError(Text("回答不完整或已损坏。", "The answer is cut short or damaged."), may_pass=True)


def parsed(body: bytes) -> Any:
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        pass
    start = body[:1000].lstrip(b"\xef\xbb\xbf \t\r\n")[:1]
    if start == b"<":
        raise RemoteError(
            Text(
                "回答是网页而不是 JSON：可能是登录页、代理的页面，或者地址有误。",
                "The answer is a web page and not JSON: a login page, a proxy's page, or the wrong address.",
            )
        )
    if start in (b"{", b""):
        raise cut_short()
    raise RemoteError(Text("回答不是 JSON。", "The answer is not JSON."))
