"""A Chinese page against the English docstring. A difference does not say which of the two is wrong."""

import re
from collections.abc import Iterable, Iterator

from validator.checks.api.real import real_entries
from validator.checks.registry import Cue, Parameters, Problem, check, excerpt
from validator.document import Document
from validator.language import Text
from validator.markup.blocks import Block, passages_in
from validator.pages.api import Entry, Topic
from validator.pages.parameter_item import ParameterItem
from validator.patterns import regex
from validator.signatures.docstring import dtypes_in
from validator.signatures.model import Api, Described, English

_WORD = regex(r"[A-Za-z]+")
_ELEMENTS = regex(r"\[[^\[\]]*\]|\([^()]*\)|<[^<>]*>| of .*")
_LONGEST_TYPE = 300


@check("api-en-consistency")
def en_consistency(document: Document, parameters: Parameters) -> Iterator[Problem | Cue]:
    for entry, api in real_entries(document):
        # Alias pages, in-place pages and short method entries send the reader elsewhere.
        if not api.english or not entry.items:
            continue
        if entry.directive and len(document.api.declarations) == 1:
            yield from _description(document, entry, api, api.english, parameters)
        for item in entry.items:
            if len(item.names) == 1 and item.name != "name" and (english := api.english.parameters.get(item.name)):
                yield from _types(item, english, api, parameters)
                yield from _dtypes(item, english)
                if _is_much_shorter(item.blocks, english.words, parameters):
                    yield Cue(item.start, _shorter(Text(f"{item.name} 的说明", item.name), api), 0.25)
        if api.release is None:
            yield from _undocumented(entry, api, api.english)


def _docstring(api: Api) -> Text:
    if api.release:
        return Text(f"{api.release} 的英文文档", f"{api.release}'s docstring")
    return Text("英文文档", "the docstring")


def _description(
    document: Document, entry: Entry, api: Api, english: English, parameters: Parameters
) -> Iterator[Problem | Cue]:
    blocks = entry.sections[0].blocks
    first = next(iter(passages_in(blocks)), None)
    if not first:
        return
    if english.has_formula and "math::" not in document.text and not _has_inline_formula(blocks):
        docstring = _docstring(api)
        message = Text(
            f"{docstring.zh}给出了公式，中文没有：请用 .. math:: 把公式补到功能描述中。",
            f"There is a formula in {docstring.en} and none here: add it to the description with .. math::.",
        )
        yield Problem(first.start, document.end_of_line(first.start), message, minor=bool(api.release))
    elif _is_much_shorter(blocks, english.words, parameters):
        yield Cue(first.start, _shorter(Text("功能描述", "the description"), api), 0.3)


def _has_inline_formula(blocks: list[Block]) -> bool:
    return any(":math:" in passage.text or "=" in passage.text for passage in passages_in(blocks))


def _is_much_shorter(blocks: Iterable[Block], words: int, parameters: Parameters) -> bool:
    if words < parameters["shortest_english_words"]:
        return False
    length = sum(len(passage.text) for passage in passages_in(blocks))
    return bool(length < words * parameters["least_characters_per_word"])


def _shorter(part: Text, api: Api) -> Text:
    docstring = _docstring(api)
    return Text(
        f"{docstring.zh}中，{part.zh}比这里长得多：请对照英文，看是否漏译了句子或限制条件。",
        f"There is far less on {part.en} here than in {docstring.en}: compare them for a lost sentence or constraint.",
    )


def _families(written: str, parameters: Parameters) -> set[str] | None:
    """The kinds of value that a type admits, its elements aside. None if it has a name that is not in the list."""
    text = re.sub(r"\b(?:Optional|Union)\[(.*)\]", r"\1", written[:_LONGEST_TYPE])
    while (outer := _ELEMENTS.sub("", text)) != text:
        text = outer
    families = {parameters["type_families"].get(word.lower()) for word in _WORD.findall(text)}
    return None if None in families or not text.isascii() or "[]" in written else families - {""}


def _types(item: ParameterItem, english: Described, api: Api, parameters: Parameters) -> Iterator[Problem]:
    if not item.bracket or (written := item.bracket.type) == english.type:
        return
    here, there = _families(written, parameters), _families(english.type, parameters)
    if not here or not there or here == there or (here ^ there == {"int"} and "float" in here & there):
        return
    hint = next((one.annotation for call in api.calls for one in call if one.name == item.name), None)
    # Releases widen types, so the index tells only of types with nothing in common, where the code agrees.
    if api.release and (here & there or here & (_families(hint or "", parameters) or set())):
        return
    docstring = _docstring(api)
    message = Text(
        f"{item.name} 的类型在这里是 {excerpt(written)}，{docstring.zh}中是 {excerpt(english.type)}："
        "请以代码为准，统一两处。",
        f"{item.name} is {excerpt(written)} here and {excerpt(english.type)} in {docstring.en}: make both say what "
        "the code accepts.",
    )
    yield Problem(item.bracket.start, item.bracket.end, message, minor=bool(api.release))


def _dtypes(item: ParameterItem, english: Described) -> Iterator[Problem]:
    if len(english.dtypes) < 2:  # One alone is usually a default or an example.
        return
    here = dtypes_in(" ".join(passage.text for passage in item.passages))
    if _as_stored(here) != _as_stored(english.dtypes):
        listed = Text("是 " + "、".join(here), ", ".join(here)) if here else Text("没有写明", "not given")
        message = Text(
            f"{item.name} 的数据类型在这里{listed.zh}，英文文档中是 {'、'.join(english.dtypes)}：请统一两处。",
            f"The dtypes of {item.name} are {listed.en} here and {', '.join(english.dtypes)} in the docstring: "
            "make them agree.",
        )
        yield Problem(item.start, item.end, message, minor=not here)


def _undocumented(entry: Entry, api: Api, english: English) -> Iterator[Problem]:
    """Real parameters that only the Chinese describes. Those that only the English has are missing from the list."""
    if not english.parameters or not entry.sections_on(Topic.PARAMETERS):
        return
    real = {one.name for call in api.calls for one in call if not one.stars} - {"name"}
    if items := [item for item in entry.items if item.name in real and item.name not in english.parameters]:
        names = excerpt(", ".join(item.name for item in items), 200)
        message = Text(
            f"英文文档的参数列表中没有 {names}：请在英文文档中补上。",
            f"The docstring's list of parameters lacks {names}: describe each there too.",
        )
        yield Problem(items[0].start, items[0].end, message, minor=True)


def _as_stored(dtypes: Iterable[str]) -> set[str]:
    """NumPy has no bfloat16, so Paddle's source and docstrings call it uint16."""
    return {"uint16" if dtype == "bfloat16" else dtype for dtype in dtypes}
