"""The shapes of requests and responses. Prose is given in the language of the request."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from api.schema import Shape, one_of
from api.thread_serializers import ThreadSummarySerializer
from api.verdicts import ExperimentSerializer, experiment_json
from conventions import asked, experiments
from conventions.remembering import derived
from conventions.wording import active_language
from drafts.models import MAX_PATH_LENGTH
from reviews.models.repositories import validate_repository
from reviews.names import MAX_REPOSITORY_LENGTH
from validator.language import Text
from validator.pattern_rule import Matcher, Place
from validator.rulebook import Convention, Dispute, Kind, Severity, Spec, Status

# Fields of two names have these choices, so the settings name them for the schema.
KINDS = [kind.value for kind in Kind]
_NEVER_ASKED = asked.Totals()
_OF_THE_VIEWER = {"disputes": None, "asked": None}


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


class RepositoryField(serializers.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(allow_blank=True, max_length=MAX_REPOSITORY_LENGTH, **options)
        self.validators.append(validate_repository)


def choice(terms: type[Kind | Severity | Spec | Status], **options: Any) -> serializers.ChoiceField:
    return serializers.ChoiceField([term.value for term in terms], **options)


class HealthSerializer(Shape):
    status = serializers.CharField(help_text="Always `ok`.")
    broker = serializers.CharField(required=False, help_text="`down` while jobs wait for it, and otherwise left out.")


class EvidenceSerializer(Shape):
    repository = serializers.CharField()
    pull_request = serializers.IntegerField()
    url = serializers.URLField()
    summary = TextField()


class CitationSerializer(EvidenceSerializer):
    thread = serializers.IntegerField(allow_null=True, help_text="The `root` of the very thread, where that is known.")


class PatternSerializer(Shape):
    places = serializers.ListField(child=one_of(*(place.value for place in Place)))
    matcher = one_of(*(matcher.value for matcher in Matcher))
    expression = serializers.CharField()
    language = serializers.CharField(help_text="Of an ast-grep pattern.")
    ignore_case = serializers.BooleanField()
    message = TextField()
    replacement = serializers.CharField(allow_null=True, help_text="Null offers no fix, and empty deletes the match.")
    paths = serializers.ListField(child=serializers.CharField(), help_text="Empty means all.")
    repositories = serializers.ListField(child=serializers.CharField(), help_text="Empty means all.")


class AskedSerializer(Shape):
    threads = serializers.IntegerField()
    pull_requests = serializers.IntegerField()
    last_time = serializers.DateTimeField(allow_null=True)


class MonthSerializer(Shape):
    month = serializers.CharField(help_text="`YYYY-MM`, in UTC.")
    threads = serializers.IntegerField()


class AskedDetailSerializer(AskedSerializer):
    by_month = serializers.SerializerMethodField(help_text="From the first month with a thread to the last.")
    latest = ThreadSummarySerializer(many=True)

    @extend_schema_field(MonthSerializer(many=True))
    def get_by_month(self, requests: asked.Asked) -> list[dict[str, Any]]:
        return [{"month": f"{month:%Y-%m}", "threads": threads} for month, threads in requests.by_month]


class ExampleSerializer(Shape):
    good = serializers.BooleanField(help_text="Whether it keeps the convention.")
    path = serializers.CharField()
    content = serializers.CharField()


class ConventionSummarySerializer(Shape):
    id = serializers.CharField()
    title = TextField()
    rule = TextField()
    kinds = serializers.ListField(child=choice(Kind))
    severity = choice(Severity)
    status = choice(Status)


class ConventionSerializer(ConventionSummarySerializer):
    rationale = TextField()
    spec = choice(Spec)
    repositories = serializers.ListField(child=serializers.CharField())
    keywords = serializers.ListField(child=serializers.CharField())
    questions = serializers.ListField(child=serializers.CharField())
    parameters = serializers.DictField()
    examples = ExampleSerializer(many=True)
    evidence = CitationSerializer(many=True)
    pattern = PatternSerializer(allow_null=True)
    former_ids = serializers.ListField(child=serializers.CharField())
    disputes = serializers.SerializerMethodField(help_text="The ids of its disputes.")
    asked = serializers.SerializerMethodField(help_text="In the threads that you may see.")

    def to_representation(self, convention: Convention) -> dict[str, Any]:
        """All but two fields follow from the convention alone."""
        whole = super().to_representation
        fixed = derived(convention, ("json", active_language()), lambda: whole(convention) | _OF_THE_VIEWER)
        return fixed | {"disputes": self.get_disputes(convention), "asked": self.get_asked(convention)}

    @extend_schema_field(AskedSerializer)
    def get_asked(self, convention: Convention) -> Any:
        totals = self.context["asked"].get(convention.id, _NEVER_ASKED)
        return derived(totals, "json", lambda: dict(AskedSerializer(totals).data))

    def get_disputes(self, convention: Convention) -> list[str]:
        return [dispute.id for dispute in self.context["rulebook"].disputes_about(convention.id)]


class ConventionDetailSerializer(ConventionSerializer):
    @extend_schema_field(AskedDetailSerializer)
    def get_asked(self, convention: Convention) -> Any:
        return AskedDetailSerializer(asked.of(convention.id, self.context["request"].user), context=self.context).data


class PositionSerializer(Shape):
    statement = TextField()
    upheld = serializers.BooleanField()
    evidence = CitationSerializer(many=True)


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
    repository = RepositoryField(default="", help_text="`OWNER/NAME`, for the rules that are limited to repositories.")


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
    severity = choice(Severity)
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
