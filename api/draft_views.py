from typing import Any, cast
from uuid import UUID

from django.contrib.auth.models import User
from django.urls import reverse
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter
from rest_framework.exceptions import NotFound, PermissionDenied
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from api import draft_serializers as shapes
from api import errors
from api.content import read_content
from api.schema import Shape, described
from drafts import selectors, services
from drafts.models import Draft
from drafts.quota import QuotaExceeded

_SUMMARY = shapes.DraftSummarySerializer
_KEY = OpenApiParameter(
    "Idempotency-Key",
    str,
    "header",
    description="The same fields, sent again with the same key, store no second draft.",
)


class DraftsView(GenericAPIView[Any]):
    permission_classes = (IsAuthenticated,)

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def visible(self, id: UUID) -> Draft:
        return selectors.visible_to(self.user).get(pk=id)

    def own(self, id: UUID) -> Draft:
        draft = self.visible(id)
        if draft.author_id != self.user.pk:
            raise PermissionDenied(_("Only the draft's author may do this."))
        return draft

    def sent(self, shape: type[Shape]) -> dict[str, Any]:
        serializer = shape(data=self.request.data)
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)

    def summary(self, id: UUID, status: int = 200) -> Response:
        draft = self.visible(id)
        headers = {"Location": reverse("api:draft", args=[id])} if status == 202 else None
        return Response(shapes.summary_json(draft, selectors.progress(draft), self.request), status, headers=headers)

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, Draft.DoesNotExist):
            exc = errors.no_such(self.kwargs.get("id"))
        elif isinstance(exc, QuotaExceeded):
            exc = errors.OverQuota(str(exc), exc.retry_after)
        elif isinstance(exc, services.TooManyExamples):
            exc = errors.TooManyExamples(str(exc))
        return super().handle_exception(exc)

    def finalize_response(self, request: Request, response: Response, *args: Any, **kwargs: Any) -> Response:
        add_never_cache_headers(response)
        return super().finalize_response(request, response, *args, **kwargs)


class DraftListView(DraftsView):
    @described("list_drafts", _SUMMARY(many=True))
    def get(self, request: Request) -> Response:
        """Your drafts, the latest first."""
        page = self.paginate_queryset(selectors.written_by(self.user)) or []
        return self.get_paginated_response([shapes.summary_json(one, selectors.progress(one), request) for one in page])

    @described("submit_draft", _SUMMARY, _KEY, status=202, request=shapes.SubmissionSerializer)
    def post(self, request: Request) -> Response:
        """Store a draft, and queue its checks and then its examples."""
        sent = self.sent(shapes.SubmissionSerializer)
        text, key = read_content(sent["content"]), request.headers.get(_KEY.name, "")
        draft = services.submit(self.user, sent["path"], text, sent["device"], sent["repository"], key=key)
        return self.summary(draft.id, 202)


class DraftView(DraftsView):
    @described("get_draft", shapes.DraftResultsSerializer)
    def get(self, request: Request, id: UUID) -> Response:
        """Its status, with the findings and verdicts so far."""
        return Response(shapes.results_json(self.visible(id), request))

    @described("delete_draft", None, status=204)
    def delete(self, request: Request, id: UUID) -> Response:
        """Stop its jobs, and delete it with its revisions and results."""
        services.delete(self.visible(id))
        return Response(status=204)


class ReviseView(DraftsView):
    @described("revise_draft", _SUMMARY, status=202, request=shapes.ReviseSerializer)
    def post(self, request: Request, id: UUID) -> Response:
        """Start afresh with a new text. The earlier one is kept."""
        draft, sent = self.own(id), self.sent(shapes.ReviseSerializer)
        text = read_content(sent["content"])
        services.revise(draft, sent.get("path", draft.path), text, sent.get("device"), sent.get("repository"))
        return self.summary(id, 202)


class RevisionView(DraftsView):
    @described("get_revision", shapes.RevisionSerializer)
    def get(self, request: Request, id: UUID, number: int) -> Response:
        """The text of the current revision, or of an earlier one."""
        text = selectors.revision(self.visible(id), number)
        if text is None:
            raise NotFound(_("The draft has no such revision."))
        return Response(shapes.RevisionSerializer(text).data)


class RunView(DraftsView):
    @described("run_draft", _SUMMARY, status=202, request=shapes.RunAgainSerializer)
    def post(self, request: Request, id: UUID) -> Response:
        """Discard its results, and check and run the same text again."""
        services.run_again(self.own(id), self.sent(shapes.RunAgainSerializer).get("device"))
        return self.summary(id, 202)


class CancelView(DraftsView):
    @described("cancel_draft", _SUMMARY, request=None)
    def post(self, request: Request, id: UUID) -> Response:
        """Stop whatever still runs or waits. The results so far stay."""
        services.cancel(self.visible(id))
        return self.summary(id)


class ShareView(DraftsView):
    @described("share_draft", _SUMMARY, request=None)
    def post(self, request: Request, id: UUID) -> Response:
        """Give it a `share_url`, unless it has one."""
        services.share(self.own(id))
        return self.summary(id)

    @described("unshare_draft", _SUMMARY)
    def delete(self, request: Request, id: UUID) -> Response:
        """End its `share_url` for good."""
        services.unshare(self.visible(id))
        return self.summary(id)
