"""A coded convention that was given another id is still the one that its check, and the other checks, read."""

from dataclasses import replace

from validator.catalogue import shipped_rulebook
from validator.engine import validate
from validator.examples import refusals

SHIPPED = shipped_rulebook()


def renamed(id, **added):
    """The rulebook with that convention called `ours`, and these items added to its lists."""
    old = SHIPPED.by_id[id]
    parameters = {**old.parameters, **{key: [*old.parameters[key], item] for key, item in added.items()}}
    new = replace(old, id="ours", former_ids=(id,), parameters=parameters)
    return replace(SHIPPED, conventions=tuple(new if one is old else one for one in SHIPPED.conventions))


def found(path, text, rulebook):
    return [finding.convention for finding in validate(path, text, rulebook).findings]


def test_guides_follow_its_word_list():
    rulebook, text = renamed("typo", confusables={"wrong": "张亮", "right": "张量"}), "这是一个张亮。\n"
    assert (found("a.md", text, SHIPPED), found("a.md", text, rulebook)) == ([], ["guide-spelling"])


def test_its_entries_must_keep_their_shape():
    (reason,) = refusals(renamed("typo", confusables={"wrong": "张亮"}).by_id["ours"])
    assert "of confusables lacks right" in reason.en
