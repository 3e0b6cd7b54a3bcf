"""A proposal's page: all that a decision needs, and the decisions."""

from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _

from conventions import suggestions, upgrades
from conventions.admin.history_guard import author_of
from conventions.admin.inbox_forms import MergeForm, OpeningForm, heading
from conventions.inbox import decisions, permissions, selectors
from conventions.models import Convention, Proposal
from conventions.wording import active_language
from validator.language import Text

Kind = Proposal.Kind
State = Proposal.State
MAX_THREADS_SHOWN = 100


def address(row: Model) -> str:
    return reverse(f"admin:conventions_{row._meta.model_name}_change", args=[row.pk])


def page(request: HttpRequest, proposal: Proposal) -> HttpResponse:
    if request.method != "POST":
        return _show(request, proposal)
    decision = "merge" if "likely" in request.POST else request.POST.get("decision", "")
    if not _allowed(request, proposal).get(decision):
        raise PermissionDenied
    try:
        return _DECISIONS[decision](request, proposal)
    except decisions.NotDecided as refusal:
        messages.warning(request, refusal.reason[active_language()])
        # A double click ends where a single one does.
        now = Proposal.objects.filter(pk=proposal.pk).first()
        if now and decision == "accept" and (now.state, now.decided_by) == (State.ACCEPTED, request.user):
            return redirect(address(now.dispute or now.convention or now))
        return _show(request, now) if now else redirect(_list(proposal))


def _accept(request: HttpRequest, proposal: Proposal) -> HttpResponse:
    form = OpeningForm(request.POST)
    if not form.is_valid():
        return _show(request, proposal, opening_form=form)
    entry = decisions.accept(proposal, author_of(request), _left_out(request), **form.cleaned_data)
    if entry is None or proposal.kind == Kind.CONFLICT:
        return _go_on(request, proposal, _("The catalogue's version has replaced ours."))
    if isinstance(entry, Convention):
        done = _("It is a proposed convention now. Check its wording, give it a pattern, backtest it, and activate.")
    else:
        done = _("The dispute is open. Put its positions in your own words: contributors can read them.")
    messages.success(request, done)
    return redirect(address(entry))


def _merge(request: HttpRequest, proposal: Proposal) -> HttpResponse:
    data, left_out = request.POST.copy(), _left_out(request)
    data["into"] = request.POST.get("likely") or request.POST.get("into", "")
    kept = [thread for thread in selectors.threads_of(proposal) if thread.pk not in left_out]
    sides = selectors.sides_of(proposal, kept)
    form = MergeForm([proposal], data, sides)
    if "into" in form.errors:
        return _show(request, proposal, merge_form=form)
    if sides and not ("side-0" in data and form.is_valid()):
        context = {"form": form, "left_out": left_out, "into": heading(form.cleaned_data["into"])}
        return _render(request, proposal, "admin/inbox/merge.html", context)
    into = form.merge(proposal, author_of(request), left_out)
    return _go_on(request, proposal, format_html('{} <a href="{}">{}</a>', _("Merged into:"), address(into), into))


def _keep_both(request: HttpRequest, proposal: Proposal) -> HttpResponse:
    decisions.keep_both(proposal, author_of(request))
    return _go_on(request, proposal, _("The entry now has both changes."))


def _dismiss(request: HttpRequest, proposal: Proposal) -> HttpResponse:
    decisions.dismiss(proposal, author_of(request))
    done = _("Our version stays:") if proposal.kind == Kind.CONFLICT else _("Dismissed:")
    return _go_on(request, proposal, format_html('{} <a href="{}">{}</a>', done, address(proposal), proposal))


def _put_back(request: HttpRequest, proposal: Proposal) -> HttpResponse:
    decisions.put_back(proposal)
    messages.success(request, _("It is back in the inbox."))
    return redirect(address(proposal))


_DECISIONS = {"accept": _accept, "merge": _merge, "both": _keep_both, "dismiss": _dismiss, "put_back": _put_back}


def _allowed(request: HttpRequest, proposal: Proposal) -> dict[str, bool]:
    return {
        "accept": permissions.may_accept(request.user, proposal.kind),
        "merge": permissions.may_merge(request.user, proposal.kind),
        "both": permissions.may_accept(request.user, proposal.kind) and proposal.kind == Kind.CONFLICT,
        "dismiss": permissions.may_dismiss(request.user),
        "put_back": permissions.may_dismiss(request.user) and proposal.kind != Kind.CONFLICT,
    }


def _left_out(request: HttpRequest) -> set[int]:
    return {int(key) for key in request.POST.getlist("left_out") if key.isdecimal() and len(key) < 20}


def _go_on(request: HttpRequest, proposal: Proposal, done: str) -> HttpResponse:
    messages.success(request, done)
    following = selectors.next_after(proposal)
    return redirect(address(following) if following else _list(proposal))


def _list(proposal: Proposal) -> str:
    return reverse("admin:conventions_proposal_changelist", query={"kind": proposal.kind, "state": State.OPEN})


def _show(request: HttpRequest, proposal: Proposal, **bound_forms: Any) -> HttpResponse:
    threads = selectors.threads_of(proposal)
    is_waiting, is_conflict = proposal.state == State.OPEN, proposal.kind == Kind.CONFLICT
    conventions = selectors.likely_conventions(proposal) if is_waiting and not is_conflict else []
    is_argument = proposal.kind in decisions.ARGUMENTS
    likely = selectors.likely_disputes(proposal, conventions) if is_argument else conventions
    opening = {"question": proposal.title, "about": conventions if proposal.kind == Kind.CHALLENGE else []}
    context = {
        "reason": Text(proposal.reason_zh, proposal.reason_en)[active_language()],
        "threads": threads[:MAX_THREADS_SHOWN],
        "thread_count": len(threads),
        "left_out": _left_out(request),
        "sides": selectors.sides_of(proposal, threads) if proposal.kind == Kind.DISPUTE else [],
        "diff": upgrades.diff(proposal) if is_waiting and is_conflict else None,
        "can_keep_both": is_conflict and upgrades.can_take_both(proposal),
        "remark": suggestions.cited(proposal.url, author_of(request)).remark,
        "entries": [(row, address(row), heading(row)) for row in (proposal.convention, proposal.dispute) if row],
        "is_argument": is_argument,
        "conventions": [(row, address(row), heading(row)) for row in conventions],
        "likely": [(row, address(row), heading(row)) for row in likely],
        "may": _allowed(request, proposal),
        "following": selectors.next_after(proposal),
        "opening_form": OpeningForm(request.POST if "question" in request.POST else None, initial=opening),
        "merge_form": MergeForm([proposal], None),
    }
    return _render(request, proposal, "admin/inbox/proposal.html", context | bound_forms)


def _render(request: HttpRequest, proposal: Proposal, template: str, context: dict[str, Any]) -> HttpResponse:
    frame = {"title": str(proposal), "opts": Proposal._meta, "original": proposal, "proposal": proposal}
    return TemplateResponse(request, template, {**admin.site.each_context(request), **frame, **context})
