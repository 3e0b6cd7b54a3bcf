"""Keeps a NUL, which PostgreSQL refuses, and half a surrogate pair, which no database takes, out of lookups.

Forms and serializers refuse both in their own fields. This is for what Django hands to the database by itself.
"""

import codecs
import re
from typing import Any

from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, QueryDict
from django.utils.deprecation import MiddlewareMixin

from reviews.text import storable

# Django decodes the query and the body with whichever of Python's codecs the Content-Type names. Of the others, some
# raise, and some (utf-7, unicode_escape) give half a pair.
_TEXT_ENCODINGS = re.compile(r"ascii|utf-(8|16|32).*|(iso8859|cp|gb|big5|euc|shift_jis|koi8).*")
# A person may paste anything into these. The admin writes its other parameters itself.
_SEARCH_BOXES = ("q", "term")


class UnstorableMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> None:
        if request.encoding and not _TEXT_ENCODINGS.fullmatch(codecs.lookup(request.encoding).name):
            # So it is read as UTF-8, like a charset that Python does not know.
            request.encoding = "utf-8"
        # A quoted cookie can spell a NUL as \000.
        request.COOKIES = {name: value for name, value in request.COOKIES.items() if "\0" not in value}

    def process_view(self, request: HttpRequest, *view: Any) -> None:
        """The admin looks up whatever its addresses hold."""
        if not (request.resolver_match and request.resolver_match.app_name == "admin"):
            return
        if "\0" in request.path:
            raise Http404
        query = QueryDict(mutable=True)
        for name, values in request.GET.lists():
            if name not in _SEARCH_BOXES and "\0" in "".join([name, *values]):
                raise BadRequest
            query.setlist(storable(name), [storable(value) for value in values])
        request.GET = query  # type: ignore[assignment]
