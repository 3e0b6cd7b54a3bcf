"""Finding threads. Every expected order holds on both databases."""

import itertools

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given
from hypothesis import strategies as st

from conventions.search.index import engines, find_threads, matching
from reviews.models import Comment, PullRequest, Repository, Thread
from tests.conventions.search.index.finding import roots, say
from tests.reviews.payloads import REPO, ingest, inline, pull

pytestmark = pytest.mark.django_db

SECRET, OTHER = "example/secret", "example/other"


def shown(query):
    [hit] = find_threads(query, None).hits
    return "".join(f"[{text}]" if is_match else text for text, is_match in hit.snippet)


def test_comments_path_commented_lines_and_title_are_searched_but_not_bots_or_other_lines():
    bot = {"login": "helper[bot]", "id": 9, "type": "Bot"}
    ingest(
        inline(1, body="Needs a guard.", path="src/widget.cc", diff_hunk="@@ -1,1 +1,2 @@\n far_above()\n+resize(x)"),
        inline(2, reply_to=1, body="Done, with a mutex."),
        inline(3, reply_to=1, body="Coverage fell.", user=bot),
        pull(title="Speed up layout"),
    )
    assert [shown(query) for query in ("guard", "mutex", "widget", "resize", "layout")] == [
        "Needs a [guard].",
        "Done, with a [mutex].",
        "src/[widget.cc]",
        "[resize](x)",
        "Speed up [layout]",
    ]
    assert (roots("coverage"), roots("far_above"), roots("guard mutex layout")) == ([], [], [1])


@pytest.mark.parametrize(
    ("query", "root"),
    [
        *((query, 1) for query in ("默认值", "預設值", "默認值", "轴", "认", "参数的默认值要怎么写？")),
        *((query, 2) for query in ("COPY-FROM", "ＣＯＰＹ－ＦＲＯＭ", "in_dynamic_mode", "dynamic", "in_dyn")),
        *((query, 3) for query in ("trailing spaces", "tra", "traili", "whitespce", "normaliza", "normalizatoin")),
        ("why must I remove the trailing blanks from this?", 3),
    ],
)
def test_each_way_of_asking_finds_its_thread_alone(query, root):
    say(
        "请写明参数的默认值，以及沿哪个轴",
        "Use COPY-FROM, and call in_dynamic_mode().",
        "Remove trailing spaces: whitespace normalization.",
        "Why must this be so? 这里要怎么写",
    )
    assert roots(query) == [root]


def test_a_long_comment_is_quoted_where_most_of_the_words_stand():
    padding = "Nothing of interest here. " * 150
    say(f"A lock. {padding}Take the lock before the mutex. {padding}")
    quoted = shown("mutex lock")
    assert "Take the [lock] before the [mutex]." in quoted and quoted[0] == quoted[-1] == "…" and len(quoted) < 200


def test_a_finished_word_is_no_prefix_and_unknown_words_outweigh_a_known_one():
    say("See the category.")
    assert (roots("cat"), roots("cat "), roots("ca")) == ([1], [], [])
    assert roots("kubernetes ingress manifests category") == []
    assert shown("categ") == "See the [category]."


def test_all_words_come_first_then_what_is_said_before_what_lies_around():
    say("lock order mutex", "lock order mutex " + " ".join(f"filler{number}" for number in range(200)))
    ingest(inline(3, body="order mutex", path="lock.cc"))
    say("lock order", "lock order mutexlike", "lock", start=4)
    assert roots("lock order mutex") == [1, 2, 3, 5]
    assert roots("lock order mutex, obviously")[:3] == [1, 2, 3]


def test_a_rare_word_of_a_question_counts_for_more_than_a_common_one():
    say("Call memset on the buffer.", *["The buffer should be cleared."] * 12)
    assert roots("is the buffer cleared by memset?") == [1]


def test_an_identifier_comes_before_its_scattered_parts():
    say("Call in_dynamic_mode here, as the others do.", "mode in dynamic")
    assert roots("in_dynamic_mode") == [1, 2]


@pytest.fixture
def crowd(monkeypatch):
    """More matches than are ranked, the latest of them private."""
    monkeypatch.setattr(matching, "MOST_MATCHES", 6)
    monkeypatch.setattr(matching, "ENOUGH", 3)
    monkeypatch.setattr(matching, "_THREADS_A_TERM", 6)
    monkeypatch.setattr(engines.Gin, "_FEW", 4)
    say(*["common words"] * 2, repo=OTHER)
    say(*["common words"] * 7, start=3)
    say(*["common words classified"] * 8, start=10, repo=SECRET, private=True)


