"""Making one of a comment or a thread that two sources have told."""

from collections.abc import Iterable

from reviews.models import Comment, Thread
from reviews.records import Kind
from reviews.signals import threads_superseded
from reviews.storing.likeness import Said, pair_up
from reviews.tally import Tally
from reviews.text import plain_login

PAGE_KEY = "page:"


def join_sources(pulls: Iterable[int], tally: Tally) -> set[int]:
    """Where a comment with no id has a twin with one, keep the twin. Returns the threads that changed."""
    nameless = Comment.objects.filter(pull_request__in=pulls, github_id=None).order_by()
    changed: set[int] = set()
    for pull in set(nameless.values_list("pull_request", flat=True)):
        if Comment.objects.filter(pull_request=pull).exclude(github_id=None).exists():
            for copy, original in _twins(pull):
                changed |= _absorb(copy, original, tally)
    return changed


def same_review(one: Comment, other: Comment) -> bool:
    same_hand = plain_login(one.author) == plain_login(other.author)
    return one.kind == other.kind == Kind.REVIEW and one.created_at == other.created_at and same_hand


def join_threads(lesser: Thread, into: Thread) -> Thread:
    """One thread with all the comments, which has the facts of `into` and the address of the older of the two."""
    kept_pk, dropped_pk = sorted((lesser.pk, into.pk))
    joined = Thread.objects.get(pk=into.pk)
    joined.pk, joined.version = kept_pk, max(lesser.version, joined.version) + 1
    joined.started_at = joined.started_at or lesser.started_at
    Comment.objects.filter(thread=dropped_pk).update(thread=kept_pk)
    threads_superseded.send(Thread, successors={dropped_pk: kept_pk})
    Thread.objects.filter(pk=dropped_pk).delete()
    joined.save()
    return joined


def _twins(pull: int) -> list[tuple[Comment, Comment]]:
    rows = list(Comment.objects.filter(pull_request=pull))
    hunks = dict(Thread.objects.filter(pull_request=pull).values_list("pk", "hunk"))
    nameless = [row for row in rows if row.github_id is None]
    named = [row for row in rows if row.github_id is not None]
    from_pages = [row for row in nameless if row.key.startswith(PAGE_KEY)]
    unclaimed = [row for row in named if not row.key]

    def said(row: Comment) -> Said:
        return Said(row.body, hunks[row.thread_id] if row.thread_id else None)

    pairs = pair_up([*map(said, from_pages)], [*map(said, unclaimed)])
    reviews = [row for row in nameless if not row.key.startswith(PAGE_KEY)]
    return [(from_pages[copy], unclaimed[original]) for copy, original in pairs] + [
        (copy, original)
        for copy in reviews
        if (original := next((one for one in named if same_review(copy, one)), None))
    ]


def _absorb(copy: Comment, original: Comment, tally: Tally) -> set[int]:
    # Read again: an earlier twin may have moved both to another thread.
    page_thread = Thread.objects.filter(comments=copy).first()
    true_thread = Thread.objects.filter(comments=original).first()
    copy.delete()
    if copy.key.startswith(PAGE_KEY):
        Comment.objects.filter(pk=original.pk).update(key=copy.key)
    if page_thread is None:
        tally.others -= 1
        return set()
    tally.comments -= 1
    if true_thread and page_thread.root < 0:
        tally.threads -= 1
        return {join_threads(page_thread, into=true_thread).pk}
    if not page_thread.comments.exists():
        tally.threads -= 1
        page_thread.delete()
        return set()
    return {page_thread.pk}
