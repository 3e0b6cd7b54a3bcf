"""Signing in and out while the editor is open, in this tab and in another."""

from playwright.sync_api import expect

from tests.browser.test_editing import COMMAS, DRAFT, type_in
from tests.browser.visiting import sign_in

KEPT = "JSON.stringify([localStorage, sessionStorage])"


def test_a_draft_outlives_signing_in_and_not_signing_out(visit, server):
    with visit("/check/") as page:
        text, other = page.locator("[name=content]"), page.context.new_page()
        type_in(page, "好。")
        page.evaluate("precedent.prefer('theme', 'dark')")
        other.goto(f"{server.origin}/accounts/login/?next=/check/")
        sign_in(other, "writer")
        expect(other.locator("[name=content]")).to_have_value("好。")

        # The first tab was served with a token that signing in has replaced.
        type_in(page, f"\n\n{DRAFT}")
        expect(page.locator(COMMAS)).to_have_count(2)
        page.locator("button.useful").first.click()
        expect(page.locator(".voice [aria-pressed=true]")).to_have_count(1)
        expect(other.locator(COMMAS)).to_have_count(2)

        other.locator("#account-menu summary").click()
        with page.expect_navigation(), other.expect_navigation():
            other.get_by_role("button", name="Sign out").click()
        expect(text).to_have_value("")
        other.go_back()
        other.locator(".ace_content").wait_for()
        expect(other.locator("[name=content]")).to_have_value("")
        assert "安装" not in other.evaluate(KEPT)
        expect(other.locator("html")).to_have_attribute("data-theme", "dark")

        type_in(page, "下一位。")
        page.reload()
        expect(text).to_have_value("下一位。")


def test_an_editor_leaves_once_however_many_changes_follow_a_sign_out(visit):
    with visit("/check/") as page:
        type_in(page, "好。")
        page.evaluate(
            "navigation.addEventListener('navigate', () => sessionStorage.left = +(sessionStorage.left ?? 0) + 1)"
        )
        with page.expect_navigation():
            page.evaluate(
                """() => {
                    localStorage.setItem("precedent.signed-out", "now");
                    for (const key of ["one", "two"]) dispatchEvent(new StorageEvent("storage", { key }));
                }"""
            )
        assert page.evaluate("sessionStorage.left") == "1"
