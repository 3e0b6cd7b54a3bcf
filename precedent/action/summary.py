"""The job summary. GitHub shows only ten annotations of each level for a step, and this has the rest."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from urllib.parse import quote

from validator.language import Language, Text

MAX_ROWS = 1000
# GitHub drops a summary of more than 1 MiB.
MAX_BYTES = 900_000

_LEVELS = {
    "error": Text("错误", "error"),
    "warning": Text("警告", "warning"),
    "note": Text("提示", "note"),
    "reminder": Text("提醒", "reminder"),
}
_HEADINGS = Text("| 级别 | 位置 | 约定 | 说明 |", "| Level | Where | Convention | Message |")
_UNCHECKED = Text("未能检查", "not checked")
_TRUNCATED = Text("结果过多，只报告了最严重的部分。", "It has too many findings, and only the gravest are reported.")
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def summary(report: Mapping[str, Any], files: int, notices: Sequence[str], blobs: str, language: Language) -> str:
    """`report` is the JSON of `precedent check`, and `blobs` the address under which GitHub shows the files."""
    lines = ["## Precedent", "", _counts(report, files)[language], ""]
    lines += [f"> {plain(notice[:1000])}\n" for notice in notices[:20]]
    if rows := list(_rows(report, blobs, language)):
        lines += [_HEADINGS[language], "|---|---|---|---|"]
    size = len("\n".join(lines).encode())
    for shown, row in enumerate(rows):
        size += len(row.encode()) + 1
        if shown == MAX_ROWS or size > MAX_BYTES:
            left = len(rows) - shown
            lines += [
                "",
                Text(f"另有 {left} 条，见日志或报告文件。", f"{left} more are in the log or the report.")[language],
            ]
            break
        lines.append(row)
    return "\n".join(lines) + "\n"


def plain(text: str) -> str:
    """Markdown that shows this very text, on one line. It uses no code span, which a `|` would cut in a table."""
    return _PUNCTUATION.sub(r"\\\g<0>", " ".join(text.encode(errors="replace").decode().split()))


def _counts(report: Mapping[str, Any], files: int) -> Text:
    if not files:
        return Text("没有需要检查的文档或源文件。", "There is no page or source file to check.")
    counts = Counter(finding["severity"] for finding in report["findings"])
    errors, warnings, notes = counts["error"], counts["warning"], counts["note"]
    return Text(
        f"文件：{files}。错误：{errors}，警告：{warnings}，提示：{notes}。",
        f"Files: {files}. Errors: {errors}, warnings: {warnings}, notes: {notes}.",
    )


def _rows(report: Mapping[str, Any], blobs: str, language: Language) -> Iterator[str]:
    for error in report["errors"]:
        yield f"| {_UNCHECKED[language]} | {plain(error['path'])} | | {plain(error['message'])} |"
    for path in report["truncated"]:
        yield f"| | {plain(path)} | | {_TRUNCATED[language]} |"
    results = [*report["findings"], *({**reminder, "severity": "reminder"} for reminder in report["reminders"])]
    for one in sorted(results, key=lambda one: list(_LEVELS).index(one["severity"])):
        address = f"{blobs}/{quote(one['path'], errors='surrogateescape')}?plain=1#L{one['line']}"
        where = f"[{plain(one['path'])}:{one['line']}]({address})"
        convention = plain(one["convention"])
        if sources := one.get("sources"):
            convention = f"[{convention}]({quote(sources[0], safe=':/#?=&%')})"
        yield f"| {_LEVELS[one['severity']][language]} | {where} | {convention} | {plain(one['message'])} |"
