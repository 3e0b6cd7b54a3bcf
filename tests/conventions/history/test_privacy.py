from dataclasses import replace

import pytest
from django.contrib.auth.models import AnonymousUser, User

from conventions.history.selectors import of_convention
from conventions.models import SealedName
from conventions.selectors import current_rulebook, rulebook_for
from reviews import repositories
from reviews.models import Repository
from reviews.removal import remove_repository
from tests.conventions.history.entries import QUARREL, RULE, cited, put, said
from validator.rulebook import Position, Rulebook

MINED = replace(RULE, id="mined", mined_from=("acme/docs", "ACME/Secret"))


@pytest.fixture
def secret(db):
    put(RULE, evidence=(cited("acme/SECRET"), *RULE.evidence), repositories=("acme/secret",))
    put(MINED)
    both = Position(said("Use."), evidence=(cited("acme/secret"), cited()))
    put(QUARREL, conventions=("mined", RULE.id), positions=(both,))
    put(QUARREL, id="mined-dispute", mined_from=("acme/secret",))
    return Repository.objects.create(name="Acme/secret", is_private=True)


PUBLIC = Rulebook((RULE,), (replace(QUARREL, positions=(Position(said("Use."), evidence=(cited(),)),)),))


def test_only_readers_and_maintainers_see_what_comes_from_a_private_repository(secret, first):
    reader, stranger = (User.objects.create(username=name) for name in ("reader", "stranger"))
    secret.readers.add(reader)
    assert rulebook_for(AnonymousUser()) == rulebook_for(stranger) == PUBLIC
    assert rulebook_for(reader) is rulebook_for(first.user) is current_rulebook()
    secret.readers.clear()
    assert rulebook_for(reader) == PUBLIC


def test_it_costs_one_query_and_is_built_once(secret, django_assert_max_num_queries):
    stranger = User.objects.create(username="stranger")
    before = rulebook_for(stranger)
    with django_assert_max_num_queries(2):
        assert rulebook_for(stranger) is before


def test_a_former_name_is_private_until_a_maintainer_makes_the_repository_public(secret):
    reader = secret.readers.create(username="reader")
    repositories.rename(secret, "acme/renamed")
    assert (rulebook_for(None), rulebook_for(reader)) == (PUBLIC, current_rulebook())
    secret.is_private = False
    secret.save()
    assert rulebook_for(None) is current_rulebook()


@pytest.mark.parametrize("was_renamed", [False, True])
def test_removing_the_repository_publishes_nothing(secret, was_renamed):
    if was_renamed:
        repositories.rename(secret, "acme/renamed")
    remove_repository(secret)
    Repository.objects.create(name="acme/secret")
    assert rulebook_for(None) == PUBLIC
    SealedName.objects.all().delete()
    assert rulebook_for(None) is current_rulebook()


def test_a_pattern_for_a_private_repository_alone_is_not_widened_to_all(secret):
    put(RULE, pattern=replace(RULE.pattern, repositories=("acme/secret",)))
    assert rulebook_for(None).by_id[RULE.id].pattern is None


def test_the_history_tells_no_more_than_the_rulebook(secret, first):
    put(RULE)
    assert of_convention("mined", None) == []
    assert len(of_convention(RULE.id, first.user)) == 2
    (creation,) = of_convention(RULE.id, None)
    assert "secret" not in repr(creation).lower() and not creation.note
    put(RULE, id="mined", title=said("Published"))
    (publication,) = of_convention("mined", None)
    assert "Use use" not in repr(publication)
