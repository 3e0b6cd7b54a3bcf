"""Keeps a NUL, which PostgreSQL refuses, and half a surrogate pair, which no database takes, out of lookups.

Forms and serializers refuse both in their own fields. This is for what Django hands to the database by itself.
"""

import codecs
import re
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from precedent.errors import refuse

# Django decodes the query and the body with whichever of Python's codecs the Content-Type names. Of the others, some
# raise, and some (utf-7, unicode_escape) give half a pair.
_TEXT_ENCODINGS = re.compile(r"ascii|utf-(8|16|32).*|(iso8859|cp|gb|big5|euc|shift_jis|koi8).*")


class UnstorableMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> None:
        if request.encoding and not _TEXT_ENCODINGS.fullmatch(codecs.lookup(request.encoding).name):
            # So it is read as UTF-8, like a charset that Python does not know.
            request.encoding = None
        # A quoted cookie can spell a NUL as \000.
        request.COOKIES = {name: value for name, value in request.COOKIES.items() if "\0" not in value}

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        """The admin looks up whatever its addresses hold."""
        if not (request.resolver_match and request.resolver_match.app_name == "admin"):
            return None
        # A list's search box has its own check and message.
        values = [value for name, given in request.GET.lists() for value in (name, *given) if name != "q"]
        if any("\0" in value for value in (request.path, *values)):
            return refuse(request, 400, "parse_error", _("The address holds a NUL character."))
        return None
