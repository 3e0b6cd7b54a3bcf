"""A dispute on one page: its question, positions with their evidence, experiment and ruling."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from conventions import disputing, experiments, selectors
from conventions.admin.deciding import address
from conventions.admin.dispute_forms import DisputeForm, EvidenceForm, PositionFormSet
from conventions.admin.entries import EntryAdmin, PartInline
from conventions.admin.history_guard import author_of
from conventions.admin.inbox_forms import heading
from conventions.forms import EitherLanguageForm
from conventions.models import Dispute, Evidence, ExperimentPair, Position


class CitationInline(PartInline):
    model = Evidence
    form = EvidenceForm
    fields = (("link", "repository", "pull_request"), ("summary_zh", "summary_en"))

    def get_formset(self, request: HttpRequest, obj: Any = None, **options: Any) -> Any:
        formset: Any = super().get_formset(request, obj, **options)
        # The class is made anew for each request.
        formset.form.request = request
        return formset

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        may_write = any(request.user.has_perm(f"conventions.{verb}_dispute") for verb in ("add", "change"))
        return self.fields if may_write else (("repository", "pull_request"), ("summary_zh", "summary_en"))


class PositionInline(PartInline):
    model = Position
    form = EitherLanguageForm
    formset = PositionFormSet
    fields = (("statement_zh", "statement_en"), "upheld")
    inlines = (CitationInline,)


class ExperimentPairInline(PartInline):
    model = ExperimentPair
    form = EitherLanguageForm
    fields = (("title_zh", "title_en"), ("torch", "paddle"))


class StateFilter(admin.SimpleListFilter):
    title = _("state")
    parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Any:
        return [("open", _("No ruling yet")), ("settled", _("Settled"))]

    def queryset(self, request: HttpRequest, rows: QuerySet[Dispute]) -> QuerySet[Dispute]:
        return {"open": rows.filter(ruling_zh=""), "settled": rows.exclude(ruling_zh="")}.get(self.value() or "", rows)


@admin.register(Dispute)
class DisputeAdmin(EntryAdmin[Dispute]):
    form = DisputeForm
    compressed_fields = False
    change_form_template = "admin/disputes/change_form.html"
    inlines = (PositionInline, ExperimentPairInline)
    actions = ("restore", "run_again")
    list_display = ("slug", "question", "state", "origin")
    list_filter = (StateFilter,)
    search_fields = ("slug", "question_zh", "question_en")
    autocomplete_fields = ("conventions",)
    # The template puts those of the class "late" after the inlines, so that the page reads as a dispute goes.
    fieldsets = (
        (None, {"fields": (("question_zh", "question_en"), "conventions", "slug")}),
        (_("Experiment"), {"classes": ("late",), "fields": (("experiment_zh", "experiment_en"),)}),
        (
            _("Ruling"),
            {
                "classes": ("late",),
                "description": _("Writing a ruling settles the dispute. Above, mark the positions that it upholds."),
                "fields": (("ruling_zh", "ruling_en"), "ruled_on"),
            },
        ),
        (_("Details"), {"classes": ("late", "collapse"), "fields": ("saved_origin", "mined_from")}),
    )

    def get_queryset(self, request: HttpRequest) -> QuerySet[Dispute]:
        return selectors.disputes()

    def get_urls(self) -> Any:
        step = self.admin_site.admin_view(require_POST(self.step_view))
        return [path("<int:pk>/step/", step, name="conventions_dispute_step"), *super().get_urls()]

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **options: Any) -> forms.Field | None:
        if db_field.name == "conventions":
            options["help_text"] = _(
                "Until there is a ruling, these conventions' findings are only notes that show both sides."
            )
        if db_field.name == "ruled_on":
            options["help_text"] = _("Today, if you leave it empty for a new ruling.")
            options["widget"] = forms.DateInput(format="%Y-%m-%d", attrs={"type": "date"})
        return super().formfield_for_dbfield(db_field, request, **options)

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *rest: Any, **options: Any) -> Any:
        """After a refused save, the form's row holds the refused values."""
        if (row := options.get("obj")) and (saved := Dispute.objects.filter(pk=row.pk).first()):
            context.update(saved=saved, results=experiments.results(saved.slug))
        return super().render_change_form(request, context, *rest, **options)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        row = form.instance
        experiments.run_if_changed(row)
        if row.ruling_zh and not (form.initial.get("ruling_zh") or form.initial.get("ruling_en")):
            self._remind(request, form.cleaned_data["conventions"])

    def _remind(self, request: HttpRequest, conventions: Any) -> None:
        if conventions:
            said = gettext("This dispute no longer softens %(ids)s. Edit or retire any that the ruling went against.")
            self.message_user(request, said % {"ids": ", ".join(map(str, conventions))}, messages.WARNING)

    def step_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        row = get_object_or_404(Dispute, pk=pk)
        if "reopen" not in request.POST:
            self._run(request, row)
        elif disputing.reopen(row, author_of(request)):
            self.message_user(request, gettext("It is open again. The old ruling is in its history."), messages.SUCCESS)
        else:
            self.message_user(request, gettext("It is open already."), messages.WARNING)
        return redirect(address(row))

    @admin.action(description=_("Run the experiments again"), permissions=["change"])
    def run_again(self, request: HttpRequest, rows: QuerySet[Dispute]) -> None:
        for row in rows:
            self._run(request, row)

    def _run(self, request: HttpRequest, row: Dispute) -> None:
        if experiments.run_again(row):
            self.message_user(request, gettext("Queued the pairs of %(id)s.") % {"id": row.slug}, messages.SUCCESS)
        else:
            nothing = gettext("There is no pair to run in %(id)s.") % {"id": row.slug}
            self.message_user(request, nothing, messages.WARNING)

    @admin.display(description=_("question"))
    def question(self, row: Dispute) -> str:
        return heading(row)

    @admin.display(description=_("state"), ordering="ruled_on")
    def state(self, row: Dispute) -> str:
        return gettext("Settled") if row.ruling_zh else gettext("No ruling yet")
