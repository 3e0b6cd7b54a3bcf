"""The shapes of requests and responses. Prose is given in the language of the request."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from api.schema import Shape
from api.verdicts import ExperimentSerializer, experiment_json
from conventions import experiments
from conventions.wording import active_language
from drafts.models import MAX_PATH_LENGTH
from validator.language import Text
from validator.rulebook import Convention, Dispute, Kind, Severity, Spec, Status


@extend_schema_field(str)
class TextField(serializers.Field[Text, str, str, Any]):
    def to_representation(self, value: Text) -> str:
        return value[active_language()]


class VerbatimField(serializers.CharField):
    """A string exactly as sent. The validator's reader judges its characters, as it does at every other door."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_blank=True, trim_whitespace=False, **options)
        self.validators = []

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            self.fail("invalid")
        return data


def _choice(terms: type[Kind | Severity | Spec | Status]) -> serializers.ChoiceField:
    return serializers.ChoiceField([term.value for term in terms])


class HealthSerializer(Shape):
    status = serializers.CharField(help_text="Always `ok`.")


class EvidenceSerializer(Shape):
    repository = serializers.CharField()
    pull_request = serializers.IntegerField()
    url = serializers.URLField()
    summary = TextField()


class ExampleSerializer(Shape):
    good = serializers.BooleanField(help_text="Whether it keeps the convention.")
    path = serializers.CharField()
    content = serializers.CharField()


class ConventionSummarySerializer(Shape):
    id = serializers.CharField()
    title = TextField()
    rule = TextField()
    kinds = serializers.ListField(child=_choice(Kind))
    severity = _choice(Severity)
    status = _choice(Status)


class ConventionSerializer(ConventionSummarySerializer):
    rationale = TextField()
    spec = _choice(Spec)
    repositories = serializers.ListField(child=serializers.CharField())
    keywords = serializers.ListField(child=serializers.CharField())
    parameters = serializers.DictField()
    examples = ExampleSerializer(many=True)
    evidence = EvidenceSerializer(many=True)
    disputes = serializers.SerializerMethodField(help_text="The ids of its disputes.")

    def get_disputes(self, convention: Convention) -> list[str]:
        return [dispute.id for dispute in self.context["rulebook"].disputes_about(convention.id)]


class PositionSerializer(Shape):
    statement = TextField()
    upheld = serializers.BooleanField()
    evidence = EvidenceSerializer(many=True)


class DisputeSerializer(Shape):
    id = serializers.CharField()
    question = TextField()
    open = serializers.BooleanField(source="is_open")
    conventions = serializers.ListField(child=serializers.CharField())
    positions = PositionSerializer(many=True)
    experiment = TextField(allow_null=True)
    ruling = TextField(allow_null=True)
    ruled_on = serializers.DateField(allow_null=True)
    experiments = serializers.SerializerMethodField(help_text="The pairs that put it to the test, with their results.")

    @extend_schema_field(ExperimentSerializer(many=True))
    def get_experiments(self, dispute: Dispute) -> list[dict[str, Any]]:
        results = experiments.results(dispute.id) if dispute.pairs else []
        return [experiment_json(entry, outcome, active_language()) for entry, outcome in results]


class DraftSerializer(Shape):
    path = serializers.CharField(
        default="",
        allow_blank=True,
        trim_whitespace=False,
        max_length=MAX_PATH_LENGTH,
        help_text="A label, and a hint at the kind of document. No file is opened.",
    )
    content = VerbatimField(help_text="The whole draft: up to 2 MB as UTF-8.")


# The rest only describes validator.report.as_json for the schema; a test holds the two together.


class RegionSerializer(Shape):
    line = serializers.IntegerField(help_text="From 1.")
    column = serializers.IntegerField(help_text="From 1, in code points.")
    end_line = serializers.IntegerField()
    end_column = serializers.IntegerField(help_text="Exclusive.")


class EditSerializer(RegionSerializer):
    text = serializers.CharField()


class FixSerializer(Shape):
    safe = serializers.BooleanField()
    edits = EditSerializer(many=True)


class FindingSerializer(RegionSerializer):
    path = serializers.CharField()
    convention = serializers.CharField()
    severity = _choice(Severity)
    message = serializers.CharField(help_text="Plain text, which may quote the draft.")
    sources = serializers.ListField(child=serializers.URLField())
    fix = FixSerializer(allow_null=True)


class CheckErrorSerializer(Shape):
    path = serializers.CharField()
    message = serializers.CharField()


class ReminderSerializer(CheckErrorSerializer):
    line = serializers.IntegerField(help_text="Where the draft shows the cue for it.")
    convention = serializers.CharField()


class DisputeSummarySerializer(Shape):
    id = serializers.CharField()
    question = serializers.CharField()
    open = serializers.BooleanField()


class ReasonSerializer(Shape):
    title = serializers.CharField()
    rule = serializers.CharField()
    rationale = serializers.CharField()
    evidence = EvidenceSerializer(many=True)
    disputes = DisputeSummarySerializer(many=True)


class ReportSerializer(Shape):
    findings = FindingSerializer(many=True)
    reminders = ReminderSerializer(many=True)
    truncated = serializers.ListField(child=serializers.CharField(), help_text="Paths cut off at 1,000 findings.")
    errors = CheckErrorSerializer(many=True, help_text="What could not be checked.")  # type: ignore[assignment]
    conventions = serializers.DictField(child=ReasonSerializer(), help_text="Each cited convention, by id.")
