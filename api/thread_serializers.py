"""The shapes of threads. What no source has told is null."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from api.schema import Shape, one_of
from reviews import selectors
from reviews.models import Comment, Resolved, Thread
from reviews.names import MAX_REPOSITORY_LENGTH
from reviews.summaries import ThreadSummary


@extend_schema_field({"type": "string", "nullable": True})
class ToldField(serializers.CharField):
    def to_representation(self, value: str) -> Any:
        return value or None


class FilterSerializer(Shape):
    repository = serializers.CharField(required=False, max_length=MAX_REPOSITORY_LENGTH, help_text="`OWNER/NAME`.")
    pull_request = serializers.IntegerField(
        required=False, min_value=1, max_value=selectors.MAX_NUMBER, help_text="Its number."
    )
    author = serializers.CharField(
        required=False, max_length=selectors.MAX_LOGIN_LENGTH, help_text="The login of anyone who wrote in the thread."
    )
    resolved = serializers.ChoiceField(Resolved.values, required=False)


class CommentSerializer(Shape):
    github_id = serializers.IntegerField(allow_null=True)
    author = ToldField()
    role = ToldField(help_text="GitHub's `author_association` in lower case.")
    bot = serializers.BooleanField(source="is_bot")
    created_at = serializers.DateTimeField(allow_null=True)
    updated_at = serializers.DateTimeField(allow_null=True)
    body = serializers.CharField(help_text="As written, and not sanitised.")
    markdown = serializers.SerializerMethodField(help_text="False if `body` is the plain text of a saved page.")
    suggestion = serializers.CharField(allow_null=True, help_text="Replaces the thread's lines; empty deletes them.")
    url = ToldField(help_text="As its source gave it, and not checked.")

    def get_markdown(self, comment: Comment) -> bool:
        return selectors.is_markdown(comment)


class ThreadSummarySerializer(Shape):
    id = serializers.IntegerField()
    root = serializers.IntegerField(  # type: ignore[assignment]
        help_text="GitHub's id of the first comment, which may be missing. Negative for a saved page."
    )
    url = serializers.SerializerMethodField(help_text="Its page on this server.")
    repository = serializers.CharField()
    pull_request = serializers.IntegerField()
    path = ToldField()

    def get_url(self, thread: Thread | ThreadSummary) -> str:
        return str(self.context["request"].build_absolute_uri(thread.get_absolute_url()))


class ThreadSerializer(ThreadSummarySerializer):
    repository = serializers.CharField(source="repository.name")
    pull_request = serializers.IntegerField(source="pull_request.number")
    path = ToldField()
    start_line = serializers.IntegerField(allow_null=True, help_text="Null for a single line.")
    line = serializers.IntegerField(allow_null=True, help_text="The last line, as of `commit`.")
    side = ToldField()
    commit = ToldField()
    hunk = serializers.CharField(help_text="A unified diff up to the last line. A saved page's has no marks.")
    resolved = one_of(*Resolved.values)
    comments = CommentSerializer(many=True)
    conventions = serializers.SerializerMethodField(help_text="The ids of those that it asks for, best first.")

    def get_conventions(self, thread: Thread) -> list[str]:
        return list(self.context["asked"][thread.pk])
