"""What an ingestion did."""

from dataclasses import dataclass, field
from typing import Any

from validator.language import Language, Text, joined

MAX_PROBLEMS = 100


@dataclass
class Tally:
    """The first four count what is newly stored. `comments` are inline; `others` are summaries and conversation."""

    pull_requests: int = 0
    threads: int = 0
    comments: int = 0
    others: int = 0
    updated: int = 0
    deleted: int = 0
    skipped: int = 0
    problems: list[Text] = field(default_factory=list)
    notices: list[Text] = field(default_factory=list)

    def skip(self, reason: Text) -> None:
        self.skipped += 1
        if len(self.problems) < MAX_PROBLEMS:
            self.problems.append(reason)

    def note(self, text: Text) -> None:
        if text not in self.notices and len(self.notices) < MAX_PROBLEMS:
            self.notices.append(text)

    def add(self, other: "Tally") -> None:
        for name in _COUNTS:
            setattr(self, name, getattr(self, name) + getattr(other, name))
        self.problems += other.problems[: MAX_PROBLEMS - len(self.problems)]
        for text in other.notices:
            self.note(text)

    def summary(self) -> Text:
        counts = {name: getattr(self, name) for name in _COUNTS}
        new = [_counted(name, max(0, counts[name])) for name in ("pull_requests", "threads", "comments", "others")]
        sentences = [Text(f"新增 {'、'.join(one.zh for one in new)}。", f"New: {', '.join(one.en for one in new)}.")]
        for name, zh, en in (
            ("updated", "更新", "Updated"),
            ("deleted", "删除", "Deleted"),
            ("skipped", "跳过", "Skipped"),
        ):
            if counts[name]:
                counted = _counted(name, counts[name])
                sentences.append(Text(f"{zh} {counted.zh}。", f"{en} {counted.en}."))
        return joined(*sentences)

    def as_json(self, language: Language) -> dict[str, Any]:
        # Joining two threads can leave fewer than there were.
        return {name: max(0, getattr(self, name)) for name in _COUNTS} | {
            "problems": [text[language] for text in self.problems],
            "notices": [text[language] for text in self.notices],
        }


_COUNTS = {
    "pull_requests": ("个 PR", "pull request"),
    "threads": ("条讨论", "thread"),
    "comments": ("条行内评论", "inline comment"),
    "others": ("条其他评论", "other comment"),
    "updated": ("条记录", "record"),
    "deleted": ("条评论", "comment"),
    "skipped": ("条有问题的记录", "bad record"),
}


def _counted(name: str, count: int) -> Text:
    zh, en = _COUNTS[name]
    return Text(f"{count:,} {zh}", f"{count:,} {en}{'' if count == 1 else 's'}")
