from dataclasses import replace

import pytest
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.template.loader import render_to_string
from django.utils import translation

from conventions import editing, upgrades
from conventions.editing.rows import columns
from conventions.inbox import decisions
from conventions.models import Convention, Proposal, Revision
from conventions.selectors import current_rulebook, is_as_shipped
from conventions.services import load_catalogue
from tests.conventions.history.entries import QUARREL, RULE, put, said, stored
from validator.rulebook import Rulebook, Severity, to_data

THEIRS = replace(RULE, rule=said("The catalogue's rule."))
OURS = replace(RULE, title=said("Our title"))


def load(*conventions):
    return load_catalogue(Rulebook(conventions))


@pytest.fixture
def conflict(db):
    load(RULE)
    put(OURS)
    assert load(THEIRS) == load(THEIRS) == [RULE.id]
    assert stored(RULE) == OURS
    return Proposal.objects.get(kind="conflict", state="open")


def test_a_first_load_has_no_history_and_an_upgrade_has(db):
    load_catalogue(Rulebook((RULE,), (QUARREL,)))
    assert (stored(RULE), stored(QUARREL), Revision.objects.count()) == (RULE, QUARREL, 0)
    load(THEIRS, replace(RULE, id="new"))
    assert list(Revision.objects.values_list("slug", "source")) == [("new", "upgrade"), (RULE.id, "upgrade")]
    editing.revert(Revision.objects.last(), None)
    assert (load(THEIRS), stored(RULE)) == ([], RULE)
    with pytest.raises(editing.Refused, match="cannot be deleted"):
        editing.revert(Revision.objects.filter(slug="new").last(), None)


def test_a_conflict_shows_what_each_side_changed(conflict):
    with translation.override("en"):
        page = render_to_string("conventions/history/_conflict.html", {"diff": upgrades.diff(conflict)})
    by_catalogue, here = page.split("What was changed here")
    assert "Rule (English)" in by_catalogue and "Title" not in by_catalogue
    assert "Our title" in here and "Rule" not in here


def test_ours_kept_stays_until_the_catalogue_changes_the_entry_again(conflict):
    decisions.dismiss(conflict, User.objects.create(username="maintainer-1"))
    assert (load(THEIRS), stored(RULE), Proposal.objects.count()) == ([], OURS, 1)
    with pytest.raises(editing.Refused, match="has been decided"):
        upgrades.take_catalogue(conflict, None)
    assert load(replace(THEIRS, keywords=("again",))) == load(replace(THEIRS, keywords=("more",))) == [RULE.id]
    assert Proposal.objects.filter(state="open").count() == 1


def test_the_catalogues_version_taken_follows_later_upgrades(conflict, first):
    upgrades.take_catalogue(conflict, first.user)
    assert (stored(RULE), Revision.objects.first().author, conflict.state) == (THEIRS, first.user, "accepted")
    assert (load(RULE), stored(RULE)) == ([], RULE)


def test_changes_of_different_fields_can_both_be_had(conflict):
    assert upgrades.can_take_both(conflict)
    upgrades.take_both(conflict, None)
    assert (load(THEIRS), stored(RULE)) == ([], replace(THEIRS, title=OURS.title))
    load(replace(THEIRS, title=said("Their title")))
    overlapping = Proposal.objects.get(state="open")
    assert not upgrades.can_take_both(overlapping)
    with pytest.raises(editing.Refused, match="same field"):
        upgrades.take_both(overlapping, None)
    assert Proposal.objects.filter(state="open").exists()


def test_a_conflict_leaves_the_inbox_when_the_edit_is_undone(conflict):
    put(RULE)
    assert (load(THEIRS), stored(RULE), Proposal.objects.count()) == ([], THEIRS, 0)


def test_the_order_of_parameters_is_an_edit_and_an_update(db):
    load(RULE)
    reordered = replace(RULE, parameters={"b": 2, "longest": 1})
    load(reordered)
    assert list(stored(RULE).parameters) == ["b", "longest"]
    put(RULE)
    assert load(replace(reordered, keywords=("new",))) == [RULE.id]


@pytest.mark.parametrize("ours", [OURS, replace(OURS, id="moved-on", former_ids=(RULE.id,))], ids=["id", "former id"])
def test_an_id_that_is_in_use_here_is_a_conflict(db, ours):
    put(ours)
    assert (load(THEIRS), stored(RULE)) == ([RULE.id], ours)
    upgrades.take_catalogue(Proposal.objects.get(), None)
    assert (load(THEIRS), stored(RULE)) == ([], THEIRS)
    assert stored(ours).title == (THEIRS.title if ours.id == RULE.id else OURS.title)


@pytest.mark.parametrize("ours", [RULE, OURS], ids=["unedited", "edited"])
def test_the_catalogue_renames_without_a_conflict(db, ours):
    load_catalogue(Rulebook((RULE,), (QUARREL,)))
    put(ours)
    ids = {"id": "plain-words", "former_ids": (RULE.id,)}
    dispute = replace(QUARREL, conventions=("plain-words",), question=said("Which now?"))
    for _start in range(2):
        assert load_catalogue(Rulebook((replace(RULE, **ids),), (dispute,))) == []
        assert current_rulebook() == Rulebook((replace(ours, **ids),), (dispute,))


def test_a_shipped_entry_renamed_here_keeps_its_name_and_follows_upgrades(db):
    load(RULE)
    put(RULE, id="ours", former_ids=(RULE.id,))
    assert load(THEIRS) == []
    assert current_rulebook().conventions == (replace(THEIRS, id="ours", former_ids=(RULE.id,)),)


def test_a_database_of_the_last_version_with_an_edited_entry(transactional_db):
    last_version = [("conventions", "0002_dispute_experiments")]
    OldConvention = MigrationExecutor(connection).migrate(last_version).apps.get_model("conventions", "Convention")
    untouched, edited = (replace(RULE, id=id, pattern=None, examples=(), evidence=()) for id in ("untouched", "edited"))
    added_since = ("pattern", "former_ids", "mined_from", "questions")
    try:
        for entry, severity in ((untouched, "warning"), (edited, "note")):
            fields, snapshot = (
                {key: value for key, value in data.items() if key not in added_since}
                for data in (columns(entry), to_data(entry))
            )
            pk = OldConvention.objects.create(**fields | {"severity": severity}, shipped=snapshot).pk
    finally:
        call_command("migrate", verbosity=0)
    author = User.objects.create(username="maintainer-1")
    LogEntry.objects.log_actions(author.pk, Convention.objects.filter(pk=pk), CHANGE, "Changed.")
    logged = LogEntry.objects.get()

    assert load(edited, untouched) == load(edited, untouched) == []
    revision = Revision.objects.get()
    assert (revision.slug, revision.author, revision.created_at) == ("edited", author, logged.action_time)
    assert current_rulebook().conventions == (replace(edited, severity=Severity.NOTE), untouched)
    editing.revert(revision, None)
    assert all(map(is_as_shipped, Convention.objects.all()))


def test_a_pattern_added_over_an_old_snapshot_is_an_edit(db):
    plain = replace(RULE, pattern=None)
    load(plain)
    Convention.objects.update(shipped={key: value for key, value in to_data(plain).items() if key != "pattern"})
    put(RULE)
    assert (load(replace(THEIRS, pattern=None)), stored(RULE)) == ([RULE.id], RULE)
