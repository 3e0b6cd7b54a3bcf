"""Input that a database, a parser or a number cannot hold gets a result or a refusal, at every door.

Of the pairs of a door and a value, a fixed part is tried, and all with EVERY_INPUT=1, which takes some minutes.
"""

import json
import os
import re
import zlib
from contextlib import nullcontext
from urllib.parse import quote

import pytest
from click.testing import CliRunner
from django.db import connection

from precedent.cli import main
from reviews.models import Comment
from tests.access.asking import BOUNDARY
from tests.access.bodies import File, archive
from tests.access.doors import doors
from tests.access.table import ROWS
from tests.drafts.fixtures import run_checks
from tests.reviews.payloads import inline

TEXTS = {
    "a NUL": "a\0b",
    "half a surrogate pair": "a\ud800b",
    "a megabyte": "x" * 2**20,
    "deep nesting": "[" * 20_000 + "]" * 20_000,
    "a huge number": "9" * 30,
    "an endless number": "9" * 5000,
}
JSON_VALUES = {"a deep list": json.loads("[" * 400 + "]" * 400), "2**31": 2**31, "2**70": 2**70}
HEADERS = """Accept Accept-Encoding Accept-Language Authorization Content-Length Host If-None-Match Origin Referer
X-CSRFToken X-Forwarded-For X-Forwarded-Proto X-GitHub-Delivery X-GitHub-Event X-Hub-Signature-256 X-Request-ID"""
ONE_IN = 1 if os.environ.get("EVERY_INPUT") else 40
# Where the admin hands what was sent to the database.
ALWAYS = re.compile(
    r"field (user|readers|groups|conventions), a (megabyte|huge number)|(segment object_id|query term), a NUL"
    r"|__(year|regex), (a huge number|deep nesting)"
)


@pytest.fixture
def complaint(asker):
    """What is wrong with a response. A NUL that reaches SQLite counts, since PostgreSQL would have failed."""
    reached = []

    def watch(execute, sql, params, many, context):
        rows = params if many and isinstance(params, list | tuple) else [] if many else [params or ()]
        reached.extend(sql[:80] for row in rows for one in row if isinstance(one, str) and "\0" in one)
        return execute(sql, params, many, context)

    def about(response):
        found = f"a NUL reached {reached[0]}" if reached else ""
        reached.clear()
        return f"{response.status_code} {response.exc_info!r:.200}" if response.status_code >= 500 else found

    with connection.execute_wrapper(watch):
        yield about


def test_no_door_fails(asker, complaint):
    found = []
    for row in ROWS:
        address, body = asker.address(row), asker.body(row)
        for door in doors(row, asker):
            is_json = door.kind == "field" and address.startswith("/api/")
            for name, value in (TEXTS | JSON_VALUES if is_json else TEXTS).items():
                case = f"{row} {row.body}, {door}, {name}"
                if zlib.crc32(case.encode()) % ONE_IN == 0 or ALWAYS.search(case):
                    response = asker.send(row.most_entitled, row, **door.request(address, body, value))
                    if said := complaint(response):
                        found.append(f"{case}: {said}")
    assert not found, "\n".join(found)


def row_for(line):
    return next(row for row in ROWS if str(row) == line)


@pytest.mark.parametrize(
    "value", ["a\0b", "\xff\xed\xa0\x80", "9" * 5000, "(" * 20_000], ids=lambda value: ascii(value[:3])
)
def test_no_header_and_no_cookie_fails(asker, complaint, settings, value):
    cookies = (settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME, settings.LANGUAGE_COOKIE_NAME, "messages")
    sent = [
        *({name: value} for name in HEADERS.split()),
        *({"Authorization": f"{scheme} {value}"} for scheme in ("Token", "Bearer")),
        *({"Cookie": f"{name}={value}"} for name in cookies),
        {"Cookie": f'{settings.SESSION_COOKIE_NAME}="{value * 8:.40}"'.replace("\0", r"\000")},
        {"Accept": f"application/json; indent={value}; q={value}"},
        {"Accept-Encoding": f"gzip;q={value}"},
    ]
    found = []
    for line in ("GET /api/v1/rulebook/", "POST /api/v1/webhooks/github/", "POST /accounts/logout/"):
        for headers in sent:
            if said := complaint(asker.send("visitor", row_for(line), headers=headers)):
                found.append(f"{line}, {headers!r:.60}: {said}")
    assert not found, "\n".join(found)


