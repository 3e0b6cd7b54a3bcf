"""Reading what a pull request changed, in as few requests as will do."""

import math
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress

from reviews.github.addresses import Site
from reviews.github.client import Client
from reviews.github.errors import GitHubError, RateLimited, TooLarge
from reviews.pulls import patches, settings, source
from reviews.pulls.checking import is_read
from reviews.pulls.records import MAX_FILES, MAX_TOTAL_MB, ChangedFile, Changes, Omission, Pull
from reviews.pulls.source import Entry
from validator.language import InputError, Text
from validator.project.settings import FILE_NAMES
from validator.reading import MAX_BYTES, UnreadableError, as_saved, normalise
from validator.rulebook import Rulebook

MAX_READINGS = 3
_MAX_LINK_BYTES = 4096
_MOVING = Text(
    "读取期间此 PR 不断有新的推送，请稍后再试。", "The pull request kept being pushed to while it was read. Try again."
)
_TOKEN_ADVICE = Text(
    "没有令牌时每小时只能请求 60 次；设置 PRECEDENT_GITHUB_TOKEN 可提高限额。",
    " Without a token there are 60 requests an hour: PRECEDENT_GITHUB_TOKEN gives more.",
)


@contextmanager
def connected(site: Site, token: str) -> Iterator[Client]:
    """Someone is waiting, so a rate limit is an error like any other."""
    with closing(Client(site, token, is_patient=False)) as client:
        try:
            yield client
        except RateLimited as limit:
            spent = Text("已达到 GitHub 的请求限额。", "GitHub's rate limit is reached.")
            raise _limited(client, spent, limit.seconds) from None


def read_changes(
    client: Client,
    pull: Pull,
    rulebook: Rulebook,
    *,
    progress: Callable[[int, int], object] = lambda done, total: None,
    reserve: float = 0,
) -> tuple[Pull, Changes]:
    """With the pull request as it is after any push meanwhile. `reserve` is the share of the quota to leave unspent."""
    pull, entries = _listing(client, pull, reserve)
    left_out = {entry.path: why for entry in entries if (why := _omission(entry, pull, rulebook))}
    wanted = [entry for entry in entries if entry.path not in left_out]
    own = _settings(client, pull) if wanted else None
    with suppress(InputError):  # The check says what is wrong with them.
        excluded = settings.RepositorySettings(*own).excluded(entry.path for entry in wanted) if own else ()
        left_out |= dict.fromkeys(sorted(excluded), Omission.EXCLUDED)
    wanted = [entry for entry in wanted if entry.path not in left_out]
    left_out |= {entry.path: Omission.OVER_LIMIT for entry in wanted[MAX_FILES:]}
    del wanted[MAX_FILES:]
    _afford(client, sum(entry.whole is None for entry in wanted), reserve)
    files, room = [], MAX_TOTAL_MB * 2**20
    for done, entry in enumerate(wanted):
        progress(done, len(wanted))
        file, size = _file(client, pull, entry) if room > 0 else (Omission.OVER_LIMIT, 0)
        room -= size
        if isinstance(file, ChangedFile) and room >= 0:
            files.append(file)
        else:
            left_out[entry.path] = file if isinstance(file, Omission) else Omission.OVER_LIMIT
    return pull, Changes(tuple(files), left_out, max(pull.changed_files - len(entries), 0), own)


def _listing(client: Client, pull: Pull, reserve: float) -> tuple[Pull, list[Entry]]:
    """The list cannot be asked for at a commit, so it holds only if the head is the same before and after."""
    for _ in range(MAX_READINGS):
        _afford(client, 2, reserve)
        entries, before, pull = source.list_files(client, pull), pull, source.read_pull(client, pull.target)
        if (pull.head, pull.base) == (before.head, before.base):
            return pull, entries
    raise GitHubError(_MOVING)


def _omission(entry: Entry, pull: Pull, rulebook: Rulebook) -> Omission | None:
    if entry.status == "removed":
        return Omission.REMOVED
    if entry.is_submodule:
        return Omission.LINK
    if not is_read(entry.path, pull.target.repository, rulebook):
        return Omission.OTHER_KIND
    if entry.patch:
        return None if entry.patch.added else Omission.NOTHING_ADDED
    if entry.status == "added":
        return Omission.NOTHING_ADDED if entry.whole == b"" else None
    return Omission.NO_DIFF if entry.has_additions or entry.status == "modified" else Omission.NOTHING_ADDED


def _settings(client: Client, pull: Pull) -> tuple[str, str] | None:
    """At the base, so that a pull request cannot turn off its own checks."""
    for name in FILE_NAMES:
        if (data := source.read_file(client, pull, name, pull.base)) is not None:
            text = data.decode("utf-8-sig", errors="replace")
            if settings.holds_settings(name, text):
                return name, text[: settings.MAX_BYTES + 1]
    return None


def _file(client: Client, pull: Pull, entry: Entry) -> tuple[ChangedFile | Omission, int]:
    """With the bytes that it cost."""
    try:
        data = entry.whole or source.read_blob(client, pull, entry.blob)
    except TooLarge:
        return Omission.TOO_LARGE, MAX_BYTES
    if data is None:
        return Omission.MISSING, 0
    if len(data) > MAX_BYTES:
        return Omission.TOO_LARGE, MAX_BYTES
    # The list tells no modes. A link's blob is its target's path, with no line end.
    may_be_link = len(data) <= _MAX_LINK_BYTES and b"\n" not in data
    if may_be_link and source.read_file(client, pull, entry.path, pull.head) != data:
        return Omission.LINK, 0
    try:
        saved, encoding = as_saved(data)
        normalise(saved)
    except UnreadableError:
        return Omission.NOT_TEXT, len(data)
    everything = ((1, saved.count("\n") + 1),)
    added, hunks = (entry.patch.added, entry.patch.hunks) if entry.patch else (everything, ())
    added, hunks = patches.renumbered(added, saved), patches.renumbered(hunks, saved)
    return ChangedFile(entry.path, saved, encoding, added, hunks), len(data)


def _afford(client: Client, requests: int, reserve: float) -> None:
    """Better to refuse now than to spend what is left and fail half way."""
    quota = client.quotas.get("core")
    if quota and requests > (left := max(quota.remaining - int(quota.limit * reserve), 0)):
        short = Text(
            f"此 PR 还需要向 GitHub 请求 {requests} 次，而限额内只剩 {left} 次可用。",
            f"The pull request needs {requests} more requests, and GitHub's rate limit leaves {left} to spare.",
        )
        raise _limited(client, short, quota.seconds_to_reset)


def _limited(client: Client, what: Text, seconds: float | None) -> GitHubError:
    minutes = math.ceil((seconds or 60) / 60)
    advice = Text("", "") if client.has_token else _TOKEN_ADVICE
    return GitHubError(
        Text(f"{what.zh}请在 {minutes} 分钟后重试。{advice.zh}", f"{what.en} Try again in {minutes} min.{advice.en}")
    )
