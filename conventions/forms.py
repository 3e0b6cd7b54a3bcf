"""The admin's forms. Saving one unchanged must change nothing, or an upgrade would take it for an edit."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from conventions import wording
from conventions.models import Example
from validator.markup.passage import has_han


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


class EitherLanguageForm(forms.ModelForm[Any]):
    """Of each `x_zh` and `x_en`, one is enough: the other takes its words, and is shown empty while it has them."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        stems = [name.removesuffix("_zh") for name in self.fields if name.endswith("_zh")]
        self._is_needed = {(f"{stem}_zh", f"{stem}_en"): self.fields[f"{stem}_zh"].required for stem in stems}
        for zh, en in self._is_needed:
            for name in (zh, en):
                self.fields[name].required = False
                self.fields[name].widget.attrs["placeholder"] = _("Left empty, it takes the other language's words.")
            words = self.initial.get(zh)
            if words and words == self.initial.get(en):
                self.initial = {**self.initial, en if has_han(words) else zh: ""}

    def clean(self) -> dict[str, Any]:
        super().clean()
        data = self.cleaned_data
        for (zh, en), is_needed in self._is_needed.items():
            if zh in data and en in data:
                data[zh], data[en] = data[zh] or data[en], data[en] or data[zh]
                if is_needed and not data[zh]:
                    self.add_error(
                        f"{zh[:-2]}{wording.active_language()}", _("Write this in Chinese, in English, or in both.")
                    )
        return data


class ConventionForm(EitherLanguageForm):
    kinds = forms.MultipleChoiceField(
        label=_("Kinds of document"),
        choices=list(wording.KINDS.items()),
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
    )
    repositories = LinesField(
        label=_("Repositories"),
        required=False,
        help_text=_("Where it comes from, one OWNER/NAME a line. This does not limit where it fires."),
    )
    mined_from = LinesField(
        label=_("Mined from"),
        required=False,
        help_text=_("One OWNER/NAME a line. Only those who may see all of these repositories see this convention."),
    )
    keywords = LinesField(
        label=_("Keywords"), required=False, help_text=_("Its terms, one a line. Search and mining read them.")
    )
    questions = LinesField(
        label=_("Questions"),
        required=False,
        help_text=_("How people who do not know this convention ask for it, one a line. Only search reads them."),
    )

    def clean_kinds(self) -> list[str]:
        return in_stored_order(self.cleaned_data["kinds"], self.instance.kinds)


class ExampleForm(forms.ModelForm[Example]):
    content = MultilineField(label=_("Content"), strip=False, widget=forms.Textarea(attrs={"rows": 2}))

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "content" in self.fields:
            self.fields["content"].widget.attrs["rows"] = min(12, max(2, self.instance.content.count("\n") + 1))

    def clean_content(self) -> str:
        return as_stored(self.cleaned_data["content"], self.instance.content)


def in_stored_order(sent: list[str], stored: list[str]) -> list[str]:
    """Check boxes come back in their own order."""
    return stored if set(sent) == set(stored) else sent


def as_stored(sent: str, stored: str) -> str:
    """A text that only the browser's line ends have changed."""
    return stored if sent == _with_plain_newlines(stored) else sent
