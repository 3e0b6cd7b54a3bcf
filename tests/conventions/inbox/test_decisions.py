import json
from dataclasses import replace
from pathlib import Path

import pytest
from django.contrib.auth.models import AnonymousUser, User
from django.utils.html import escape
from hypothesis import given, settings
from hypothesis import strategies as st

from conventions import citing, ids, suggestions
from conventions.inbox import decisions, drafting, selectors
from conventions.models import Convention, Dispute, Link, Revision
from conventions.selectors import current_rulebook, rulebook_for
from conventions.validators import validate_id
from frontend.templatetags.rulebook import prose
from tests.conventions.fixtures import COMMA_CONVENTION
from tests.conventions.inbox.proposals import TITLE, disagreement, proposal, state_of, threads
from tests.frontend.threads import REPOSITORY, comment, stored
from tests.server.processes import run, with_database
from validator.rulebook import Example, Kind, Status


@pytest.fixture
def keeper(catalogue):
    return User.objects.create(username="keeper")


def test_a_candidate_becomes_a_proposed_convention_without_the_threads_left_out(keeper):
    kept, stray = (
        threads(1, 2, body="```suggestion\na dataset\n```"),
        threads(3, body="```suggestion\nelsewhere\n```")[0],
    )
    changes = [{"path": "guide.md", "before": "a data set", "after": after} for after in ("a dataset", "elsewhere")]
    candidate = proposal("candidate", [*kept, stray], details={"terms": ["dataset"], "examples": changes})

    row = decisions.accept(candidate, keeper, left_out={stray.pk})

    made = current_rulebook().by_id["write-dataset-as-one-word"]
    assert (made.status, made.title.zh, made.kinds, made.keywords) == (
        Status.PROPOSED,
        TITLE,
        (Kind.GUIDE,),
        ("dataset",),
    )
    assert made.repositories == made.mined_from == (REPOSITORY,)
    assert made.examples == (Example(False, "guide.md", "a data set\n"), Example(True, "guide.md", "a dataset\n"))
    assert made.sources == tuple(f"https://github.com/{REPOSITORY}/pull/{n}#discussion_r{n}" for n in (1, 2))
    assert {link.thread for link in Link.objects.filter(convention=row, is_confirmed=True)} == set(kept)
    assert set(row.proposals.get(state="accepted", decided_by=keeper).threads.all()) == set(kept)
    assert Revision.objects.get(slug=made.id).author == keeper


def test_a_second_decision_changes_nothing(keeper):
    candidate, count = proposal("candidate", threads(1)), Convention.objects.count()
    decisions.accept(candidate, keeper)
    for decide in (decisions.accept, decisions.dismiss, lambda row, _user: decisions.put_back(row)):
        with pytest.raises(decisions.NotDecided):
            decide(candidate, keeper)
    assert (state_of(candidate), Convention.objects.count()) == ("accepted", count + 1)


def test_a_refused_decision_leaves_the_proposal_waiting(keeper):
    [only] = threads(1)
    candidate, blank = proposal("candidate", [only]), proposal("candidate", title=" ")
    with pytest.raises(decisions.NotDecided, match="at least one thread"):
        decisions.accept(candidate, keeper, {only.pk})
    with pytest.raises(decisions.NotDecided, match="cannot be empty"):
        decisions.accept(blank, keeper)
    assert (state_of(candidate), state_of(blank), candidate.threads.count()) == ("open", "open", 1)


def test_a_new_entry_takes_no_present_or_former_id(keeper):
    Convention.objects.filter(slug=COMMA_CONVENTION).update(former_ids=["commas"])
    made = [decisions.accept(proposal("idea", title=title), keeper).slug for title in ("Commas", COMMA_CONVENTION)]
    assert made == ["commas-2", f"{COMMA_CONVENTION}-2"]


