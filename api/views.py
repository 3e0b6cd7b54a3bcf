from collections.abc import Sequence
from functools import cached_property
from typing import Any

from django.db import Error
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiExample, OpenApiParameter, extend_schema
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api import serializers
from api.content import read_content
from api.errors import DatabaseDown
from api.renderers import JSONRenderer
from api.schema import ErrorSerializer, described
from conventions import selectors
from conventions.search import MAX_QUERY_LENGTH, QueryTooLongError, search
from conventions.wording import active_language
from validator.engine import validate
from validator.report import as_json
from validator.rulebook import Convention, Dispute, Rulebook

_QUERY = OpenApiParameter("q", description=f"Chinese or English, up to {MAX_QUERY_LENGTH} characters.")
_SAMPLE_DRAFT = OpenApiExample(
    "A guide", {"path": "guide.md", "content": "# 安装\n\n请先安装Paddle,再运行示例。\n"}, request_only=True
)


class HealthView(APIView):
    authentication_classes = ()
    permission_classes = ()

    @extend_schema(operation_id="health", responses={200: serializers.HealthSerializer, 503: ErrorSerializer})
    def get(self, request: Request) -> Response:
        """Whether the server can read its database. Needs no sign-in, and has no rate limit."""
        try:
            selectors.conventions().exists()
        except Error as error:
            raise DatabaseDown(_("The database cannot be reached.")) from error
        return Response({"status": "ok"})


class ValidateView(APIView):
    @described("validate", serializers.ReportSerializer, request=serializers.DraftSerializer, examples=[_SAMPLE_DRAFT])
    def post(self, request: Request) -> Response:
        """Check a draft. The answer is that of `precedent check --format json`, and nothing is stored."""
        draft = serializers.DraftSerializer(data=request.data)
        draft.is_valid(raise_exception=True)
        text = read_content(draft.validated_data["content"])
        rulebook = selectors.current_rulebook()
        report = validate(draft.validated_data["path"], text, rulebook)
        return Response(as_json([report], rulebook, active_language()))


class RulebookView(GenericAPIView[Any]):
    renderer_classes = (JSONRenderer,)

    @cached_property
    def rulebook(self) -> Rulebook:
        return selectors.current_rulebook()

    def serialize(self, entries: object, *, many: bool = False) -> Any:
        return self.get_serializer(entries, many=many, context={"rulebook": self.rulebook}).data

    def page_of(self, entries: Sequence[Convention | Dispute]) -> Response:
        return self.get_paginated_response(self.serialize(self.paginate_queryset(entries), many=True))

    def one_of(self, entries: Sequence[Convention | Dispute], entry_id: str) -> Response:
        for entry in entries:
            if entry.id == entry_id:
                return Response(self.serialize(entry))
        raise NotFound(_("Nothing has the id %(id)s.") % {"id": entry_id})


class ConventionListView(RulebookView):
    serializer_class = serializers.ConventionSerializer

    @described("list_conventions", serializer_class(many=True))
    def get(self, request: Request) -> Response:
        """Every convention, whatever its status, in order of id."""
        return self.page_of(self.rulebook.conventions)


class ConventionView(RulebookView):
    serializer_class = serializers.ConventionSerializer

    @described("get_convention", serializer_class)
    def get(self, request: Request, id: str) -> Response:
        """One convention, with its examples and evidence."""
        return self.one_of(self.rulebook.conventions, id)


class DisputeListView(RulebookView):
    serializer_class = serializers.DisputeSerializer

    @described("list_disputes", serializer_class(many=True))
    def get(self, request: Request) -> Response:
        """Every dispute, in order of id."""
        return self.page_of(self.rulebook.disputes)


class DisputeView(RulebookView):
    serializer_class = serializers.DisputeSerializer

    @described("get_dispute", serializer_class)
    def get(self, request: Request, id: str) -> Response:
        """One dispute, with its positions, the results of its experiments, and its ruling."""
        return self.one_of(self.rulebook.disputes, id)


class SearchView(RulebookView):
    serializer_class = serializers.ConventionSummarySerializer

    @described("search", serializer_class(many=True), _QUERY)
    def get(self, request: Request) -> Response:
        """The conventions that match, best first."""
        try:
            return self.page_of(search(request.query_params.get("q", ""), self.rulebook.conventions))
        except QueryTooLongError as error:
            raise ValidationError({"q": [str(error)]}) from error
