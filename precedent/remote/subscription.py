"""One server's rulebook: the cached one, revalidated when asked, and the shipped one when there is neither."""

import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from precedent.remote.answers import RemoteError, parsed
from precedent.remote.copies import Copy, Shelf
from precedent.remote.digests import digest
from precedent.remote.servers import Server
from validator.language import InputError, Text
from validator.project.rules import Rules, without_network
from validator.wire import from_wire

REVALIDATING_SECONDS = 3
FIRST_FETCH_SECONDS = 10
# A failure that took less costs too little to remember, and the server is noticed as soon as it is back.
NOTICEABLE_SECONDS = 1
_NO_ENDPOINT = Text(
    "它没有 /api/v1/rulebook/：可能是旧版的 Precedent，或者地址有误。",
    "It has no /api/v1/rulebook/: it is an older Precedent, or the address is wrong.",
)


class Subscription:
    """`notice` is all that the user should be told about `rules`."""

    def __init__(self, server: Server, cache: Path) -> None:
        self.server, self._shelf = server, Shelf(cache, server)
        self.rules = without_network(server.address)
        self.notice: Text | None = None
        self._copy: Copy | None = None
        self._losses: Text | None = None
        with suppress(InputError):
            if copy := self._shelf.read():
                self._adopt(copy)

    def revalidate(self, spares_a_dead_server: bool) -> None:
        failure = self._shelf.outage() if spares_a_dead_server else None
        if failure:
            failure = Text(f"{failure.zh}两分钟内不再重试。", f"{failure.en} It is not asked again for two minutes.")
        else:
            failure = self._try_fetching()
        is_whole = not (failure or self._losses)
        if is_whole != self.rules.is_whole:
            self.rules = replace(self.rules, is_whole=is_whole)
        said = self._offline(failure) if failure else self._losses
        address = self.server.address
        self.notice = said and Text(f"{address}：{said.zh}", f"{address}: {said.en}")

    def _try_fetching(self) -> Text | None:
        from precedent.remote.client import Call, ask  # httpx is slow to import.

        etag, started = self._copy.etag if self._copy else "", time.monotonic()
        patience = REVALIDATING_SECONDS if self._copy else FIRST_FETCH_SECONDS
        try:
            answer = ask(self.server, Call("rulebook/", {"If-None-Match": etag} if etag else {}, patience))
            if not (etag and answer.status == 304):
                new = answer.headers.get("etag", "")
                copy = Copy(new if new.isascii() and new.isprintable() else "", answer.body)
                if copy != self._copy:
                    self._adopt(copy)
                    self._shelf.write(copy)
        except RemoteError as error:
            if error.may_pass and time.monotonic() - started >= min(NOTICEABLE_SECONDS, patience):
                self._shelf.note_outage(error.reason)
            return _NO_ENDPOINT if error.status == 404 else error.reason
        except InputError as error:
            return error.reason
        self._shelf.end_outage()
        return None

    def _adopt(self, copy: Copy) -> None:
        rulebook, notices = from_wire(parsed(copy.body))
        self._copy, self._losses = copy, next(iter(notices), None)
        self.rules = Rules(rulebook, self.server.address, digest(copy.body), is_whole=False)

    def _offline(self, cause: Text) -> Text:
        if not self._copy:
            return Text(f"{cause.zh}改用随附的规则手册。", f"{cause.en} Using the shipped rulebook.")
        losses = self._losses or Text("", "")
        return Text(
            f"{cause.zh}改用缓存的规则手册。{losses.zh}", f"{cause.en} Using the cached rulebook. {losses.en}".strip()
        )
