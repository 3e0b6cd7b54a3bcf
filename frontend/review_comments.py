"""A convention or a finding as a comment that a reviewer can post on GitHub as it is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from conventions import privacy, wording
from conventions.remembering import derived
from conventions.selectors import origins_of_open_disputes
from frontend import examples
from frontend import github_markdown as markdown
from frontend.suggesting import Suggestion, suggestion
from validator.language import Text
from validator.report import Finding, Reminder
from validator.rulebook import Convention, Status

MOST_CITED = 2


@dataclass(frozen=True)
class ReviewComment:
    markdown: str
    # Where it must be attached for its suggestion block to replace the right lines.
    suggestion: Suggestion | None = None
    # The convention was mined from a private repository, or its pattern is for one alone.
    is_private: bool = False
    # Its suggestion block replaces what was pasted, wherever that stands.
    is_for_pasted: bool = False


class Commenter:
    """Writes the comments of one page. They may be posted anywhere, so they cite only what the public may see."""

    def __init__(self, request: HttpRequest) -> None:
        self._language = wording.active_language()
        self._origin = request.build_absolute_uri("/").removesuffix("/")
        self._draft: tuple[str, list[str]] = ("", [""])

    @classmethod
    def of(cls, request: HttpRequest) -> "Commenter":
        known: dict[str, Commenter] = vars(request).setdefault("_commenters", {})
        language = wording.active_language()
        return known.get(language) or known.setdefault(language, cls(request))

    def on_convention(self, convention: Convention) -> ReviewComment:
        """There are no lines to replace, so an example shows the change."""
        lines = examples.small_diff(convention)
        return self._comment(convention, None, [_("For example:"), markdown.fenced(lines, "diff")] if lines else [])

    def on_finding(self, convention: Convention, finding: Finding | Reminder, text: str = "") -> ReviewComment:
        """`text` is the draft as it was checked."""
        fix = finding.fix if isinstance(finding, Finding) and text else None
        suggested = suggestion(fix, self._lines(text)) if fix else None
        blocks = [markdown.fenced(suggested.lines, "suggestion")] if suggested else []
        return self._comment(convention, finding.message, blocks, suggested)

    def on_pasted(self, convention: Convention, line: str, mended: str | None, fault: Text | None) -> ReviewComment:
        if mended is None or mended == line:
            return self._comment(convention, fault, [])
        lines = mended.removesuffix("\n").split("\n") if mended else []
        return replace(self._comment(convention, fault, [markdown.fenced(lines, "suggestion")]), is_for_pasted=True)

    def _comment(
        self, convention: Convention, message: Text | None, blocks: Sequence[str], suggested: Suggestion | None = None
    ) -> ReviewComment:
        # A finding's message recites the sides of each open dispute, and one of those may be private.
        if message and not any(self._disputes(convention)):
            request = markdown.literal(message[self._language])
        else:
            request = markdown.one_line(convention.rule[self._language])
        name = "source", self._language, self._origin, self._hidden, *self._disputes(convention)
        source, is_private = derived(convention, name, lambda: (self._source(convention), self._is_private(convention)))
        return ReviewComment("\n\n".join([request, *blocks, source]), suggested, is_private)

    def _is_private(self, convention: Convention) -> bool:
        public = self._as_public(convention)
        return not public or bool(convention.pattern and not public.pattern)

    def _source(self, convention: Convention) -> str:
        title = markdown.one_line(convention.title[self._language], links=False)
        permalink = self._origin + reverse("convention", args=[convention.id])
        parts = [_("Convention: %(link)s") % {"link": markdown.link(title, permalink)}]
        is_disputed = convention.in_force and any(not is_private for is_private in self._disputes(convention))
        if (status := Status.DISPUTED if is_disputed else convention.status) is not Status.ACTIVE:
            parts.append(f"**{wording.STATUSES[status]}**")
        public = self._as_public(convention)
        cited = {(one.repository, one.pull_request): one.url for one in public.evidence} if public else {}
        links = [markdown.link(markdown.code(f"{name}#{number}"), url) for (name, number), url in cited.items()]
        if links:
            parts.append(_("Earlier reviews: %(links)s") % {"links": " ".join(links[:MOST_CITED])})
        return "> " + " · ".join(parts)

    def _as_public(self, convention: Convention) -> Convention | None:
        return privacy.shown(convention, self._hidden) if self._hidden else convention

    def _disputes(self, convention: Convention) -> list[bool]:
        """For each open dispute about it, whether that is private."""
        mined_from = self._open_disputes.get(convention.id, ())
        return [any(name.lower() in self._hidden for name in names) for names in mined_from]

    @cached_property
    def _open_disputes(self) -> dict[str, list[list[str]]]:
        return origins_of_open_disputes()

    @cached_property
    def _hidden(self) -> privacy.Names:
        return privacy.hidden_names(None)

    def _lines(self, text: str) -> list[str]:
        if self._draft[0] != text:
            self._draft = (text, text.split("\n"))
        return self._draft[1]
