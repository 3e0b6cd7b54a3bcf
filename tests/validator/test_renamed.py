"""A coded convention that was given another id is still the one that its check, and the other checks, read."""

from dataclasses import replace

from tests.validator.drafts import mapping_page
from validator.catalogue import shipped_rulebook
from validator.conversions import pairs_to_check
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


def test_mapping_pages_follow_its_phrases():
    rulebook = renamed("mapping-remark-name-only", accepted_phrases="只是换了名字", exclusive_phrases="只是换了名字")
    rows = [("input", "x", "输入的 Tensor，只是换了名字。")]
    text = mapping_page("torch.abs(input)", "paddle.abs(x)", rows, category="仅参数名不一致")
    assert "mapping-remark-name-only" in found("a.md", text, SHIPPED)
    assert "ours" not in found("a.md", text, rulebook)


def test_its_examples_are_still_run_ahead():
    text = mapping_page("torch.abs(input)", "paddle.abs(x)", (), [("", "torch.abs(x)", "paddle.abs(x)")])
    assert len(pairs_to_check("a.md", text, renamed("mapping-example-wrong"))) == 1
