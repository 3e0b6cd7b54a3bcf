from typing import Any, ClassVar, TypeVar

from django.contrib import admin, messages
from django.db import models
from django.db.models import QuerySet
from django.forms import Textarea
from django.http import HttpRequest
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from conventions import experiments, selectors, services
from conventions.forms import ConventionForm, ExampleForm, ExampleFormSet, MultilineField
from conventions.models import Convention, Dispute, Evidence, Example, ExperimentPair, Position
from conventions.wording import active_language
from validator.catalogue import shipped_rulebook
from validator.checks import has_check
from validator.language import Text

Row = TypeVar("Row", bound=Convention | Dispute)

_TEXT_AREAS: Any = {models.TextField: {"form_class": MultilineField, "widget": Textarea(attrs={"rows": 4})}}


class PartInline(admin.StackedInline[Any, Any]):
    """Part of its owner: whoever may see or change the owner may see or change this."""

    extra = 0
    formfield_overrides = _TEXT_AREAS

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    has_view_permission = has_change_permission = has_delete_permission = has_add_permission


class ExampleInline(PartInline):
    model = Example
    form = ExampleForm
    formset = ExampleFormSet
    fields = ("good", "path", "content")


class EvidenceInline(PartInline):
    model = Evidence
    fields = ("repository", "pull_request", "summary_zh", "summary_en")


class PositionInline(PartInline):
    model = Position
    fields = ("statement_zh", "statement_en", "upheld")
    show_change_link = True
    verbose_name_plural = _("positions (open a saved one to edit its evidence)")


class ExperimentPairInline(PartInline):
    model = ExperimentPair
    fields = ("title_zh", "title_en", "torch", "paddle")


class EntryAdmin(admin.ModelAdmin[Row]):
    """A shipped entry keeps its id and cannot be deleted: the next start would only bring it back."""

    formfield_overrides = _TEXT_AREAS
    actions: Any = ("restore",)
    save_on_top = True
    list_per_page = 250
    readonly_fields: ClassVar[tuple[str, ...]] = ("saved_origin",)

    def get_readonly_fields(self, request: HttpRequest, obj: Row | None = None) -> tuple[str, ...]:
        return (*self.readonly_fields, "slug") if obj and obj.shipped else self.readonly_fields

    def has_delete_permission(self, request: HttpRequest, obj: Row | None = None) -> bool:
        return not (obj and obj.shipped) and super().has_delete_permission(request, obj)

    @admin.display(description=_("origin"))
    def origin(self, row: Convention | Dispute) -> str:
        if not row.shipped:
            return gettext("Made here")
        return gettext("Catalogue") if selectors.is_as_shipped(row) else gettext("Catalogue, edited here")

    @admin.display(description=_("origin"))
    def saved_origin(self, row: Row) -> str:
        """After a refused save, the form's row holds the refused values."""
        return self.origin(self.model.objects.get(pk=row.pk) if row.pk else row)

    @admin.action(description=_("Discard edits and restore the catalogue's version"), permissions=["change"])
    def restore(self, request: HttpRequest, rows: QuerySet[Row]) -> None:
        catalogue = shipped_rulebook()
        entries = catalogue.by_id if self.model is Convention else {entry.id: entry for entry in catalogue.disputes}
        for row in rows:
            if row.slug in entries:
                services.store_shipped(entries[row.slug])
                if isinstance(row, Dispute):
                    experiments.run_if_changed(row)
                done = gettext("Restored the catalogue's version of %(id)s.") % {"id": row.slug}
                self.log_change(request, row, done)
                self.message_user(request, done, messages.SUCCESS)
            else:
                absent = gettext("The catalogue has no %(id)s.") % {"id": row.slug}
                self.message_user(request, absent, messages.WARNING)


@admin.register(Convention)
class ConventionAdmin(EntryAdmin[Convention]):
    form = ConventionForm
    inlines = (ExampleInline, EvidenceInline)
    list_display = ("slug", "title", "status", "severity", "checked", "origin")
    list_filter = ("status", "severity")
    search_fields = ("slug", "title_zh", "title_en")
    readonly_fields = ("saved_origin", "checking")
    fieldsets = (
        (None, {"fields": ("slug", "saved_origin", "checking", "status", "severity", "kinds")}),
        (
            _("Wording"),
            {
                "description": _("Markdown: `code` in backticks, and a blank line between paragraphs."),
                "fields": ("title_zh", "title_en", "rule_zh", "rule_en", "rationale_zh", "rationale_en"),
            },
        ),
        (_("Details"), {"fields": ("spec", "repositories", "keywords", "parameters")}),
    )

    def get_queryset(self, request: HttpRequest) -> QuerySet[Convention]:
        return selectors.conventions()

    @admin.display(description=_("title"))
    def title(self, row: Convention) -> str:
        return Text(row.title_zh, row.title_en)[active_language()]

    @admin.display(description=_("has a check"), boolean=True)
    def checked(self, row: Convention) -> bool:
        return has_check(row.slug)

    @admin.display(description=_("check"))
    def checking(self, row: Convention) -> str:
        if has_check(row.slug):
            return gettext("Coded. Saving runs the examples below, and is refused if they fail.")
        return gettext("Nothing checks this convention: it is documentation, and gives no findings.")


@admin.register(Dispute)
class DisputeAdmin(EntryAdmin[Dispute]):
    inlines = (PositionInline, ExperimentPairInline)
    actions = ("restore", "run_again")
    list_display = ("slug", "question", "settled", "origin")
    search_fields = ("slug", "question_zh", "question_en")
    autocomplete_fields = ("conventions",)
    fieldsets = (
        (None, {"fields": ("slug", "saved_origin", "question_zh", "question_en", "conventions")}),
        (_("Experiment"), {"fields": ("experiment_zh", "experiment_en")}),
        (
            _("Ruling"),
            {
                "description": _("A dispute is open until it has a ruling."),
                "fields": ("ruling_zh", "ruling_en", "ruled_on"),
            },
        ),
    )

    def get_queryset(self, request: HttpRequest) -> QuerySet[Dispute]:
        return selectors.disputes()

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        experiments.run_if_changed(form.instance)

    @admin.action(description=_("Run the experiments again"), permissions=["change"])
    def run_again(self, request: HttpRequest, rows: QuerySet[Dispute]) -> None:
        for row in rows:
            if experiments.run_again(row):
                self.message_user(request, gettext("Queued the pairs of %(id)s.") % {"id": row.slug}, messages.SUCCESS)
            else:
                self.message_user(
                    request, gettext("There is no pair to run in %(id)s.") % {"id": row.slug}, messages.WARNING
                )

    @admin.display(description=_("question"))
    def question(self, row: Dispute) -> str:
        return Text(row.question_zh, row.question_en)[active_language()]

    @admin.display(description=_("Settled"), boolean=True)
    def settled(self, row: Dispute) -> bool:
        return bool(row.ruling_zh)


@admin.register(Position)
class PositionAdmin(admin.ModelAdmin[Position]):
    """Has a page of its own because the admin cannot nest its evidence inside a dispute's page."""

    formfield_overrides = _TEXT_AREAS
    inlines = (EvidenceInline,)
    list_display = ("__str__", "dispute", "upheld")
    list_filter = ("dispute",)
