"""The JSON of a draft's examples and a dispute's experiments, and its description for the schema."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from api.schema import Shape, one_of
from drafts.results import ExampleResult
from equivalence.pair import FRAMEWORKS
from equivalence.verdict import Aspect, Kind
from experiments.selectors import Outcome, Part
from jobs.models import State
from validator import conversions
from validator.language import Language
from validator.rulebook import ExperimentPair


def example_json(path: str, result: ExampleResult, language: Language) -> dict[str, Any]:
    on_gpu = [outcome.gpu for outcome in result.outcomes if outcome.gpu]
    runs = {
        "cpu": _run_json([outcome.cpu for outcome in result.outcomes], language),
        "gpu": _run_json(on_gpu, language) if on_gpu else None,
    }
    if result.verdicts is not None:
        return {**conversions.example_json(path, result.example, result.verdicts, language), **runs}
    return {
        "path": path,
        "line": result.example.line,
        "verdict": None,
        "reason": _("It has no verdict yet."),
        **dict.fromkeys(["differs_in", "witness", "script"]),
        "failures": [],
        "trials": 0,
        "ran_on": {},
        "needs_gpu": False,
        **runs,
    }


def experiment_json(entry: ExperimentPair, outcome: Outcome, language: Language) -> dict[str, Any]:
    lines = {half: tuple(range(1, entry.pair.code(half).count("\n") + 2)) for half in FRAMEWORKS}
    shown = example_json("", ExampleResult(conversions.Example(1, (entry.pair,), (lines,)), (outcome,)), language)
    del shown["path"], shown["line"]
    return {"title": entry.title[language], "torch": entry.torch, "paddle": entry.paddle, **shown}


def _run_json(parts: Sequence[Part], language: Language) -> dict[str, Any]:
    """A pair that is not done stands for the example, or else the pair with the worst verdict."""
    waiting = next((part for part in parts if part.state != State.DONE), None)
    verdicts = [part.verdict for part in ([waiting] if waiting else parts) if part.verdict]
    verdict = max(verdicts, key=lambda one: one.gravity, default=None)
    return {
        "status": waiting.state if waiting else State.DONE.value,
        "waits_for": waiting.waits_for[language] if waiting and waiting.waits_for else None,
        "verdict": verdict and verdict.kind.value,
        "reason": verdict and verdict.reason[language],
        "ran_on": {half: asdict(platform) for half, platform in verdict.ran_on.items()} if verdict else {},
    }


class PlatformSerializer(Shape):
    version = serializers.CharField()
    device = one_of("cpu", "gpu")
    card = serializers.CharField(help_text="Empty on a CPU.")


class RunSerializer(Shape):
    status = one_of(*State.values)
    waits_for = serializers.CharField(allow_null=True, help_text="Why a queued run has not started.")
    verdict = one_of(*(kind.value for kind in Kind), allow_null=True)
    reason = serializers.CharField(allow_null=True)
    ran_on = serializers.DictField(child=PlatformSerializer())


class WitnessSerializer(Shape):
    inputs = serializers.DictField(child=serializers.CharField())
    subject = serializers.CharField(help_text="What was compared.")
    torch = serializers.CharField()
    paddle = serializers.CharField()
    script = serializers.CharField(help_text="Shows the difference on its own.")


class FailureSerializer(Shape):
    half = one_of(*FRAMEWORKS)
    line = serializers.IntegerField(help_text="In the draft; for an experiment, in that half's code.")
    error = serializers.CharField()


class VerdictSerializer(Shape):
    verdict = one_of(*(kind.value for kind in Kind), allow_null=True, help_text="Null until it has been run.")
    reason = serializers.CharField()
    differs_in = one_of(*(aspect.value for aspect in Aspect), allow_null=True)
    witness = WitnessSerializer(allow_null=True)
    failures = FailureSerializer(many=True)
    script = serializers.CharField(allow_null=True, help_text="Shows the failure on its own.")
    trials = serializers.IntegerField(help_text="How many sets of inputs were compared.")
    ran_on = serializers.DictField(child=PlatformSerializer(), help_text="By half: `torch` and `paddle`.")
    needs_gpu = serializers.BooleanField()
    cpu = RunSerializer()
    gpu = RunSerializer(allow_null=True, help_text="Null if there is no GPU job.")


class DraftExampleSerializer(VerdictSerializer):
    path = serializers.CharField()
    line = serializers.IntegerField(help_text="Where its code fence opens.")


class ExperimentSerializer(VerdictSerializer):
    title = serializers.CharField()
    torch = serializers.CharField()
    paddle = serializers.CharField()
