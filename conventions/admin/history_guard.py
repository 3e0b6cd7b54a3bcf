"""An entry's form leaves a revision, and is refused if the entry has changed since the page was made."""

import copy
from typing import Any, TypeVar, cast

from django.contrib import admin
from django.contrib.admin.utils import unquote
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.template.response import TemplateResponse

from conventions import editing
from conventions.admin import history_forms
from conventions.history import recording
from conventions.history.recording import Key, Stamp
from conventions.history.selectors import changes, version_of
from conventions.models import Revision
from conventions.selectors import Row
from conventions.wording import active_language
from jobs.theme import ModelAdmin
from validator.language import Text

AnyRow = TypeVar("AnyRow", bound=Row)

VERSION, SHOWN, BRING_BACK = "_version", "_shown", "_bring_back"
_OUTDATED = "_outdated"
_MAX_CHANGES = 20
NO_NOTE = Text("", "")


def author_of(request: HttpRequest) -> User:
    return cast(User, request.user)


def may(request: HttpRequest, kind: str, *actions: str) -> bool:
    return any(request.user.has_perm(f"conventions.{action}_{kind}") for action in actions)


def report(model_admin: admin.ModelAdmin[Any], request: HttpRequest, refusal: editing.Refused) -> None:
    for reason in refusal.reasons:
        model_admin.message_user(request, reason[active_language()], "error")


class GuardedAdmin(ModelAdmin[AnyRow]):
    """A subclass's own `change_form_template` must extend this one, which holds the version that is shown."""

    change_form_template = "conventions/history/entry_form.html"

    def key_for(self, object_id: str) -> Key:
        pk = unquote(object_id)
        return str(self.opts.model_name), int(pk) if pk.isdecimal() and len(pk) < 19 else 0

    def changeform_view(
        self, request: HttpRequest, object_id: str | None = None, form_url: str = "", extra_context: Any = None
    ) -> Any:
        keys = [self.key_for(object_id)] if object_id else []
        context = dict(extra_context or {})
        if request.method != "POST":
            # Read before the entry: a change that lands in between then refuses the form, and is not overwritten.
            context["version"] = version_of(keys[0]) if keys else ""
            return super().changeform_view(request, object_id, form_url, context)
        with recording.locked():
            is_outdated = bool(keys) and request.POST.get(VERSION) != version_of(keys[0])
            with recording.recording(keys, Stamp(author_of(request), NO_NOTE)):
                if not (object_id and is_outdated):
                    return super().changeform_view(request, object_id, form_url, context)
            return self._refuse(request, object_id, form_url, context)

    def _refuse(self, request: Any, object_id: str, form_url: str, context: dict[str, Any]) -> Any:
        if not self.has_change_permission(request):
            raise PermissionDenied
        key, seen = self.key_for(object_id), request.POST.get(VERSION, "").partition("-")[0][:18]
        since = recording.revisions_of(key).filter(pk__gt=int(seen) if seen.isdecimal() else 0)
        context |= {"is_outdated": True, "changes_since": changes(since[:_MAX_CHANGES])}
        if (last := since.first()) and not last.after and not self._bring_back(request, last):
            typed = [(name, value) for name, values in request.POST.lists() for value in values if name != BRING_BACK]
            context |= {**self.admin_site.each_context(request), "title": last.slug, "opts": self.opts, "typed": typed}
            return TemplateResponse(request, "conventions/history/deleted.html", context, status=409)
        reading = copy.copy(request)
        reading.method = "GET"
        page: Any = super().changeform_view(reading, object_id, form_url, {})
        if not isinstance(page, TemplateResponse) or not page.context_data:
            return page
        forms = _forms(page.context_data)
        request.POST = history_forms.carried_over(request.POST, request.POST.get(SHOWN, ""), *forms)
        request.POST.update({VERSION: version_of(key), SHOWN: history_forms.marks(*forms), _OUTDATED: "yes"})
        response = super().changeform_view(request, object_id, form_url, context)
        response.status_code = 409
        return response

    def _bring_back(self, request: HttpRequest, deletion: Revision) -> bool:
        if BRING_BACK not in request.POST or not self.has_add_permission(request):
            return False
        try:
            editing.revert(deletion, author_of(request))
        except editing.Refused as refusal:
            report(self, request, refusal)
            return False
        return True

    def get_form(self, request: HttpRequest, obj: AnyRow | None = None, change: bool = False, **options: Any) -> Any:
        form: Any = super().get_form(request, obj, change, **options)
        if _OUTDATED not in request.POST:
            return form

        def is_valid(self: Any) -> bool:
            """No field is at fault, and the page says why."""
            self.full_clean()
            return False

        return type(form.__name__, (form,), {"is_valid": is_valid})

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *rest: Any, **options: Any) -> Any:
        if request.method == "POST":
            context |= {"version": request.POST.get(VERSION, ""), "shown": request.POST.get(SHOWN, "")}
        elif context.get("version"):
            context["shown"] = history_forms.marks(*_forms(context))
        return super().render_change_form(request, context, *rest, **options)

    def save_model(self, request: HttpRequest, obj: AnyRow, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if not change:
            recording.created(obj)


def _forms(context: dict[str, Any]) -> tuple[Any, list[Any]]:
    return context["adminform"].form, [inline.formset for inline in context["inline_admin_formsets"]]
