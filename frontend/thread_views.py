from django import forms
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from conventions import asked
from conventions.selectors import rulebook_for
from reviews import selectors
from reviews.models import Resolved
from reviews.names import MAX_REPOSITORY_LENGTH, is_repository

THREADS_A_PAGE = 30


class FilterForm(forms.Form):
    repository = forms.CharField(
        label=_("Repository"),
        required=False,
        max_length=MAX_REPOSITORY_LENGTH,
        widget=forms.TextInput(attrs={"list": "repositories", "placeholder": "OWNER/NAME"}),
    )
    pull_request = forms.IntegerField(
        label=_("Pull request number"), required=False, min_value=1, max_value=selectors.MAX_NUMBER
    )
    author = forms.CharField(label=_("With a comment by"), required=False, max_length=selectors.MAX_LOGIN_LENGTH)
    resolved = forms.ChoiceField(label=_("Resolution"), required=False, choices=[("", _("Any")), *Resolved.choices])


@require_safe
def threads(request: HttpRequest) -> HttpResponse:
    form = FilterForm(request.GET)
    context = {
        "form": form,
        "repositories": selectors.visible_repositories(request.user),
        "may_upload": selectors.is_maintainer(request.user),
    }
    if not form.is_valid():
        return render(request, "frontend/threads.html", context, status=400)
    found = selectors.listed_threads(request.user, **form.cleaned_data).defer("hunk")
    page = Paginator(found, THREADS_A_PAGE).get_page(request.GET.get("page"))
    is_filtered = any(form.cleaned_data.values())
    return render(request, "frontend/threads.html", {**context, "page": page, "is_filtered": is_filtered})


@require_safe
def thread(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(selectors.few_with_comments(selectors.visible_threads(request.user)), pk=pk)
    known = rulebook_for(request.user).by_id
    conventions = [known[id] for id in asked.in_threads([found], known)[pk]]
    context = {"thread": found, "pull": found.pull_request, "conventions": conventions}
    return render(request, "frontend/thread.html", context)


@require_safe
def pull_request(request: HttpRequest, owner: str, name: str, number: int) -> HttpResponse:
    if not is_repository(f"{owner}/{name}"):
        raise Http404
    pulls = selectors.visible_pull_requests(request.user).select_related("repository")
    pull = get_object_or_404(pulls, repository__in=selectors.named(request.user, f"{owner}/{name}"), number=number)
    its_threads = pull.threads.select_related("repository").defer("hunk").prefetch_related("comments")
    context = {
        "pull": pull,
        "remarks": pull.comments.filter(thread=None),
        "threads": selectors.in_order_of_writing(its_threads),
    }
    return render(request, "frontend/pull_request.html", context)
