"""Reading reviews. A private repository is seen only by its readers and the maintainers."""

from django.contrib.auth.models import AnonymousUser, User
from django.db.models import F, Q, QuerySet

from reviews import names, repositories
from reviews.models import Comment, PullRequest, Repository, Thread

MAX_NUMBER = names.MAX_NUMBER
MAX_LOGIN_LENGTH = 100

Viewer = User | AnonymousUser


def is_maintainer(user: Viewer) -> bool:
    return user.is_active and (user.is_staff or user.is_superuser)


def visible_repositories(user: Viewer) -> QuerySet[Repository]:
    if is_maintainer(user):
        return Repository.objects.all()
    allowed = Q(is_private=False)
    if isinstance(user, User) and user.is_active:
        allowed |= Q(pk__in=user.granted_repositories.values("pk"))
    return Repository.objects.filter(allowed)


def visible_pull_requests(user: Viewer) -> QuerySet[PullRequest]:
    return PullRequest.objects.filter(repository__in=visible_repositories(user))


def visible_threads(user: Viewer) -> QuerySet[Thread]:
    return Thread.objects.filter(repository__in=visible_repositories(user))


def named(user: Viewer, name: str) -> QuerySet[Repository]:
    """The repository that has or once had this name. One that the user may not see is like one that is not there."""
    return visible_repositories(user).filter(pk__in=repositories.named(name))


def listed_threads(
    user: Viewer, *, repository: str = "", pull_request: int | None = None, author: str = "", resolved: str = ""
) -> QuerySet[Thread]:
    """Newest first. A saved page tells no times, so its threads come last, in the page's order."""
    threads = visible_threads(user)
    if repository:
        threads = threads.filter(repository__in=named(user, repository))
    if pull_request:
        threads = threads.filter(pull_request__number=pull_request)
    if author:
        threads = threads.filter(pk__in=Comment.objects.filter(author__iexact=author.lstrip("@")).values("thread"))
    if resolved:
        threads = threads.filter(resolved=resolved)
    return with_comments(threads).order_by(F("started_at").desc(nulls_last=True), "-pull_request_id", "pk")


def in_order_of_writing(threads: QuerySet[Thread]) -> QuerySet[Thread]:
    """For the threads of one pull request. Those of a saved page were stored in the page's order."""
    return threads.order_by(F("started_at").asc(nulls_last=True), "pk")


def with_comments(threads: QuerySet[Thread]) -> QuerySet[Thread]:
    # Not joined: the database would sort every thread together with its pull request's description.
    return threads.prefetch_related("repository", "pull_request__repository", "comments")


def few_with_comments(threads: QuerySet[Thread]) -> QuerySet[Thread]:
    """For those that are picked by their keys."""
    return threads.select_related("repository", "pull_request__repository").prefetch_related("comments")


def is_first_comment_missing(thread: Thread) -> bool:
    return thread.root > 0 and all(comment.github_id != thread.root for comment in thread.comments.all())


def is_markdown(said: Comment | PullRequest) -> bool:
    """A saved page holds text as it was rendered. It is also the only source that gives neither ids nor times."""
    return bool(said.created_at or said.updated_at or (isinstance(said, Comment) and said.github_id))
