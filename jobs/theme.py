"""The admin's base classes, for this app and those above it. Unfold's are not generic, so types come from Django's."""

import re
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.contrib.admin.utils import NotRelationField, get_fields_from_path
from django.core.exceptions import BadRequest, FieldDoesNotExist, ValidationError
from django.db.models import Model
from django.forms import IntegerField
from django.http import HttpRequest, HttpResponse

from jobs.choosing import RowSearch, RowsField, RowsSearch

if TYPE_CHECKING:
    from django.contrib.admin import ModelAdmin as ThemedAdmin
    from django.contrib.admin import StackedInline
else:
    from unfold.admin import ModelAdmin as ThemedAdmin
    from unfold.admin import StackedInline

__all__ = ["ModelAdmin", "StackedInline"]

AnyModel = TypeVar("AnyModel", bound=Model)

_HUGE = re.compile(r"\d{19}")
_COMPARISON = re.compile(r"__(exact|in|isnull|[gl]te?)$")


class ModelAdmin(ThemedAdmin[AnyModel]):
    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """Django hands a list's filters and its ticked rows to the database unchecked."""
        filters = [(name, value) for name, values in request.GET.lists() for value in values]
        is_unusable = any(name.endswith("__in") and _HUGE.search(value) for name, value in filters)
        if is_unusable or not all(map(self._is_key, request.POST.getlist(ACTION_CHECKBOX_NAME))):
            raise BadRequest
        return super().changelist_view(request, extra_context)

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest) -> bool:
        """Only those that filters use. Others, such as a year or a regular expression, fail on a bad value."""
        try:
            if "__" in lookup:
                get_fields_from_path(self.model, _COMPARISON.sub("", lookup))
        except (FieldDoesNotExist, NotRelationField):
            return False
        return super().lookup_allowed(lookup, value, request)

    def changeform_view(
        self, request: HttpRequest, object_id: str | None = None, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        """Django builds and draws as many rows as a form claims to have, up to thousands. A real row sends a field."""
        sent = request.POST.dict() if request.method == "POST" else {}
        for name, count in sent.items():
            # Django reports a count that is no number.
            with suppress(ValidationError):
                if name.endswith(("-TOTAL_FORMS", "-INITIAL_FORMS")) and IntegerField().clean(count) > len(sent):
                    raise BadRequest
        return super().changeform_view(request, object_id, form_url, extra_context)

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        if db_field.name in self.get_autocomplete_fields(request):
            options.setdefault("widget", RowSearch(db_field, self.admin_site))
        return super().formfield_for_foreignkey(db_field, request, **options)

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        if db_field.name in self.get_autocomplete_fields(request):
            options.setdefault("widget", RowsSearch(db_field, self.admin_site))
        return super().formfield_for_manytomany(db_field, request, **{"form_class": RowsField, **options})

    def _is_key(self, text: str) -> bool:
        try:
            self.opts.pk.clean(text, None)
        except ValidationError:
            return False
        return bool(text)
