"""Latin words that are one slip away from a common term, or from a name that the page itself declares."""

import re
from collections.abc import Iterator
from functools import lru_cache

from validator.checks.registry import Edit, Parameters, Problem, excerpt
from validator.checks.spelling import SHORTEST_WORD, Vocabulary, is_slip
from validator.document import Document
from validator.language import Text
from validator.markup.passage import Mask, Passage
from validator.patterns import regex
from validator.signatures.index import SignatureIndex

_WORD = regex(r"[A-Za-z_]\w{3,60}+(?!\w)", re.ASCII)
_API = regex(r"(?<![\w./#=])(?:paddle|torch)(?:\.\w{1,60}){1,6}+(?![\w*\\])", re.ASCII)
_READ = (Mask.CODE, Mask.ROLE)


def declared_names(document: Document) -> set[str]:
    """The parts of each API's name, and its parameters."""
    signatures = [entry.signature for entry in document.api.entries]
    for overload in document.overloads:
        signatures += [side.signature for side in (overload.torch, overload.paddle) if side]
    names = set()
    for signature in filter(None, signatures):
        names.update(signature.name.split("."))
        names.update(parameter.name for parameter in signature.parameters or ())
    return names


class _Dictionary:
    def __init__(self, words: tuple[str, ...], others: tuple[str, ...]) -> None:
        self.common = Vocabulary([*words, *(word[0].upper() + word[1:] for word in words)])
        self.others = frozenset(others)
        # Most words of a page have been seen on another.
        self.meant_by = lru_cache(maxsize=20_000)(self._meant_by)

    def _meant_by(self, word: str) -> str | None:
        return None if word.lower() in self.others else self.common.meant_by(word)


_dictionary = lru_cache(maxsize=4)(_Dictionary)


def misspellings(document: Document, parameters: Parameters) -> Iterator[Problem]:
    dictionary = _dictionary(tuple(parameters["words"]), tuple(parameters["other_words"]))
    declared = Vocabulary(declared_names(document))
    slips = {}
    words = set(_WORD.findall(" ".join([passage.text for passage in document.passages])))
    for word in words - dictionary.common.words:
        meant = dictionary.meant_by(word) or (word not in declared.words and declared.meant_by(word))
        if meant and word.lower() not in dictionary.others:
            slips[word] = meant
    # A sibling API is no misspelling of this one.
    modules = {entry.signature.name.rpartition(".")[0] for entry in document.api.declarations[:1] if entry.signature}
    for module in modules:
        slips = {
            word: meant for word, meant in slips.items() if not document.rulebook.signatures.find(f"{module}.{word}")
        }
    if slips:
        yield from _places(document, slips, declared, dictionary)
    yield from _in_signatures(document, dictionary)
    yield from _near_real_apis(document, slips)
    if ":ref:`" in document.text:
        for passage in document.passages:
            yield from _references(passage, slips)


def _places(
    document: Document, slips: dict[str, str], declared: Vocabulary, dictionary: _Dictionary
) -> Iterator[Problem]:
    # Names in these places are compared with the signature by the conventions that own them.
    page = document.mapping
    cells = {cell.start for one in page.overloads for row in one.rows for cell in (row.torch, row.paddle)}
    items = {item.blocks[0].start: item.end for entry in document.api.entries for item in entry.items}
    titles = [
        page.title,
        document.api.title,
        *(side.block for one in page.overloads for side in (one.torch, one.paddle) if side),
    ]
    headings = {title.passage.start for title in titles if title}
    for passage in document.passages:
        if passage.start in cells:
            continue
        for match in _WORD.finditer(passage.text, items.get(passage.start, passage.start) - passage.start):
            word, at = match[0], match.start()
            if word not in slips or (passage.prose[at] != word[0] and passage.prose[at] not in _READ):
                continue
            # However it is spelt, a parameter's real name is right; a module's name is not.
            is_module = passage.text.startswith(".", match.end()) and passage.start in headings
            if not is_module and (passage.start in headings or word in declared.words):
                continue
            if not is_module or dictionary.meant_by(word):
                yield _misspelt(passage.start + at, word, slips[word])


def _in_signatures(document: Document, dictionary: _Dictionary) -> Iterator[Problem]:
    signatures = [side.signature for one in document.overloads for side in (one.torch, one.paddle) if side]
    for signature in filter(None, signatures):
        for match in _WORD.finditer(document.text, signature.start, signature.end):
            if document.text.startswith(".", match.end()) and (meant := dictionary.meant_by(match[0])):
                yield _misspelt(match.start(), match[0], meant)


def _near_real_apis(document: Document, slips: dict[str, str]) -> Iterator[Problem]:
    """Dotted names in prose and examples that the index lacks, though it has one a slip away."""
    index = document.rulebook.signatures
    # The page's own API may be newer than the index.
    own = declared_names(document)
    texts = [
        (one.start, one.text) for one in document.chinese_passages if "paddle." in one.text or "torch." in one.text
    ]
    texts += (
        line for one in document.overloads for example in one.examples for half in example.halves for line in half.lines
    )
    for start, text in texts:
        for match in _API.finditer(text):
            owner, _, last = match[0].rpartition(".")
            if last in own or last in slips or len(last) < SHORTEST_WORD - 1 or index.find(match[0]):
                continue
            if meant := _members(index, f"{owner}.").meant_by(last):
                yield _misspelt(start + match.end() - len(last), last, meant)


@lru_cache(maxsize=256)
def _members(index: SignatureIndex, prefix: str) -> Vocabulary:
    return Vocabulary(member for name in index.names(prefix) if "." not in (member := name.removeprefix(prefix)))


def _references(passage: Passage, slips: dict[str, str]) -> Iterator[Problem]:
    """The name that a `:ref:` shows, against the end of its label."""
    for span in passage.spans_of(Mask.ROLE):
        shown = span.text.strip().rpartition(".")[2]
        if "_" not in span.target or span.target.endswith(shown) or shown in slips or len(span.target) > 200:
            continue
        meant = "_".join(span.target.split("_")[-1 - shown.count("_") :])
        at = passage.text.find(shown, span.start - passage.start, span.end - passage.start)
        if is_slip(shown, meant) and at >= 0:
            yield _misspelt(passage.start + at, shown, meant)


def _misspelt(start: int, word: str, meant: str) -> Problem:
    message = Text(
        f"{excerpt(word)} 像是拼错了：应为 {excerpt(meant)}。",
        f"{excerpt(word)} looks misspelt: write {excerpt(meant)}.",
    )
    return Problem(start, start + len(word), message, (Edit(start, start + len(word), meant),))
