"""Stored threads as the values that mining reads."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from conventions.mining import values
from reviews.models import Comment, Thread

_COMMENT_COLUMNS = ("body", "author", "is_bot", "created_at", "suggestion")


class StoredThread(NamedTuple):
    key: int
    version: int
    value: values.Thread


def load(keys: Sequence[int]) -> list[StoredThread]:
    """Versions are read before comments, so a thread that changes in between is taken for the older one."""
    rows = list(
        Thread.objects.filter(pk__in=keys)
        .order_by("pk")
        .values_list(
            *("pk", "version", "root", "repository__name", "pull_request__number", "pull_request__author"),
            *("path", "start_line", "line", "side", "hunk"),
            named=True,
        )
    )
    comments = defaultdict(list)
    for key, *columns in Comment.objects.filter(thread__in=keys).values_list("thread", *_COMMENT_COLUMNS):
        comments[key].append(values.Comment(*columns))
    return [
        StoredThread(
            row.pk,
            row.version,
            values.Thread(
                root=row.root,
                repository=row.repository__name,
                pull_request=row.pull_request__number,
                comments=tuple(comments[row.pk]),
                pull_request_author=row.pull_request__author,
                path=row.path,
                start_line=row.start_line,
                line=row.line,
                side=row.side,
                hunk=row.hunk,
                has_diff_marks=row.root > 0,
            ),
        )
        for row in rows
    ]
