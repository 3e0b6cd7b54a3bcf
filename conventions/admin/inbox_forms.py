"""What a maintainer chooses when deciding a proposal."""

from collections.abc import Collection, Sequence
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.http import QueryDict
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from unfold.widgets import (
    UnfoldAdminSelect2MultipleWidget,
    UnfoldAdminSelect2Widget,
    UnfoldAdminSelectWidget,
    UnfoldAdminTextareaWidget,
)

from conventions.inbox import decisions
from conventions.inbox.drafting import MAX_TITLE_LENGTH
from conventions.inbox.selectors import Side
from conventions.models import Convention, Dispute, Proposal
from conventions.wording import active_language
from jobs.choosing import RowsField
from validator.language import Text


def heading(row: Convention | Dispute) -> str:
    text = Text(row.title_zh, row.title_en) if isinstance(row, Convention) else Text(row.question_zh, row.question_en)
    return text[active_language()]


def _label(row: Any) -> str:
    return f"{Truncator(heading(row)).chars(70)} · {row.slug}"


class EntryField(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, obj: Any) -> str:
        return _label(obj)


class EntriesField(RowsField):
    def label_from_instance(self, obj: Any) -> str:
        return _label(obj)


class OpeningForm(forms.Form):
    """A challenge is about its convention. For a disagreement nothing is chosen, since mining only guesses."""

    question = forms.CharField(
        label=_("The question at issue"),
        required=False,
        max_length=MAX_TITLE_LENGTH,
        widget=UnfoldAdminTextareaWidget(attrs={"rows": 3}),
    )
    about = EntriesField(
        Convention.objects.all(),
        label=_("Conventions that it bears on"),
        required=False,
        widget=UnfoldAdminSelect2MultipleWidget,
        help_text=_("Until there is a ruling, these conventions' findings are only notes that show both sides."),
    )


class MergeForm(forms.Form):
    """The proposals are of one kind. Given a dispute and `sides`, it also asks which position each side supports."""

    def __init__(self, proposals: Sequence[Proposal], data: QueryDict | None, sides: Sequence[Side] = ()) -> None:
        super().__init__(data)
        is_argument = any(proposal.kind in decisions.ARGUMENTS for proposal in proposals)
        self.fields["into"] = EntryField(
            Dispute.objects.all() if is_argument else Convention.objects.all(),
            label=_("Dispute to merge into") if is_argument else _("Convention to merge into"),
            empty_label=_("Select value"),
            widget=UnfoldAdminSelect2Widget,
        )
        self._sides = {f"side-{number}": side.words for number, side in enumerate(sides)}
        if sides and self.is_valid():
            self._ask_for_positions(self.cleaned_data["into"])

    def _ask_for_positions(self, dispute: Dispute) -> None:
        self.fields["into"].widget = forms.HiddenInput()
        for name, words in self._sides.items():
            self.fields[name] = forms.ModelChoiceField(
                dispute.positions.all(),
                label=Truncator(words).chars(200),
                required=False,
                empty_label=_("A new position"),
                widget=UnfoldAdminSelectWidget,
            )
        self.full_clean()

    def merge(self, proposal: Proposal, user: User, left_out: Collection[int] = ()) -> Convention | Dispute:
        into: Convention | Dispute = self.cleaned_data["into"]
        if isinstance(into, Convention):
            decisions.merge_into_convention(proposal, user, into, left_out)
        else:
            backing = {words: row.pk for name, words in self._sides.items() if (row := self.cleaned_data[name])}
            decisions.merge_into_dispute(proposal, user, into, left_out, backing)
        return into
