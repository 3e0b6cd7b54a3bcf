"""The target of `COPY-FROM`, which takes an example from an English docstring."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from validator.checks.api.real import is_unknown_member, named_entries
from validator.checks.registry import Edit, Parameters, Problem, check, excerpt
from validator.document import Document
from validator.language import Text
from validator.markup.blocks import passages_in
from validator.pages.api import Entry
from validator.patterns import regex
from validator.signatures.model import Api

_LINE = regex(
    r"^[ \t]*+(?P<keyword>(?i:COPY[-_ ]FROM)(?![\w-])[ \t]*+[:：]?)[ \t]*+(?P<target>[^\s:：。]*+)"
    r"(?:[ \t]*+(?P<colon>[:：])[ \t]*+(?P<block>[^\s。]*+))?(?P<rest>.*)",
    re.MULTILINE,
)
_KEYWORD = "COPY-FROM:"


class _Copy(NamedTuple):
    """One line; `start` is the offset of the passage that it was matched in."""

    line: re.Match[str]
    start: int
    # Under an attribute that takes the example of another.
    is_shared: bool = False

    def span(self, group: str) -> tuple[int, int]:
        return self.start + self.line.start(group), self.start + self.line.end(group)


@check("api-copy-from-target")
def copy_from_target(document: Document, parameters: Parameters) -> Iterator[Problem]:
    owner, owner_has_example = None, False
    by_target: dict[str, list[_Copy]] = {}
    for entry, name in named_entries(document):
        copies = list(_copies(entry))
        if entry.directive:
            owner, owner_has_example = name, bool(copies)
        # A class's own example may come last, under its attributes; and attributes share examples.
        is_exact = bool(entry.directive or (entry.signature and entry.signature.parameters is not None))
        for copy in copies:
            target = copy.line["target"]
            is_loose = not is_exact or (target == owner and not owner_has_example)
            if problem := _malformed(copy) or _wrong_target(document, copy, None if is_loose else name):
                yield problem
            else:
                is_shared = bool(not is_exact and name and target != owner and not _is_same(document, target, name))
                by_target.setdefault(target, []).append(copy._replace(is_shared=is_shared))
    for target, copies in by_target.items():
        if (api := document.real_api(target)) and api.examples:
            yield from _blocks(api, copies)


def _copies(entry: Entry) -> Iterator[_Copy]:
    for section in entry.sections:
        for passage in passages_in(section.blocks):
            if "FROM" in passage.text or "from:" in passage.text.lower():
                yield from (_Copy(line, passage.start) for line in _LINE.finditer(passage.text))


def _malformed(copy: _Copy) -> Problem | None:
    line = copy.line
    has_stray_end = line["rest"].strip() in ("。", ".")
    if not line["target"] or (line["keyword"] == _KEYWORD and line["colon"] != "：" and not has_stray_end):
        return None
    right = f"{_KEYWORD} {line['target']}" + (f":{line['block']}" if line["block"] else "")
    message = Text(
        f"这一行的写法无法被文档构建识别：请写成「{excerpt(right, 120)}」。",
        f'The documentation build will not recognise this line: write "{excerpt(right, 120)}".',
    )
    start, end = copy.span("keyword")[0], copy.span("rest")[has_stray_end]
    return Problem(start, end, message, (Edit(start, end, right),))


def _wrong_target(document: Document, copy: _Copy, name: str | None) -> Problem | None:
    target = copy.line["target"]
    is_public = target.startswith("paddle.") and target.replace(".", "_").isidentifier()
    if is_public and (not name or _is_same(document, target, name)):
        return None
    start, end = copy.span("target") if target else copy.span("keyword")
    shown, right = excerpt(target, 100), excerpt(name or "paddle.xxx", 100)
    # A path through an inner module does resolve, for as long as the code stays there.
    is_inner_path = is_public and target.rpartition(".")[2] == right.rpartition(".")[2]
    is_borrowed = bool(name and name.startswith(f"{target}."))
    if is_public and not is_inner_path:
        # What has no example of its own can only borrow one.
        own = document.real_api(name) if name else None
        if (own and not own.examples) or (name and is_borrowed and is_unknown_member(document, name)):
            return None
        message = Text(
            f"这里说明的是 {right}，复制的却是 {shown} 的示例：请写成「{_KEYWORD} {right}」。",
            f'This documents {right} but copies the example of {shown}: write "{_KEYWORD} {right}".',
        )
    else:
        message = Text(
            f"COPY-FROM 后面应是该 API 以 paddle. 开头的公开调用路径：请写成「{_KEYWORD} {right}」。",
            f'COPY-FROM takes the public path of this API, starting with "paddle.": write "{_KEYWORD} {right}".',
        )
    edits = (Edit(start, end, name),) if name and target else ()
    return Problem(start, end, message, edits, minor=is_inner_path or is_borrowed)


def _is_same(document: Document, target: str, name: str) -> bool:
    """Whether the target is the API itself, under any public name, or the function behind a method or in-place form."""
    if target in (name, name.removesuffix("_"), name.replace(".Tensor.", ".")):
        return True
    if target.rpartition(".")[2] != name.rpartition(".")[2]:
        return False
    listed, own = document.rulebook.signatures.find(target), document.rulebook.signatures.find(name)
    return listed is not None and (own is None or own.calls == listed.calls or own.kind != listed.kind)


def _blocks(api: Api, copies: list[_Copy]) -> Iterator[Problem]:
    named = [block for block in api.examples if block]
    where = Text(f"{api.release} 的", f" in {api.release}") if api.release else Text("", "")
    if stray := [copy for copy in copies if copy.line["block"] and copy.line["block"] not in named]:
        block, names = excerpt(stray[0].line["block"]), ", ".join(named)
        advice = Text(f"请改用 {names} 之一", f"use one of {names}")
        advice = advice if named else Text("请去掉冒号及其后的名称", "drop the colon and the name")
        message = Text(
            f"{where.zh}英文文档中没有名为 {block} 的示例：{advice.zh}，或在英文文档中加上这个 :name:。",
            f"The docstring{where.en} has no example named {block}: {advice.en}, or add that :name: to the docstring.",
        )
        yield Problem(*stray[0].span("block"), message, minor=bool(api.release))
        return
    taken = {copy.line["block"] or api.examples[0] for copy in copies}
    left = [block for block in named if block not in taken]
    own = next((copy for copy in copies if not copy.is_shared), None)
    # A page that names its blocks may simply be older than the last of them.
    if own and left and (not api.release or (len(named) > 1 and not any(copy.line["block"] for copy in copies))):
        lines = "、".join(f"「{_KEYWORD} {api.name}:{block}」" for block in named)
        message = Text(
            f"{where.zh}英文文档有 {len(api.examples)} 段示例，这里没有全部复制：请每段各写一行，即{lines}。",
            f"The docstring{where.en} has {len(api.examples)} examples, and not all are copied: give each its own "
            f'line, "{_KEYWORD} {api.name}:NAME", for {", ".join(named)}.',
        )
        yield Problem(*own.span("target"), message, minor=True)
