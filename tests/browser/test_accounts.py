"""Getting an account and looking after it, on a server that has mail and GitHub."""

import pytest
from playwright.sync_api import expect

from tests.browser.visiting import PASSWORD, PHONE, audit, sign_in, with_accounts
from tests.frontend.accounts import servers
from tests.server.processes import serving

DRAFT = "写了一个小时的文稿。"


@pytest.fixture(scope="module")
def smtp():
    with servers.running(servers.MailServer()) as smtp:
        yield smtp


@pytest.fixture(scope="module")
def github():
    with servers.running(servers.GitHub()) as github:
        yield github


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory, smtp, github):
    folder = with_accounts(tmp_path_factory.mktemp("server"))
    settings = {
        "PRECEDENT_SMTP_URL": f"smtp://127.0.0.1:{smtp.port}",
        "PRECEDENT_MAIL_FROM": "precedent@example.test",
        "PRECEDENT_GITHUB_API_URL": github.api,
        "PRECEDENT_GITHUB_CLIENT_ID": servers.CLIENT_ID,
        "PRECEDENT_GITHUB_CLIENT_SECRET": servers.CLIENT_SECRET,
    }
    with serving(folder, "--no-workers", **settings) as server:
        yield server


class Person:
    def __init__(self, page, language):
        self.page, self.language, self.main = page, language, page.locator("main")

    def click(self, text):
        name = self.language(text)
        controls = [self.main.get_by_role(role, name=name, exact=True) for role in ("button", "link")]
        with self.page.expect_navigation():
            controls[0].or_(controls[1]).click()

    def fill(self, label, text):
        self.main.get_by_label(self.language(label), exact=True).fill(text)

    def sees(self, text):
        expect(self.main).to_contain_text(self.language(text))

    def audits(self):
        """In one language, since axe is the dearest step."""
        if self.language.locale == "zh-CN":
            audit(self.page)

    def chooses_password(self, label):
        self.fill(label, PASSWORD)
        self.fill("Repeat the password", PASSWORD)
        self.audits()

    def goes_through_github(self, button):
        self.click(button)
        self.page.get_by_role("link", name="Authorize").click()


def test_an_applicant_is_approved_and_an_invited_guest_comes_by_github(visit, server, language, smtp, github):
    name = f"applicant-{language.locale}"
    github.profile = {"id": language.locale, "login": f"guest-{language.locale}"}
    with visit("/admin/", language.locale) as admin:
        sign_in(admin, "curator")

        with visit("/drafts/", language.locale, viewport=PHONE) as page:
            applicant = Person(page, language)
            applicant.audits()
            applicant.click("Apply for an account")
            applicant.fill("Username", name)
            applicant.fill("E-mail address (optional)", f"{name}@example.test")
            applicant.fill("Who are you?", "我在写 API 映射文档。")
            applicant.chooses_password("Password")
            applicant.click("Send the application")
            applicant.sees("Your application waits for a maintainer. You can sign in as soon as it is approved.")
            applicant.audits()
            page.goto(smtp.link())
            applicant.audits()
            applicant.click("Confirm the address")

            admin.reload()
            waiting = admin.locator("#nav-sidebar a[href='/admin/frontend/application/']")
            expect(waiting).to_contain_text("1")
            waiting.click()
            admin.get_by_role("link", name=name).click()
            with admin.expect_navigation():
                admin.get_by_role("button", name=language("Approve"), exact=True).click()
            assert language("Your account is approved") in smtp.mails[-1]["Subject"]

            page.goto(smtp.link())
            applicant.click("Forgot your password?")
            applicant.fill("E-mail address", f"{name}@example.test")
            applicant.audits()
            applicant.click("Send the link")
            page.goto(smtp.link())
            applicant.chooses_password("New password")
            applicant.click("Save and sign in")
            applicant.sees("Confirmed")

            applicant.fill("Name of a new token", "laptop")
            applicant.click("Make a token")
            applicant.audits()
            headers = {"Authorization": f"Token {page.locator('#key').inner_text()}"}
            assert page.request.get(f"{server.origin}/api/v1/drafts/", headers=headers).status == 200
            applicant.click("Back to my account")
            applicant.sees("Last used")
            applicant.audits()
            applicant.click("Revoke")
            assert page.request.get(f"{server.origin}/api/v1/drafts/", headers=headers).status == 401

        admin.goto(f"{server.origin}/admin/frontend/invitation/add/")
        admin.locator("[name=note]").fill("a guest")
        admin.locator("[name=_save]").first.click()
        invitation = admin.locator("#link").inner_text()

    with visit(invitation.removeprefix(server.origin), language.locale, [github.origin], color_scheme="dark") as page:
        guest = Person(page, language)
        guest.goes_through_github("Continue with GitHub")
        expect(page.locator("[name=username]")).to_have_value(github.profile["login"])
        guest.audits()
        guest.click("Create and sign in")
        page.goto(f"{server.origin}/accounts/password/set/")
        guest.chooses_password("New password")
        guest.click("Set a password")
        guest.click("Disconnect GitHub")
        guest.sees("Not connected")
        guest.goes_through_github("Connect GitHub")
        guest.sees("GitHub is connected. You can now sign in with it.")
        page.goto(f"{server.origin}/accounts/logout/")
        guest.click("Sign out")

        page.goto(f"{server.origin}/check/")
        page.locator(".ace_text-input").focus()
        page.keyboard.insert_text(DRAFT)
        expect(page.locator("[name=content]")).to_have_value(DRAFT)
        page.locator("#run").click()
        guest.click("Continue with GitHub")
        guest.goes_through_github("Continue with GitHub")
        expect(page).to_have_url(f"{server.origin}/drafts/new/")
        expect(page.locator("[name=content]")).to_have_value(DRAFT)
