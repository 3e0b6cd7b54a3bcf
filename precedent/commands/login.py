"""`precedent login` and `precedent logout`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from precedent.commands.help import examples
from precedent.commands.options import cache_folder, language_option
from validator.language import InputError, Language, Text

if TYPE_CHECKING:
    from precedent.remote.servers import Server

_PATIENCE_SECONDS = 15
_MOST_READ = 1000


@click.command(
    epilog=examples(
        "precedent login https://precedent.example.org", "precedent login https://precedent.example.org < token.txt"
    )
)
@click.argument("url")
@language_option
def login(url: str, language: Language) -> None:
    """Keep a token for this server, and for no other, in your own settings.

    Make the token on your account's page there. It is read from a prompt or standard input, and tried first.
    """
    from precedent.remote import tokens
    from precedent.remote.addresses import is_confidential, normalised
    from precedent.remote.servers import Server

    with _explained(language):
        address = normalised(url)
        if not is_confidential(address):
            warning = Text(
                f"警告：{address} 是明文 HTTP，网络上的其他人能读到令牌和文稿。",
                f"Warning: {address} is plain HTTP, so others on the network can read the token and your drafts.",
            )
            click.echo(warning[language], err=True)
        token = tokens.checked(_read_token(address, language))
        _verify(Server(address, token), language)
        if token != tokens.stored(address):
            _drop_what_was_fetched(address)
        path = tokens.store(address, token)
    done = Text(f"已登录 {address}。令牌保存在 {path}。", f"Logged in to {address}. The token is kept in {path}.")
    click.echo(done[language], err=True)


@click.command(epilog=examples("precedent logout https://precedent.example.org"))
@click.argument("url")
@language_option
def logout(url: str, language: Language) -> None:
    """Forget this server's token, the rulebook that it fetched, and cached findings. The token is not revoked."""
    from precedent.remote import tokens
    from precedent.remote.addresses import normalised

    with _explained(language):
        address = normalised(url)
        _drop_what_was_fetched(address)
        done = Text(f"已退出 {address}。", f"Logged out of {address}.")
        if not tokens.forget(address):
            done = Text(f"本来就没有登录 {address}。", f"You were not logged in to {address}.")
    click.echo(done[language], err=True)


@contextmanager
def _explained(language: Language) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise click.ClickException(error.reason[language]) from error


def _read_token(address: str, language: Language) -> str:
    if not sys.stdin:
        return ""
    if not sys.stdin.isatty():
        # Windows' editors and PowerShell may write a BOM, and UTF-16.
        data = sys.stdin.buffer.read(_MOST_READ)
        return data.decode("utf-16" if data.startswith(b"\xff\xfe") else "utf-8-sig", errors="replace")
    try:
        question = Text(f"{address} 的令牌", f"Token for {address}")[language]
        return str(click.prompt(question, hide_input=True, err=True))
    except click.Abort:
        raise KeyboardInterrupt from None


def _verify(server: "Server", language: Language) -> None:
    from precedent.remote.answers import RemoteError, parsed
    from precedent.remote.client import Call, ask
    from precedent.remote.drafts import language_header

    try:
        # Only an account can list its drafts.
        page = parsed(ask(server, Call("drafts/?page_size=1", language_header(language), _PATIENCE_SECONDS)).body)
        if not (isinstance(page, dict) and "results" in page):
            raise RemoteError(Text("它的回答不像 Precedent。", "It does not answer as Precedent does."))
    except RemoteError as error:
        zh, en = f"{server.address}：{error.reason.zh}", f"{server.address}: {error.reason.en}"
        raise InputError(Text(f"{zh}令牌没有保存。", f"{en} Nothing was saved.")) from None


def _drop_what_was_fetched(address: str) -> None:
    """Cached findings too, which may hold the messages of a private rule."""
    from precedent.remote import tokens
    from precedent.remote.copies import Shelf
    from precedent.remote.servers import Server
    from validator.project.cache import clear_reports

    if token := tokens.stored(address):
        Shelf(cache_folder(), Server(address, token)).clear()
        clear_reports(cache_folder())
