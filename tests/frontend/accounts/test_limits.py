from datetime import timedelta
from ipaddress import ip_network
from time import time
from types import SimpleNamespace

import pytest
from allauth.core.internal import ratelimit
from django.core.cache import cache
from django.test import Client
from django.utils import timezone

from frontend.models import AccountCount
from jobs import recovery
from tests.frontend.accounts.people import PASSWORD, sign_in, who

PROXY, HOME, HOTEL = "10.0.0.1", "198.51.100.7", "198.51.100.8"
WRONG, LIMITED = "password is wrong", "Too many failed sign-ins"


@pytest.fixture(autouse=True)
def behind_a_proxy(settings, db):
    settings.TRUSTED_PROXIES = [ip_network(PROXY)]


def browser_at(hops, peer=PROXY):
    return Client(REMOTE_ADDR=peer, headers={"Accept-Language": "en", "X-Forwarded-For": hops})


def gets_in(address, name="writer"):
    browser = browser_at(address)
    sign_in(browser, name, PASSWORD)
    return who(browser) == "writer"


def guess(hops, name="writer", peer=PROXY):
    return sign_in(browser_at(hops, peer), name, "a guess").text


@pytest.mark.parametrize(
    "origin",
    [
        lambda number: {"hops": f"192.0.2.{number}, 203.0.113.1"},
        lambda number: {"hops": f"192.0.2.{number}", "peer": "203.0.113.1"},
        lambda number: {"hops": f"2001:db8::{number}"},
    ],
    ids=["forged through the proxy", "forged past it", "one /64"],
)
def test_one_guesser_is_stopped_and_keeps_nobody_out(writer, origin):
    spellings = ["writer", "WRITER", "wrıter", "ｗriter"] * 6
    answers = [guess(name=name, **origin(number)) for number, name in enumerate(spellings)]
    assert [WRONG in answer for answer in answers] == [True] * 10 + [False] * 14
    assert "10 in 5 min for one username from one IP address" in answers[-1]
    assert gets_in(HOTEL)


def test_many_guessers_are_stopped_and_the_owner_gets_in_from_where_they_did_before(writer):
    assert gets_in(HOME)
    assert all(WRONG in guess(f"192.0.2.{number}") for number in range(20))
    assert "20 in 5 min for one username" in guess("192.0.2.99")
    assert (gets_in(HOME), gets_in(HOTEL)) == (True, False)
    AccountCount.objects.filter(expires_at__lte=timezone.now() + timedelta(minutes=5)).update(expires_at=timezone.now())
    assert gets_in(HOTEL)


def test_an_account_with_a_like_name_earns_no_exemption(writer, django_user_model, settings):
    settings.ACCOUNT_RATE_LIMITS = {**settings.ACCOUNT_RATE_LIMITS, "login_failed_anywhere": "1/5m/key"}
    django_user_model.objects.create_user("wrıter", password=PASSWORD)
    assert sign_in(browser_at(HOTEL), "wrıter").status_code == 302
    assert WRONG in guess(HOME)
    assert LIMITED in guess(HOTEL)


def test_one_address_cannot_try_every_name(settings):
    settings.ACCOUNT_RATE_LIMITS = {**settings.ACCOUNT_RATE_LIMITS, "login_failed": "3/60m/ip,10/5m/key"}
    assert [WRONG in guess(HOTEL, name) for name in "abcd"] == [True, True, True, False]
    assert WRONG in guess(HOME, "d")


def test_the_counts_are_rows_that_name_nobody_and_need_no_redis(writer, settings):
    # A port that is the tests' own, and never listens.
    settings.REDIS_URL = settings.GITHUB_API_URL.replace("http", "redis")
    assert [WRONG in guess(HOME) for _time in range(11)] == [True] * 10 + [False]
    stored = str(list(AccountCount.objects.values()))
    assert (HOME in stored, "writer" in stored) == (False, False)
    AccountCount.objects.all().delete()
    assert WRONG in guess(HOME)


def test_a_sign_in_waits_out_the_lock_of_a_killed_process(writer, monkeypatch):
    waited = []

    def sleep(seconds):
        waited.append(1)
        if sum(waited) > ratelimit.CACHE_LOCK_TIMEOUT:
            AccountCount.objects.update(expires_at=timezone.now())

    with monkeypatch.context() as dying:
        dying.setattr(cache, "delete", lambda key: False)
        dying.setattr(ratelimit, "CACHE_LOCK_WAIT_TIMEOUT", 0)
        guess(HOME)
    AccountCount.objects.update(expires_at=timezone.now() + timedelta(days=1))
    monkeypatch.setattr(ratelimit, "time", SimpleNamespace(time=time, monotonic=lambda: sum(waited), sleep=sleep))
    assert gets_in(HOME)
    assert sum(waited) > ratelimit.CACHE_LOCK_TIMEOUT


def test_a_lock_is_one_holders_until_it_expires_and_a_sweep_forgets_it():
    assert [cache.add("lock", 1, 600), cache.add("lock", 2, 600), cache.get("lock")] == [True, False, 1]
    AccountCount.objects.update(expires_at=timezone.now())
    assert [cache.get("lock"), cache.add("lock", 3, 600)] == [None, True]
    cache.set("old", 4, -1)
    recovery.sweep()
    assert [row.value for row in AccountCount.objects.all()] == [3]
