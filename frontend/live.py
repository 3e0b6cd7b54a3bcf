"""Pages whose results are still arriving."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from experiments.selectors import Outcome
from jobs.models import UNFINISHED, State

# Seconds between looks. A GPU job may wait for days.
BUSY, PATIENT, NEVER = 1, 10, 0


def pace(outcomes: Iterable[Outcome]) -> int:
    known = list(outcomes)
    on_gpu = {outcome.gpu.state for outcome in known if outcome.gpu}
    if State.RUNNING in on_gpu or any(outcome.cpu.state in UNFINISHED for outcome in known):
        return BUSY
    return PATIENT if State.QUEUED in on_gpu else NEVER


def render(request: HttpRequest, template: str, context: Mapping[str, Any]) -> HttpResponse:
    """What a snippet printed or raised may hold half of a surrogate pair, which UTF-8 cannot carry."""
    return HttpResponse(render_to_string(template, context, request).encode(errors="replace"))
