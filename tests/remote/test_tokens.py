"""Where a token goes, and where it never does."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from precedent.remote.addresses import normalised
from precedent.remote.following import Follower
from tests.remote.stage import HANG_UP, answer, check, found, precedent, rulebook, tokens_seen
from validator.language import InputError

KEY = "k3y-of-the-test"
SENT = f"Token {KEY}"


def test_a_token_is_private_and_bound_to_its_server(project, team, stranger, tmp_path):
    done = precedent("login", f"{team.url}/", input=f"\ufeff{KEY}\r\n".encode("utf-16-le"))
    (file,) = (tmp_path / "config" / "tokens").iterdir()
    assert (done.exit_code, KEY in done.output, file.stat().st_mode & 0o777) == (0, False, 0o600)
    for address in (stranger.url, f"{team.url}/other", team.url):
        project.write("precedent.toml", f'server = "{address}"')
        check(".")
    team.answers = [answer(b"", 307, Location=f"{stranger.url}/api/v1/rulebook/")]
    assert "Redirects are not followed" in check(".").stderr
    assert (tokens_seen(team), tokens_seen(stranger)) == ([SENT, None, SENT, SENT], [None])


def test_what_a_token_fetched_is_not_used_without_it_and_goes_with_it(team, tmp_path, monkeypatch):
    precedent("login", team.url, input=KEY)
    team.answers = [rulebook(), HANG_UP]
    assert found(check(".", "--server", team.url))
    monkeypatch.setenv("PRECEDENT_TOKEN", "another")
    assert not found(check(".", "--server", team.url))
    (reports,) = (tmp_path / "cache" / "reports").iterdir()
    assert (any(reports.iterdir()), reports.stat().st_mode & 0o777) == (True, 0o700)
    assert "Logged out" in precedent("logout", team.url).stderr
    assert not reports.exists()
    assert not [*(tmp_path / "cache" / "rulebooks").iterdir(), *(tmp_path / "config" / "tokens").iterdir()]
    assert "not logged in" in precedent("logout", team.url).stderr


def test_the_environments_token_goes_only_where_the_user_said(project, team, stranger, monkeypatch):
    monkeypatch.setenv("PRECEDENT_TOKEN", KEY)
    project.write("precedent.toml", f'server = "{stranger.url}"')
    check(".")
    Follower(stranger.url, print, trusted=False)(None)
    check(".", "--server", team.url)
    monkeypatch.setenv("PRECEDENT_SERVER", team.url)
    check(".")
    check(".", "--server", stranger.url)
    assert (tokens_seen(team), tokens_seen(stranger)) == ([SENT] * 2, [None] * 3)


def test_plain_http_carries_a_token_only_after_a_warning(team, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", team.url)
    monkeypatch.setenv("PRECEDENT_TOKEN", "another")
    refused = check(".", "--server", "http://team.invalid")
    assert (refused.exit_code, "not sent over plain HTTP" in refused.stderr, team.requests) == (2, True, [])
    assert "Warning: http://team.invalid is plain HTTP" in precedent("login", "http://team.invalid", input=KEY).stderr
    check(".", "--server", "http://team.invalid")
    assert tokens_seen(team) == [SENT] * 2


@pytest.mark.parametrize(
    ("typed", "reply", "cause"),
    [
        (KEY, answer({"detail": "No."}, 401), "unknown or revoked"),
        (KEY, answer({"detail": f"{KEY} may not."}, 403), "HTTP 403: … may not."),
        (KEY, answer(b"<html>"), "web page"),
        (KEY, answer({}), "does not answer as Precedent"),
        (f"{KEY}\nmore", answer({"results": []}), "not a token"),
        ("", answer({"results": []}), "not a token"),
    ],
)
def test_a_token_that_does_not_work_is_neither_kept_nor_shown(team, tmp_path, typed, reply, cause):
    team.drafts = [reply]
    result = precedent("login", team.url, input=typed)
    assert (result.exit_code, cause in result.stderr, KEY in result.output) == (2, True, False)
    assert not (tmp_path / "config").exists()


@pytest.mark.parametrize(
    ("address", "spelled"),
    [
        ("HTTPS://Team.Example:443/", "https://team.example"),
        ("http://[::1]:8000/tools/precedent//", "http://[::1]:8000/tools/precedent"),
        ("https://例子.example:80", "https://xn--fsqu00a.example:80"),
    ],
)
def test_an_address_has_one_spelling(address, spelled):
    assert normalised(address) == spelled


@pytest.mark.parametrize(
    "address",
    [
        "team.example",
        "ftp://a.example",
        "https://",
        "https://a:b",
        "https://a/../b",
        "https://me:secret@a",
        "http://a\\b",
    ],
)
def test_what_is_no_address_is_refused(address):
    with pytest.raises(InputError) as refusal:
        normalised(address)
    assert "secret" not in str(refusal.value)


@given(st.sampled_from(["http://", "https://", ""]), st.text("aZ09:/.[]%-\\ \n。例\x1b", max_size=12))
def test_any_address_is_refused_or_settles(scheme, rest):
    try:
        address = normalised(scheme + rest)
    except InputError as error:
        assert str(error).isprintable()
    else:
        assert normalised(address) == address and address.isascii() and address.isprintable()
