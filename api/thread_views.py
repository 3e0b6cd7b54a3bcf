from collections.abc import Sequence
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from api.errors import no_such
from api.schema import described
from api.thread_serializers import FilterSerializer, ThreadSerializer
from conventions import asked
from conventions.selectors import rulebook_for
from reviews import selectors
from reviews.models import Thread


def _serialized(threads: Sequence[Thread], request: Request) -> Any:
    conventions = asked.in_threads(threads, rulebook_for(request.user).by_id)
    return ThreadSerializer(threads, many=True, context={"request": request, "asked": conventions}).data


class ThreadListView(GenericAPIView[Any]):
    serializer_class = ThreadSerializer

    @extend_schema(parameters=[FilterSerializer])
    @described("list_threads", serializer_class(many=True))
    def get(self, request: Request) -> Response:
        """The review threads that you may see, newest first, with their comments."""
        filters = FilterSerializer(data=request.query_params)
        filters.is_valid(raise_exception=True)
        page = self.paginate_queryset(selectors.listed_threads(request.user, **filters.validated_data))
        return self.get_paginated_response(_serialized(page or [], request))


class ThreadView(GenericAPIView[Any]):
    serializer_class = ThreadSerializer

    @described("get_thread", serializer_class)
    def get(self, request: Request, id: int) -> Response:
        """One review thread, with its comments."""
        thread = selectors.few_with_comments(selectors.visible_threads(request.user)).filter(pk=id).first()
        if thread is None:
            raise no_such(id)
        return Response(_serialized([thread], request)[0])
