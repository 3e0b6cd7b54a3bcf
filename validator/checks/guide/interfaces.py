"""The interfaces that a guide teaches: deprecated, internal and transitional ones."""

import re
from collections.abc import Iterator, Sequence

from validator.checks.guide.outline import is_project_guide, says_any, sections, without_output
from validator.checks.registry import Cue, Parameters, Problem, check, excerpt
from validator.document import Document
from validator.language import Text
from validator.markup.blocks import Block, Code, Heading, passages_in, walk
from validator.markup.passage import Mask
from validator.patterns import regex

_LEGACY_NAME = regex(r"(?<![\w/.-])(?=\w{0,80}?legacy)\w{7,80}+(?![\w/-]|\.\w)", re.ASCII)


@check("guide-no-deprecated")
def deprecated(document: Document, parameters: Parameters) -> Iterator[Problem]:
    for entry in parameters["deprecated"]:
        name = entry["name"]
        if name not in document.text:
            continue
        pattern = re.compile(rf"(?<![\w/]){re.escape(name)}(?!\w)", re.ASCII)
        message = Text(
            f"{name} 已废弃或正在退场（{entry['since']} 起），指南不应再介绍它："
            f"请删去相关内容，改用{entry['instead']['zh']}。",
            f"{name} is deprecated or being retired (since {entry['since']}), so a guide should not teach it: "
            f"remove the passage, and use {entry['instead']['en']}.",
        )
        for section in sections(document.blocks):
            at = min((at for at, _ in _mentions(section, pattern)), default=None)
            if at is not None and not says_any(section, parameters["warning_phrases"]):
                yield Problem(at, at + len(name), message)


def _mentions(section: Sequence[Block], pattern: re.Pattern[str]) -> Iterator[tuple[int, str]]:
    """Each match with its offset: first those in the prose, then those in the samples."""
    for passage in passages_in(section):
        for match in pattern.finditer(passage.text):
            if passage.prose[match.start()] != Mask.LINK:
                yield passage.start + match.start(), match[0]
    for block in walk(section):
        if isinstance(block, Code):
            for start, line in block.lines:
                yield from ((start + match.start(), match[0]) for match in pattern.finditer(line))


@check("guide-public-api")
def public_api(document: Document, parameters: Parameters) -> Iterator[Problem]:
    for entry in parameters["internal"]:
        if entry["name"] not in document.text or not is_project_guide(document):
            continue
        pattern = re.compile(rf"(?<![\w/]){re.escape(entry['name'])}[\w.:]*(?<![.:])", re.ASCII)
        places = []
        for section in sections(document.blocks):
            body = [block for block in without_output(section) if not isinstance(block, Heading)]
            uses = (
                (at, name)
                for at, name in _mentions(body, pattern)
                if not name.startswith(tuple(parameters["prescribed"]))
                and (not entry.get("only_calls") or _is_run(document.text, at, name))
            )
            if (use := next(uses, None)) and not says_any(section, parameters["warning_phrases"]):
                places.append(use)
        for at, used in places:
            name = excerpt(used)
            message = Text(
                f"{name} 不是公开接口，读者会照抄：请改用{entry['instead']['zh']}。",
                f"{name} is not a public interface, and readers will copy it: use {entry['instead']['en']}.",
            )
            yield Problem(at, at + len(used), message, minor=entry.get("minor", False), habit=entry["name"])


def _is_run(text: str, at: int, name: str) -> bool:
    """Whether the name is imported, or called within a statement. Alone on its line, a signature is being quoted."""
    before = text[max(at - 100, 0) : at].rpartition("\n")[2]
    return before.endswith(("import ", "from ")) or (text.startswith("(", at + len(name)) and bool(before.strip()))


@check("guide-explain-transitional")
def explain_transitional(document: Document, parameters: Parameters) -> Iterator[Problem | Cue]:
    pairs = [pair for pair in parameters["pairs"] if pair["old"] in document.text and pair["new"] in document.text]
    if not (pairs or "legacy" in document.text) or not is_project_guide(document):
        return
    if any(_is_explained(document, pair["old"], parameters) for pair in pairs):
        return
    for pair in pairs:
        for passage in document.passages:
            if pair["old"] in passage.text and pair["new"] in passage.text:
                at = passage.start + passage.text.index(pair["old"])
                message = Text(
                    f"「{pair['new']}」和「{pair['old']}」并列出现，却没有交代缘由：请说明为什么两者并存、哪一个将被移除。",
                    f'"{pair["new"]}" and "{pair["old"]}" stand side by side with no explanation: say why both exist, '
                    "and which will be removed.",
                )
                yield Problem(at, at + len(pair["old"]), message)
                return
    for section in sections(document.blocks):
        at, name = next(_mentions(section, _LEGACY_NAME), (0, ""))
        if name and not says_any(section, parameters["explaining_phrases"]):
            message = Text(
                f"{name} 看起来是旧机制：如果新旧两套并存，请说明原因，以及哪一套将被移除。",
                f"{name} looks like an old mechanism: if old and new coexist, say why, and which will go.",
            )
            yield Cue(at, message, 0.4)
            return


def _is_explained(document: Document, old: str, parameters: Parameters) -> bool:
    return any(
        says_any(section, (old.lower(),)) and says_any(section, parameters["explaining_phrases"])
        for section in sections(document.blocks)
    )
