"""Who is counted together, which pages may call, and the shape of what is refused."""

import pytest
from django.test import Client

from api import tokens
from api.models import Token
from precedent import environment

pytestmark = pytest.mark.usefixtures("catalogue")
DISPUTES, VALIDATE = "/api/v1/disputes/?page_size=1", "/api/v1/validate/"
EDITOR = "https://editor.example"
ALLOWED = "Access-Control-Allow-Origin"


def status(key=None, url=DISPUTES, **environ):
    return Client().get(url, headers={"Authorization": f"Token {key}"} if key else {}, **environ).status_code


def test_a_tokens_holder_is_counted_by_account(settings, client):
    settings.RATE_LIMIT = 2
    first, second, colleague = tokens.issue_to("one"), tokens.issue_to("one"), tokens.issue_to("two")
    assert [status(first), status(second, REMOTE_ADDR="192.0.2.1"), status(first)] == [200, 200, 429]
    assert 0 < int(client.get(DISPUTES, headers={"Authorization": f"Token {second}"})["Retry-After"]) <= 60
    assert [status("wrong"), status("also wrong"), status("another"), status()] == [401, 401, 429, 429]
    assert [status(colleague), status(colleague, "/")] == [200, 429]
    Token.objects.all().delete()
    assert status(colleague) == 429


def test_a_token_is_looked_up_once(django_assert_max_num_queries):
    key = tokens.issue_to("one")
    with django_assert_max_num_queries(50) as captured:
        assert status(key) == 200
    assert sum('"digest" =' in query["sql"] for query in captured) == 1


def preflight(client, url=VALIDATE, origin=EDITOR):
    return client.options(url, headers={"Origin": origin, "Access-Control-Request-Method": "POST"})


def test_no_other_site_may_call_by_default(client):
    assert ALLOWED not in preflight(client)
    assert ALLOWED not in client.get(DISPUTES, headers={"Origin": EDITOR})


def test_a_listed_site_may_call_the_api_with_a_token_and_read_every_refusal(client, settings, monkeypatch):
    settings.CORS_ALLOWED_ORIGINS, settings.REQUIRE_SIGN_IN = [EDITOR], True
    asked = preflight(client)
    assert (asked.status_code, asked[ALLOWED]) == (200, EDITOR)
    assert asked["Access-Control-Allow-Headers"] == "authorization, content-type, idempotency-key, if-none-match"
    assert ALLOWED not in preflight(client, origin=f"{EDITOR}.other.example")
    assert not any(ALLOWED in preflight(client, url) for url in ("/check/", "/accounts/login/", "/healthz"))

    page = Client(raise_request_exception=False, headers={"Origin": EDITOR})
    token = {"Authorization": f"Token {tokens.issue_to('one')}"}
    monkeypatch.setattr("api.views.DisputeListView.get", lambda view, request: 1 / 0)
    answers = [page.get(url, headers=token) for url in ("/api/v1/rulebook/", DISPUTES, VALIDATE, "/api/v2/")]
    answers += [page.get(DISPUTES), page.post(VALIDATE, CONTENT_LENGTH=str(2**25))]
    settings.RATE_LIMIT = 1
    answers.append(page.get(DISPUTES))
    assert [answer.status_code for answer in answers] == [200, 500, 405, 404, 401, 413, 429]
    for answer in (asked, *answers):
        assert answer[ALLOWED] == EDITOR
        assert {"ETag", "Retry-After"} <= set(answer["Access-Control-Expose-Headers"].split(", "))
        assert "Access-Control-Allow-Credentials" not in answer


def test_origins_are_read_as_browsers_send_them(monkeypatch):
    monkeypatch.setenv("PRECEDENT_CORS_ORIGINS", "HTTPS://A.example:443/, http://[::1]:8080 chrome-extension://abc,*")
    assert environment.cors_origins() == ["https://a.example", "http://[::1]:8080", "chrome-extension://abc", "*"]


def test_the_schema_and_its_page_refuse_in_the_one_shape(client, body, settings):
    for url in ("/api/v1/schema/", "/api/v1/docs/"):
        assert body(Client(enforce_csrf_checks=True).post(url), 405)["code"] == "method_not_allowed"
    settings.REQUIRE_SIGN_IN = True
    assert body(client.get("/api/v1/schema/"), 401)["code"] == "not_authenticated"


def test_a_post_survives_a_missing_slash(client):
    answer = client.post(VALIDATE.rstrip("/"), {"content": ""}, "application/json", follow=True)
    assert (answer.redirect_chain, answer.json()["findings"]) == ([(VALIDATE, 308)], [])


def test_options_names_the_methods(api_as):
    assert api_as("author").options("/api/v1/drafts/")["Allow"] == "GET, POST, HEAD, OPTIONS"
