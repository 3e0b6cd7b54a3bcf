"""Counting each client's requests in a minute that begins with its first. A count costs the same at any limit."""

import logging
import threading
from collections import OrderedDict
from functools import cache
from time import monotonic
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

logger = logging.getLogger(__name__)

WINDOW_SECONDS = 60
MAX_CLIENTS_IN_MEMORY = 100_000
REDIS_TIMEOUT_SECONDS = 0.25
REDIS_RETRY_SECONDS = 5


class Count(NamedTuple):
    requests: int
    seconds_left: float


class InMemory:
    def __init__(self) -> None:
        self._turn = threading.Lock()
        # For each client, its requests and when its minute ends. The earliest end is first.
        self._windows: OrderedDict[str, tuple[int, float]] = OrderedDict()

    def add(self, client: str) -> Count:
        with self._turn:
            now = monotonic()
            while self._windows and next(iter(self._windows.values()))[1] <= now:
                self._windows.popitem(last=False)
            earlier, end = self._windows.get(client, (0, now + WINDOW_SECONDS))
            self._windows[client] = earlier + 1, end
            if len(self._windows) > MAX_CLIENTS_IN_MEMORY:
                self._windows.popitem(last=False)
        return Count(earlier + 1, min(end - now, WINDOW_SECONDS))


class InRedis:
    """Shared by all processes. Each also counts for itself, and goes by that while Redis does not answer."""

    def __init__(self, url: str) -> None:
        self._redis = redis.Redis.from_url(
            _for_client(url),
            socket_timeout=REDIS_TIMEOUT_SECONDS,
            socket_connect_timeout=REDIS_TIMEOUT_SECONDS,
            retry=Retry(NoBackoff(), retries=0),
        )
        self._own = InMemory()
        self._turn = threading.Lock()
        # None while Redis answers.
        self._retry_at: float | None = None

    def add(self, client: str) -> Count:
        own = self._own.add(client)
        if not self._may_ask():
            return own
        try:
            shared = self._add_shared(f"precedent:requests:{client}")
        except redis.RedisError as error:
            if self._retry_at is None:
                logger.warning("Until Redis answers, each process counts its own requests (%s).", type(error).__name__)
            self._retry_at = monotonic() + REDIS_RETRY_SECONDS
            return own
        self._retry_at = None
        return shared

    def _may_ask(self) -> bool:
        """During an outage, one request in every few seconds finds out whether it is over. The rest do not wait."""
        with self._turn:
            if (retry_at := self._retry_at) is None:
                return True
            if is_due := monotonic() >= retry_at:
                self._retry_at = monotonic() + REDIS_RETRY_SECONDS
            return is_due

    def _add_shared(self, key: str) -> Count:
        together = self._redis.pipeline(transaction=True)
        together.set(key, 0, nx=True, ex=WINDOW_SECONDS)
        together.incr(key)
        together.pttl(key)
        _is_first, requests, milliseconds = together.execute()
        return Count(requests, milliseconds / 1000)


def _for_client(url: str) -> str:
    """The URL is written for Celery, whose options the client would refuse. Only those of TLS matter here."""
    parts = urlsplit(url)
    tls = {
        name: value for name, value in parse_qsl(parts.query) if name.startswith("ssl_") and parts.scheme == "rediss"
    }
    if "ssl_cert_reqs" in tls:
        tls["ssl_cert_reqs"] = tls["ssl_cert_reqs"].removeprefix("CERT_").lower()
    return parts._replace(query=urlencode(tls)).geturl()


@cache
def counter(redis_url: str) -> InMemory | InRedis:
    return InRedis(redis_url) if redis_url else InMemory()
