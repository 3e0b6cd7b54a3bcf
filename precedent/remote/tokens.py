"""The user's tokens: one file for each server, in the user's own settings."""

import json
import os
from pathlib import Path

from precedent.remote.digests import digest
from validator.language import InputError, Text
from validator.patterns import regex
from validator.project.writing import write_private

_TOKEN = regex(r"[!-~]{1,500}")


def config_folder() -> Path:
    if folder := os.environ.get("PRECEDENT_CONFIG_DIR"):
        return Path(folder).expanduser().absolute()
    import platformdirs

    return platformdirs.user_config_path("precedent", appauthor=False)


def checked(token: str) -> str:
    if not _TOKEN.fullmatch(token := token.strip()):
        raise InputError(
            Text(
                "这不是令牌：令牌是一个不含空格的词，最多 500 个 ASCII 字符。",
                "That is not a token, which is one word of at most 500 ASCII characters.",
            )
        )
    return token


def stored(server: str) -> str | None:
    """A damaged file counts as none, and logging in again replaces it."""
    try:
        saved = json.loads(_file(server).read_bytes())
        return checked(saved["token"]) if saved["server"] == server else None
    except (OSError, ValueError, LookupError, TypeError, AttributeError, InputError):
        return None


def store(server: str, token: str) -> Path:
    try:
        write_private(_file(server), json.dumps({"server": server, "token": token}).encode())
    except OSError as error:
        raise _unwritable(server, error) from error
    return _file(server)


def forget(server: str) -> bool:
    """Whether there was one."""
    try:
        _file(server).unlink()
    except FileNotFoundError:
        return False
    except OSError as error:
        raise _unwritable(server, error) from error
    return True


def _file(server: str) -> Path:
    return config_folder() / "tokens" / f"{digest(server.encode())}.json"


def _unwritable(server: str, error: OSError) -> InputError:
    path, cause = _file(server), error.strerror or error
    return InputError(Text(f"无法写入 {path}：{cause}。", f"Cannot write {path}: {cause}."))
