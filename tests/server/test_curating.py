"""Two real web processes and a worker on one database, which is a file where it is SQLite."""

import io
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from zipfile import ZipFile

import httpx
import pytest

from tests.conventions.history.entries import RULE
from tests.conventions.test_admin import Filled
from tests.jobs.live import working
from tests.server.processes import serving, with_database
from tests.waiting import until
from validator.catalogue.writing import to_toml

DRAFT = {"path": "guide.md", "content": "# Setup\n\nWe utilize it.\n"}
SEARCH = f"/admin/conventions/convention/?q={RULE.id}"
PASSWORD = "a long enough password"


@pytest.fixture
def browsers(tmp_path):
    """One maintainer, signed in to each of the web processes."""
    with_database(tmp_path)
    with ExitStack() as stack:
        servers = [stack.enter_context(serving(tmp_path, "--no-workers")) for _ in range(2)]
        stack.enter_context(working(tmp_path, "--queues", "checks"))
        one, other = (
            stack.enter_context(httpx.Client(base_url=server.origin, trust_env=False, timeout=60)) for server in servers
        )
        account = {"username": "maintainer-1", "password1": PASSWORD, "password2": PASSWORD}
        one.post(servers[0].setup_link, data=opened(one, servers[0].setup_link) | account)
        other.cookies = one.cookies
        one.headers["X-CSRFToken"] = other.headers["X-CSRFToken"] = one.cookies["precedent_csrf"]
        yield one, other


def opened(browser, url):
    return Filled(browser.get(url).text).fields


def archive():
    packed = io.BytesIO()
    with ZipFile(packed, "w") as files:
        files.writestr(f"conventions/{RULE.id}.toml", to_toml(RULE))
    return packed.getvalue()


def severities(browsers):
    """As each web process and the worker find them."""
    reports = [browser.post("/api/v1/validate/", json=DRAFT).json() for browser in browsers]
    draft = f"/api/v1/drafts/{browsers[0].post('/api/v1/drafts/', json=DRAFT).json()['id']}/"
    until(lambda: browsers[0].get(draft).json()["status"] == "done")
    reports.append(browsers[0].get(draft).json())
    return [[one["severity"] for one in report["findings"] if one["convention"] == RULE.id] for report in reports]


def race(browsers, url, titles):
    start = threading.Barrier(len(browsers))

    def save(browser, title):
        fields = opened(browser, url) | {"title_en": title}
        start.wait(60)
        return browser.post(url, data=fields).status_code

    with ThreadPoolExecutor() as pool:
        return list(pool.map(save, browsers, titles))


def test_a_save_reaches_every_process_and_of_two_at_once_one_is_refused(browsers):
    one, other = browsers
    assert severities(browsers) == [[]] * 3
    one.post("/admin/conventions/revision/transfer/", files={"archive": archive()})
    assert severities(browsers) == [["warning"]] * 3
    url = re.search(r"/admin/conventions/convention/\d+/change/", one.get(SEARCH).text)[0]
    assert other.post(url, data=opened(other, url) | {"severity": "error"}).status_code == 302
    assert severities(browsers) == [["error"]] * 3

    for turn in "ab":
        titles = [f"{turn}1", f"{turn}2"]
        statuses = race(browsers, url, titles)
        assert sorted(statuses) == [302, 409]
        assert one.get(f"/api/v1/conventions/{RULE.id}/?lang=en").json()["title"] == titles[statuses.index(302)]
