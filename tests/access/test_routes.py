"""Walks every route as each role, and holds what happens to table.py and what is shown to markup.py."""

from collections import defaultdict
from dataclasses import replace
from email.message import Message
from itertools import product
from urllib.parse import urlsplit

import pytest
from django.urls import get_resolver, resolve

from api.models import Token
from tests.access.doors import doors
from tests.access.markup import SHOWN, Page, fill_the_other_columns, html_in
from tests.access.table import ROWS
from tests.access.world import MARKUP, SECRETS

STAFF = ("maintainer", "superuser")


def routes(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + str(pattern.pattern).removeprefix("^")
        yield from routes(pattern.url_patterns, route) if hasattr(pattern, "url_patterns") else [route]


def route_of(row, asker):
    """Raises for an address that no route takes."""
    return resolve(urlsplit(asker.address(row)).path).route


def outcome(response):
    status = response.status_code
    if response.exc_info:
        return repr(response.exc_info[1])
    if response.written:
        return "does" if status < 400 else f"{status}, yet wrote {response.written}"
    if status == 401 or urlsplit(response.get("Location", "")).path in ("/accounts/login/", "/admin/login/"):
        return "login"
    # A form that would lose its text asks on the spot.
    is_elsewhere = not response.wsgi_request.path.startswith(("/accounts/", "/admin/"))
    if status == 200 and is_elsewhere and b'name="password"' in response.content:
        return "login"
    return {200: "ok", 302: "moved"}.get(status, str(status))


def secrets_in(response):
    """Less those that the request itself named."""
    said = f"{response.content.decode(errors='replace')} {response.headers} {response.cookies}"
    sent = response.wsgi_request.get_full_path()
    return {word for word in SECRETS if word in said and word not in sent}


def leaked(response, role):
    return set() if role in STAFF else {word for word in secrets_in(response) if role not in SECRETS[word]}


def faults(response, role, expected, what):
    if (got := outcome(response)) != expected:
        yield f"{what} as {role}: {got}, not {expected}"
    if words := leaked(response, role):
        yield f"{what} shows {words} to {role}"


def test_the_table_has_every_route_and_no_other(asker):
    walked = {route_of(row, asker) for row in ROWS}
    assert walked == set(routes(get_resolver().url_patterns))


@pytest.fixture(scope="module")
def walk(asker):
    """Each line as each role, and for whoever gets furthest also the page that it ends on, with its messages."""
    fill_the_other_columns()
    steps, pages = [], defaultdict(list)
    for row in ROWS:
        for role, by_token in product(row.outcomes, {False, row.takes_token}):
            is_read = row.outcomes[role] == "ok" or (row.outcomes[role], role) == ("does", row.most_entitled)
            then = (lambda got, row=row: pages[str(row)].append(asker.follow(got))) if is_read else None
            steps.append((row, role, asker.send(role, row, by_token=by_token, then=then)))
    return steps, pages


def test_each_role_gets_what_the_table_says_and_sees_no_secret_of_another(walk):
    found = [fault for row, role, response in walk[0] for fault in faults(response, role, row.outcomes[role], row)]
    assert not found, "\n".join(found)
    seen = {(word, role) for _row, role, response in walk[0] for word in secrets_in(response)}
    assert seen >= {(word, role) for word, roles in SECRETS.items() for role in (*roles, "maintainer")}


def test_no_page_shows_a_stored_token_or_password(asker, walk):
    stored = [*Token.objects.values_list("digest", flat=True), *(user.password for user in asker.world.users.values())]
    hidden = [one.encode() for one in (*stored, *asker.world.keys.values())]
    assert not [str(row) for row, _role, response in walk[0] if any(one in response.content for one in hidden)]


def test_a_method_without_a_line_changes_nothing_and_shows_no_secret(asker):
    listed, found = {(row.method, route_of(row, asker)) for row in ROWS}, []
    for route, row in {route_of(row, asker): row for row in ROWS}.items():
        # In the admin, staff get the page whatever the method.
        roles = ["other"] if row.address.startswith("/admin/") else ["other", row.most_entitled]
        for method in ("GET", "POST", "PUT", "DELETE"):
            other = replace(row, method=method)
            for role in roles if (method, route) not in listed else ():
                response = asker.send(role, other, body=asker.body(row))
                if response.written or response.status_code >= 500 or leaked(response, role):
                    found.append(f"{other} as {role}: {outcome(response)} {leaked(response, role)}")
    assert not found, "\n".join(found)


def test_with_sign_in_required_a_visitor_gets_only_the_ways_in(asker, settings):
    settings.REQUIRE_SIGN_IN = True
    found = []
    for row in ROWS:
        expected = row.outcomes["visitor"] if row.is_always_open else "login"
        found += faults(asker.send("visitor", row), "visitor", expected, row)
        if "other" in row.outcomes and not row.address.startswith("/admin/"):
            response = asker.send("other", row, by_token=row.takes_token)
            found += faults(response, "other", row.outcomes["other"], row)
    assert not found, "\n".join(found)


@pytest.mark.parametrize("forgery", [{"csrf": False}, {"headers": {"Origin": "https://elsewhere.example"}}])
def test_another_site_cannot_write_with_a_session(asker, forgery):
    found = []
    for row in ROWS:
        if row.method != "GET" and row.body != "signed":
            found += faults(asker.send(row.most_entitled, row, **forgery), row.most_entitled, "403", row)
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    "template", ["<p>{}</p>", '<p title="{}">', "<p title='{}'>", "<script>{}</script>", '<p x-data="evil">']
)
def test_markup_that_is_not_escaped_is_noticed(template):
    assert Page(template.format(MARKUP)).live


def test_nothing_that_people_wrote_becomes_an_element_an_attribute_or_a_link(walk):
    found = []
    for line, responses in walk[1].items():
        found += [f"{line}: {response.exc_info}" for response in responses if response.status_code >= 500]
        # Roles that see the same differ by a name and a CSRF token.
        pages = [Page(html) for html in {len(html) // 200: html for html in map(html_in, responses)}.values()]
        found += [f"{line}: {one}" for page in pages for one in page.live]
        for label in filter(None, SHOWN.get(line, "").split(", ")):
            # Up to where a page may cut it short.
            if not any(f"{label} {MARKUP[:21]}" in page.text for page in pages):
                found.append(f"{line} does not show {label}")
    assert not found, "\n".join(found)
    assert SHOWN.keys() <= walk[1].keys()


def test_markup_in_a_query_comes_back_as_text(asker):
    found = []
    for row in ROWS:
        # The admin's lists share one search box.
        if row.method == "GET" and not row.address.startswith(("/api/", "/admin/conventions/", "/admin/reviews/")):
            address = asker.address(row)
            for door in doors(row, asker, filters=False):
                if door.kind == "query":
                    response = asker.send(row.most_entitled, row, **door.request(address, None, MARKUP))
                    found += [f"{row}, {door}: {one}" for one in Page(html_in(response)).live]
    assert not found, "\n".join(found)


def test_a_file_name_stays_inside_the_header_of_its_download(asker):
    body = {"path": f"{MARKUP}\r\nX-Evil: 1; filename=b.html", "content": MARKUP, "download": "1"}
    response = asker.ask("visitor", "POST", "/check/", body)
    message = Message()
    message["Content-Disposition"] = response["Content-Disposition"]
    assert message.get_content_disposition() == "attachment"
    assert message.get_filename() == f"{MARKUP}X-Evil: 1; filename=b.html"
    assert (response["Content-Type"], response["X-Content-Type-Options"]) == ("application/octet-stream", "nosniff")
