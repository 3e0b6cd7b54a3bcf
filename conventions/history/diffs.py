"""How two versions of an entry differ, field by field, in the language of the current request."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest

from django.utils.text import capfirst
from django.utils.translation import gettext as _

from conventions import wording
from conventions.differences import compare
from conventions.models.patterns import MATCHERS
from validator.language import Text
from validator.pattern_rule import Pattern
from validator.rulebook import Convention, Dispute, Entry, Evidence, Example, ExperimentPair, Position


@dataclass(frozen=True)
class Line:
    """`change` is removed, added, kept, or skipped for a gap. A span is some text, and whether it differs."""

    change: str
    spans: tuple[tuple[str, bool], ...] = ()


@dataclass(frozen=True)
class Difference:
    label: str
    lines: tuple[Line, ...]


def differences(before: Entry | None, after: Entry | None) -> list[Difference]:
    return [Difference(label, tuple(_lines(old, new))) for label, old, new in _changed(before, after)]


def changed_fields(before: Entry | None, after: Entry | None) -> list[str]:
    return list(dict.fromkeys(label for label, _old, _new in _changed(before, after)))


def _changed(before: Entry | None, after: Entry | None) -> Iterator[tuple[str, str, str]]:
    old, new = _fields(before), _fields(after)
    for label in new or old:
        were, are = old.get(label, []), new.get(label, [])
        for tag, start, end, new_start, new_end in SequenceMatcher(None, were, are, autojunk=False).get_opcodes():
            if tag != "equal":
                pairs = zip_longest(were[start:end], are[new_start:new_end], fillvalue="")
                yield from ((capfirst(label), one, other) for one, other in pairs if one != other)


def _fields(entry: Entry | None) -> dict[str, list[str]]:
    """By label, the text of a field, or of each of its parts."""
    if entry is None:
        return {}
    own = _of_convention(entry) if isinstance(entry, Convention) else _of_dispute(entry)
    names = {_("former ids"): "\n".join(entry.former_ids), _("mined from"): "\n".join(entry.mined_from)}
    fields = {_("id"): entry.id, **own, **names}
    return {label: [texts] if isinstance(texts, str) else texts for label, texts in fields.items()}


def _of_convention(entry: Convention) -> dict[str, str | list[str]]:
    return {
        _("status"): str(wording.STATUSES[entry.status]),
        _("severity"): str(wording.SEVERITIES[entry.severity]),
        _("title (Chinese)"): entry.title.zh,
        _("title (English)"): entry.title.en,
        _("rule (Chinese)"): entry.rule.zh,
        _("rule (English)"): entry.rule.en,
        _("rationale (Chinese)"): entry.rationale.zh,
        _("rationale (English)"): entry.rationale.en,
        _("kinds of document"): ", ".join(str(wording.KINDS[kind]) for kind in entry.kinds),
        _("specification"): str(wording.SPECS[entry.spec]),
        _("repositories"): "\n".join(entry.repositories),
        _("keywords"): "\n".join(entry.keywords),
        _("questions"): "\n".join(entry.questions),
        _("parameters"): json.dumps(entry.parameters, ensure_ascii=False, indent=2) if entry.parameters else "",
        _("pattern rule"): _pattern(entry.pattern) if entry.pattern else "",
        _("example"): [_example(one) for one in entry.examples],
        _("evidence"): [_evidence(one) for one in entry.evidence],
    }


def _of_dispute(entry: Dispute) -> dict[str, str | list[str]]:
    experiment, ruling = entry.experiment or Text("", ""), entry.ruling or Text("", "")
    return {
        _("question (Chinese)"): entry.question.zh,
        _("question (English)"): entry.question.en,
        _("conventions"): "\n".join(entry.conventions),
        _("position"): [_position(one) for one in entry.positions],
        _("experiment (Chinese)"): experiment.zh,
        _("experiment (English)"): experiment.en,
        _("pair to run"): [_pair(one) for one in entry.pairs],
        _("ruling (Chinese)"): ruling.zh,
        _("ruling (English)"): ruling.en,
        _("date of the ruling"): str(entry.ruled_on or ""),
    }


def _pattern(pattern: Pattern) -> str:
    settings = {
        _("where it looks"): ", ".join(str(wording.PLACES[place]) for place in pattern.places),
        _("kind of pattern"): MATCHERS[pattern.matcher],
        _("pattern"): pattern.expression,
        _("message (Chinese)"): pattern.message.zh,
        _("message (English)"): pattern.message.en,
        _("replacement"): "" if pattern.replacement is None else f'"{pattern.replacement}"',
        _("ignore case"): "✓" if pattern.ignore_case else "",
        _("programming language"): pattern.language,
        _("the fix is safe"): "✓" if pattern.safe else "",
        _("paths"): ", ".join(pattern.paths),
        _("repositories"): ", ".join(pattern.repositories),
    }
    return "\n".join(f"{capfirst(label)}: {value}" for label, value in settings.items() if value)


def _example(example: Example) -> str:
    return f"{'✓' if example.good else '✗'} {example.path}\n{example.content}"


def _evidence(item: Evidence) -> str:
    thread = "" if item.thread is None else f" ({item.thread})"
    return f"{item.repository}#{item.pull_request}{thread}\n{item.summary.zh}\n{item.summary.en}"


def _position(position: Position) -> str:
    upheld = [f"✓ {_('upheld')}"] if position.upheld else []
    return "\n".join([position.statement.zh, position.statement.en, *upheld, *map(_evidence, position.evidence)])


def _pair(pair: ExperimentPair) -> str:
    return f"{pair.title.zh}\n{pair.title.en}\n# PyTorch\n{pair.torch}\n# Paddle\n{pair.paddle}"


def _lines(old: str, new: str) -> Iterator[Line]:
    for block in compare(*(text and text.replace("\r", "␍") + "\n" for text in (old, new))):
        if block.kind == "folded":
            yield Line("skipped")
        elif block.kind == "same":
            yield from (_line("kept", pieces) for pieces in block.before)
        else:
            yield from (_line("removed", pieces) for pieces in block.before)
            yield from (_line("added", pieces) for pieces in block.after)


def _line(change: str, pieces: Iterable[tuple[str, bool]]) -> Line:
    spans = [(shown, differs) for text, differs in pieces if (shown := text.removesuffix("\n"))]
    # Marks help only where some of the line stays.
    is_all_new = all(differs for _text, differs in spans)
    return Line(change, tuple((text, differs and not is_all_new) for text, differs in spans))
