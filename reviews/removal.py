"""Taking a repository or a person out."""

from collections import defaultdict

from django.db import transaction
from django.db.models import F, Q, QuerySet

from reviews.models import Comment, DeletedComment, PullRequest, RemovedPerson, Repository, Thread
from reviews.repositories import held
from reviews.signals import threads_changed, words_erased
from reviews.text import key_in_repository, plain_login

_ROWS_AT_ONCE = 500


@transaction.atomic
def remove_repository(repository: Repository) -> None:
    pk = repository.pk
    if held(Repository.objects.filter(pk=pk)).first():
        Comment.objects.filter(repository=pk).delete()
        _delete_in_steps(Thread.objects.filter(repository=pk))
        Repository.objects.filter(pk=pk).delete()
        threads_changed.send(Thread, repository_id=pk, thread_ids=())
        words_erased.send(Thread)


def comments_by(login: str) -> QuerySet[Comment]:
    return Comment.objects.filter(_written_by(login))


@transaction.atomic
def remove_person(login: str) -> int:
    """Delete their comments, empty their pull requests' title and text, and keep both out from now on."""
    # Or a batch that is being stored could slip past both the deletion and the list of removed people.
    list(held(Repository.objects.all()))
    written = _written_by(login)
    comments, pulls = Comment.objects.filter(written).order_by(), PullRequest.objects.filter(written)
    github_id = min(_github_ids(login), default=None)
    person = RemovedPerson.objects.filter(login__iexact=login).first() or RemovedPerson(login=login)
    person.github_id = person.github_id or github_id
    person.save()
    # A saved page names no author, so its copy of a comment is kept out by its key.
    DeletedComment.objects.bulk_create(
        DeletedComment(repository_id=repository, kind=kind, key=key_in_repository(number, key))
        for repository, kind, number, key in comments.exclude(key="").values_list(
            "repository", "kind", "pull_request__number", "key"
        )
    )
    touched = Thread.objects.filter(Q(pk__in=comments.values("thread")) | Q(pull_request__in=pulls))
    repositories = defaultdict(list)
    for repository, thread in touched.values_list("repository", "pk"):
        repositories[repository].append(thread)
    touched.update(version=F("version") + 1)
    pulls.update(title="", body="", author="", author_github_id=None, is_bot=False)
    count = comments.count()
    comments.delete()
    _delete_in_steps(Thread.objects.filter(repository__in=repositories, comments=None))
    for repository, threads in repositories.items():
        threads_changed.send(Thread, repository_id=repository, thread_ids=threads)
    words_erased.send(Thread)
    return count


def _written_by(login: str) -> Q:
    """Under this login, or under another that the same account has had."""
    return _signed(login) | Q(author_github_id__in=_github_ids(login))


def _signed(login: str) -> Q:
    plain = plain_login(login)
    return (Q(author__iexact=plain) | Q(author__iexact=f"{plain}[bot]")) & ~Q(author="")


def _github_ids(login: str) -> set[int]:
    signed = (model.objects.filter(_signed(login)).order_by() for model in (Comment, PullRequest))
    return {one for rows in signed for one in rows.values_list("author_github_id", flat=True).distinct() if one}


def _delete_in_steps(threads: QuerySet[Thread]) -> None:
    """Django loads what it deletes."""
    while step := list(threads.values_list("pk", flat=True)[:_ROWS_AT_ONCE]):
        Thread.objects.filter(pk__in=step).only("pk").delete()
