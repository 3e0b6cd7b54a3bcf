"""What a search asks for, and what it gives."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from reviews.summaries import ThreadSummary
from validator.language import Text
from validator.rulebook import Convention, Dispute, Example

# Pieces of plain text in order, each with whether it matched.
Snippet = tuple[tuple[str, bool], ...]


@dataclass(frozen=True)
class Filters:
    """An empty one lets everything through. `fixable` and `disputed` are "yes" or "no"."""

    kind: str = ""
    status: str = ""
    severity: str = ""
    fixable: str = ""
    disputed: str = ""
    repository: str = ""


@dataclass(frozen=True)
class ConventionHit:
    convention: Convention
    # Its best passage in the reader's language. Empty if none matched.
    snippet: Snippet = ()
    # The example that matched, and the place in it.
    example: Example | None = None
    example_snippet: Snippet = ()
    # If the query, read as a draft, breaks the convention: what a check says, and the query as its fix leaves it.
    fault: Text | None = None
    mended: str | None = None


@dataclass(frozen=True)
class DisputeHit:
    dispute: Dispute
    snippet: Snippet = ()


@dataclass(frozen=True)
class ThreadHit:
    # With no text of its first comment, if there is a snippet.
    thread: ThreadSummary
    snippet: Snippet = ()


@dataclass(frozen=True)
class ThreadPage:
    hits: tuple[ThreadHit, ...] = ()
    count: int = 0
    # There are more than `count`: counting stops early.
    is_capped: bool = False
    has_next: bool = False
    by_repository: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Results:
    conventions: tuple[ConventionHit, ...] = ()
    disputes: tuple[DisputeHit, ...] = ()
    threads: ThreadPage = ThreadPage()
    # For each filter and each of its values, the conventions that it would leave together with the other filters.
    counts: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    # The query with its typos mended, if it had any.
    corrected: str = ""
