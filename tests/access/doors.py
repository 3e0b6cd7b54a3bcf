"""Every place where a line of the table takes input, and the request that has a given value there."""

import re
from dataclasses import dataclass, replace
from urllib.parse import quote

from django.urls import resolve

from tests.access.bodies import File

_SEARCH = "q kind status severity fixable disputed repository page"
_THREADS = "repository pull_request author resolved page"
# What a page reads from its query, or else from its form, beyond what the table sends.
_FURTHER = {
    "GET /?q=utilize": f"{_SEARCH} threads_page live lang",
    "GET /conventions/": _SEARCH,
    "GET /threads/": f"{_THREADS} convention",
    "GET /check/": "sample",
    "GET /check/?example=minedsecret-rule&number=1": "example number",
    "POST /check/": "example saved_as fix undo download useful",
    "POST /check/findings/": "counted example",
    "GET /check/pull/": "url",
    "GET /drafts/": "page",
    "POST /drafts/new/": "username password",
    "GET /proposals/": "page",
    "GET /proposals/new/?link=/threads/{private_thread}/": "title link",
    "GET /feedback/mined-rule/": "page",
    "GET /accounts/login/": "next",
    "GET /accounts/signup/": "next email",
    "POST /accounts/logout/": "next",
    "POST /accounts/github/login/": "next process scope",
    "GET /accounts/github/login/callback/?code=a&state=b": "code state error",
    "GET /api/v1/search/?q=utilize": f"{_SEARCH} threads_page page_size",
    "GET /api/v1/conventions/": "page page_size format lang",
    "GET /api/v1/threads/": _THREADS,
    "GET /admin/login/": "next",
    "GET /admin/autocomplete/?app_label=api&model_name=token&field_name=user": "term page app_label field_name",
    "GET /admin/jobs/job/": "p o all e _popup _to_field _facets id id__in id__gt created_at__gte created_at__year",
    "GET /admin/drafts/draft/": "id id__in path__regex",
    "GET /admin/conventions/convention/{convention}/history/": "p",
    "GET /admin/conventions/convention/add/": "slug kinds _changelist_filters",
    "GET /admin/conventions/dispute/add/": "conventions",
    "GET /admin/api/token/add/": "user _to_field",
    "GET /admin/reviews/repository/add/": "readers",
    "POST /admin/conventions/proposal/{proposal}/change/": "into likely left_out question about",
    "POST /admin/drafts/draft/": "index select_across",
}
# A formset's second form is like its first, its template is not sent, and its bounds are not read.
_REPEATED = re.compile(r"-([1-9]\d*|__prefix__)-|-M(IN|AX)_NUM_FORMS")


@dataclass(frozen=True)
class Door:
    kind: str
    place: tuple

    def __str__(self):
        return f"{self.kind} {'.'.join(map(str, self.place))}"

    def request(self, address, body, value):
        """The options for `Asker.send`."""
        if self.kind == "field":
            return {"body": _with(body, self.place, value)}
        escaped, (name,) = quote(value, safe="", errors="surrogatepass"), self.place
        if self.kind == "query":
            return {"address": f"{address}{'&' if '?' in address else '?'}{name}={escaped}"}
        before, _old, after = address.rpartition(f"/{resolve(address.partition('?')[0]).kwargs[name]}")
        return {"address": f"{before}/{escaped}{after}"}


def doors(row, asker, filters=True):
    address, further = asker.address(row), _FURTHER.get(str(row), "").split()
    match = resolve(address.partition("?")[0])
    yield from (Door("segment", (name,)) for name in match.kwargs)
    if not {"ok", "does", "moved"} & set(row.outcomes.values()):
        return
    if row.method != "GET":
        places = [*_places(asker.body(row), is_json=address.startswith("/api/")), *((name,) for name in further)]
        yield from (Door("field", place) for place in places if not _REPEATED.search(str(place[0])))
        return
    if (match.url_name or "").endswith("_changelist") and "ok" in row.outcomes.values():
        offered = asker.send("superuser", row).context_data["cl"].filter_specs if filters else []
        further += ["q", *(name for one in offered for name in one.expected_parameters())]
    yield from (Door("query", (name,)) for name in further)


def _places(body, is_json, above=()):
    for key, value in body.items() if isinstance(body, dict) else enumerate(body):
        if isinstance(value, File):
            yield from ((*above, key, part) for part in ("name", "content"))
            continue
        yield (*above, key)
        if is_json and isinstance(value, dict | list):
            yield from _places(value, is_json, (*above, key))


def _with(body, place, value):
    key, *rest = place
    if isinstance(body, File):
        return replace(body, **{key: value})
    changed = body.copy()
    changed[key] = _with(body[key], rest, value) if rest else value
    return changed
