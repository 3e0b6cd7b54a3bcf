"""The words of mapping pages: category labels and stock phrases, gathered from the conventions that own them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cached_property

from validator.catalogue import lent_parameters
from validator.checks.registry import Parameters
from validator.rulebook import Rulebook

_PIECE = 200


class Difference(IntEnum):
    """What a category stands for. Where several apply, the later one wins."""

    NO_ARGUMENTS = auto()
    SAME_ARGUMENTS = auto()
    SAME_API = auto()
    INVOCATION = auto()
    NAMES = auto()
    PADDLE_MORE = auto()
    DEFAULTS = auto()
    TORCH_MORE = auto()
    USAGE = auto()
    TYPE = auto()
    RETURN = auto()
    COMPOSITE = auto()
    REMOVABLE = auto()
    ALIAS = auto()
    MISSING = auto()


MISMATCHES = frozenset({Difference.USAGE, Difference.TYPE, Difference.RETURN})


@dataclass(frozen=True, slots=True)
class Category:
    label: str
    means: Difference
    folder: str
    has_page: bool


def squeezed(text: str) -> str:
    """One spelling for a phrase: no spaces, case, markup or full-width marks, and each framework's short name."""
    # In pieces, because normalising takes quadratic time on a run of combining marks.
    pieces = [unicodedata.normalize("NFKC", text[at : at + _PIECE]) for at in range(0, len(text), _PIECE)]
    text = "".join("".join(pieces).lower().split())
    return text.replace("pytorch", "torch").replace("paddlepaddle", "paddle").replace("`", "").replace("**", "")


def any_of(phrases: Iterable[str]) -> re.Pattern[str]:
    """Finds, in squeezed text, the longest of the phrases that starts first."""
    longest_first = sorted(filter(None, map(squeezed, phrases)), key=len, reverse=True)
    return re.compile("|".join(map(re.escape, longest_first)) or "(?!)")


class Vocabulary:
    def __init__(self, rulebook: Rulebook) -> None:
        self.rulebook = rulebook
        self._patterns: dict[tuple[str, str], re.Pattern[str]] = {}

    def of(self, convention: str) -> Parameters:
        return lent_parameters(self.rulebook, f"mapping-{convention}")

    def phrases(self, convention: str, key: str) -> re.Pattern[str]:
        if not (pattern := self._patterns.get((convention, key))):
            pattern = self._patterns[convention, key] = any_of(self.of(convention)[key])
        return pattern

    @cached_property
    def editions(self) -> Mapping[str, Sequence[Category]]:
        """Oldest first."""
        return {
            edition: [
                Category(row["label"], Difference[row["means"].upper()], row.get("folder", ""), row.get("page", True))
                for row in rows
            ]
            for edition, rows in sorted(self.of("category-name")["editions"].items())
        }

    @cached_property
    def categories(self) -> Mapping[str, Category]:
        """By squeezed label, as the newest edition that has the label defines it."""
        return {squeezed(one.label): one for edition in self.editions.values() for one in edition}

    @cached_property
    def folders(self) -> Mapping[str, str]:
        """The edition that each category folder belongs to."""
        return {one.folder: edition for edition, rows in self.editions.items() for one in rows if one.folder}

    @cached_property
    def former_labels(self) -> Mapping[str, Sequence[Category]]:
        former = self.of("category-name")["former_labels"]
        return {squeezed(old): [self.categories[squeezed(new)] for new in labels] for old, labels in former.items()}

    @cached_property
    def claims(self) -> Mapping[str, Difference]:
        """What each phrase of a summary asserts."""
        claims = self.of("summary")["claims"]
        return {squeezed(phrase): Difference[means.upper()] for means, phrases in claims.items() for phrase in phrases}

    @cached_property
    def claim_spellings(self) -> Mapping[str, str]:
        return {squeezed(phrase): phrase for phrases in self.of("summary")["claims"].values() for phrase in phrases}

    @cached_property
    def summary_phrases(self) -> re.Pattern[str]:
        return any_of([*self.claims, *self.of("summary")["filler"]])


_latest: list[Vocabulary] = []


def vocabulary_of(rulebook: Rulebook) -> Vocabulary:
    """Kept from page to page, because compiling the phrases costs more than checking one."""
    for vocabulary in _latest[:]:
        if vocabulary.rulebook is rulebook:
            return vocabulary
    _latest[:] = [vocabulary := Vocabulary(rulebook)]
    return vocabulary
