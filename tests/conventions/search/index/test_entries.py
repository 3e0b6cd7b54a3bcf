"""The index of the rulebook's entries is never out of date, and never holds a search up."""

from dataclasses import replace

import pytest
from django.db import transaction
from hypothesis import given
from hypothesis import strategies as st

from conventions.models import Convention, Dispute, IndexedEntry
from conventions.search.documents import terms_of
from conventions.search.index import entries_holding
from conventions.selectors import current_rulebook
from tests.conventions.fixtures import COMMA_CONVENTION
from tests.conventions.search.index.locking import another_writer

COMMA = {("convention", COMMA_CONVENTION)}


def holding(*terms):
    return entries_holding(current_rulebook(), terms)


def set_keywords(*keywords):
    Convention.objects.filter(slug=COMMA_CONVENTION).update(keywords=keywords)


def digests():
    return set(IndexedEntry.objects.values_list("digest", flat=True))


def test_the_index_gives_the_entries_that_have_a_term(catalogue):
    entries = {("convention", one.id): terms_of(one) for one in catalogue.conventions}
    entries |= {("dispute", one.id): terms_of(one) for one in catalogue.disputes}
    known = st.sampled_from(sorted(set().union(*entries.values())))
    odd = st.sampled_from(['a"b', "it's", "NOT", "a b", "x:*", "\\", "\0", "%s", "§0020"])
    assert holding("nowhere0") == frozenset() and len(digests()) == len(entries)

    @given(st.lists(known | odd, max_size=4))
    def check(terms):
        assert entries_holding(catalogue, terms) == {key for key, own in entries.items() if own.intersection(terms)}

    check()
    assert entries_holding(catalogue, sorted(set().union(*entries.values()))[:5000]) == entries.keys()


def test_a_bulk_edit_is_followed_and_so_are_its_rollback_and_a_deletion(catalogue):
    assert not holding("quokka")
    before = digests()
    with transaction.atomic():
        set_keywords("quokka")
        assert holding("quokka") == holding("quokka") == COMMA
        assert len(digests() - before) == len(before - digests()) == 1
        transaction.set_rollback(True)
    assert not holding("quokka")
    Dispute.objects.all().delete()
    assert not holding("quokka") and len(digests()) == len(catalogue.conventions)


def test_a_viewer_is_answered_from_what_they_see_without_disturbing_the_index(catalogue):
    set_keywords("quokka")
    assert holding("quokka") == COMMA
    before, seen = digests(), replace(catalogue, disputes=())
    assert not entries_holding(seen, ["quokka"])
    assert entries_holding(seen, terms_of(catalogue.by_id[COMMA_CONVENTION])) >= COMMA
    assert digests() == before


@pytest.mark.django_db(transaction=True)
def test_while_another_writer_is_in_the_way_an_edit_is_found_all_the_same(catalogue):
    set_keywords("wombat")
    assert holding("wombat") == COMMA
    before = digests()
    set_keywords("quokka")
    with another_writer(IndexedEntry):
        assert (holding("quokka"), holding("wombat"), digests()) == (COMMA, frozenset(), before)
    assert holding("quokka") == COMMA and digests() != before
