"""Every door leaves a revision, and a revision can be read and reverted."""

from dataclasses import replace

import pytest
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from conventions import editing
from conventions.history import snapshots
from conventions.history.diffs import differences
from conventions.history.selectors import of_convention
from conventions.models import Convention, Revision
from tests.conventions.fixtures import MARKUP
from tests.conventions.history.entries import QUARREL, RULE, Maintainer, cited, put, said, stored
from tests.conventions.test_admin import address
from validator.language import Text
from validator.rulebook import Example, Position, Severity, Status

FIRST_FORMAT = """{"format": 1, "convention": {"id": "old", "title": {"zh": "题", "en": "T"},
"rule": {"zh": "规", "en": "R"}, "rationale": {"zh": "因", "en": "W"}, "kinds": ["guide"], "severity": "note",
"status": "active", "spec": "unwritten", "repositories": [], "keywords": [], "parameters": {"b": null, "a": 1},
"examples": [{"good": true, "path": "", "content": "x"}], "evidence": [], "pattern": {"places": ["prose"],
"matcher": "terms", "expression": "y", "message": {"zh": "讯", "en": "M"}, "replacement": ""},
"former_ids": ["older"], "mined_from": []}}"""


def page_of(revision):
    return reverse("admin:conventions_revision_change", args=[revision.pk])


def revert(client, revision):
    return client.post(page_of(revision), {"_version": client.open(page_of(revision))["_version"]}, follow=True)


def lines(difference, change):
    return ["".join(text for text, _differs in line.spans) for line in difference.lines if line.change == change]


def test_a_snapshot_of_the_first_format_is_read():
    entry = snapshots.load(FIRST_FORMAT)
    assert (entry.id, entry.former_ids, entry.pattern.replacement) == ("old", ("older",), "")
    assert list(entry.parameters.items()) == [("b", None), ("a", 1)]
    assert [snapshots.load(snapshots.dump(one)) for one in (RULE, QUARREL, None)] == [RULE, QUARREL, None]


def test_a_form_with_its_parts_is_one_revision_that_can_be_read_and_reverted(first):
    row = put(RULE)
    first.save(address(row))
    assert Revision.objects.count() == 1
    first.save(address(row), title_en=MARKUP, pattern__0__replacement="employ", evidence__0__DELETE="on")
    change, _creation = of_convention(RULE.id, None)
    assert (change.by, len(change.differences)) == ("maintainer-1", 3)
    for url in (address(row, "history"), reverse("admin:conventions_revision_changelist")):
        page = first.get(url).text
        assert "maintainer-1" in page and "Pattern rule" in page and MARKUP not in page
    assert "Reverted change" in revert(first, Revision.objects.first()).text
    assert (stored(RULE), Revision.objects.count()) == (RULE, 3)


def test_an_entry_added_in_the_form_has_its_author_and_reverting_deletes_it(first):
    first.save(reverse("admin:conventions_dispute_add"), slug="commas", question_zh="逗号？", question_en="Commas?")
    revision = Revision.objects.get()
    first.user.delete()
    assert (revision.before, Revision.objects.get().by) == ("", "maintainer-1")
    assert editing.revert(revision, None) is None
    assert stored(replace(QUARREL, id="commas")) is None


def test_reverting_names_the_later_changes_and_is_refused_if_there_are_more(first, second):
    put(RULE)
    put(RULE, severity=Severity.NOTE)
    revision = Revision.objects.first()
    shown = first.open(page_of(revision))
    assert "would be lost" not in first.get(page_of(revision)).text
    put(RULE, second.user, severity=Severity.NOTE, keywords=("later",))
    page = first.post(page_of(revision), {"_version": shown["_version"]}).text
    assert "Not reverted" in page and "would be lost" in page and "maintainer-2" in page
    assert stored(RULE).keywords == ("later",)


def test_a_revert_is_held_to_the_checks_of_a_save(first):
    row = put(RULE)
    with editing.changing(row, None, said("broken")):
        row.examples.update(content="Nothing.")
    put(RULE)
    assert "does not trigger" in revert(first, Revision.objects.first()).text
    assert stored(RULE) == RULE


@pytest.mark.parametrize("in_bulk", [False, True])
def test_a_deleted_convention_comes_back_with_its_parts_and_disputes(first, in_bulk):
    row = put(RULE)
    put(QUARREL)
    url = reverse("admin:conventions_convention_changelist") if in_bulk else address(row, "delete")
    first.post(url, {"action": "delete_selected", "_selected_action": row.pk, "post": "yes"})
    assert (stored(RULE), stored(QUARREL).conventions) == (None, ())
    assert Revision.objects.filter(author=first.user).count() == 2
    revert(first, Revision.objects.get(after=""))
    assert (stored(RULE), stored(QUARREL), Convention.objects.get().pk) == (RULE, QUARREL, row.pk)


