"""What the journeys share: the two languages, the accounts, and the audit of a page."""

import gettext
from dataclasses import dataclass
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe

from tests import production
from tests.server.processes import with_database

PASSWORD = "a long enough phrase"
PHONE = {"width": 360, "height": 700}
_CHINESE = gettext.translation("django", Path(__file__).parents[2] / "precedent/locale", ["zh_Hans"])
_ACCOUNTS = (
    "from django.contrib.auth.models import User\n"
    f"User.objects.create_user('writer', password={PASSWORD!r})\n"
    f"User.objects.create_superuser('curator', password={PASSWORD!r})"
)


@dataclass(frozen=True)
class Language:
    locale: str

    def __call__(self, english):
        """The page's text in this language."""
        if self.locale == "en-US":
            return english
        chinese = _CHINESE.gettext(english)
        assert chinese != english, f"{english!r} has no Chinese"
        return chinese


def with_accounts(folder):
    """A new data folder, with the contributor `writer` and the maintainer `curator`."""
    return with_database(folder, _ACCOUNTS)


def sign_in(page, name):
    """On any page that shows the sign-in form."""
    page.locator("[autocomplete=username]").fill(name)
    page.locator("[name=password]").fill(PASSWORD)
    with page.expect_navigation():
        page.locator("[name=password]").press("Enter")


def audit(page):
    """axe-core finds nothing serious, and nothing is wider than the window."""
    if production.POSTGRESQL_URL:
        return  # The markup is the same as on SQLite, and axe takes longer than the journeys.
    violations = Axe().run(page).response["violations"]
    serious = [one for one in violations if one["impact"] in ("serious", "critical")]
    assert [(one["id"], node["html"], node["failureSummary"]) for one in serious for node in one["nodes"]] == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url
