"""The admin's forms. Saving one unchanged must change nothing, or an upgrade would take it for an edit."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from conventions import wording
from conventions.models import Convention, Example
from validator.catalogue import shipped_rulebook
from validator.checks import has_check
from validator.examples import failures, misshapen


def _with_plain_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


class MultilineField(forms.CharField):
    """Browsers send every line break as CRLF."""

    def to_python(self, value: Any) -> str:
        return _with_plain_newlines(super().to_python(value) or "")


class LinesField(MultilineField):
    """A list of strings, one a line."""

    widget = forms.Textarea(attrs={"rows": 4})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(self.prepare_value(initial), data)

    def clean(self, value: Any) -> list[str]:
        return [line.strip() for line in super().clean(value).split("\n") if line.strip()]


class ConventionForm(forms.ModelForm[Convention]):
    kinds = forms.MultipleChoiceField(
        label=_("Kinds of document"), choices=list(wording.KINDS.items()), widget=forms.CheckboxSelectMultiple
    )
    repositories = LinesField(label=_("Repositories"), required=False, help_text=_("One OWNER/NAME a line."))
    keywords = LinesField(label=_("Keywords"), required=False, help_text=_("What people search for, one a line."))

    def clean_kinds(self) -> Any:
        # Check boxes come back in their own order, not in the stored one.
        return self.cleaned_data["kinds"] if "kinds" in self.changed_data else self.instance.kinds


class ExampleForm(forms.ModelForm[Example]):
    content = MultilineField(label=_("Content"), strip=False, widget=forms.Textarea(attrs={"rows": 10}))

    def clean_content(self) -> str:
        sent, stored = str(self.cleaned_data["content"]), self.instance.content
        return stored if sent == _with_plain_newlines(stored) else sent


class ExampleFormSet(forms.BaseInlineFormSet[Example, Convention, Any]):
    """Runs the examples against the convention, both as they would be after the save."""

    def clean(self) -> None:
        super().clean()
        if any(self.errors) or not has_check(self.instance.slug) or not self._convention_is_valid():
            return
        kept = [form.instance for form in self.forms if form.instance.content and form not in self.deleted_forms]
        if {example.good for example in kept} != {True, False}:
            raise ValidationError(
                _("A convention with a check needs a bad example and a good one: they are its tests.")
            )
        edited = self.instance.as_value_with(kept, evidence=())
        shipped = shipped_rulebook().by_id.get(edited.id, edited)
        if reasons := misshapen(edited.parameters, shipped.parameters) or failures(edited):
            raise ValidationError([reason[wording.active_language()] for reason in reasons])

    def _convention_is_valid(self) -> bool:
        """When it is not, its own form says why."""
        try:
            self.instance.clean_fields()
        except ValidationError:
            return False
        return True
