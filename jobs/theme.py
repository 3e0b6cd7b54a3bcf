"""The admin's base classes, for this app and those above it. Unfold's are not generic, so types come from Django's."""

import re
from typing import TYPE_CHECKING, Any, TypeVar

from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.core.exceptions import BadRequest, ValidationError
from django.db.models import Model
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
_COUNT = re.compile(r"[0-9]{1,5}")


class ModelAdmin(ThemedAdmin[AnyModel]):
    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """Django hands a list's filters and its ticked rows to the database unchecked."""
        filters = [(name, value) for name, values in request.GET.lists() for value in values]
        is_unusable = any(name.endswith("__in") and _HUGE.search(value) for name, value in filters)
        if is_unusable or not all(map(self._is_key, request.POST.getlist(ACTION_CHECKBOX_NAME))):
            raise BadRequest
        return super().changelist_view(request, extra_context)

    def changeform_view(
        self, request: HttpRequest, object_id: str | None = None, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        """Django builds and draws as many rows as a form claims to have, up to thousands. A real row sends a field."""
        claimed = [value for name, value in request.POST.items() if name.endswith(("-TOTAL_FORMS", "-INITIAL_FORMS"))]
        if not all(_COUNT.fullmatch(count) and int(count) <= len(request.POST) for count in claimed):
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
