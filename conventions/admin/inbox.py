"""The inbox's list, with its decisions in bulk. A proposal's own page is in deciding.py."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from conventions.admin import deciding
from conventions.admin.history_guard import author_of
from conventions.admin.inbox_forms import MergeForm
from conventions.inbox import decisions, permissions, selectors
from conventions.mining import jobs
from conventions.models import Proposal
from conventions.wording import active_language
from jobs.models import Job
from jobs.selectors import waits_for
from jobs.theme import ModelAdmin
from reviews.models import Repository
from validator.language import Text

Kind = Proposal.Kind
State = Proposal.State
Proposals = QuerySet[Proposal]

_COLUMNS = {
    Kind.CANDIDATE: ("repositories", "pull_requests", "reviewers"),
    Kind.DISPUTE: ("repositories", "why"),
    Kind.IDEA: ("author", "created_at"),
    Kind.CHALLENGE: ("convention", "author", "created_at"),
    Kind.CONFLICT: ("created_at",),
}


def _shown(request: HttpRequest) -> tuple[Kind, State]:
    """The list holds one kind in one state."""
    kind, state = request.GET.get("kind"), request.GET.get("state")
    return Kind(kind if kind in Kind.values else Kind.CANDIDATE), State(state if state in State.values else State.OPEN)


class RepositoryFilter(admin.SimpleListFilter):
    title = _("repository")
    parameter_name = "repository"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Any:
        return list(Repository.objects.values_list("name", "name"))

    def queryset(self, request: HttpRequest, rows: Proposals) -> Proposals:
        return selectors.of_repository(rows, self.value())


@admin.register(Proposal)
class ProposalAdmin(ModelAdmin[Proposal]):
    actions = ("accept", "merge", "dismiss", "put_back")
    list_filter = (RepositoryFilter,)
    search_fields = ("title", "text")
    list_per_page = 50
    list_select_related = ("author", "convention", "dispute", "decided_by")
    list_before_template = "admin/inbox/tabs.html"
    show_full_result_count = False

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    # A deleted proposal would come back with the next mining.
    has_delete_permission = has_add_permission

    def has_accept_permission(self, request: HttpRequest) -> bool:
        kind, state = _shown(request)
        return state == State.OPEN and permissions.may_accept(request.user, kind)

    def has_merge_permission(self, request: HttpRequest) -> bool:
        kind, state = _shown(request)
        return state == State.OPEN and permissions.may_merge(request.user, kind)

    def has_dismiss_permission(self, request: HttpRequest) -> bool:
        return _shown(request)[1] == State.OPEN and permissions.may_dismiss(request.user)

    def has_put_back_permission(self, request: HttpRequest) -> bool:
        kind, state = _shown(request)
        return state == State.DISMISSED and kind != Kind.CONFLICT and permissions.may_dismiss(request.user)

    def get_urls(self) -> Any:
        mine = self.admin_site.admin_view(require_POST(self.mine_view))
        return [path("mine/", mine, name="conventions_proposal_mine"), *super().get_urls()]

    def get_queryset(self, request: HttpRequest) -> Proposals:
        return selectors.with_repositories(super().get_queryset(request))

    def get_list_display(self, request: HttpRequest) -> Any:
        kind, state = _shown(request)
        return ("heading", *(_COLUMNS[kind] if state == State.OPEN else ("entry", "decided_by", "decided_at")))

    def get_ordering(self, request: HttpRequest) -> Any:
        return selectors.BEST_FIRST if _shown(request)[1] == State.OPEN else ("-decided_at",)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        counts = selectors.waiting_by_kind(request.GET.get(RepositoryFilter.parameter_name))
        kind, state = _shown(request)
        if (request.GET.get("kind"), request.GET.get("state")) != (kind, state):
            query = request.GET.copy()
            query["kind"] = kind if "kind" in query else next((one for one in Kind if counts[one]), kind)
            query["state"] = state
            return redirect(f"{request.path}?{query.urlencode()}")
        mining = Job.objects.filter(kind=jobs.KIND).order_by("created_at").last()
        context = {
            "title": gettext("Inbox"),
            "counts": counts,
            "kind": kind,
            "state": state,
            "states": list(State),
            "mining": mining,
            "mining_reason": mining and (waits_for(mining) or mining.reason),
            "may_mine": self.has_change_permission(request),
        }
        return super().changelist_view(request, context)

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        if proposal := self.get_object(request, object_id):
            return deciding.page(request, proposal)
        self.message_user(request, gettext("That proposal is gone: mining has withdrawn it."), messages.WARNING)
        return redirect("admin:conventions_proposal_changelist")

    def mine_view(self, request: HttpRequest) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        jobs.mine_soon()
        self.message_user(request, gettext("Mining is queued. Reload this page for what it finds."), messages.SUCCESS)
        return redirect("admin:conventions_proposal_changelist")

    @admin.action(description=_("Accept"), permissions=["accept"])
    def accept(self, request: HttpRequest, chosen: Proposals) -> None:
        kind = _shown(request)[0]
        if kind in decisions.REQUESTS:
            done = gettext("Accepted: %(count)d. They are proposed conventions, and give no findings yet.")
        elif kind in decisions.ARGUMENTS:
            done = gettext("Disputes opened: %(count)d. They change no finding until you choose their conventions.")
        else:
            done = gettext("Replaced by the catalogue's version: %(count)d.")
        self._each(request, chosen, lambda one: decisions.accept(one, author_of(request)), done)

    @admin.action(description=_("Merge into…"), permissions=["merge"])
    def merge(self, request: HttpRequest, chosen: Proposals) -> HttpResponse | None:
        form = MergeForm(list(chosen), request.POST if "into" in request.POST else None)
        if not form.is_valid():
            context = {**self.admin_site.each_context(request), "title": gettext("Merge into…"), "opts": self.opts}
            return TemplateResponse(request, "admin/inbox/merge.html", {**context, "form": form, "chosen": chosen})
        done = gettext("Proposals merged: %(count)d.")
        self._each(request, chosen, lambda one: form.merge(one, author_of(request)), done)
        return None

    @admin.action(description=_("Dismiss"), permissions=["dismiss"])
    def dismiss(self, request: HttpRequest, chosen: Proposals) -> None:
        done = gettext("Proposals dismissed: %(count)d.")
        self._each(request, chosen, lambda one: decisions.dismiss(one, author_of(request)), done)

    @admin.action(description=_("Put back in the inbox"), permissions=["put_back"])
    def put_back(self, request: HttpRequest, chosen: Proposals) -> None:
        self._each(request, chosen, decisions.put_back, gettext("Back in the inbox: %(count)d."))

    def _each(self, request: HttpRequest, chosen: Proposals, decide: Callable[[Proposal], object], done: str) -> None:
        count = 0
        for proposal in chosen:
            try:
                decide(proposal)
            except decisions.NotDecided as refusal:
                self.message_user(request, f"{proposal}: {refusal.reason[active_language()]}", messages.WARNING)
            else:
                count += 1
        self.message_user(request, done % {"count": count}, messages.SUCCESS if count else messages.WARNING)

    @admin.display(description=_("title"), ordering="rank")
    def heading(self, proposal: Proposal) -> str:
        return proposal.title

    @admin.display(description=_("repositories"))
    def repositories(self, proposal: Proposal) -> str:
        return ", ".join(selectors.repositories_of(proposal))

    @admin.display(description=_("reason"))
    def why(self, proposal: Proposal) -> str:
        return Text(proposal.reason_zh, proposal.reason_en)[active_language()]

    @admin.display(description=_("entry"))
    def entry(self, proposal: Proposal) -> str:
        return str(proposal.dispute or proposal.convention or "-")
