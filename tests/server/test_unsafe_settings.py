import hashlib
import json
import os
import secrets
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.exceptions import ImproperlyConfigured

from precedent import environment
from tests.server import processes

ROOT = Path(__file__).parents[2]
PUBLIC = {"PRECEDENT_PUBLIC_URL": "https://rules.example.org", "PRECEDENT_TRUSTED_PROXIES": "127.0.0.1"}
# The same in every process, since it is part of the tests' ids.
STRONG = hashlib.sha256(b"strong").hexdigest()


@pytest.fixture
def given(monkeypatch):
    return lambda **variables: [monkeypatch.setenv(name, value) for name, value in variables.items()]


@pytest.mark.parametrize(
    ("value", "url", "host"),
    [
        ("HTTPS://Rules.example.org:443/", "https://rules.example.org", "rules.example.org"),
        ("https://rules.example.org:8443", "https://rules.example.org:8443", "rules.example.org"),
        ("http://[2001:db8::80]:80", "http://[2001:db8::80]", "[2001:db8::80]"),
    ],
)
def test_the_public_url_is_an_origin_whose_host_is_allowed(given, value, url, host):
    given(**PUBLIC | {"PRECEDENT_PUBLIC_URL": value})
    assert (environment.public_url(), environment.allowed_hosts()[-1]) == (url, host)


@pytest.mark.parametrize(
    "value",
    [
        *("example.org", "ftp://example.org", "https://example.org/rules", "https://keeper:hidden@example.org"),
        *(
            "https://*.example.org",
            "https://.example.org",
            "https://example.org:99999",
            "https://[1.2]",
            "https://例.org",
        ),
    ],
)
def test_a_bad_public_url(given, value):
    given(**PUBLIC | {"PRECEDENT_PUBLIC_URL": value})
    with pytest.raises(ImproperlyConfigured, match=r"^PRECEDENT_PUBLIC_URL must look like") as raised:
        environment.public_url()
    assert "hidden" not in str(raised.value)


def test_only_https_needs_a_proxy(given):
    given(PRECEDENT_PUBLIC_URL="http://rules.example.org")
    environment.refuse_unsafe()
    given(PRECEDENT_PUBLIC_URL="https://rules.example.org")
    with pytest.raises(ImproperlyConfigured, match="PRECEDENT_TRUSTED_PROXIES must name the proxy"):
        environment.public_url()


def test_proxies_are_addresses_or_networks(given):
    given(PRECEDENT_TRUSTED_PROXIES="::1, 10.0.0.0/8 FC00::/7,104.16.0.0/13")
    assert list(map(str, environment.trusted_proxies())) == ["::1/128", "10.0.0.0/8", "fc00::/7", "104.16.0.0/13"]


@pytest.mark.parametrize(
    "value", ["*", "0.0.0.0/0", "::/0", "128.0.0.0/1", "2000::/3", "nginx", "10.0.0.1/8", "10.0.0.1:80", "::ffff:a00:1"]
)
def test_a_proxy_that_is_everyone_or_no_address(given, value):
    given(PRECEDENT_TRUSTED_PROXIES=f"127.0.0.1,{value}")
    with pytest.raises(ImproperlyConfigured, match=r"^PRECEDENT_TRUSTED_PROXIES"):
        environment.trusted_proxies()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PRECEDENT_SECRET_KEY", STRONG[:49]),
        ("PRECEDENT_SECRET_KEY", "k" * 63 + "x"),
        ("PRECEDENT_SECRET_KEY", "0123456789" * 6),
        ("PRECEDENT_SECRET_KEY", f"django-insecure-{STRONG}"),
        ("PRECEDENT_WEBHOOK_SECRET", "hunter2"),
        ("PRECEDENT_WEBHOOK_SECRET", "CHANGE_ME_before_going_live"),
        ("PRECEDENT_WEBHOOK_SECRET", STRONG),
        ("PRECEDENT_METRICS_TOKEN", STRONG[:15]),
        ("PRECEDENT_ALLOWED_HOSTS", "rules.example.org,*"),
        ("PRECEDENT_GITHUB_API_URL", "http://github.example.org/api/v3"),
    ],
)
def test_an_unsafe_value_warns_and_with_a_public_url_stops_the_start(given, name, value):
    given(PRECEDENT_SECRET_KEY=STRONG, PRECEDENT_METRICS_TOKEN=secrets.token_hex(16), GH_TOKEN="a-token")
    assert list(environment.unsafe()) == []
    given(**{name: value})
    environment.refuse_unsafe()
    (warning,) = environment.unsafe()
    assert (warning.split()[0], value in warning) == (name, False)
    given(**PUBLIC)
    with pytest.raises(ImproperlyConfigured) as raised:
        environment.refuse_unsafe()
    assert str(raised.value) == warning


@pytest.mark.skipif(os.name == "nt", reason="its variables are text, and any user has a home folder")
def test_values_that_python_itself_would_stumble_over(given):
    given(PRECEDENT_SECRET_KEY=f"{STRONG}\udcff", PRECEDENT_DATA_DIR="~no-such-user/data")
    for name, read in (("PRECEDENT_SECRET_KEY", environment.secret_key), ("PRECEDENT_DATA_DIR", environment.data_dir)):
        with pytest.raises(ImproperlyConfigured, match=f"^{name}"):
            read()


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("PRECEDENT_TRUSTED_PROXY", "Did you mean PRECEDENT_TRUSTED_PROXIES?"),
        ("PRECEDENT_DATABASE_URL", "Did you mean DATABASE_URL?"),
        ("PRECEDENT_XYZ", "docs/settings.md lists them."),
    ],
)
def test_a_mistyped_name_gets_the_nearest(given, name, hint):
    given(**{name: "hidden"})
    assert list(environment.mistyped()) == [f"{name} is not a setting, and is ignored. {hint}"]


def start(folder, *command, **settings):
    variables = processes.environment(folder, **settings)
    return subprocess.run(
        [sys.executable, *command], cwd=ROOT, env=variables, capture_output=True, encoding="utf-8", timeout=120
    )


@pytest.mark.embedded
def test_the_deploy_check_is_clean_behind_tls(tmp_path):
    processes.with_database(tmp_path)
    more = {"PRECEDENT_RATELIMIT": "5", "PRECEDENT_LOG_FORMAT": "json"}
    done = start(tmp_path, "manage.py", "check", "--deploy", "--fail-level", "WARNING", **PUBLIC, **more)
    assert (done.returncode, done.stdout) == (0, "System check identified no issues (0 silenced).\n"), done.stderr
    assert json.loads(done.stderr)["message"].endswith("Did you mean PRECEDENT_RATE_LIMIT?")


@pytest.mark.embedded
@pytest.mark.parametrize(
    ("command", "name"),
    [
        *((["-m", "precedent", word], "PRECEDENT_WEBHOOK_SECRET") for word in ("worker", "scheduler", "migrate")),
        (["manage.py", "check"], "PRECEDENT_WEBHOOK_SECRET"),
        # Its log is set up with the key, before the app is loaded.
        (
            ["-m", "gunicorn", "--bind", "127.0.0.1:0", "--config", "python:precedent.web.config"],
            "PRECEDENT_SECRET_KEY",
        ),
    ],
)
def test_every_way_of_starting_gives_one_line(tmp_path, command, name):
    done = start(tmp_path, *command, **PUBLIC, **{name: "hunter2"})
    (line,) = done.stderr.splitlines()
    assert (done.returncode, done.stdout, line.split()[:2]) == (2, "", ["Error:", name])
    assert "hunter2" not in line
