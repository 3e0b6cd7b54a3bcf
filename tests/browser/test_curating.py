"""A maintainer's journeys in Chromium, against a real server and worker."""

import json

import pytest
from playwright.sync_api import expect

from tests.frontend.threads import REPOSITORY, exported
from tests.jobs.live import working
from tests.server.processes import serving, with_database
from tests.waiting import until

# The line, and what a reviewer said of it.
REQUESTS = [
    ("Add the host to the whitelist.", "Please write allowlist instead of whitelist."),
    ("The whitelist is read at the start.", "Could you write allowlist instead of whitelist here?"),
    ("An empty whitelist admits nobody.", "nit: write allowlist instead of whitelist"),
    ("Send the whitelist to the printer.", "We write allowlist instead of whitelist."),
]
PRAISE = ("A whitelist may have comments.", "Thanks, looks good!")


def export():
    suggested = [
        (line, f"{said}\n```suggestion\n{line.replace('whitelist', 'allowlist')}\n```") for line, said in REQUESTS
    ]
    comments = [
        exported(100 + number, body)
        | {
            "pull_request_url": f"https://api.github.com/repos/{REPOSITORY}/pulls/{number}",
            "diff_hunk": f"@@ -0,0 +1,3 @@\n+# Access\n+\n+{line}",
            "original_line": 3,
            "user": {"login": f"reviewer-{1 + number % 2}", "id": 1 + number % 2},
        }
        for number, (line, body) in enumerate([*suggested, PRAISE], 1)
    ]
    return {"name": "reviews.json", "mimeType": "application/json", "buffer": json.dumps(comments).encode()}


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    """With a worker for reviews alone: one for examples would load PyTorch and Paddle."""
    folder, quick = with_database(tmp_path_factory.mktemp("journey")), {"PRECEDENT_SWEEP_SECONDS": "0.2"}
    with serving(folder, "--no-workers", **quick) as server, working(folder, "--queues", "reviews", **quick):
        yield server


@pytest.fixture(scope="module")
def signed_in(browser, server):
    with browser.new_context(locale="en-US") as context:
        page = context.new_page()
        page.goto(server.setup_link)
        page.locator("[name=username]").fill("keeper")
        for field in ("password1", "password2"):
            page.locator(f"[name={field}]").fill("a long enough phrase")
        page.get_by_role("button", name="Create and sign in").click()
        page.wait_for_url("**/admin/")
        return context.storage_state()


def findings_in(page, server, draft):
    page.goto(f"{server.origin}/check/")
    page.locator("[data-act=add]").click()
    page.locator("[name=path]").fill("guide.md")
    page.locator(".ace_text-input").focus()
    page.keyboard.insert_text(draft)
    expect(page.locator(".findings-head")).to_be_visible()
    return page.locator(".finding")


def test_from_uploaded_threads_to_a_finding_that_cites_them(visit, server, signed_in):
    draft = "# Hosts\n\nPut each host on the whitelist.\n"
    with visit("/admin/", storage_state=signed_in) as page:
        page.locator("#content").get_by_role("link", name="Upload reviews").click()
        page.get_by_label("Files").set_input_files(export())
        page.get_by_role("button", name="Store the reviews").click()
        expect(page.locator(".tally")).to_contain_text("5 threads")

        inbox = f"{server.origin}/admin/conventions/proposal/?kind=candidate&state=open"
        until(lambda: "allowlist" in page.request.get(inbox).text())
        page.goto(inbox)
        page.locator("#result_list").get_by_role("link", name="allowlist").click()
        expect(page.locator(".thread .commented")).to_have_count(4)
        page.locator(".cited", has_text="printer").get_by_label("Leave out").check()
        page.get_by_role("button", name="Accept").click()

        page.locator("[name=pattern-0-expression]").fill("whitelist=>allowlist")
        page.get_by_role("button", name="Save and backtest").click()
        expect(page.locator("#pattern-group .errorlist").first).to_be_in_viewport()
        assert page.evaluate("!dispatchEvent(new Event('beforeunload', {cancelable: true}))")
        page.locator("[name=pattern-0-message_en]").fill("Write $replacement.")
        page.get_by_role("button", name="Save and backtest").click()
        expect(page.locator("#saved-count")).to_have_text("4")
        expect(page.locator("#elsewhere-count")).to_have_text("1")
        backtest = page.url
        expect(findings_in(page, server, draft)).to_have_count(0)
        page.goto(backtest)
        with page.expect_navigation():
            page.get_by_role("button", name="Activate").click()

        finding = findings_in(page, server, draft)
        expect(finding.locator("mark")).to_have_text("whitelist")
        expect(finding).to_contain_text("Write allowlist.")
        expect(finding.locator(".fix ins")).to_have_text("allowlist")
        cited = finding.locator(".evidence a[href*=github]").evaluate_all("links => links.map(link => link.href)")
        assert sorted(cited) == [f"https://github.com/{REPOSITORY}/pull/{n}#discussion_r{100 + n}" for n in (1, 2, 3)]
        finding.locator("a.thread-link").first.click()
        expect(page.locator(".comment")).to_contain_text("allowlist instead of whitelist")


def test_a_dispute_gets_positions_and_evidence_on_one_page(visit, signed_in):
    with visit("/admin/conventions/dispute/add/", storage_state=signed_in) as page:
        page.locator("[name=question_en]").fill("Tabs or spaces?")
        for number, statement in enumerate(["Tabs.", "Spaces."]):
            page.get_by_text("Add another Position").click()
            page.locator(f"[name=positions-{number}-statement_en]").fill(statement)
            page.get_by_role("link", name="Add another Piece of evidence").last.click()
            link = f"https://github.com/example/other/pull/{number + 1}#discussion_r9"
            page.locator(f"[name=positions-{number}-evidence-0-link]").fill(link)
        page.get_by_role("button", name="Save and continue editing").click()
        expect(page.get_by_text("was added successfully")).to_be_visible()
        page.goto(page.url.split("/admin/")[0] + "/disputes/tabs-or-spaces/")
        expect(page.locator(".position")).to_contain_text(["example/other#1", "example/other#2"])
