"""Turning a file, or pasted text, into the clean text that the parsers read."""

import codecs
from pathlib import Path

from validator.language import Text

MAX_BYTES = 2 * 1024 * 1024
_TOO_LARGE = Text("文件超过 2 MB 的上限，未检查。", "The file is over the limit of 2 MB and was not checked.")


class UnreadableError(Exception):
    """The input is not text that can be checked; `reason` says why, in one line."""

    def __init__(self, reason: Text) -> None:
        super().__init__(reason.en)
        self.reason = reason


def read_file(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return decode(file.read(MAX_BYTES + 1))
    except OSError as error:
        raise unreadable(error) from error


def unreadable(error: OSError) -> UnreadableError:
    cause = error.strerror or error
    return UnreadableError(Text(f"无法读取：{cause}。", f"It cannot be read: {cause}."))


def decode(data: bytes) -> str:
    if len(data) > MAX_BYTES:
        raise UnreadableError(_TOO_LARGE)
    for encoding in _encodings(data):
        try:
            return _normalise(data.decode(encoding))
        except UnicodeDecodeError:
            continue
    raise UnreadableError(
        Text(
            "不是 UTF-8、带 BOM 的 UTF-16 或 GB18030 文本：可能是二进制文件，否则请另存为 UTF-8。",
            "This is not UTF-8, UTF-16 with a BOM, or GB18030 text: unless it is a binary file, save it as UTF-8.",
        )
    )


def clean(content: str) -> str:
    """Pasted text, held to the same limits as a file."""
    text = _normalise(content)
    try:
        size = len(text.encode())
    except UnicodeEncodeError as error:
        line = text.count("\n", 0, error.start) + 1
        raise UnreadableError(
            Text(f"第 {line} 行含有不完整的 Unicode 字符。", f"Line {line} holds half of a Unicode surrogate pair.")
        ) from error
    if size > MAX_BYTES:
        raise UnreadableError(_TOO_LARGE)
    return text


def _encodings(data: bytes) -> tuple[str, ...]:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return ("utf-16",)
    return ("utf-8",) if data.startswith(codecs.BOM_UTF8) else ("utf-8", "gb18030")


def _normalise(text: str) -> str:
    if "\0" in text:
        raise UnreadableError(
            Text(
                "含有 NUL 字节：这是二进制文件，或是没有 BOM 的 UTF-16。",
                "It holds NUL bytes: this is a binary file, or UTF-16 with no BOM.",
            )
        )
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
