"""What is logged, through the real configuration."""

import io
import json
import logging
import re
import threading
import warnings

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import IntegrityError, connection, transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from api import tokens
from drafts import checking, services
from jobs import log_context
from precedent.logs import setup
from precedent.logs.redaction import Redactor
from tests.drafts.fixtures import run_checks

CONFIGURED = {
    "PRECEDENT_SECRET_KEY": "k3y-" * 5 + "0123456789abcdefghij",
    "PRECEDENT_GITHUB_TOKEN": "github-t0ken-value",
    "PRECEDENT_WEBHOOK_SECRET": "webh00k-value",
    "PRECEDENT_METRICS_TOKEN": "metr1cs-value",
    "PGPASSWORD": "p0stgres-value",
    "PRECEDENT_SMTP_URL": "smtps://me:ma1l%2Fvalue@mail.example",
}
SECRETS = [*list(CONFIGURED.values())[:-1], "ma1l%2Fvalue", "ma1l/value"]
PRIVATE = "an unpublished sentence"
KEY = "0ne-t1me-k3y"

logger = logging.getLogger("drafts.test")


class Log(io.StringIO):
    @property
    def lines(self):
        return [json.loads(line) for line in self.getvalue().splitlines()]


@pytest.fixture
def start_log(monkeypatch, settings):
    def start(form="json", level="info"):
        for name, value in {**CONFIGURED, "PRECEDENT_LOG_FORMAT": form, "PRECEDENT_LOG_LEVEL": level}.items():
            monkeypatch.setenv(name, value)
        log, chosen = Log(), setup.configuration()
        chosen["handlers"]["stderr"]["stream"] = log
        setup.configure(chosen)
        return log

    yield start
    setup.configure(settings.LOGGING)


@pytest.fixture
def log(start_log):
    return start_log()


def failing(error):
    def fail(*_arguments, **_options):
        raise error

    return fail


def test_a_request_gets_one_line_and_its_id_back(log, client, author):
    client.force_login(author)
    answer = client.get("/drafts/", REMOTE_ADDR="192.0.2.7")
    (line,) = log.lines
    assert (line.pop("duration_ms") > 0, line.pop("time").endswith("+00:00")) == (True, True)
    assert line == {
        **{"level": "info", "logger": "precedent.request", "message": "Request", "request_id": answer["X-Request-ID"]},
        **{"method": "GET", "route": "drafts", "status": 200, "client": "192.0.2.7", "user_id": author.pk},
    }


def test_the_line_names_a_tokens_holder_and_looks_nobody_up(log, api_as, author, client, django_assert_num_queries):
    api_as("author").get("/api/v1/drafts/")
    client.force_login(author)
    with django_assert_num_queries(0):
        client.get("/static/frontend/icon.svg")
        client.get("/api/v1/no-such-thing/")
    assert [(line["route"], line.get("user_id")) for line in log.lines[1:]] == [("static", None), ("unknown", None)]
    assert log.lines[0]["user_id"] == author.pk


@pytest.mark.parametrize("given", ["short", "x" * 65, "two words here", "line-one\nline-two", "请求请求请求请求", ""])
def test_only_a_well_formed_id_is_taken(client, given):
    def id_for(sent):
        return client.get("/api/v1/no-such-thing/", HTTP_X_REQUEST_ID=sent)["X-Request-ID"]

    assert id_for("from-the.proxy_1") == "from-the.proxy_1"
    assert re.fullmatch("[0-9a-f]{16}", id_for(given))


def test_by_default_requests_are_not_logged_and_health_checks_only_for_debugging(start_log, client, db):
    for level, expected in [("", []), ("info", ["home"]), ("debug", ["home", "health"])]:
        log = start_log(level=level)
        client.get("/")
        client.get("/healthz")
        assert [line["route"] for line in log.lines if "route" in line] == expected


