from collections.abc import Sequence
from functools import cached_property
from typing import Any

from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.utils.decorators import method_decorator
from django.views.decorators.csrf import csrf_exempt
from django.views.generic import TemplateView
from rest_framework.exceptions import MethodNotAllowed
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api import serializers
from api.errors import DatabaseDown, error_response, no_such
from api.schema import described
from conventions import asked, selectors
from jobs import waking
from validator.rulebook import Convention, Dispute, Rulebook


class HealthView(APIView):
    authentication_classes = ()
    permission_classes = ()

    @described("health", serializers.HealthSerializer, without=(401, 429))
    def get(self, request: Request) -> Response:
        """Whether the server can read its database. Needs no sign-in, and has no rate limit."""
        try:
            selectors.conventions().exists()
        except Error as error:
            raise DatabaseDown from error
        # Without the broker this process is still of use, so nothing should restart it or route around it.
        return Response({"status": "ok"} | ({"broker": "down"} if waking.broker_is_down.is_set() else {}))


@method_decorator(csrf_exempt, "dispatch")
class DocsView(TemplateView):
    template_name = "api/docs.html"

    def http_method_not_allowed(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        response = error_response(405, "method_not_allowed", str(MethodNotAllowed(str(request.method))))
        response["Allow"] = "GET, HEAD, OPTIONS"
        return response


class RulebookView(GenericAPIView[Any]):
    @cached_property
    def rulebook(self) -> Rulebook:
        return selectors.rulebook_for(self.request.user)

    def serialize(self, entries: object, *, many: bool = False, **known: Any) -> Any:
        context = {"request": self.request, "rulebook": self.rulebook, **known}
        return self.get_serializer(entries, many=many, context=context).data

    def page_of(self, entries: Sequence[Convention | Dispute], **known: Any) -> Response:
        return self.get_paginated_response(self.serialize(self.paginate_queryset(entries), many=True, **known))

    def one(self, entry: Convention | Dispute | None) -> Response:
        if entry is None:
            raise no_such(self.kwargs["id"])
        return Response(self.serialize(entry))


class ConventionListView(RulebookView):
    serializer_class = serializers.ConventionSerializer

    @described("list_conventions", serializer_class(many=True))
    def get(self, request: Request) -> Response:
        """Every convention, whatever its status, in order of id."""
        return self.page_of(self.rulebook.conventions, asked=asked.counts(request.user))


class ConventionView(RulebookView):
    serializer_class = serializers.ConventionDetailSerializer

    @described("get_convention", serializer_class)
    def get(self, request: Request, id: str) -> Response:
        """One convention, by its id or a former one, with its examples, evidence and latest threads."""
        return self.one(self.rulebook.convention(id))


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
        return self.one(self.rulebook.dispute(id))
