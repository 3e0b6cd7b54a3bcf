"""The values in JSON text, one at a time: arrays at any depth and back to back are flattened, and so is JSON Lines."""

import json
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from reviews.records import SourceError
from validator.language import Text

# GitHub's largest payload is 25 MB.
MAX_VALUE_CHARACTERS = 32 << 20
# An error this near the end of what has been read may only mean that the rest has not been.
_LONGEST_TOKEN = 16
_OVERLAP = 1000
_PIECE = 8192

# Files that were joined keep their byte order marks, and the `copy` of Windows ends them with Ctrl-Z.
_BETWEEN = re.compile(r"[\s,\ufeff\x1a]*+")
_FIRST_KEY = re.compile(r'\{\s*+("\w{1,100}+")\s*+:')
_OBJECT_ON_NEW_LINE = re.compile(r"[\r\n]()(?=(?:\[++\s*+)?\{)")
_DECODER = json.JSONDecoder()


@dataclass(frozen=True)
class Value:
    """`fault` says why there is no `data`."""

    number: int
    line: int
    data: object = None
    fault: Text | None = None

    @property
    def position(self) -> Text:
        return Text(f"第 {self.number} 条记录（第 {self.line} 行）", f"Record {self.number} (line {self.line})")


def values(chunks: Iterator[str]) -> Iterator[Value]:
    return _Scanner(chunks).values()


class _Scanner:
    def __init__(self, chunks: Iterator[str]) -> None:
        self._chunks = chunks
        self._put_back: deque[str] = deque()
        self._failure: SourceError | None = None
        self._text, self._at = "", 0
        self._depth = self._number = 0
        self._line, self._counted_to = 1, 0
        self._first_key = ""

    def values(self) -> Iterator[Value]:
        while mark := self._next_mark():
            if mark in "[]":
                self._depth = max(0, self._depth + (1 if mark == "[" else -1))
                self._at += 1
            else:
                self._number += 1
                yield self._value()
        if self._depth or self._failure:
            raise self._cut_short(self._number)

    def _next_mark(self) -> str:
        while True:
            if blank := _BETWEEN.match(self._text, self._at):
                self._at = blank.end()
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def _value(self) -> Value:
        line = self._line_here()
        while True:
            try:
                data, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                ran_out = error.msg.startswith("Unterminated") or error.pos > len(self._text) - _LONGEST_TOKEN
                if ran_out and len(self._text) - self._at > MAX_VALUE_CHARACTERS:
                    fault = Text("超过 32 MB 的上限。", "It is over the limit of 32 MB.")
                elif ran_out and self._read_more():
                    continue
                elif error.msg.startswith("Unterminated") or (ran_out and not self._has_more_after(error.pos)):
                    raise self._cut_short(self._number - 1) from error
                else:
                    cause = error.msg.removesuffix(" at")
                    fault = Text(f"不是有效的 JSON（{cause}）。", f"It is not valid JSON ({cause}).")
            except (RecursionError, ValueError):
                fault = Text("嵌套太深，或数字太长。", "It nests too deep, or has a number that is too long.")
            else:
                if end == len(self._text) and not isinstance(data, dict) and self._read_more():
                    continue  # A number may go on.
                self._note_first_key()
                self._at = end
                return Value(self._number, line, data)
            self._skip_to_next_value()
            self._hold_less()
            return Value(self._number, line, fault=fault)

    def _has_more_after(self, fault: int) -> bool:
        """Whether a fault near the end is in a record that did end."""
        return bool(re.search(r"[\]}]|\S\s*[\r\n]", self._text[fault:]))

    def _note_first_key(self) -> None:
        if key := _FIRST_KEY.match(self._text, self._at):
            self._first_key = key[1]

    def _skip_to_next_value(self) -> None:
        """Quotes and brackets cannot be trusted in a broken record, but the next one begins as its neighbours do."""
        if not self._first_key:
            self._note_first_key()
        key = self._first_key or r'"\w++"'
        start = re.compile(rf"[,\[]\s*+()(?=\{{\s*+{key}\s*+:)") if self._depth else _OBJECT_ON_NEW_LINE
        while not (found := start.search(self._text, self._at)):
            self._at = max(self._at, len(self._text) - _OVERLAP)
            if not self._read_more():
                if self._text.rstrip().endswith("]"):
                    self._depth = 0
                self._at = len(self._text)
                return
        self._at = found.start(1)

    def _hold_less(self) -> None:
        """Each of json's errors counts the lines of all the text before it, and one bad record suggests more."""
        if len(self._text) > 4 * _PIECE:
            self._line_here()
            starts = range(self._at, len(self._text), _PIECE)
            self._put_back.extendleft(self._text[start : start + _PIECE] for start in reversed(starts))
            self._text, self._at, self._counted_to = "", 0, 0

    def _next_piece(self) -> str | None:
        return self._put_back.popleft() if self._put_back else next(self._chunks, None)

    def _line_here(self) -> int:
        self._line += self._text.count("\n", self._counted_to, self._at)
        self._counted_to = self._at
        return self._line

    def _read_more(self) -> bool:
        """Doubles what is unread, so that a long value is decoded only a few times."""
        self._line_here()
        pieces, gained = [self._text[self._at :]], 0
        try:
            for piece in iter(self._next_piece, None):
                pieces.append(piece)
                gained += len(piece)
                if gained > len(pieces[0]):
                    break
        except SourceError as failure:  # What came before it is still to be read.
            self._failure = failure
        if gained:
            self._text, self._at, self._counted_to = "".join(pieces), 0, 0
        return bool(gained)

    def _cut_short(self, whole: int) -> SourceError:
        return self._failure or SourceError(
            Text(
                f"文件不完整：JSON 在第 {whole} 条记录之后被截断了。请重新导出。",
                f"The file is truncated: its JSON breaks off after record {whole}. Export it again.",
            )
        )