def test_a_failure_has_the_same_id_on_the_page_and_on_every_line(log, draft, monkeypatch):
    services.share(draft)
    monkeypatch.setattr("frontend.draft_views.draft_context", failing(ValueError(PRIVATE)))
    answer = Client(raise_request_exception=False).get(draft.share_path)
    assert (answer.status_code, f"<code>{answer['X-Request-ID']}</code>" in answer.text) == (500, True)
    assert [(line["logger"], line["request_id"]) for line in log.lines] == [
        ("django.request", answer["X-Request-ID"]),
        ("precedent.request", answer["X-Request-ID"]),
    ]
    assert log.lines[0]["message"] == "Internal Server Error: /shared/[hidden]/"
    assert re.search(r"draft_views\.py.*\nValueError: ", log.lines[0]["traceback"], re.DOTALL)


def test_a_line_that_django_writes_after_the_middleware_has_the_id_too(log, client, db, monkeypatch):
    monkeypatch.setattr("api.views.selectors.conventions", failing(IntegrityError()))
    answer = client.get("/healthz")
    assert {line["logger"]: line["request_id"] for line in log.lines}["django.request"] == answer["X-Request-ID"]


def test_a_jobs_lines_name_it_and_the_request_that_queued_it(log, api_as, monkeypatch):
    answer = api_as("author").post("/api/v1/drafts/", {"path": "a.md", "content": PRIVATE}, "application/json")
    monkeypatch.setattr(checking, "validate", failing(KeyError(PRIVATE)))
    run_checks()
    lines = [line for line in log.lines if "job_id" in line]
    assert {(line["kind"], line["request_id"]) for line in lines} == {("drafts.check", answer["X-Request-ID"])}
    assert [(line["attempt"], line["level"], line.get("state")) for line in lines[:4]] == [
        *[(1, "info", None), (1, "error", None), (1, "info", "queued")],
        (2, "info", None),
    ]
    assert PRIVATE not in log.getvalue()


@pytest.mark.parametrize("form", ["text", "json"])
def test_no_secret_is_logged_however_requests_fail(start_log, form, draft, author, monkeypatch):
    log, token = start_log(form), tokens.issue_to(author.username)
    client = Client(raise_request_exception=False, headers={"Authorization": f"Token {token}"})
    client.post(reverse("sign-in"), {"username": "author", "password": "their own phrase"})
    session = client.cookies["precedent_session"].value
    services.share(draft)
    paths = [draft.share_path, f"/setup/{KEY}/", f"/accounts/invitation/{KEY}/", f"/accounts/confirm-email/{KEY}/"]
    paths += [f"/accounts/password/reset/key/1-{KEY}/", f"/accounts/github/login/callback/?code={KEY}&state={KEY}"]
    paths += [f"/accounts/login/?next=%2Fshared%2F{KEY}%2F", f"/?q={PRIVATE}", f"/sharde/{KEY}/"]
    for path in paths:
        client.get(path)

    told = f"{' '.join(SECRETS)} {token} redis://:shrt@host/0 precedent_session={session} {' '.join(paths[:7])}"
    error = OSError(told)
    error.__cause__ = ValueError(PRIVATE)
    monkeypatch.setattr("precedent.middleware.SignInMiddleware.process_view", failing(error))
    client.handler.load_middleware()
    assert {client.get(path).status_code for path in paths[:-1]} == {500}
    assert client.post("/api/v1/validate/", {"path": "a.md", "content": PRIVATE}).status_code == 500
    logger.warning("Outside any request: %s", told, exc_info=OSError(told))

    assert log.getvalue().count("redis://:[hidden]@host/0") == len(paths) + 2
    hidden = [*SECRETS, token, session, KEY, draft.share_key, PRIVATE, "shrt", "their own phrase"]
    assert [secret for secret in hidden if secret in log.getvalue()] == []


