"""A found entry, with the passages that show why."""

import re
from collections.abc import Iterable

from conventions.remembering import derived
from conventions.search import citations
from conventions.search.documents import evidence_of
from conventions.search.ranking import Ranking
from conventions.search.results import ConventionHit, DisputeHit, Snippet
from conventions.search.snippets import best_passage, best_snippet, passage_of
from conventions.search.terms import Passage, is_han
from conventions.search.wording import is_meaning, said, words_for
from validator.language import Language, Text
from validator.rulebook import Convention, Dispute, Entry, Example

# A word of the same meaning is marked too, but the reader's own counts for more.
_SYNONYM = 0.5
# A table cannot be read on one line.
_TABLE_ROW = re.compile(r"^\|.*", re.MULTILINE)


class Hits:
    def __init__(self, ranking: Ranking, language: Language) -> None:
        self._ranking, self._language = ranking, language
        # Single characters would speckle the text, so they are marked only where the query has nothing else.
        telling = {term: weight for term, weight in ranking.weights.items() if len(term) > 1 or not is_han(term)}
        self._written = {term: weight for term, weight in (telling or ranking.weights).items() if not is_meaning(term)}
        synonyms = {word: _SYNONYM * telling[term] for term in filter(is_meaning, telling) for word in words_for(term)}
        self._marked = synonyms | self._written

    def convention(self, convention: Convention) -> ConventionHit:
        snippet = self._snippet(convention, [convention.rule, convention.rationale])
        if fault := self._ranking.faults.get(convention.id):
            return ConventionHit(convention, snippet, fault=fault.message, mended=fault.mended)
        if self._written and (not snippet or self._lacks_the_rarest(snippet, convention)):
            examples = sorted(convention.examples, key=lambda example: example.good)
            if found := best_passage(map(_passage_of, examples), self._written):
                return ConventionHit(convention, snippet, examples[found[0]], found[1])
        return ConventionHit(convention, snippet)

    def dispute(self, dispute: Dispute) -> DisputeHit:
        statements = [position.statement for position in dispute.positions]
        return DisputeHit(dispute, self._snippet(dispute, [dispute.ruling, *statements, dispute.experiment]))

    def _snippet(self, entry: Entry, texts: Iterable[Text | None]) -> Snippet:
        evidence = evidence_of(entry)
        if cited := self._ranking.cited:
            first = evidence[citations.citing(entry, *cited)[0]]
            return (f"{first.repository}#{first.pull_request}", True), (f" {self._worded(first.summary)}", False)
        if not self._marked:
            return ()
        own = (_TABLE_ROW.sub("", self._worded(text)) for text in texts if text)
        cites = (f"#{one.pull_request} {self._worded(one.summary)}" for one in evidence)
        return self._best(entry, "own", own) or self._best(entry, "cited", cites)

    def _best(self, entry: Entry, name: str, texts: Iterable[str]) -> Snippet:
        passages = derived(entry, ("passages", name, self._language), lambda: [*map(passage_of, texts)])
        return best_snippet(passages, self._marked)

    def _worded(self, text: Text) -> str:
        return text[self._language] or text.zh or text.en

    def _lacks_the_rarest(self, snippet: Snippet, convention: Convention) -> bool:
        """Whether an example has the query's most telling word, and the snippet neither that nor a synonym."""
        rarest = max(self._written, key=self._written.__getitem__)
        marked = " ".join(text for text, is_marked in snippet if is_marked)
        if set(said(marked)) & {rarest, *filter(is_meaning, said(rarest))}:
            return False
        return any(_passage_of(example).places([rarest]) for example in convention.examples)


def _passage_of(example: Example) -> Passage:
    return derived(example, "passage", lambda: passage_of(example.content))
