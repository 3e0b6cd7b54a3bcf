"""One request to a server, bounded in time and size. No redirect is followed, so a token goes nowhere else."""

import threading
import time
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

import httpx

from precedent.remote import failures
from precedent.remote.addresses import is_loopback
from precedent.remote.answers import Answer, RemoteError, cut_short
from precedent.remote.servers import Server
from reviews.connecting import client_for
from validator.language import InputError

MAX_BYTES = 32 * 1024 * 1024
BODY_SECONDS = 30


@dataclass(frozen=True)
class Call:
    """`path` is under /api/v1/. With a `body` it is a POST. The answer must begin within `patience` seconds."""

    path: str
    headers: dict[str, str]
    patience: float
    body: Any = None


def ask(server: Server, call: Call) -> Answer:
    """Raises RemoteError unless the status is 2xx or 304."""
    begun, result = threading.Event(), Future[Answer]()

    def exchange() -> None:
        try:
            result.set_result(_exchange(server, call, begun))
        except Exception as error:
            result.set_exception(error)
        begun.set()

    # httpx's own limits are for each read, and do not cover looking up a name.
    threading.Thread(target=exchange, daemon=True).start()
    try:
        if not begun.wait(call.patience):
            raise failures.too_slow(call.patience)
        answer = result.result(BODY_SECONDS)
    except TimeoutError:
        raise failures.too_slow(BODY_SECONDS) from None
    if not (200 <= answer.status < 300 or answer.status == 304):
        raise failures.refusal(server, answer)
    return answer


def _exchange(server: Server, call: Call, begun: threading.Event) -> Answer:
    headers = {"Accept": "application/json", "Accept-Encoding": "gzip", "User-Agent": "precedent", **call.headers}
    if server.token:
        headers["Authorization"] = f"Token {server.token}"
    method, url = "GET" if call.body is None else "POST", f"{server.address}/api/v1/{call.path}"
    try:
        with _client(server, call) as client, client.stream(method, url, headers=headers, json=call.body) as response:
            begun.set()
            return Answer(response.status_code, dict(response.headers), _body(response))
    except httpx.TimeoutException:
        raise failures.too_slow(BODY_SECONDS if begun.is_set() else call.patience) from None
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise (cut_short() if begun.is_set() else failures.unreachable(server, error)) from None


def _client(server: Server, call: Call) -> httpx.Client:
    timeout = httpx.Timeout(call.patience, read=max(call.patience, BODY_SECONDS))
    try:
        # A proxy has a loopback of its own, and would see a token that was meant to stay on this machine.
        return client_for(server.address, timeout, direct=is_loopback(server.address))
    except InputError as error:
        raise RemoteError(error.reason) from None


def _body(response: httpx.Response) -> bytes:
    # Each further layer of compression would multiply what one chunk can swell to.
    if "," in response.headers.get("content-encoding", ""):
        raise cut_short()
    body, deadline = bytearray(), time.monotonic() + BODY_SECONDS
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > MAX_BYTES:
            raise failures.too_large(MAX_BYTES)
        if time.monotonic() > deadline:
            raise failures.too_slow(BODY_SECONDS)
    return bytes(body)
