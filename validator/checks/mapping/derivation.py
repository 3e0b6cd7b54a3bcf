"""What a mapping page should say, worked out once from its signatures and its table."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

from validator.checks.mapping.default_values import Defaults, are_complements, compare_defaults, compare_values
from validator.checks.mapping.real_signatures import with_signatures_mended
from validator.checks.mapping.vocabulary import MISMATCHES, Category, Difference, Vocabulary, squeezed, vocabulary_of
from validator.checks.registry import Edit, Problem, excerpt
from validator.document import Document
from validator.language import Text
from validator.markup.passage import Passage
from validator.pages.comparison import Entry, Shape, compare, partners
from validator.pages.mapping import Overload
from validator.pages.signature import Parameter
from validator.patterns import regex
from validator.signatures.model import OPAQUE

WORD = regex(r"(?<![\w.])[A-Za-z_]\w*+(?![.(])", re.ASCII)
_MAX_LABEL = 40


def at(passage: Passage, message: Text, *edits: Edit, minor: bool = False) -> Problem:
    return Problem(passage.start, passage.end, message, edits, minor=minor)


def listed(names: Iterable[str]) -> str:
    return excerpt(", ".join(names), 100)


@dataclass(slots=True)
class Remark:
    """A row, and what its remark asserts. `said` is the squeezed remark."""

    entry: Entry
    said: str
    has_verdict: bool
    tells_difference: bool
    defaults: Defaults
    # The same value means the reverse on the other side, whatever the remark says.
    is_opposite: bool
    # Paddle's real default, where the page's signature shows a difference by giving another.
    real_default: str | None = None

    @property
    def cell(self) -> Passage:
        row = self.entry.row
        return row.remark if row.remark.text else row.torch if self.entry.torch else row.paddle

    @property
    def name(self) -> str:
        row = self.entry.row
        return listed(self.entry.torch or self.entry.paddle) or excerpt(row.torch.plain.strip("-") or row.paddle.plain)

    def append(self, phrase: str) -> Edit:
        """End the remark with a stock phrase."""
        remark = self.entry.row.remark
        kept = remark.text.rstrip("。，；.,; ")
        return Edit(remark.start + len(kept), remark.end, f"{'，' if kept else ''}{phrase}。")


class Derivation:
    """One overload. `certain` and `possible` hold the differences that it has or may have, with their arguments."""

    def __init__(self, document: Document, overload: Overload, words: Vocabulary) -> None:
        self.overload = overload
        self.words = words
        self.comparison = compare(overload, words.of("param-pairing")["counterparts"])
        self.remarks = [self._remark(document, entry) for entry in self.comparison.entries]
        self.summary = [(one.passage, squeezed(one.passage.text)) for one in overload.summary]
        self.claims = {
            words.claims[phrase]
            for _, said in self.summary
            for phrase in words.summary_phrases.findall(said)
            if phrase in words.claims
        }
        self.is_decidable = self.comparison.torch.is_known and self.comparison.paddle.is_known
        self.certain: dict[Difference, list[str]] = {Difference.NO_ARGUMENTS: []}
        self.possible: set[Difference] = set()
        self._has_torch_only = any(self.shaped(Shape.TORCH_ONLY))
        for remark in self.remarks:
            self._add_row(remark)
        if self.is_decidable:
            self._add_unlisted()
        self.possible |= self.certain.keys()

    @property
    def difference(self) -> Difference:
        """The one that decides the category."""
        return max(self.certain)

    @property
    def is_declared_missing(self) -> bool:
        """Whether the summary says that Paddle cannot do this overload at all, which leaves nothing to compare."""
        missing = self.words.phrases("summary", "missing_phrases")
        return not self.remarks and any(missing.search(said) for _, said in self.summary)

    def shaped(self, shape: Shape) -> Iterator[Remark]:
        return (remark for remark in self.remarks if remark.entry.shape is shape)

    @cached_property
    def singled_out(self) -> set[str]:
        """The arguments that the summary says are used differently, or that have an example of their own."""
        headed = {name for example in self.overload.examples for name in example.heading_names[:1]}
        # An example may be headed by an argument that is merely involved in another row's difference.
        has_other_cause = self._has_torch_only or any(self.shaped(Shape.RETURN)) or Difference.RETURN in self.claims
        names = {
            one.entry.torch[0]
            for one in self.shaped(Shape.PAIRED)
            if one.entry.torch[0] in headed
            and "仅" not in one.said
            and ("paddle" in one.said or one.entry.torch != one.entry.paddle or not has_other_cause)
        }
        differs = self.words.phrases("remark-convert", "difference_phrases")
        for passage, _ in self.summary if self.claims & MISMATCHES else ():
            for clause in re.split("[，。；]", passage.text):
                if "返回" not in clause and differs.search(squeezed(clause)):
                    names.update(WORD.findall(clause))
        return names

    def _remark(self, document: Document, entry: Entry) -> Remark:
        said = squeezed(entry.row.remark.text)
        pair = self.comparison.parameters(entry)
        verdict = self.words.phrases("remark-convert", "any_verdict")
        has_verdict = verdict.search(said) and verdict.search(
            self.words.phrases("remark-convert", "no_verdict").sub("", said)
        )
        defaults = compare_defaults(*pair) if pair else Defaults.UNSURE
        real = self._other_default(document, pair[1]) if pair and defaults is Defaults.DIFFERENT else None
        return Remark(
            entry,
            said,
            bool(has_verdict),
            bool(self.words.phrases("remark-convert", "difference_phrases").search(said)),
            Defaults.UNSURE if real else defaults,
            bool(pair and self._are_opposites(*pair)),
            real,
        )

    def _other_default(self, document: Document, written: Parameter) -> str | None:
        api = document.real_api(self.overload.paddle.name) if self.overload.paddle else None
        real = [one.default for call in (api.calls if api else ()) for one in call if one.name == written.name]
        known = [one for one in real if one and one != OPAQUE]
        if written.default and any(compare_values(written.default, one) is not Defaults.DIFFERENT for one in known):
            return None
        return known[0] if known and len(known) == len(real) else None

    def _are_opposites(self, torch: Parameter, paddle: Parameter) -> bool:
        known = self.words.of("remark-convert")
        if torch.name in known["complements"]:
            return are_complements(torch, paddle)
        return bool(known["opposites"].get(torch.name) == paddle.name)

    def _add(self, difference: Difference, names: Iterable[str]) -> None:
        self.certain.setdefault(difference, []).extend(names)

    def _add_row(self, remark: Remark) -> None:
        entry = remark.entry
        if entry.shape is Shape.PAIRED:
            self._add_pair(remark)
        elif entry.shape is Shape.TORCH_ONLY:
            self._add(Difference.TORCH_MORE, entry.torch)
        elif entry.shape is Shape.PADDLE_ONLY:
            self._add(Difference.PADDLE_MORE, entry.paddle)
            # As with `perm` for `dim0` and `dim1`: it stands in for arguments that only PyTorch has.
            if "默认" not in remark.said and self._has_torch_only:
                self.possible.add(Difference.USAGE)
        elif entry.shape is Shape.RETURN:
            self.possible.add(Difference.RETURN)
            if remark.has_verdict:
                self._add(Difference.RETURN, ())
        elif entry.shape is Shape.SPLIT:
            self._add(Difference.SAME_ARGUMENTS, ())
            self.possible.update(one for one in Difference if Difference.NAMES <= one <= Difference.TYPE)
        elif remark.has_verdict or remark.tells_difference:
            self.possible.update((Difference.USAGE, Difference.TYPE))

    def _add_pair(self, remark: Remark) -> None:
        entry = remark.entry
        self._add(Difference.SAME_ARGUMENTS if entry.torch == entry.paddle else Difference.NAMES, entry.torch)
        pair = self.comparison.parameters(entry)
        is_about_defaults = "默认" in remark.said and remark.defaults is not Defaults.SAME
        if remark.defaults is Defaults.DIFFERENT and not (remark.tells_difference or remark.is_opposite):
            self._add(Difference.DEFAULTS, entry.torch)
        elif is_about_defaults or remark.defaults in (Defaults.DIFFERENT, Defaults.UNSURE):
            self.possible.add(Difference.DEFAULTS)
        if remark.has_verdict and (remark.tells_difference or "默认" not in remark.said):
            self._add(Difference.TYPE if "类型" in remark.said else Difference.USAGE, entry.torch)
        # What PyTorch cannot do is no difference.
        compares = "torch" in remark.said and "paddle" in remark.said and not is_about_defaults
        if (
            remark.has_verdict
            or remark.tells_difference
            or remark.is_opposite
            or (compares and not self.words.phrases("remark-wording", "torch_lacks_phrases").search(remark.said))
            or not pair
            or pair[0].stars != pair[1].stars
            or entry.torch[0] in self.singled_out
        ):
            self.possible.update((Difference.USAGE, Difference.TYPE))

    def _add_unlisted(self) -> None:
        torch, paddle = self.comparison.torch, self.comparison.paddle
        counterparts = self.words.of("param-pairing")["counterparts"]
        ours, theirs = [], dict(paddle.unlisted)
        for name in torch.unlisted:
            partner = next((one for one in partners(name, counterparts) if one in theirs), None)
            if partner is None:
                ours.append(name)
                continue
            del theirs[partner]
            self._add(Difference.SAME_ARGUMENTS if partner == name else Difference.NAMES, [name])
            if compare_defaults(torch.by_name[name], paddle.by_name[partner]) is Defaults.DIFFERENT:
                self._add(Difference.DEFAULTS, [name])
        ours, extra = ours[torch.untraced :], list(theirs)[paddle.untraced :]
        if ours and extra:
            # Without a table, only the surplus is sure to have no counterpart.
            self._add(Difference.NAMES, ours[: len(extra)])
            self.possible.update((Difference.PADDLE_MORE, Difference.DEFAULTS, Difference.TORCH_MORE))
        if len(ours) > len(extra) and not paddle.is_open:
            self._add(Difference.TORCH_MORE, ours[len(extra) :])
        elif len(extra) > len(ours):
            self._add(Difference.PADDLE_MORE, extra[len(ours) :])
        if torch.is_open or paddle.is_open:
            self.possible.add(Difference.SAME_ARGUMENTS)
        if torch.is_open != paddle.is_open and not (self.remarks and Difference.PADDLE_MORE in self.certain):
            self.possible.add(Difference.TORCH_MORE if torch.is_open else Difference.PADDLE_MORE)
        # What has no row may differ in any way.
        if torch.unlisted or not self.remarks:
            self.possible.update(self.claims & MISMATCHES)


class DerivedPage:
    """`meant` holds the categories that the label may stand for, though it be misspelt or out of date."""

    def __init__(self, document: Document) -> None:
        self.page = document.mapping
        self.words = words = vocabulary_of(document.rulebook)
        self.overloads = [
            Derivation(document, with_signatures_mended(document, overload, words.of("signature")), words)
            for overload in self.page.overloads
        ]
        self.path = document.surroundings.location or document.path
        self.edition = document.surroundings.edition or words.folders.get(self.path.parent.name)
        self.meant = self._meant(squeezed(self.page.category))
        self.means = {category.means for category in self.meant}
        # Where the category leaves nothing to compare.
        self.is_free = any(one in (Difference.SAME_API, Difference.INVOCATION) for one in self.means) or any(
            one >= Difference.COMPOSITE for one in self.means
        )

    def _meant(self, label: str) -> Sequence[Category]:
        categories, former = self.words.categories, self.words.former_labels
        if label and label not in categories and label not in former and len(label) <= _MAX_LABEL:
            from difflib import get_close_matches  # Few pages need it.

            label = next(iter(get_close_matches(label, [*categories, *former], n=1, cutoff=0.7)), "")
        return [categories[label]] if label in categories else former.get(label, ())

    def labels_for(self, difference: Difference) -> list[str]:
        editions = self.words.editions
        rows = editions.get(self.edition or "") or [one for rows in editions.values() for one in rows]
        # The newer edition tells pages with equal arguments apart by how the API is called.
        for wanted in ((difference,), (Difference.SAME_API, Difference.INVOCATION)):
            if labels := list(dict.fromkeys(one.label for one in rows if one.means in wanted)):
                return labels
        return []

    @cached_property
    def correction(self) -> Difference | None:
        """The right category, where the label's is wrong."""
        if self.is_free or not self.meant:
            return None
        if all(Difference.COMPOSITE in one.claims and not one.overload.paddle for one in self.overloads):
            return Difference.COMPOSITE
        certain = {difference for one in self.overloads for difference in one.certain}
        possible = {difference for one in self.overloads for difference in one.possible}
        if any(Difference.RETURN in one.claims for one in self.overloads):
            possible.add(Difference.RETURN)
        top = max(certain)
        # Where a signature cannot be read, the table can only show that the category is too low.
        if not all(one.is_decidable for one in self.overloads) and min(top, Difference.TORCH_MORE) <= max(self.means):
            return None
        if len(self.meant) > 1 and Difference.TORCH_MORE in certain and Difference.RETURN not in certain:
            # A label that names no category of today's: reviewers sent such pages here.
            return Difference.TORCH_MORE
        # Reviewers and the specification rank the last four differently, so any that applies will do.
        if any(one in possible and one >= min(top, Difference.TORCH_MORE) for one in self.means):
            return None
        return top


_derived: WeakKeyDictionary[Document, DerivedPage] = WeakKeyDictionary()


def derive(document: Document) -> DerivedPage:
    if not (page := _derived.get(document)):
        page = _derived[document] = DerivedPage(document)
    return page
