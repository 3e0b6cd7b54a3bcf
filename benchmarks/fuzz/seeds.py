"""Where fuzzing starts: the project's examples, the texts in its tests, and the words in the code under test."""

import ast
import gzip
import json
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from validator.catalogue import shipped_rulebook
from validator.conversions import examples_in
from validator.detection import detect
from validator.rulebook import Kind, Rulebook
from validator.wire import to_wire

from .drafts import PADDLE_HALF

ROOT = Path(__file__).parents[2]
_PLAIN = re.compile(r"(?<!\\)[\w][\w .'-]*")


def literals(*patterns: str) -> list[str]:
    """The string literals of the project's files that match, without their docstrings."""
    found: dict[str, None] = {}
    for path in sorted(path for pattern in patterns for path in ROOT.glob(pattern)):
        nodes = list(ast.walk(ast.parse(path.read_bytes())))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        for node in nodes:
            if isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in docstrings:
                found[node.value] = None
    return list(found)


def words(*patterns: str) -> list[str]:
    """What that code looks for: its short literals, and the plain parts of its regular expressions."""
    parts = (part for text in literals(*patterns) for part in (_PLAIN.findall(text) if "|" in text else [text]))
    return list(dict.fromkeys(part for part in parts if 0 < len(part) <= 60))


def drafts(*kinds: Kind, suffix: str = "") -> list[str]:
    named = [(path.name, path.read_text(encoding="utf-8")) for path in sorted((ROOT / "examples").iterdir())]
    named += [(one.path, one.content) for rule in shipped_rulebook().conventions for one in rule.examples]
    return [text for name, text in named if name.endswith(suffix) and detect(PurePosixPath(name), text)[1] in kinds]


def signatures() -> list[str]:
    declared = re.findall(r"(?:^|:: )([\w.]+\(.*\))$", "\n".join(drafts(Kind.API, Kind.MAPPING)), re.MULTILINE)
    return declared + [text for text in literals("tests/validator/signatures/*.py") if "(" in text]


def pairs() -> list[str]:
    found = (pair for text in drafts(Kind.MAPPING) for one in examples_in("draft.md", text) for pair in one.pairs)
    written = [text for text in literals("tests/equivalence/*.py") if "torch." in text]
    halves = [(pair.torch, pair.paddle) for pair in found] + [(one, one.replace("torch", "paddle")) for one in written]
    return [f"{torch}\n{PADDLE_HALF}{paddle}" for torch, paddle in halves]


def saved_pages() -> list[str]:
    top, marker = "Add a cache #12\nAdd a cache #12\nConversation", "There was a problem hiding this comment."
    parts = [text for text in literals("tests/reviews/saved_page/*.py") if "\n" in text]
    thread = f"| @@ -1,2 +1,3 @@ | ||\n| a = 1 | ||\n| b = 2 |\n{marker}\nWhy?"
    return [text if "Conversation" in text else "\n".join([top, thread, text, marker, "Done"]) for text in parts]


def _objects() -> dict[str, dict[str, Any]]:
    site, api = "https://github.com/example/tools/pull/7", "https://api.github.com/repos/example/tools"
    time, user = "2024-03-01T10:00:00Z", {"login": "reviewer-1", "id": 1, "type": "User"}
    said = {"id": 5, "user": user, "author_association": "MEMBER", "body": "先安装", "html_url": site}
    said |= {"created_at": time, "updated_at": time}
    repository = {"full_name": "example/tools", "id": 3, "private": False}
    place = {"path": "a.md", "diff_hunk": "@@ -1 +1,2 @@\n a\n+b", "original_line": 2, "side": "RIGHT"}
    pull = said | {"number": 7, "title": "说明", "state": "closed", "merged_at": time, "base": {"repo": repository}}
    node = {"databaseId": 5, "author": user, "body": "好", "createdAt": time, "url": f"{site}#discussion_r5"}
    thread = {"isResolved": True, "path": "a.md", "comments": {"nodes": [node | {"diffHunk": "@@ -1 +1 @@\n+b"}]}}
    listed = {"reviewThreads": {"nodes": [thread]}, "reviews": [node | {"state": "APPROVED"}], "comments": [node]}
    return {
        "repository": repository,
        "pull": pull,
        "inline": said | place | {"pull_request_url": f"{api}/pulls/7", "in_reply_to_id": 4},
        "remark": said | {"issue_url": f"{api}/issues/7"},
        "review": said | {"pull_request_url": f"{api}/pulls/7", "state": "APPROVED", "submitted_at": time},
        "graph": {"data": {"repository": {"pullRequest": {"number": 7, "url": site, "state": "MERGED"} | listed}}},
    }


def webhooks() -> list[str]:
    one = _objects()
    events: list[dict[str, Any]] = [
        {"action": "opened"},
        {"action": "created", "comment": one["inline"]},
        {"action": "edited", "review": one["review"]},
        {"action": "resolved", "thread": {"comments": [one["inline"]]}},
        {"action": "deleted", "comment": one["remark"], "issue": one["pull"] | {"pull_request": {}}},
    ]
    return [json.dumps(event | {"repository": one["repository"], "pull_request": one["pull"]}) for event in events]


def exports() -> list[str]:
    objects = list(_objects().values())[1:]
    lines = [json.dumps(one, ensure_ascii=False) for one in objects]
    whole = [json.dumps(objects, indent=1), json.dumps({"total_count": 1, "items": objects[:1]})]
    return [*lines, *whole, "\n".join(lines), *webhooks()]


def packed() -> Iterator[bytes]:
    for text in [*exports()[:3], saved_pages()[0]]:
        yield from (gzip.compress(text.encode(), level, mtime=0) for level in (0, 9))
        yield from (text.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-be", "gb18030"))


def rulebooks() -> list[str]:
    shipped = shipped_rulebook()
    small = sorted(shipped.conventions, key=lambda one: len(repr(one)))[:12]
    books = [to_wire(Rulebook((one,), (dispute,))) for one, dispute in zip(small, shipped.disputes, strict=False)]
    return [json.dumps(book, ensure_ascii=False) for book in books]


def comments() -> list[str]:
    return [f"{text}\n```suggestion\nb\n```\n" for text in drafts(Kind.GUIDE, suffix=".md")]


def diffs() -> list[str]:
    return [text for text in literals("tests/reviews/pulls/*.py", "tests/frontend/test_hunks.py") if "@@" in text]