def test_every_link_with_a_key_in_its_path_is_hidden():
    def keyed(patterns):
        for pattern in patterns:
            names = set(pattern.pattern.regex.groupindex)
            if isinstance(pattern, URLResolver):
                yield from keyed(pattern.url_patterns)
            elif names & {"key", "token", "secret", "code"}:
                yield reverse(pattern.name, kwargs={name: "1" if name == "uidb36" else KEY for name in names})

    links = list(keyed(get_resolver().url_patterns))
    assert len(links) >= 5
    assert [link for link in links if KEY in Redactor()(link)] == []


@pytest.mark.parametrize(
    "text",
    [
        "postgresql://me:s3cr@t@db:5432/name",
        "host=db password=s3cr port=1",
        "{'PASSWORD': 'two s3cr words'}",
        "Invalid HTTP Header: 'Authorization: Bearer s3cr'",
        "Invalid request from ip=::1: Invalid HTTP Header: 'Cookie a=s3cr'",
        "{'HTTP_COOKIE': 'a=1; other=s3cr'}",
        "gho_s3cr" + "x" * 30,
    ],
)
def test_what_has_a_secrets_shape_is_hidden_though_not_configured(text):
    assert "s3cr" not in Redactor()(text)


def test_what_only_resembles_a_secret_stays():
    text = "Why? See http://db:5432/a@b, or write redis://:PASSWORD@HOST. The token is unknown."
    assert Redactor()(text) == text


def test_a_database_error_is_told_without_the_row_and_another_only_for_debugging(start_log, db):
    def logged(level):
        log = start_log(level=level)
        with log_context.bound(request_id="one"):
            with pytest.raises(IntegrityError) as refused, transaction.atomic(), connection.cursor() as cursor:
                cursor.execute("INSERT INTO drafts_draft (content) VALUES (%s)", [PRIVATE])
            logger.error("Refused", exc_info=refused.value)
            logger.error("Failed", exc_info=ValueError(f"{PRIVATE} {SECRETS[1]}"))
        return log.getvalue()

    assert (bool(re.search("not.null constraint", told := logged("info"), re.I)), PRIVATE in told) == (True, False)
    assert f"ValueError: {PRIVATE} [hidden]" in logged("debug")


@pytest.mark.parametrize("form", ["text", "json"])
def test_no_value_begins_a_line_of_its_own(start_log, form):
    log, forged = start_log(form), "a\n2026-01-01 ERROR forged\r\x1b[2K\u2028\x85\ud800"
    logger.warning("Told %s", forged, extra={"fields": {"worker": forged}}, exc_info=OSError(forged))
    first, *rest = log.getvalue().splitlines()
    assert first.count("forged") >= 2
    assert all(line.startswith("  ") for line in rest)
    assert all(line.isprintable() for line in [first, *rest])


def test_libraries_warnings_and_failed_threads_are_in_the_same_format(start_log, monkeypatch):
    monkeypatch.setattr(threading, "excepthook", threading.__excepthook__)
    logging.captureWarnings(False)  # pytest has put its own hook in place of ours.
    log = start_log(level="debug")
    warnings.warn("Soon gone", stacklevel=1)
    logging.getLogger("celery.worker").warning("Reconnecting")
    logging.getLogger("httpx").info("Every address that it asks for")
    logging.getLogger("gunicorn.error").info("Booting")
    (thread := threading.Thread(target=failing(OSError("No room")))).start()
    thread.join()
    assert [line["logger"] for line in log.lines] == ["py.warnings", "celery.worker", "gunicorn.error", setup.__name__]
    assert log.lines[-1]["traceback"].endswith("OSError: No room")


@pytest.mark.parametrize("name", ["PRECEDENT_LOG_FORMAT", "PRECEDENT_LOG_LEVEL"])
def test_a_bad_setting_is_named(monkeypatch, name):
    monkeypatch.setenv(name, "loud")
    with pytest.raises(ImproperlyConfigured, match=f"^{name} must be one of"):
        setup.configuration()
