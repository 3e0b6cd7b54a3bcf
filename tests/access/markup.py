"""Telling whether what people wrote is text on a page."""

import re
from html.parser import HTMLParser

from django.apps import apps
from django.db import models
from markdown_it import MarkdownIt

from tests.access.world import MARKUP

# Alpine.js and htmx evaluate these, in the admin.
_EVALUATED = re.compile(r"on|x-|hx-|data-hx-|@|:|style$|srcdoc$")
_ADDRESSES = {"href", "src", "action", "formaction", "data", "xlink:href"}
# Columns that the server fills itself, or that every door holds to a form with no room for markup.
_NO_ONES_WORDS = re.compile(
    r"(auth.Permission|contenttypes|sessions|account|socialaccount|frontend.AccountCount)\..*"
    r"|conventions.(Reading|Indexed\w+)\..*|reviews.(Repository|RepositoryName|Delivery|DeletedComment)\..*"
    r"|.*\.(slug|repository|digest|kind|language|head|base|password|share_key|examples_json|rulebook|object_id)"
)
# Where each label of world.py must show, with its markup as text.
SHOWN = {
    "GET /?q=utilize": "mined title, mined example, said comment, said path",
    "GET /conventions/mined-rule/": "mined rationale, mined earlier, mined evidence, mined file, mined term, note",
    "GET /disputes/mined-dispute/": "mined question, mined position 1, mined ruling, mined pair, torch, verdict",
    "GET /checklists/guide.md": "mined title, mined rule",
    "GET /threads/{thread}/": "said comment, said hunk, said login, said path, said suggestion, said title",
    "GET /pulls/example/docs/7/": "said description, said remark",
    "POST /check/": "sent, mined message, mined replacement",
    "POST /check/findings/": "mined message, mined rationale",
    "GET /check/pull/example/docs/8/{head}/": "pulled file, pulled title, pulled left out",
    "GET /drafts/": "draftsecret name",
    "GET /drafts/{guide}/": "draftsecret guide, mined message",
    "GET /drafts/{shared}/revisions/1/": "draftsecret earlier",
    "GET /shared/sharekey/": "shared name, shared text, input, value, output, script, verdict",
    "GET /proposals/": "accountsecret idea, accountsecret reasons",
    "GET /feedback/mined-rule/": "staffsecret remark",
    "GET /uploads/{upload}/": "staffsecret file",
    "GET /accounts/": "accountsecret, github",
    "GET /admin/auth/user/{user}/history/": "username, logged",
    "GET /admin/frontend/application/{application}/change/": "applicant, staffsecret about",
    "GET /admin/drafts/draft/": "draftsecret name",
    "POST /admin/drafts/draft/{draft}/delete/": "draftsecret name",
    "GET /admin/conventions/convention/{convention}/change/": "mined title, mined example, mined keyword",
    "GET /admin/conventions/convention/{convention}/backtest/": "mined message, said hunk",
    "GET /admin/conventions/revision/{revision}/change/": "mined earlier, mined rationale, reviser",
    "GET /admin/conventions/dispute/{dispute}/change/": "mined position 2, mined experiment, paddle",
    "GET /admin/conventions/proposal/{proposal}/change/": "mined candidate, mined reason, terms, before, after",
    "GET /admin/conventions/proposal/{disagreement}/change/": "mined disagreement, said quotation",
    "GET /admin/conventions/missedsearch/": "staffsecret query",
    "GET /admin/reviews/repository/{repository}/change/": "staffsecret failure, notice",
    "GET /admin/reviews/thread/": "said comment, said path",
    "GET /admin/jobs/job/{job}/change/": "staffsecret failure, worker",
}


class Page(HTMLParser):
    """`live` holds what became more than text."""

    def __init__(self, html):
        super().__init__()
        self.live, self._texts, self._in_code = [], [], False
        self.feed(html)
        self.text = "".join(self._texts)

    def handle_starttag(self, tag, attributes):
        self._in_code = tag in ("script", "style") and dict(attributes).get("type") != "application/json"
        for name, value in attributes:
            value = value or ""
            is_run = _EVALUATED.match(name) and "evil" in value
            if "evil" in name or is_run or (name in _ADDRESSES and value.strip().lower().startswith("javascript:evil")):
                self.live.append(f"<{tag} {name}={value[:150]!r}>")
            elif name == "value":
                self._texts.append(f" {value} ")

    def handle_endtag(self, tag):
        self._in_code = False

    def handle_data(self, data):
        (self.live if self._in_code and "evil" in data else self._texts).append(data)


def html_in(response):
    kind = response.get("Content-Type", "")
    if response.wsgi_request.path.endswith(".md"):
        return MarkdownIt("commonmark", {"html": True}).render(response.text)
    if response.wsgi_request.path == "/check/findings/":
        return response.json()["html"]
    return response.text if kind.startswith("text/html") else ""


def fill_the_other_columns():
    """So that a new column has markup too. A new table needs a row in world.py."""
    for model in apps.get_models():
        for field in model._meta.fields:
            is_text = isinstance(field, models.CharField | models.TextField) and not field.choices
            if not is_text or _NO_ONES_WORDS.fullmatch(str(field)):
                continue
            rows = model.objects.all()
            assert rows.exists(), f"no row has {field}"
            if not rows.filter(**{f"{field.name}__contains": "evil"}).exists():
                rows.filter(pk=rows.order_by("pk")[0].pk).update(**{field.name: MARKUP[: field.max_length]})
