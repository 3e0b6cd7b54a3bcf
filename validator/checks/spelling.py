"""Telling a slip of the keyboard from another word."""

from collections.abc import Iterable

SHORTEST_WORD = 5
# From this length on, two real words seldom differ in just one letter.
_LONG_WORD = 9
_MOST_CANDIDATES = 200


def is_slip(written: str, meant: str) -> bool:
    """Two letters swapped, one dropped or added inside the word, or one of a long word mistyped.

    A difference in case, digits or underscores, or at either end, makes another name: `weights`, `conv3d`, `relu_`.
    """
    if written == meant or len(meant) < SHORTEST_WORD or abs(len(written) - len(meant)) > 1:
        return False
    # Most pairs differ in more than one slip can explain, and sets tell that fastest.
    if len(set(written).symmetric_difference(meant)) > 2:
        return False
    at = next((index for index, pair in enumerate(zip(written, meant, strict=False)) if pair[0] != pair[1]), 0)
    if not at:
        return False
    if len(written) != len(meant):
        shorter, longer = sorted((written, meant), key=len)
        return longer[at].islower() and longer[at + 1 :] == shorter[at:]
    ours, theirs = written[at : at + 2], meant[at : at + 2]
    if len(ours) < 2 or not (ours + theirs).isalpha() or written[at + 2 :] != meant[at + 2 :]:
        return False
    return ours == theirs[::-1] or (len(meant) >= _LONG_WORD and ours[1] == theirs[1] and (ours + theirs).islower())


class Vocabulary:
    """Words that are known to be spelt right."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = frozenset(words)
        self._by_initial: dict[str, list[str]] = {}
        for word in sorted(self.words):
            if len(word) >= SHORTEST_WORD:
                self._by_initial.setdefault(word[0], []).append(word)

    def meant_by(self, written: str) -> str | None:
        if written not in self.words:
            for word in self._by_initial.get(written[:1], ())[:_MOST_CANDIDATES]:
                if -2 < len(word) - len(written) < 2 and is_slip(written, word):
                    return word
        return None
