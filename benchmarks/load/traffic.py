"""What the users ask for: the kinds of request, the share of each, and what they are drawn from."""

import json
import random
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

from search import Comment, queries

from validator.catalogue import shipped_rulebook
from validator.conversions import examples_in
from validator.reading import read_file
from validator.rulebook import Kind as DocumentKind

QUERIES_OF_A_SORT = 300
THREADS_READ = 5000
LIST_PAGES = 5
JSON, FORM = "application/json", "application/x-www-form-urlencoded"


class Request(NamedTuple):
    path: str
    body: str = ""
    content_type: str = ""


class Kind(NamedTuple):
    name: str
    # "searching", "reading", "validating" or "submitting".
    group: str
    percent: float
    requests: Sequence[Request]


class Page(NamedTuple):
    path: str
    content: str
    pairs: int

    @property
    def fields(self) -> dict[str, str]:
        return {"path": self.path, "content": self.content}


def read_pages(folders: Iterable[Path]) -> list[Page]:
    pages = []
    for folder in folders:
        for file in sorted(file for file in folder.rglob("*") if file.suffix in (".rst", ".md")):
            path, content = file.relative_to(folder).as_posix(), read_file(file)
            if content.strip():
                pages.append(Page(path, content, sum(len(one.pairs) for one in examples_in(path, content))))
    if {bool(page.pairs) for page in pages} != {True, False}:
        raise SystemExit("The folders need .rst or .md pages, some with PyTorch and Paddle examples and some without.")
    return pages


def kinds(comments: list[Comment], pages: Sequence[Page], public_threads: Sequence[int]) -> list[Kind]:
    rulebook = shipped_rulebook()
    asked = [urlencode({"q": query}) for some in queries(comments, QUERIES_OF_A_SORT).values() for query in some]
    conventions, disputes = [one.id for one in rulebook.conventions], [one.id for one in rulebook.disputes]
    threads = random.Random(4).sample(public_threads, min(THREADS_READ, len(public_threads)))
    numbers = range(1, LIST_PAGES + 1)
    checklists = [kind.value for kind in DocumentKind if rulebook.in_force_for(kind)]
    typed = [Request("/check/findings/", urlencode(page.fields), FORM) for page in pages]
    return [
        Kind("search page", "searching", 12, _gets("/?{}", asked)),
        Kind("REST search", "searching", 12, _gets("/api/v1/search/?{}", asked)),
        Kind("home page", "reading", 5, [Request("/")]),
        Kind("convention page", "reading", 8, _gets("/conventions/{}/", conventions)),
        Kind("index page", "reading", 1, [Request("/conventions/")]),
        Kind("checklist page", "reading", 1, _gets("/checklists/{}/", checklists)),
        Kind("dispute page", "reading", 2, _gets("/disputes/{}/", disputes)),
        Kind("thread page", "reading", 6, _gets("/threads/{}/", threads)),
        Kind("thread list page", "reading", 1, _gets("/threads/?page={}", numbers)),
        Kind("REST convention", "reading", 4, _gets("/api/v1/conventions/{}/", conventions)),
        Kind("REST convention list", "reading", 1, [Request("/api/v1/conventions/")]),
        Kind("REST thread", "reading", 4, _gets("/api/v1/threads/{}/", threads)),
        Kind("REST thread list", "reading", 1, _gets("/api/v1/threads/?page={}", numbers)),
        Kind("REST rulebook", "reading", 2, [Request("/api/v1/rulebook/")]),
        Kind("REST validate", "validating", 30, _posts("/api/v1/validate/", pages)),
        Kind("editor's check", "validating", 9, typed),
        Kind("submit", "submitting", 0.7, _posts("/api/v1/drafts/", [page for page in pages if not page.pairs])),
        Kind("submit examples", "submitting", 0.3, _posts("/api/v1/drafts/", [page for page in pages if page.pairs])),
    ]


def _gets(pattern: str, values: Iterable[Any]) -> list[Request]:
    return [Request(pattern.format(value)) for value in values]


def _posts(path: str, pages: Iterable[Page]) -> list[Request]:
    return [Request(path, json.dumps(page.fields), JSON) for page in pages]
