"""A search as its address tells it, and the addresses that lead on from it."""

from dataclasses import dataclass, replace
from typing import Self
from urllib.parse import urlencode

from django.http import HttpRequest

from conventions.search.filtering import CHOICES
from conventions.search.results import Filters
from reviews.names import is_repository

MAX_PAGE = 1000


@dataclass(frozen=True)
class SearchAddress:
    path: str
    query: str
    filters: Filters
    page: int = 1
    # Each `name=value` that means nothing, and so was left out.
    ignored: tuple[str, ...] = ()

    @classmethod
    def of(cls, request: HttpRequest) -> Self:
        given = {name: value for name in [*vars(Filters()), "page"] if (value := request.GET.get(name, "").strip())}
        valid = {name: value for name, value in given.items() if _is_valid(name, value)}
        ignored = tuple(f"{name}={value}" for name, value in given.items() if name not in valid)
        page = int(valid.pop("page", 1))
        # Not stripped: a suggestion replaces a pasted line with its indentation, and a space says that a word is whole.
        query = request.GET.get("q", "").replace("\0", " ")
        return cls(request.path, query if query.strip() else "", Filters(**valid), page, ignored)

    @property
    def chosen(self) -> dict[str, str]:
        return {name: value for name, value in vars(self.filters).items() if value}

    @property
    def url(self) -> str:
        parameters = {"q": self.query, **self.chosen, "page": self.page if self.page > 1 else ""}
        encoded = urlencode({name: value for name, value in parameters.items() if value})
        return f"{self.path}?{encoded}" if encoded else self.path

    @property
    def unfiltered(self) -> Self:
        return replace(self, filters=Filters(), page=1)

    def filtered(self, name: str, value: str) -> Self:
        return replace(self, filters=replace(self.filters, **{name: value}), page=1)

    def asking(self, query: str) -> Self:
        return replace(self, query=query, page=1)

    def at_page(self, page: int) -> Self:
        return replace(self, page=page)


def _is_valid(name: str, value: str) -> bool:
    if name == "page":
        return value.isdecimal() and len(value) <= len(str(MAX_PAGE)) and 1 <= int(value) <= MAX_PAGE
    return is_repository(value) if name == "repository" else value in CHOICES[name]
