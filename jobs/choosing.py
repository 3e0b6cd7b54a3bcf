"""Choosing rows in a form. Django hands the keys that were sent to the database unchecked."""

import re
from typing import Any

from django import forms
from django.contrib.admin import widgets

_KEY = re.compile(r"[0-9]{1,18}")


class RowsField(forms.ModelMultipleChoiceField):  # type: ignore[type-arg]
    def clean(self, value: Any) -> Any:
        try:
            return super().clean(value)
        except OverflowError as error:  # From SQLite, for a key beyond 64 bits.
            raise forms.ValidationError(self.error_messages["invalid_list"], "invalid_list") from error


class RowSearch(widgets.AutocompleteSelect):
    """It looks up what was chosen even after the field has refused that."""

    def format_value(self, value: Any) -> list[str]:
        return [key for key in super().format_value(value) or () if _KEY.fullmatch(key)]


class RowsSearch(RowSearch, widgets.AutocompleteSelectMultiple):
    pass