@pytest.mark.parametrize(("charset", "half"), [("utf-7", "+2AA-"), ("unicode_escape", r"\ud800")])
def test_no_charset_brings_in_half_a_surrogate_pair(asker, complaint, charset, half):
    for method, address, body, kind in [
        ("GET", f"/threads/?author={quote(half)}", None, "text/plain"),
        ("GET", f"/admin/drafts/draft/?q={quote(half)}", None, "text/plain"),
        ("POST", "/proposals/new/", {"title": half}, f"multipart/form-data; boundary={BOUNDARY}"),
        ("POST", "/api/v1/drafts/", f"content=a&path={quote(half)}".encode(), "application/x-www-form-urlencoded"),
    ]:
        response = asker.ask("maintainer", method, address, body, content_type=f"{kind}; charset={charset}")
        assert (complaint(response), response.status_code < 400) == ("", True), address


@pytest.mark.parametrize("charset", ["UTF-8", "ISO-8859-1", "gb18030"])
def test_a_charset_that_clients_name_is_still_read(asker, charset):
    body, kind = '{"path": "é.md", "content": "We utilize it."}'.encode(charset), f"application/json; charset={charset}"
    response = asker.ask("visitor", "POST", "/api/v1/validate/", body, content_type=kind)
    assert response.json()["findings"][0]["path"] == "é.md"


def test_json_that_is_deeper_than_the_parser_goes_is_refused(asker):
    for row in ROWS:
        if row.address.startswith("/api/") and row.body and row.body != "unsigned":
            assert asker.send(row.most_entitled, row, body=TEXTS["deep nesting"].encode()).status_code == 400, str(row)


@pytest.mark.parametrize(
    ("path", "content", "is_taken"),
    [
        ("a.md", TEXTS["a NUL"], False),
        ("a.md", TEXTS["half a surrogate pair"], False),
        ("a.md", TEXTS["a megabyte"], True),
        ("a.md", "> " * 5000 + TEXTS["deep nesting"], True),
        ("a_cn.rst", "".join(f"{' ' * depth}- a\n\n" for depth in range(0, 1000, 2)), True),
        ("a.py", f"x = {TEXTS['deep nesting']}", True),
        ("a.cc", "{" * 20_000, True),
    ],
    ids=["NUL", "surrogate", "megabyte", "Markdown", "reST", "Python", "C++"],
)
def test_a_draft_is_refused_or_its_job_ends(asker, path, content, is_taken):
    def see_through(response):
        assert response.status_code == (202 if is_taken else 400)
        if is_taken:
            run_checks()
            address = f"/drafts/{response.json()['id']}/"
            assert asker.ask("other", "GET", f"/api/v1{address}").json()["status"] == "done"
            assert asker.ask("other", "GET", address).status_code == 200

    asker.ask("other", "POST", "/api/v1/drafts/", {"path": path, "content": content}, then=see_through)


def test_a_form_that_claims_more_rows_than_it_sends_is_refused(asker):
    row = row_for("POST /admin/conventions/dispute/{dispute}/change/")
    assert asker.send("maintainer", row, body=asker.body(row) | {"positions-TOTAL_FORMS": "900"}).status_code == 400


@pytest.mark.parametrize("name", TEXTS)
def test_a_rulebook_file_is_imported_or_refused(asker, complaint, name):
    row, text = row_for("POST /admin/conventions/revision/transfer/"), TEXTS[name]
    # Within a string, as it is and by TOML's escapes; and in place of a value.
    for title in (text, json.dumps(text)[1:-1], f'a"\nmore = {text}\n#'):
        response = asker.send("maintainer", row, body={"archive": File("a.zip", archive(title)), "overwrite": "on"})
        assert (complaint(response), response.status_code) == ("", 200)
        assert bool(response.written) != bool(response.context_data.get("is_refused"))


@pytest.mark.parametrize("name", TEXTS)
def test_the_commands_end_with_a_result_or_a_reason(asker, tmp_path, monkeypatch, name):
    # The database is ready, and this process keeps its connection.
    monkeypatch.setattr("precedent.startup.prepared", nullcontext)
    text, export = TEXTS[name], tmp_path / "export.jsonl"
    keys = [key for key in inline(1) if key != "id"]
    records = [inline(500 + number) | {key: text} for number, key in enumerate(keys)]
    records += [inline(600, user={"login": text, "id": 2**70}), inline(1) | {"id": 2**70}, inline(601, body="fine")]
    export.write_text("".join(json.dumps(record) + "\n" for record in records))
    (tmp_path / "raw.txt").write_bytes(text.encode(errors="surrogatepass"))
    for arguments in (["ingest", str(export)], ["ingest", str(tmp_path / "raw.txt")], ["token", text]):
        result = CliRunner().invoke(main, arguments)
        assert isinstance(result.exception, SystemExit | None), repr(result.exception)[:200]
        assert result.output
    assert Comment.objects.get(github_id=601).body == "fine"
