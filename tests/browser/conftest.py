"""Journeys in Chromium, against a real `precedent serve`."""

import json
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from bootstrap.system import BROWSERS
from tests import production
from tests.browser.visiting import Language, with_accounts
from tests.frontend.threads import exported
from tests.server.processes import run, serving

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
# Not a route of Playwright's, which would turn the cache off and have every page compile its scripts again.
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
COMMENTS = [
    "句末少了句号，请补上。",
    "Please end the sentence with a period.",
    "This parameter has a default: mark it 可选.",
]
expect.set_options(timeout=30_000)


# Not for the session: while Playwright's event loop runs, Django refuses to query in this thread.
@pytest.fixture(scope="module")
def browser():
    executable = next(filter(None, map(shutil.which, BROWSERS)), None)
    if executable is None:
        pytest.skip("Chromium is not installed")
    flags = [*QUIET, LOOPBACK_ONLY]
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=executable, args=flags) as browser:
        yield browser


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Shared, with two accounts, three threads and no worker. A file that needs another defines its own."""
    folder = with_accounts(tmp_path_factory.mktemp("server"))
    export = folder / "reviews.json"
    export.write_text(json.dumps([exported(number, body) for number, body in enumerate(COMMENTS, 1)]))
    assert run(folder, "ingest", export).returncode == 0
    with serving(folder, "--no-workers", PRECEDENT_RATE_LIMIT="0") as server:
        yield server


# The same journey in English sends PostgreSQL nothing new.
@pytest.fixture(params=["zh-CN"] if production.POSTGRESQL_URL else ["zh-CN", "en-US"])
def language(request):
    return Language(request.param)


@pytest.fixture
def visit(browser, server):
    """A page that fails the test on any console error, dialog, or request to another host."""

    @contextmanager
    def open_page(path, locale="en-US", other_origins=(), **options):
        faults, allowed = [], ("blob:", "data:", *(f"{origin}/" for origin in (server.origin, *other_origins)))

        with browser.new_context(locale=locale, **options) as context:
            context.on("request", lambda request: request.url.startswith(allowed) or faults.append(request.url))
            page = context.new_page()
            page.on("console", lambda message: message.type == "error" and faults.append(message.text))
            page.on("pageerror", lambda error: faults.append(error))
            page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
            page.goto(server.origin + path)
            yield page
        assert faults == []

    return open_page
