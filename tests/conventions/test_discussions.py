from dataclasses import replace
from itertools import count

import pytest
from django.contrib.auth.models import AnonymousUser, User

from conventions import discussions
from reviews.models import PullRequest, Repository, Thread
from reviews.records import Kind
from reviews.selectors import visible_threads
from validator.language import Text
from validator.rulebook import Convention, Dispute, Evidence, Position, Severity

pytestmark = pytest.mark.django_db

CITATION = Evidence(
    "Example/Docs", 7, Text("评审要求给图片加上替代文字。", "The reviewer wanted alt text on an image.")
)
CONVENTION = Convention(
    id="alt-text",
    title=Text("图片要有替代文字", "Images have alt text"),
    rule=Text("每张图片都写替代文字。", "Every image has alt text."),
    rationale=Text("", ""),
    kinds=(),
    severity=Severity.NOTE,
    keywords=("无障碍", "screen reader"),
    evidence=(CITATION,),
)
REQUEST = "这张图片缺少替代文字"
_ids = count(1)


@pytest.fixture
def pull():
    return PullRequest.objects.create(repository=Repository.objects.create(name="example/docs"), number=7)


def say(pull, body, thread=None, **fields):
    kind = Kind.INLINE if thread else Kind.CONVERSATION
    return pull.comments.create(
        repository=pull.repository, thread=thread, kind=kind, github_id=next(_ids), body=body, **fields
    )


def start(pull, *bodies, hunk="", **fields):
    thread = pull.threads.create(repository=pull.repository, root=next(_ids), hunk=hunk)
    for body in bodies:
        say(pull, body, thread, **fields)
    return thread


def found(convention=CONVENTION, user=None):
    [discussion] = discussions.of_convention(convention, visible_threads(user or AnonymousUser()))
    return discussion


def test_a_citation_stands_alone_until_its_pull_request_is_ingested():
    other = Repository.objects.create(name="example/other")
    start(PullRequest.objects.create(repository=other, number=7), REQUEST)
    assert found() == discussions.Discussion(CITATION)
    assert discussions.of_convention(replace(CONVENTION, evidence=()), Thread.objects.all()) == []


def test_what_a_viewer_was_shown_follows_new_threads_and_lost_grants(pull):
    reader = User.objects.create(username="reader")
    dispute = Dispute("alt", CONVENTION.title, (), (Position(CONVENTION.rule, evidence=(CITATION,)),))

    def threads(user):
        [of_convention] = discussions.behind_convention(CONVENTION, user)
        assert discussions.behind_dispute(dispute, user) == [[of_convention]]
        return of_convention.threads

    assert threads(reader) == ()
    wanted = start(pull, REQUEST)
    Repository.objects.update(is_private=True)
    pull.repository.readers.add(reader)
    assert (threads(reader), threads(AnonymousUser())) == ((wanted,), ())
    pull.repository.readers.clear()
    assert threads(reader) == ()


@pytest.mark.parametrize("bodies", [[REQUEST], ["Images need alt text."], ["这里不对", "我是说图片的替代文字"]])
def test_the_thread_that_the_citation_is_about_is_found(pull, bodies):
    start(pull, "标题太长了")
    wanted = start(pull, *bodies)
    start(pull, "这张图片有点模糊")
    assert found() == discussions.Discussion(CITATION, pull, (wanted,))


def test_nothing_is_shown_where_nothing_fits(pull):
    start(pull, "标题太长了")
    start(pull, REQUEST, is_bot=True)
    say(pull, REQUEST, is_bot=True)
    say(pull, f"> {REQUEST}\n\n好的")
    assert found() == discussions.Discussion(CITATION, pull)


def test_at_most_three_are_shown_and_the_commented_line_breaks_a_tie(pull):
    alike = [start(pull, REQUEST) for _ in range(3)]
    best = start(pull, REQUEST, hunk="@@ -0,0 +1 @@\n+![](image.png)")
    assert found().threads == (best, *alike[:2])


def test_a_request_made_outside_any_thread_is_found(pull):
    remark = say(pull, REQUEST)
    assert found() == discussions.Discussion(CITATION, pull, (), (remark,))


def test_a_former_name_still_finds_the_repository(pull):
    thread = start(pull, REQUEST)
    Repository.objects.update(name="example/manual")
    for name in ("example/docs", "example/older"):
        pull.repository.former_names.create(name=name)
    assert found().threads == (thread,)


def test_a_private_repository_shows_nothing_to_others(pull, django_user_model):
    thread, remark = start(pull, REQUEST), say(pull, REQUEST)
    Repository.objects.update(is_private=True)
    reader = django_user_model.objects.create(username="reader-1")
    pull.repository.readers.add(reader)
    assert found() == discussions.Discussion(CITATION)
    assert found(user=reader) == discussions.Discussion(CITATION, pull, (thread,), (remark,))


def test_each_position_of_a_dispute_finds_its_own_thread(pull):
    needed, needless = start(pull, REQUEST), start(pull, "纯装饰用的，留空就好，读屏软件会跳过")
    against = replace(CITATION, summary=Text("评审认为装饰性的图可以留空，读屏软件会跳过。", "Decoration needs none."))
    positions = (
        Position(Text("要。", "Yes."), evidence=(CITATION,)),
        Position(Text("不必。", "No."), evidence=(against,)),
    )
    dispute = Dispute("decoration", Text("都要写吗？", "Always?"), ("alt-text",), positions)
    sides = discussions.of_dispute(dispute, Thread.objects.all())
    assert [[one.threads for one in side] for side in sides] == [[(needed,)], [(needless,)]]


def test_four_queries_load_all_that_a_page_shows(pull, django_assert_num_queries):
    for number in (8, 9, 10):
        start(PullRequest.objects.create(repository=pull.repository, number=number), REQUEST, "好的")
    cited = replace(CONVENTION, evidence=tuple(replace(CITATION, pull_request=number) for number in (8, 9, 10)))
    with django_assert_num_queries(4):
        shown = [
            (str(one.pull_request), str(thread), len(thread.comments.all()))
            for one in discussions.of_convention(cited, visible_threads(AnonymousUser()))
            for thread in one.threads
        ]
    assert shown == [(f"example/docs#{number}", f"example/docs#{number}", 2) for number in (8, 9, 10)]


def test_a_citation_that_names_its_thread_gets_it_for_as_long_as_it_is_stored(pull):
    alike, named = start(pull, REQUEST), start(pull, "这里也是")
    convention = replace(CONVENTION, evidence=(replace(CITATION, thread=named.root),))
    assert found(convention).threads == (named,)
    named.delete()
    assert found(convention).threads == (alike,)
