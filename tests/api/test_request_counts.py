import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from api import request_counts
from api.request_counts import InMemory, InRedis
from tests.production import Redis


@pytest.fixture
def clock(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(request_counts, "monotonic", lambda: now[0])
    return now


@pytest.fixture
def redis(tmp_path, monkeypatch):
    # Or a busy machine would look like an outage.
    monkeypatch.setattr(request_counts, "REDIS_TIMEOUT_SECONDS", 60)
    server = Redis(tmp_path)
    server.start()
    yield server
    if server.process.poll() is None:
        server.kill()


def test_a_minute_begins_with_the_first_request(clock):
    counts = InMemory()
    assert counts.add("a") == (1, 60)
    clock[0] = 45
    assert [counts.add("a"), counts.add("b")] == [(2, 15), (1, 60)]
    clock[0] = 60
    assert [counts.add("b"), counts.add("a")] == [(2, 45), (1, 60)]


def test_memory_is_bounded(clock, monkeypatch):
    monkeypatch.setattr(request_counts, "MAX_CLIENTS_IN_MEMORY", 2)
    counts = InMemory()
    assert [counts.add(client).requests for client in "abacba"] == [1, 1, 2, 1, 2, 1]


def test_processes_share_one_count_and_lose_no_request(redis):
    # With an option that only Celery knows.
    processes = [InRedis(redis.url), InRedis(f"{redis.url}?visibility_timeout=5")]
    with ThreadPoolExecutor(4) as pool:
        counts = list(pool.map(lambda process: process.add("a"), processes * 50))
    assert sorted(count.requests for count in counts) == list(range(1, 101))
    assert all(0 < count.seconds_left <= 60 for count in counts)


def test_without_redis_a_process_goes_on_from_its_own_count_and_then_returns(redis, clock, caplog):
    one, other = InRedis(redis.url), InRedis(redis.url)
    assert [process.add("a").requests for process in (one, other, one)] == [1, 2, 3]
    redis.kill()
    assert one.add("a").requests == 3
    clock[0] += request_counts.REDIS_RETRY_SECONDS
    assert one.add("a").requests == 4
    redis.start()
    assert one.add("a").requests == 5
    clock[0] += request_counts.REDIS_RETRY_SECONDS
    assert [process.add("a").requests for process in (one, other, one)] == [1, 2, 3]
    assert len(caplog.messages) == 1


def test_a_redis_that_hangs_is_waited_for_once(clock):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        counts = InRedis(f"redis://127.0.0.1:{silent.getsockname()[1]}")
        assert [counts.add("a").requests for _request in range(3)] == [1, 2, 3]
        silent.accept()[0].close()
        silent.setblocking(False)
        with pytest.raises(BlockingIOError):
            silent.accept()
