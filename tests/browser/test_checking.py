"""Submitting a draft from the editor and running its examples, with workers."""

import pytest
from playwright.sync_api import expect

from tests.browser.visiting import PHONE, audit, sign_in, with_accounts
from tests.conventions.fixtures import EXAMPLES
from tests.drafts.fixtures import PAIR, WRONG
from tests.jobs.live import query
from tests.server.processes import serving
from tests.waiting import until

HEAD = (EXAMPLES / "mapping-page.md").read_text(encoding="utf-8").split("#### ")[0]
DRAFT = HEAD + PAIR + PAIR.replace("paddle.abs(x)", "paddle.abs(x) + 1") + PAIR.replace("paddle.abs", "paddle.no_such")


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    folder = with_accounts(tmp_path_factory.mktemp("server"))
    with serving(folder) as server:
        yield server


def wait_until_counted(server, ids):
    fired = "SELECT 1 FROM drafts_firing JOIN conventions_convention AS c ON c.id = convention_id WHERE slug LIKE ?"
    until(lambda: query(server.log.parent, fired, ids))


def test_a_visitor_submits_a_page_and_watches_its_verdicts_arrive(visit, server, language):
    clipboard = ["clipboard-read", "clipboard-write"]
    with visit("/check/", language.locale, viewport=PHONE, permissions=clipboard) as page:
        text = page.locator("[name=content]")
        page.locator("[type=file]").wait_for(state="hidden")
        page.locator("[type=file]").set_input_files(EXAMPLES / "rfc.md")
        expect(page.locator(".finding").first).to_be_visible()
        page.locator("[data-act=add]").click()
        page.locator(".ace_text-input").focus()
        page.keyboard.insert_text(DRAFT)
        page.locator("#run").click()
        expect(page.locator("[name=password]")).to_be_visible()
        if language.locale == "en-US":
            # A detour, as through registration or GitHub.
            page.goto(f"{server.origin}/accounts/login/?next=/drafts/new/")
            sign_in(page, "writer")
            expect(text).to_have_value(DRAFT)
            page.get_by_label("Device").select_option("gpu")
            page.locator("#run").click()
        else:
            page.get_by_label(language("Device")).select_option("gpu")
            sign_in(page, "writer")
        expect(page.locator("[data-status]")).to_be_visible()
        page.evaluate("window.wasNeverReloaded = true")
        page.locator("button.wrong").first.click()
        page.locator(".remark textarea").fill("Typed as the verdicts arrive")
        expect(page.locator("[data-status]")).to_have_text(language("Done"), timeout=120_000)
        verdicts = [language("Equivalent"), f"{language('Different')} · {language('value')}", language("Broken")]
        expect(page.locator(".verdict > .meta .badge")).to_have_text(verdicts)
        expect(page.locator(f"[data-convention={WRONG}] .message", has_text="AttributeError")).to_be_visible()
        expect(page.locator("[data-verdict=broken] mark")).to_have_text("paddle.no_such(x)")
        expect(page.locator(".example").first).to_contain_text("GPU")
        expect(page.locator(".remark textarea")).to_have_value("Typed as the verdicts arrive")
        assert page.evaluate("window.wasNeverReloaded")
        audit(page)

        different = page.locator("[data-verdict=different]")
        expect(different.locator(".outputs pre:has(mark)")).to_have_count(2)
        different.locator("summary").click()
        different.get_by_role("button", name=language("Copy")).click()
        with page.expect_download() as download:
            different.get_by_role("link", name=language("Download")).click()
        script = download.value.path().read_text(encoding="utf-8")
        assert "paddle.abs(x) + 1" in script
        assert page.evaluate("navigator.clipboard.readText()") == script

        page.get_by_role("button", name=language("Share"), exact=True).click()
        shared = page.locator("a.shared").get_attribute("href")
        page.get_by_role("link", name=language("Revise")).click()
        page.locator(".ace_text-input").focus()
        page.keyboard.insert_text("\n")
        page.reload()
        expect(text).to_have_value("\n" + DRAFT)
        expect(page.locator(".underline").first).to_be_attached()
        page.goto(shared)
        expect(page.locator(".verdict")).to_have_count(3)
        expect(page.get_by_role("link", name=language("Delete"), exact=True)).to_have_count(0)
    # Meanwhile the server has saved the count of the RFC's findings, unasked.
    wait_until_counted(server, "rfc-%")
