"""What of a thread is searched."""

from collections.abc import Iterable

from conventions.mining.hunks import excerpt_of
from conventions.search.terms import is_han, terms
from reviews.models import Thread

# GitHub allows a comment 65,536 characters.
MOST_SAID = 200_000
MOST_AROUND = 10_000


def said(bodies: Iterable[str]) -> list[str]:
    kept, room = [], MOST_SAID
    for body in bodies:
        kept.append(body[:room])
        if (room := room - len(body)) <= 0:
            break
    return kept


def around(thread: Thread, title: str) -> list[str]:
    lines = excerpt_of(thread).commented
    return [text[:MOST_AROUND] for text in ("\n".join(lines), title, thread.path)]


def terms_of(text: str) -> dict[str, None]:
    """Each once. A Chinese character is a term too: as a prefix, a common one would stand for a thousand terms."""
    found = dict.fromkeys(terms(text))
    if not text.isascii():
        found |= dict.fromkeys(filter(is_han, dict.fromkeys(term[0] for term in found)))
    return found


def repository_term(repository_id: int) -> str:
    """Each thread has its repository as a term that no text can give, so the index itself leaves hidden ones out."""
    return f"§{repository_id}"
