from datetime import UTC, date, datetime

import pytest
from django.contrib.auth.models import AnonymousUser, User

from conventions import asked
from conventions.models import Link
from reviews.models import Repository, Thread
from tests.conventions.mining.sample import add_convention
from tests.reviews.payloads import ingest, inline

pytestmark = pytest.mark.django_db


def test_only_trusted_links_in_visible_repositories_count(django_assert_max_num_queries):
    convention = add_convention()
    days = {1: "2023-11-30", 2: "2024-01-02", 3: "2024-01-31", 4: "2024-05-01", 5: "2024-05-02"}
    ingest(*(inline(id, pull=min(id, 2), created_at=f"{day}T00:00:00Z") for id, day in days.items()))
    ingest(inline(6, repo="example/secret"), private=True)
    Thread.objects.filter(root=5).update(started_at=None)
    for root, score in {1: 0.9, 2: 0.5, 3: 0.2, 4: 0.49, 5: 1, 6: 1}.items():
        thread = Thread.objects.get(root=root)
        Link.objects.create(thread=thread, convention=convention, score=score, is_confirmed=root == 3)

    public, last = asked.of("alt-text", AnonymousUser()), datetime(2024, 1, 31, tzinfo=UTC)
    assert (public.threads, public.pull_requests, public.last_time) == (4, 2, last)
    assert public.by_month == ((date(2023, 11, 1), 1), (date(2023, 12, 1), 0), (date(2024, 1, 1), 2))
    assert [thread.root for thread in public.latest] == [3, 2, 1, 5]
    with django_assert_max_num_queries(4):  # Three of them are for marks, on PostgreSQL.
        assert asked.counts(AnonymousUser()) == {"alt-text": asked.Totals(4, 2, last)}
    assert asked.thread_counts(AnonymousUser()) == {"alt-text": 4}

    reader = User.objects.create(username="reader")
    Repository.objects.get(is_private=True).readers.add(reader)
    assert (asked.of("alt-text", reader).threads, asked.of("another", reader)) == (5, asked.Asked())