@pytest.mark.usefixtures("crowd")
def test_pages_and_counts_stop_at_the_cap_and_a_filter_reaches_past_it():
    pages = [find_threads("common", None, page=number, page_size=4) for number in (1, 2, 3)]
    assert [[hit.thread.root for hit in page.hits] for page in pages] == [[9, 8, 7, 6], [5, 4], []]
    assert [(page.count, page.is_capped, page.has_next) for page in pages[:2]] == [(6, True, True), (6, True, False)]
    small = find_threads("common", None, repository=OTHER.upper())
    assert ([hit.thread.root for hit in small.hits], small.count, small.is_capped) == ([2, 1], 2, False)
    assert small.by_repository == pages[0].by_repository == {REPO: 6, OTHER: 2}


@pytest.mark.usefixtures("crowd")
def test_a_private_repository_changes_nothing_for_those_who_may_not_see_it():
    reader, stranger = User.objects.create_user("reader"), User.objects.create_user("stranger")
    secret = Repository.objects.get(name=SECRET)
    secret.readers.add(reader)
    queries = ("common", "comm", "classified", "clasified", "common classified words")
    asked = list(itertools.product(queries, (None, stranger), ("", SECRET, OTHER)))

    def answers():
        return [find_threads(query, user, repository=repository) for query, user, repository in asked]

    assert find_threads("clasified", reader).by_repository.keys() == {SECRET}
    assert find_threads("common", reader).by_repository == {REPO: 6, SECRET: 6, OTHER: 2}
    with_secret = answers()
    secret.delete()
    assert answers() == with_secret


def test_the_same_search_follows_each_edit_and_grant():
    say("common")
    say("common", start=2, repo=SECRET, private=True)
    secret, reader = Repository.objects.get(name=SECRET), User.objects.create(username="reader")
    assert roots("common", reader) == [1]
    secret.readers.add(reader)
    assert (roots("common", reader), roots("common")) == ([2, 1], [1])
    secret.readers.clear()
    assert roots("common", reader) == [1]
    for model, change, is_shown in [
        (Comment, {"author": "renamed"}, lambda thread: thread.opening.author == "renamed"),
        (Thread, {"resolved": "yes"}, lambda thread: thread.resolved == "yes"),
        (PullRequest, {"number": 77}, lambda thread: thread.pull_request == 77),
    ]:
        assert not is_shown(find_threads("common", None).hits[0].thread)
        model.objects.update(**change)
        assert is_shown(find_threads("common", None).hits[0].thread)


def test_queries_do_not_grow_with_the_threads():
    def cost():
        with CaptureQueriesContext(connection) as queries:
            for hit in find_threads("common", None).hits:
                assert hit.snippet and hit.thread.comments and hit.thread.repository
        return len(queries)

    say("common")
    few = cost()
    say(*["common"] * 9, start=2, repo=OTHER)
    assert cost() == few


def test_no_query_is_a_syntax_error_and_any_comment_is_found_by_itself():
    numbers = itertools.count(1)
    pieces = [
        '"',
        "'",
        "\\",
        "*",
        ":*",
        "%s",
        "NOT",
        "NEAR(",
        " ",
        "&",
        "!",
        "§1",
        "\0",
        "\ud800",
        "é",
        "中",
        "ab" * 40,
    ]

    @given(st.lists(st.sampled_from(pieces) | st.text(max_size=5), max_size=12).map("".join))
    def check(text):
        number = next(numbers)
        find_threads(text, None, repository=text)
        say(f"{text} marker{number}", start=number)
        assert roots(f"{text} marker{number}")[0] == number

    check()


def test_a_thread_of_endless_variety_is_stored_and_found_by_its_start():
    pairs = "".join(chr(0x20000 + number * number % 40009) + chr(0x20000 + number % 40009) for number in range(30_000))
    ingest(inline(1, body="opening"), *(inline(2 + n, reply_to=1, body=pairs[n :: n + 1] * (n + 1)) for n in range(5)))
    assert roots("opening") == roots(pairs[:1000]) == [1]
