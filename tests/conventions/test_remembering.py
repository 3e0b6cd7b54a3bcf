"""What a process keeps is never out of date, and never another viewer's."""

from concurrent.futures import ThreadPoolExecutor

from django.contrib.auth.models import AnonymousUser, User
from django.db import connection, transaction
from django.template import Context, Template
from django.test.utils import CaptureQueriesContext
from django.urls import get_resolver
from django.utils import translation

from conventions import asked, marks, remembering
from conventions.models import Convention, Link
from conventions.remembering import Memory, derived
from conventions.selectors import rulebook_for
from reviews.models import PullRequest, Repository, Thread
from tests.conventions.fixtures import COMMA_CONVENTION
from validator.rulebook import Example


def names():
    return sorted(Repository.objects.values_list("name", flat=True))


def elsewhere(work):
    def run():
        try:
            return work()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as other_thread:
        return other_thread.submit(run).result()


def test_every_table_that_is_relied_on_has_its_trigger(db):
    assert get_resolver().url_patterns
    assert "reviews_repository_readers" in remembering.WATCHED
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT tgrelid::regclass::text FROM pg_trigger WHERE tgname = 'note_change'")
            assert {table for (table,) in cursor.fetchall()} >= remembering.WATCHED


def test_a_result_lasts_until_a_write_or_its_rollback(db):
    memory = Memory(Repository, most=1)
    first = memory.recall(str, names)
    assert (memory.recall(str, names) is first) == (connection.vendor == "postgresql")
    with transaction.atomic():
        Repository.objects.bulk_create([Repository(name="a/b")])
        assert memory.recall(str, names) == ["a/b"]
        connection.cursor().execute("UPDATE reviews_repository SET name = 'a/c'")
        assert memory.recall(str, names) == ["a/c"]
        transaction.set_rollback(True)
    assert memory.recall(str, names) == []


def test_what_was_read_during_a_change_is_not_kept(db):
    memory = Memory(Repository, most=1)
    with transaction.atomic():
        assert memory.recall(str, lambda: Repository.objects.create(name="a/b") and names()) == ["a/b"]
        transaction.set_rollback(True)
    assert memory.recall(str, names) == []


def test_writers_do_not_wait_for_each_other_and_each_is_seen_at_its_commit(transactional_db):
    memory, is_parallel = Memory(Repository, most=1), connection.vendor == "postgresql"
    others = ["a/other"] * is_parallel
    with transaction.atomic():
        Repository.objects.create(name="a/slow")
        if is_parallel:
            elsewhere(
                lambda: connection.cursor().execute("SET lock_timeout = 5000") and Repository(name="a/other").save()
            )
            assert elsewhere(lambda: memory.recall(str, names)) == others
    assert elsewhere(lambda: memory.recall(str, names)) == [*others, "a/slow"]


def test_a_request_asks_once_what_has_changed_and_sees_its_own_writes(transactional_db):
    memory = Memory(Repository, most=1)
    memory.recall(str, names)

    def view(_request):
        with CaptureQueriesContext(connection) as queries:
            seen = [memory.recall(str, names) for _ in range(3)]
        assert (seen, len(queries)) == ([[]] * 3, 1 if connection.vendor == "postgresql" else 3)
        Repository.objects.create(name="a/b")
        assert memory.recall(str, names) == ["a/b"]
        with transaction.atomic():
            Repository.objects.update(name="a/c")
            assert memory.recall(str, names) == ["a/c"]
            transaction.set_rollback(True)
        return memory.recall(str, names)

    assert marks.read_once(view)(None) == ["a/b"]
    next_request = marks.read_once(lambda _request: memory.recall(str, names))
    assert next_request(None) == ["a/b"]
    elsewhere(lambda: Repository.objects.update(name="a/d"))
    assert next_request(None) == ["a/d"]


def test_a_full_memory_drops_its_earlier_half(db):
    memory, read = Memory(Repository, most=10), []
    for key in [*range(100), 99, 0]:
        memory.recall_each([key], read.append)
    assert read[100:] == ([0] if connection.vendor == "postgresql" else [99, 0])


def test_counts_and_the_rulebook_follow_grants_and_edits_at_once(catalogue):
    secret, reader = Repository.objects.create(name="a/secret", is_private=True), User.objects.create(username="reader")
    pull = PullRequest.objects.create(repository=secret, number=1)
    thread = Thread.objects.create(repository=secret, pull_request=pull, root=1)
    Link.objects.create(thread=thread, convention=Convention.objects.get(slug=COMMA_CONVENTION))
    Convention.objects.filter(slug=COMMA_CONVENTION).update(mined_from=["a/secret"])

    def seen(user):
        counted = asked.counts(user).get(COMMA_CONVENTION, asked.Totals()).threads
        assert asked.thread_counts(user).get(COMMA_CONVENTION, 0) == asked.of(COMMA_CONVENTION, user).threads == counted
        return counted, COMMA_CONVENTION in rulebook_for(user).by_id

    assert seen(reader) == (0, False)
    secret.readers.add(reader)
    assert (seen(reader), seen(AnonymousUser())) == ((1, True), (0, False))
    secret.readers.clear()
    assert seen(reader) == (0, False)
    reader.is_staff = True
    assert seen(reader) == (1, True)
    Link.objects.update(score=0.1)
    assert seen(reader) == (0, True)
    reader.is_active = False
    assert seen(reader) == (0, False)


def test_what_is_derived_from_one_value_is_bounded():
    example = Example(True, "a.md", "")
    assert [derived(example, number, number.__neg__) for number in range(500)] == [*range(0, -500, -1)]
    assert derived(example, 499, list) == -499
    assert derived(example, 0, list) == []


def test_a_kept_part_of_a_page_is_for_one_value_and_one_language():
    page = Template('{% load i18n keeping %}{% kept one %}{{ one.path }} {% translate "Search" %} {{ n }}{% endkept %}')
    first, second, shown = Example(True, "<a>", ""), Example(True, "b", ""), []
    for n, (one, language) in enumerate([(first, "en"), (first, "en"), (first, "zh-hans"), (second, "en")]):
        with translation.override(language):
            shown.append(page.render(Context({"one": one, "n": n})))
    assert shown == ["&lt;a&gt; Search 0", "&lt;a&gt; Search 0", "&lt;a&gt; 搜索 2", "b Search 3"]
