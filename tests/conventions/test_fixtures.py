"""Tests share one load of the catalogue. Each of these spoils the tables, and checks that no earlier one did."""

import pytest

from conventions.models import Convention, Dispute
from conventions.selectors import current_rulebook
from validator.catalogue import shipped_rulebook


def check_then_spoil(expected):
    assert current_rulebook().conventions == expected
    assert Dispute.objects.exists() == bool(expected)
    Convention.objects.update(title_en="Spoilt")
    Convention.objects.create(slug="left-behind")


@pytest.mark.parametrize("turn", range(2))
def test_with_the_catalogue(catalogue, turn):
    check_then_spoil(shipped_rulebook().conventions)


@pytest.mark.django_db
def test_marked_and_without_it():
    check_then_spoil(())


def test_without_it(db):
    check_then_spoil(())


def test_asking_for_it_late(db, request):
    check_then_spoil(request.getfixturevalue("catalogue").conventions)


@pytest.mark.parametrize("turn", range(2))
def test_committing_with_it(transactional_db, catalogue, turn):
    check_then_spoil(shipped_rulebook().conventions)


def test_committing_without_it(transactional_db):
    check_then_spoil(())
