"""Showing a pair with what running it showed, for drafts and disputes alike."""

from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import quote

from django import template
from django.utils.translation import gettext_lazy as _

from conventions.differences import Line
from equivalence.pair import FRAMEWORKS, Framework, Pair
from equivalence.verdict import Aspect, Kind, Verdict, Witness
from experiments.selectors import Outcome
from frontend.witnesses import marked_outputs
from jobs.models import State

register = template.Library()

_NAMES = {"torch": "PyTorch", "paddle": "Paddle"}
_WORDS = {
    **dict(State.choices),
    Kind.EQUIVALENT: _("Equivalent"),
    Kind.INCONCLUSIVE: _("Inconclusive"),
    Kind.DIFFERENT: _("Different"),
    Kind.BROKEN: _("Broken"),
    Aspect.DTYPE: "dtype",
    Aspect.REQUIRES_GRAD: "requires_grad",
    Aspect.DEVICE: _("device"),
    Aspect.GRADIENT: _("gradient"),
    Aspect.RAISES: _("raises an error"),
    Aspect.MUTATION: _("changes an input"),
    Aspect.DISTRIBUTION: _("distribution"),
    Aspect.VALUE: _("value"),
    Aspect.SHAPE: _("shape"),
}

Lines = Mapping[Framework, Sequence[int]]


@register.filter
def word(term: str) -> str:
    """The name of a job's state, a verdict, or what differs."""
    return str(_WORDS.get(term, term))


@register.filter
def as_download(script: str) -> str:
    return "data:text/x-python;charset=utf-8," + quote(script, errors="replace")


@register.inclusion_tag("frontend/_verdict.html")
def verdict(pair: Pair, outcome: Outcome, lines: Lines | None = None) -> dict[str, Any]:
    """`lines` has the line in the draft of each line of code."""
    shown = outcome.verdict
    runs = [("CPU", outcome.cpu), *([("GPU", outcome.gpu)] if outcome.gpu else [])]
    return {
        "verdict": shown,
        "cpu": outcome.cpu,
        "halves": [_half(pair, half, shown, lines) for half in FRAMEWORKS],
        # A template would take an input named "items" for the method.
        "inputs": shown.witness.inputs.items() if shown and shown.witness else (),
        "outputs": _outputs(shown.witness) if shown and shown.witness else [],
        "script": shown and (shown.witness.script if shown.witness else shown.script),
        "other_runs": [(device, part) for device, part in runs if part.verdict is not shown] if shown else runs[1:],
    }


def _outputs(witness: Witness) -> list[tuple[str, Line]]:
    return list(zip(_NAMES.values(), marked_outputs(witness.torch, witness.paddle), strict=True))


def _half(pair: Pair, half: Framework, shown: Verdict | None, lines: Lines | None) -> dict[str, Any]:
    code = pair.code(half).split("\n")
    failures = (
        [(min(max(one.line, 1), len(code)), one.error) for one in shown.failures if one.half == half] if shown else []
    )
    in_draft = lines[half] if lines else range(1, len(code) + 1)
    return {
        "name": _NAMES[half],
        "code": [(text, any(number == line for line, _error in failures)) for number, text in enumerate(code, 1)],
        "failures": [(in_draft[min(line, len(in_draft)) - 1], error) for line, error in failures],
        "platform": shown and shown.ran_on.get(half),
    }
