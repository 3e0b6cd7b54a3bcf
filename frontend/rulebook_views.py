"""The pages of a convention and of a dispute, and the list of disputes."""

from functools import partial
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from conventions import asked, discussions, experiments, showcase, timelines
from conventions.abilities import is_fixable
from conventions.history import selectors as history
from conventions.related import related
from conventions.selectors import rulebook_for
from frontend import examples, live
from frontend.charts import chart
from reviews.selectors import Viewer
from validator.checks import is_checked
from validator.rulebook import Convention, Kind

MONTHS_SHOWN = 120
CHANGES_SHOWN = 20

_COMMENT_FORMS = (
    ("reStructuredText", ".. {}", {Kind.API, Kind.GUIDE}),
    ("Markdown", "<!-- {} -->", {Kind.MAPPING, Kind.GUIDE, Kind.RFC}),
    ("C++", "// {}", {Kind.CPP}),
    ("Python, shell, CMake", "# {}", {Kind.PYTHON, Kind.OTHER}),
)


@require_safe
def convention(request: HttpRequest, id: str) -> HttpResponse:
    rulebook = rulebook_for(request.user)
    entry = rulebook.convention(id)
    if entry is None:
        raise Http404
    # Not permanently: a rename can be reverted, and a browser would then go round in a circle.
    if entry.id != id:
        return redirect("convention", entry.id)
    shown = showcase.of(entry)
    changes = history.of_convention(id, request.user, CHANGES_SHOWN)
    context = {
        "convention": entry,
        "is_checked": is_checked(entry),
        "is_fixable": is_fixable(entry),
        "showcase": shown,
        "bad_examples": [(case, () if case.answer else examples.with_findings_marked(case)) for case in shown.bad],
        "disputes": sorted(rulebook.disputes_about(id), key=lambda one: not one.is_open),
        "open_disputes": rulebook.open_disputes.get(id, ()),
        "changes": changes,
        "is_history_cut": len(changes) == CHANGES_SHOWN,
        "suppressions": [
            (name, form.format(f"precedent: skip-next-line {id}"))
            for name, form, kinds in _COMMENT_FORMS
            if kinds.intersection(entry.kinds)
        ],
        "related": related(entry, rulebook),
        **_where_asked(entry, request.user),
    }
    return render(request, "frontend/convention.html", context)


def _where_asked(entry: Convention, user: Viewer) -> dict[str, Any]:
    requests = asked.of(entry.id, user)
    cited = discussions.behind_convention(entry, user)
    return {
        "asked": requests,
        # Called only when its part of the page is not kept yet.
        "by_month": partial(_by_month, requests),
        "discussions": sorted(cited, key=lambda one: (one.evidence.repository, one.evidence.pull_request)),
        "threads_shown": set(),
    }


def _by_month(requests: asked.Asked) -> dict[str, Any]:
    months = [(f"{month:%Y-%m}", number) for month, number in requests.by_month[-MONTHS_SHOWN:]]
    return {
        "months": months,
        "busiest": max(months, key=lambda month: month[1], default=None),
        "chart": chart(_("Threads by month"), [(f"{at}: {count}", {"plain": count}) for at, count in months]),
    }


@require_safe
def disputes(request: HttpRequest) -> HttpResponse:
    entries = rulebook_for(request.user).disputes
    context = {
        "open": [one for one in entries if one.is_open],
        "settled": [one for one in entries if not one.is_open],
    }
    return render(request, "frontend/disputes.html", context)


@require_safe
def dispute(request: HttpRequest, id: str) -> HttpResponse:
    rulebook = rulebook_for(request.user)
    entry = rulebook.dispute(id)
    if entry is None:
        raise Http404
    if entry.id != id:
        return redirect("dispute", entry.id)
    results = experiments.results(id)
    cited = discussions.behind_dispute(entry, request.user)
    timeline = timelines.of_dispute(entry, cited, request.user)
    context = {
        "dispute": entry,
        "positions": list(zip(entry.positions, cited, strict=True)),
        "upheld": [number for number, position in enumerate(entry.positions, 1) if position.upheld],
        "threads_shown": set(),
        "timeline": timeline,
        "has_undated_reviews": any(event.evidence and not event.day for event in timeline),
        "conventions": [one for one in rulebook.conventions if one.id in entry.conventions],
        "experiments": results,
        "pace": live.pace(outcome for _entry, outcome in results),
    }
    return live.render(request, "frontend/dispute.html", context)