def test_a_change_outside_the_history_is_not_put_down_to_the_next_author(first):
    row = put(RULE)
    Convention.objects.update(severity="note")
    with editing.changing(row, first.user, said("outer")):
        row.evidence.first().delete()
        with editing.changing(row, first.user, said("inner")):
            Convention.objects.update(status="retired")
    assert list(Revision.objects.values_list("author_name", "note_en"))[:3] == [
        ("maintainer-1", "inner"),
        ("maintainer-1", "outer"),
        ("", "Changed outside the history"),
    ]


def test_only_those_who_may_change_an_entry_revert_or_import(db):
    put(RULE)
    put(RULE, severity=Severity.NOTE)
    put(QUARREL)
    of_dispute, of_rule, _creation = Revision.objects.all()
    reader = Maintainer("reader", "view_convention")
    assert reader.get(page_of(of_rule)).status_code == 200
    assert reader.post(page_of(of_rule)).status_code == 403
    assert reader.get(page_of(of_dispute)).status_code == 404
    assert reader.get(reverse("admin:conventions_revision_transfer")).status_code == 403
    assert reader.post(address(Convention.objects.get())).status_code == 403


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        (replace(RULE, id="No Good"), "id: Use lower-case"),
        (replace(RULE, former_ids=("No Good",)), "former_ids: Use lower-case"),
        (replace(RULE, kinds=()), "kinds: It cannot be empty"),
        (replace(RULE, title=Text(" ", "x")), "title.zh: It cannot be empty"),
        (replace(RULE, title=Text("x", "x" * 301)), "title.en: It may have at most 300"),
        (replace(RULE, keywords=("a\0",)), "keywords: It holds a NUL"),
        (replace(RULE, rule=Text("\ud800", "x")), "rule.zh: It holds a NUL"),
        (replace(RULE, parameters={"a": float("nan")}), "parameters: This is not valid JSON"),
        (replace(RULE, evidence=(cited(), cited("docs"))), r"evidence\[2\].repository: Write a repository"),
        (replace(RULE, evidence=(cited(number=2**70),)), r"evidence\[1\].pull_request: Ensure"),
        (replace(RULE, examples=(Example(True, "", ""),)), r"examples\[1\].content"),
        (replace(RULE, examples=()), "needs a bad example"),
        (QUARREL, "conventions: no convention is called 'no-utilize'"),
        (replace(QUARREL, conventions=(), ruling=None), "no ruling cannot have the date"),
        (replace(QUARREL, positions=(Position(Text("", "x")),)), r"positions\[1\].statement.zh"),
    ],
)
def test_a_value_that_the_admin_would_refuse_is_refused(db, entry, reason):
    with pytest.raises(editing.Refused, match=reason):
        put(entry)
    assert not Revision.objects.exists()


def test_a_diff_marks_the_words_and_names_only_the_parts_that_differ():
    added = Example(False, "a.md", "New.")
    after = replace(RULE, rule=Text(RULE.rule.zh, "Write used."), examples=(added, *RULE.examples))
    rule, example = differences(RULE, after)
    assert rule.lines[1].spans == (("Write use", False), ("d", True), (".", False))
    assert not any(differs for line in example.lines for _text, differs in line.spans)
    assert (lines(example, "removed"), lines(example, "added")) == ([], ["✗ a.md", "New."])
    reordered = replace(RULE, parameters={"b": 2, "longest": 1})
    for changed in (reordered, replace(RULE, status=Status.RETIRED), replace(RULE, pattern=None)):
        assert len(differences(RULE, changed)) == 1


@given(st.text("ab \n", max_size=30), st.text("ab \n", max_size=30), st.sampled_from([0, 1200]))
def test_a_diff_shows_every_change_and_invents_no_line(old, new, padding):
    old, new = ("same\n" * padding + text for text in (old, new))
    found = differences(replace(RULE, rule=Text(old, "")), replace(RULE, rule=Text(new, "")))
    assert len(found) == (old != new)
    for difference in found:
        removed, added = lines(difference, "removed"), lines(difference, "added")
        assert (removed or added) and len(difference.lines) < 70
        assert set(removed) <= set(old.split("\n")) and set(added) <= set(new.split("\n"))
        assert set(new.splitlines()) - set(old.split("\n")) <= set(added)
