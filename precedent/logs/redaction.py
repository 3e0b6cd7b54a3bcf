"""Taking secrets out of a text, be they configured or merely of a secret's shape."""

import os
import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

HIDDEN = "[hidden]"
# Hiding a shorter word wherever it stands would garble the log, and so give the word away.
SHORTEST_SECRET = 8

_SECRET_NAME = re.compile(r"(TOKEN|SECRET|PASSWORD|KEY)$")
_URL_PASSWORD = re.compile(r"://[^:/]*:(.+)@|[?&]password=([^&]+)")
# What each pattern's one group matches is kept, and the rest is hidden. None may take more than linear time.
_SHAPES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        # Not the word itself, with which an error shows what an address should look like.
        r"(://[^\s:/]*:)(?!(?-i:PASSWORD)@)[^\s/]+(?=@)",
        # Links that let their holder in.
        r"(/(?:setup|shared|invitation|confirm-email|reset/key)/+)[^\s/]+",
        # A query holds an OAuth code, a search, or such a link as `next`.
        r"(\?)[\w.%-]+=\S*",
        # gunicorn quotes what it could not parse, which may be a header with a typo, or a body.
        r"^(Invalid request from ip=\S* [^:\n]*: )[^\n]+",
        r"(\b(?:prec|gh[pousr]|github_pat)_)\w{20,}",
        r"((?:authorization|cookie)['\"]?[:=] ?)[^\n]+",
        r"((?:password|secret|token|precedent_session|precedent_csrf)(?:=|['\"]: ?))(?:'[^']*'|\"[^\"]*\"|\S+)",
    )
]


class Redactor:
    """Knows the secrets that the environment holds when it is made, and `more`."""

    def __init__(self, more: Iterable[str] = ()) -> None:
        secrets = {secret for secret in (*_in_environment(), *more) if len(secret) >= SHORTEST_SECRET}
        self._secrets = sorted(secrets, key=len, reverse=True)

    def __call__(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, HIDDEN)
        for shape in _SHAPES:
            text = shape.sub(lambda found: found[1] + HIDDEN, text)
        return text


def _in_environment() -> Iterator[str]:
    for name, value in os.environ.items():
        if _SECRET_NAME.search(name):
            yield value.strip()
        for found in _URL_PASSWORD.finditer(value):
            password = found[1] or found[2]
            yield from (password, unquote(password))
