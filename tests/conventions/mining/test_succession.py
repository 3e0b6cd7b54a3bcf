import pytest

from conventions.mining import runs
from conventions.models import Link, Proposal
from reviews.models import Thread
from reviews.records import Anchor, CommentRecord, Kind, RepositoryRecord
from reviews.storing import store
from tests.conventions.mining.sample import add_convention, links
from tests.reviews.payloads import REPO, ingest, inline

pytestmark = pytest.mark.django_db
OTHER_NAME = "example/renamed"


def decide_on(root):
    thread = Thread.objects.get(root=root)
    Link.objects.create(thread=thread, convention=add_convention(), is_confirmed=True)
    Proposal.objects.create(kind=Proposal.Kind.IDEA, title="Describe each picture").threads.add(thread)


def assert_decided(root):
    runs.mine()
    assert links() == [(root, "alt-text")]
    assert [thread.root for thread in Proposal.objects.get(kind=Proposal.Kind.IDEA).threads.all()] == [root]


@pytest.mark.parametrize(("github_id", "key", "root"), [(4, "", 4), (None, "page:only", -1)])
def test_decisions_follow_a_thread_into_the_repository_that_absorbs_its_own(github_id, key, root):
    ingest(inline(1))
    store([CommentRecord(OTHER_NAME, 7, Kind.INLINE, "And this.", github_id, key=key, root=root, anchor=Anchor())])
    decide_on(root)
    store([RepositoryRecord(REPO, 5), RepositoryRecord(OTHER_NAME, 5)])
    assert_decided(root)


def test_decisions_follow_a_thread_that_turns_out_to_be_the_end_of_an_older_one():
    ingest(inline(1))
    ingest(inline(3, reply_to=2))
    decide_on(2)
    ingest(inline(2, reply_to=1))
    assert_decided(1)
