"""Sends one request as one role, notes the tables that it wrote, and undoes it."""

import hashlib
import hmac
import json
import re
from contextlib import contextmanager

from django.conf import settings
from django.db import connection, transaction
from django.test import Client

from drafts import firing
from tests.access.bodies import File, body_for
from tests.access.world import WEBHOOK_SECRET

CSRF = "c" * 32
BOUNDARY = "a-boundary"
_WRITE = re.compile(r'\s*(INSERT)(?: OR \w+)? INTO "?(\w+)|\s*(?:UPDATE|DELETE FROM) "?(\w+)')
# Reading may write these: sessions, counts, and what is kept to save work.
_BOOKKEEPING = re.compile(r"django_session|frontend_accountcount|drafts_(firing|pullfindings)|conventions_index\w+")


class Asker:
    def __init__(self, world):
        self.world, self._client = world, Client(enforce_csrf_checks=True, raise_request_exception=False)
        self._bodies = {}

    def address(self, row):
        return row.address.format(**self.world.names)

    def body(self, row):
        if (key := (row.address, row.body)) not in self._bodies:
            self._bodies[key] = body_for(row, self)
        return self._bodies[key]

    def send(self, role, row, **options):
        options = {"address": self.address(row), "body": self.body(row), "is_signed": row.body == "signed"} | options
        return self.ask(role, row.method, **options)

    def ask(self, role, method, address, body=None, *, then=None, **options):
        """`then` is called with the response before all is undone."""
        with transaction.atomic():
            with _noting_writes() as written:
                response = self._request(role, method, address, body, **options)
            response.written = written
            if then:
                then(response)
            transaction.set_rollback(True)
        firing._unsaved.clear()
        return response

    def follow(self, response):
        """For `then`: the page that a redirect ends on, with its messages."""
        while response.status_code == 302 and response.url.startswith("/"):
            response = self._client.get(response.url, headers={"Accept-Language": "en"})
        return response

    def _request(
        self, role, method, address, body, *, by_token=False, csrf=True, is_signed=False, content_type=None, headers=()
    ):
        cookies, sent = {settings.CSRF_COOKIE_NAME: CSRF}, {"Accept-Language": "en"}
        if role != "visitor" and by_token:
            sent["Authorization"] = f"Token {self.world.keys[role]}"
        elif role != "visitor":
            cookies[settings.SESSION_COOKIE_NAME] = self.world.sessions[role]
        if csrf and not by_token:
            sent["X-CSRFToken"] = CSRF
        data, usual_type = _encoded(body, is_json=address.startswith("/api/"))
        if is_signed:
            signature = hmac.new(WEBHOOK_SECRET.encode(), data, hashlib.sha256).hexdigest()
            sent |= {"X-Hub-Signature-256": f"sha256={signature}", "X-GitHub-Event": "pull_request_review_comment"}
        self._client.cookies.clear()
        self._client.cookies.load(cookies)
        more = {"CONTENT_TYPE": content_type} if content_type else {}
        return self._client.generic(method, address, data, usual_type, headers=sent | dict(headers), **more)


def _encoded(body, is_json):
    """By hand, because Django's client will not send half a surrogate pair."""
    if not body:
        return b"", ""
    if isinstance(body, bytes):
        return body, "application/json" if is_json else "application/x-www-form-urlencoded"
    if is_json:
        return json.dumps(body).encode(), "application/json"
    parts = []
    for name, values in body.items():
        for value in values if isinstance(values, list) else [values]:
            file_name = ""
            if isinstance(value, File):
                file_name, value = '; filename="{}"'.format(value.name.replace('"', r"\"")), value.content
            head = f'--{BOUNDARY}\r\nContent-Disposition: form-data; name="{name}"{file_name}\r\n\r\n'
            parts += [head, value, "\r\n"]
    parts.append(f"--{BOUNDARY}--\r\n")
    data = b"".join(part if isinstance(part, bytes) else part.encode(errors="surrogatepass") for part in parts)
    return data, f"multipart/form-data; boundary={BOUNDARY}"


@contextmanager
def _noting_writes():
    written = set()

    def note(execute, sql, params, many, context):
        result = execute(sql, params, many, context)
        if (found := _WRITE.match(sql)) and (found[1] or context["cursor"].rowcount):
            is_use_of_token = sql.startswith('UPDATE "api_token" SET "last_used_at"')
            if not (is_use_of_token or _BOOKKEEPING.fullmatch(found[2] or found[3])):
                written.add(found[2] or found[3])
        return result

    with connection.execute_wrapper(note):
        yield written
