import re
from ipaddress import ip_network

import httpx
import pytest
from django.contrib.auth.models import User
from django.http import HttpResponse

from precedent.proxies import behind_proxies
from tests.frontend.accounts import servers
from tests.frontend.accounts.people import PASSWORD
from tests.server.processes import serving, with_database

PROXY, CLIENT, OTHER = "10.0.0.1", "198.51.100.7", "203.0.113.9"
PUBLIC = "https://rules.example.org"


@pytest.fixture
def seen(rf, settings):
    settings.TRUSTED_PROXIES = [ip_network("10.0.0.0/24"), ip_network("fd00::/64")]
    middleware = behind_proxies(lambda request: HttpResponse())

    def see(peer, hops="", scheme=""):
        request = rf.get("/", REMOTE_ADDR=peer, headers={"X-Forwarded-For": hops, "X-Forwarded-Proto": scheme})
        middleware(request)
        return request

    return see


@pytest.mark.parametrize(
    ("peer", "hops", "client"),
    [
        (CLIENT, OTHER, CLIENT),
        (CLIENT, PROXY, CLIENT),
        (PROXY, CLIENT, CLIENT),
        (PROXY, f"{OTHER}, {CLIENT}", CLIENT),
        (PROXY, f"{OTHER},{PROXY},{CLIENT} , 10.0.0.2", CLIENT),
        (PROXY, f"junk, {CLIENT}:50123", CLIENT),
        (f"::ffff:{PROXY}", f"::ffff:{CLIENT}", CLIENT),
        ("fd00::1", "[2001:DB8:0::7]:443", "2001:db8::7"),
        (PROXY, "fe80::7%any text", "fe80::7"),
        (PROXY, "10.0.0.3, 10.0.0.2", "10.0.0.3"),
        (PROXY, f"{OTHER}, unknown, 10.0.0.2", "10.0.0.2"),
        *((PROXY, junk, PROXY) for junk in ("", f"{OTHER},", "1.2.3", "[::1", "１.2.3.4", "\0", "9" * 9000)),
        ("", CLIENT, ""),
    ],
    ids=lambda value: ascii(value)[:50],
)
def test_the_client_is_the_rightmost_stranger(seen, peer, hops, client):
    assert seen(peer, hops).META["REMOTE_ADDR"] == client


def test_only_a_proxys_own_word_makes_a_request_secure(seen):
    assert [seen(PROXY, CLIENT, word).scheme for word in ("HTTPS", "https, http", "junk")] == ["https", "http", "http"]
    assert seen(CLIENT, PROXY, "https").scheme == "http"


def test_the_log_names_a_proxy_that_is_set_up_wrongly_but_cannot_be_flooded(seen, settings, caplog):
    settings.PUBLIC_URL = PUBLIC
    seen(PROXY, CLIENT, "https"), seen(PROXY), seen(CLIENT)
    assert caplog.messages == []
    seen(PROXY, CLIENT), seen(PROXY, OTHER)
    for number in range(50):
        seen(f"192.0.2.{number}", CLIENT, "https")
    assert caplog.messages[0] == f"The proxy at {PROXY} must send both X-Forwarded-For and X-Forwarded-Proto."
    assert re.search(r"192\.0\.2\.0.*PRECEDENT_TRUSTED_PROXIES", caplog.messages[1])
    assert len(caplog.messages) == 10


def test_the_rate_limit_follows_the_client_and_its_64(client, settings, db):
    settings.TRUSTED_PROXIES, settings.RATE_LIMIT = [ip_network(PROXY)], 1

    def status(peer, hops):
        return client.get("/check/", REMOTE_ADDR=peer, headers={"X-Forwarded-For": hops}).status_code

    assert [status(PROXY, CLIENT), status(PROXY, f"{OTHER}, {CLIENT}"), status(CLIENT, OTHER)] == [200, 429, 429]
    assert status(PROXY, OTHER) == 200
    assert [status(PROXY, f"2001:db8:0:{end}") for end in ("1::1", "1:f::2", "2::1")] == [200, 429, 200]


def test_a_visit_through_a_proxy_that_ends_tls(tmp_path):
    script = f"from {User.__module__} import User; User.objects.create_user('writer', 'w@example.test', {PASSWORD!r})"
    with_database(tmp_path, script)
    with servers.running(servers.MailServer()) as smtp:
        mail = {"PRECEDENT_SMTP_URL": f"smtp://127.0.0.1:{smtp.port}", "PRECEDENT_MAIL_FROM": "p@example.test"}
        public = {"PRECEDENT_PUBLIC_URL": PUBLIC, "PRECEDENT_TRUSTED_PROXIES": "127.0.0.1"}
        with (
            serving(tmp_path, "--no-workers", **mail, **public) as server,
            httpx.Client(base_url=server.origin, trust_env=False, timeout=60) as proxy,
        ):
            assert f"{PUBLIC}/setup/" in server.greeting
            assert proxy.get("/check/?a=b").headers["Location"] == f"{PUBLIC}/check/?a=b"
            assert [proxy.get(path).status_code for path in ("/healthz", "/metrics")] == [200, 401]

            # With the Host that nginx sends unless it is told otherwise.
            proxy.headers.update({"X-Forwarded-For": CLIENT, "X-Forwarded-Proto": "https", "Origin": PUBLIC})
            page = proxy.get("/accounts/login/?lang=en")
            assert page.headers["Strict-Transport-Security"].startswith(f"max-age={180 * 86400};")
            token = page.cookies["precedent_csrf"]
            proxy.headers.update({"Cookie": f"precedent_csrf={token}", "X-CSRFToken": token})
            assert proxy.post("/accounts/password/reset/", data={"email": "w@example.test"}).status_code == 302
            assert f"{PUBLIC}/accounts/password/reset/key/" in smtp.mails[0].get_content()

            form = {"username": "writer", "password": PASSWORD}
            assert proxy.post("/accounts/login/", data=form, headers={"Origin": "https://a.example"}).status_code == 403
            signed_in = proxy.post("/accounts/login/", data=form)
            cookies = [*page.headers.get_list("Set-Cookie"), *signed_in.headers.get_list("Set-Cookie")]
            assert {"precedent_session", "precedent_language"} < {cookie.partition("=")[0] for cookie in cookies}
            assert all("; Secure" in cookie for cookie in cookies)
