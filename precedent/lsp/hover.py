"""The rule behind a finding, an example, and the reviews that asked for it."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from lsprotocol import types

from precedent.lsp.diagnostics import Checked
from validator.language import Language, Text
from validator.rulebook import Convention, Example

_MOST_CONVENTIONS, _MOST_SOURCES, _MOST_LINES = 3, 2, 12
_LANGUAGES = {".rst": "rst", ".md": "markdown", ".py": "python", ".cc": "cpp", ".cu": "cpp", ".h": "cpp"}
_CODE_SPAN = re.compile(r"(?<!`)(`{1,9})(?!`)(.+?)(?<!`)\1(?!`)")
# No more than is needed, since some editors show the backslashes.
_MARKUP = re.compile(r"[\\`*_\[\]<>&~|$]|^[#+=-]|(?<=^\d)[.)]|:(?=//)")


def hover_at(checked: Checked, position: types.Position) -> types.Hover | None:
    marks = checked.touching(types.Range(position, position))
    if not marks:
        return None
    is_markdown = checked.client.reads_markdown
    writer = (_Markdown if is_markdown else _Plain)(checked.client.language)
    names = list(dict.fromkeys(mark.result.convention for mark in marks))[:_MOST_CONVENTIONS]
    regime = checked.regime
    parts = ["\n\n".join(writer.convention(regime.rulebook.by_id[name], regime.page_of(name))) for name in names]
    kind = types.MarkupKind.Markdown if is_markdown else types.MarkupKind.PlainText
    return types.Hover(types.MarkupContent(kind, "\n\n---\n\n".join(parts)), marks[0].diagnostic.range)


class _Plain:
    def __init__(self, language: Language) -> None:
        self._language = language

    def convention(self, convention: Convention, page: str | None) -> Iterator[str]:
        language = self._language
        name = self.link(convention.id, page) if page else self.prose(convention.id)
        yield f"{self.strong(convention.title[language])} · {name}"
        yield from map(self.prose, re.split(r"\n\s*\n", convention.rule[language].strip()))
        examples = {example.good: example for example in reversed(convention.examples)}
        for good, heading in ((False, Text("反例", "Bad")), (True, Text("正例", "Good"))):
            if example := examples.get(good):
                yield self.strong(heading[language])
                suffix = PurePosixPath(example.path).suffix
                yield self.code(_excerpt(example, examples.get(not good)), _LANGUAGES.get(suffix, ""))
        if convention.evidence:
            yield self.strong(Text("评审记录", "Asked in")[language])
            yield "\n".join(
                f"- {self.link(f'{one.repository}#{one.pull_request}', one.url)} {self.prose(one.summary[language])}"
                for one in convention.evidence[:_MOST_SOURCES]
            )

    def prose(self, text: str) -> str:
        # A table in the catalogue's Markdown escapes its bars.
        return " ".join(text.replace("\\|", "|").split())

    def strong(self, text: str) -> str:
        return self.prose(text)

    def link(self, text: str, url: str) -> str:
        return f"{text} <{url}>"

    def code(self, text: str, language: str) -> str:
        return "\n".join(f"    {line}" for line in text.split("\n"))


class _Markdown(_Plain):
    """Of what a maintainer or a reviewer wrote, only code spans stay markup: no link, image or HTML gets through."""

    def prose(self, text: str) -> str:
        text, pieces, done = super().prose(text), [], 0
        for span in _CODE_SPAN.finditer(text):
            pieces += [_escaped(text[done : span.start()]), span[0]]
            done = span.end()
        return "".join(pieces) + _escaped(text[done:])

    def strong(self, text: str) -> str:
        return f"**{self.prose(text)}**"

    def link(self, text: str, url: str) -> str:
        target = re.sub(r"[\s()<>\\`]", lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()), url)
        return f"[{_escaped(' '.join(text.split()))}]({target})"

    def code(self, text: str, language: str) -> str:
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        return f"{fence}{language}\n{text}\n{fence}"


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)


def _excerpt(example: Example, other: Example | None) -> str:
    """Of a long example, the lines from just above where it first differs from its opposite."""
    lines = example.content.strip("\n").split("\n")
    others = other.content.strip("\n").split("\n") if other else []
    differs = next((at for at, pair in enumerate(zip(lines, others, strict=False)) if pair[0] != pair[1]), len(others))
    first = max(min(differs - 2, len(lines) - _MOST_LINES), 0)
    last = first + _MOST_LINES
    return "\n".join([*["…"] * bool(first), *lines[first:last], *["…"] * (last < len(lines))])