def test_an_idea_cites_a_review_that_is_not_ingested(keeper):
    link = "https://github.com/example/other/pull/5/files#r77"
    made = decisions.accept(suggestions.propose(keeper, "括号要用全角", "Because.", link), keeper).as_value()
    assert (made.id, made.rationale.en, made.mined_from) == ("kuohao-yaoyong-quanjiao", "Because.", ())
    assert made.sources == ("https://github.com/example/other/pull/5#discussion_r77",)


def test_merging_cites_each_thread_once_and_confirms_it(keeper):
    comma, cited = Convention.objects.get(slug=COMMA_CONVENTION), threads(1, 2)
    before = comma.as_value()
    Link.objects.create(thread=cited[0], convention=comma, score=0.4)
    first = proposal("candidate", cited)
    assert selectors.likely_conventions(first) == [comma]
    for candidate in (first, proposal("candidate", cited[:1])):
        decisions.merge_into_convention(candidate, keeper, comma)
    added = tuple(citing.of_thread(thread, citing.ASKED) for thread in cited)
    assert current_rulebook().by_id[comma.slug] == replace(before, evidence=before.evidence + added)
    assert list(comma.links.values_list("is_confirmed", "score")) == [(True, 1)] * 2
    assert Revision.objects.filter(slug=comma.slug, author=keeper).count() == 1


def test_of_too_many_threads_every_pull_request_is_cited_first(keeper, monkeypatch):
    monkeypatch.setattr(citing, "MAX_CITATIONS", 2)
    cited = [stored(comment(root, number=number)) for root, number in ((1, 7), (2, 7), (3, 8))]
    row = decisions.accept(proposal("candidate", cited), keeper)
    assert ([item.thread for item in row.evidence.all()], row.links.count()) == ([1, 3], 3)


def test_a_challenge_sets_the_rule_against_the_contributor(keeper):
    comma = Convention.objects.get(slug=COMMA_CONVENTION)
    challenge = suggestions.challenge(keeper, comma.slug, "Too strict", "Not in tables.")
    made = decisions.accept(challenge, keeper, about=[comma]).as_value()
    assert [position.statement.en for position in made.positions] == [comma.rule_en, "Not in tables."]
    assert current_rulebook().open_disputes[comma.slug] == (made,)


def test_what_a_private_repository_said_reaches_no_visitor(keeper):
    cited, public = threads(1, 2, private=True), Dispute.objects.first()
    decisions.accept(proposal("candidate", cited), keeper)
    decisions.accept(disagreement(*cited), keeper)
    decisions.merge_into_dispute(disagreement(*cited), keeper, public)
    for secret in (TITLE, "Drop it.", REPOSITORY):
        assert secret in str(current_rulebook())
        assert secret not in str(rulebook_for(AnonymousUser()))


def test_racing_maintainers_decide_once_and_share_no_id(tmp_path):
    environment = {"PYTHONPATH": str(Path(__file__).parents[3])}
    with_database(tmp_path)
    race = "from tests.conventions.inbox.race import main; main()"
    result = run(tmp_path, "manage", "shell", "--no-imports", "--command", race, **environment)
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout) == {"refused": 4, "made": ["same-title", "same-title-2"]}


@pytest.mark.parametrize(
    ("title", "id"),
    [("Please don't use the `foo_bar` macro", "dont-use-foo-bar-macro"), ("参数 name", "canshu-name"), ("？！", "x")],
)
def test_an_id_is_readable(title, id):
    assert ids.free_id(title, (), "x") == id


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text())
def test_any_title_gives_a_valid_id(title):
    id = ids.free_id(title, {ids.free_id(title, (), "x")}, "x")
    validate_id(id)
    assert id.endswith("-2")


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text("a1.)*_[](<>#|&;!\\-+=~ ").map(str.strip).filter(bool))
def test_quoted_words_are_shown_as_they_are(words):
    assert prose(drafting.literally(words)) == f"<p>{escape(words)}</p>\n"
