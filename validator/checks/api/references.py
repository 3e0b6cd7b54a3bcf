"""Whether each `:ref:` leads somewhere, and the stock reference of the `name` parameter."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from string import ascii_lowercase

from validator.checks.registry import Edit, Parameters, Problem, check, excerpt
from validator.detection import Syntax
from validator.document import Document
from validator.language import Text
from validator.markup.blocks import Label, walk
from validator.markup.passage import Mask, Span
from validator.neighbours import API_LABEL, label_of
from validator.patterns import regex
from validator.rulebook import Kind
from validator.signatures.index import SignatureIndex

# What is left of `cn_api_paddle_` after a slip, or in the English label or the dotted name.
_NEAR_PREFIX = regex(r"(?:[a-z]{1,3}[_-])?api[_-]paddle[_.]|(?:cn_)?paddle[_.]", re.IGNORECASE)
_API_PREFIXES = ("cn_api_", "cn_paddle_", "api_paddle_", "api_fluid_")
# A `name` that names something else has its own description.
_NAMES_A_THING = regex(r"(?!.{0,4}(?:操作|算子|(?i:op)))\w{1,6}的名")
_NOT_WORDS = regex(r"[\W_]+")
_LONGEST_PATH = 100
_SHORTEST_TELLING_NAME = 7


@check("rst-ref-target")
def ref_target(document: Document, parameters: Parameters) -> Iterator[Problem]:
    if document.syntax is not Syntax.RST:
        return
    references = _references(document) if ":ref:" in document.text else []
    doubtful = [span for span in references if span.target not in parameters["standing_labels"]]
    if doubtful:
        own = {block.name.lower() for block in walk(document.blocks) if isinstance(block, Label)}
        for span in doubtful:
            label = span.target.strip().lower()
            if label in own or (problem := _fault(document, span, parameters)) is None:
                continue
            if problem.minor:
                problem = replace(problem, habit="old label")
            yield problem
    if "name" in document.text:
        yield from _name_items(document, parameters)


def _references(document: Document) -> list[Span]:
    return [
        span
        for passage in document.passages
        if ":ref:" in passage.text
        for span in passage.spans_of(Mask.ROLE)
        if document.text.startswith(":ref:", span.start)
    ]


def _fault(document: Document, span: Span, parameters: Parameters) -> Problem | None:
    target = span.target.strip()
    start = span.target_start + span.target.index(target)

    def problem(zh: str, en: str, right: str = "", minor: bool = False) -> Problem:
        edits = (Edit(start, start + len(target), right),) if right else ()
        if right:
            zh, en = f"{zh}：请写成 {excerpt(right, 100)}", f"{en}: write {excerpt(right, 100)}"
        return Problem(start, start + len(target), Text(f"{zh}。", f"{en}."), edits, minor=minor)

    if "://" in target:
        return problem(
            ":ref: 只能指向标签：网址请写成 `文字 <网址>`_",
            "A :ref: takes a label: link to an address as `text <address>`_",
        )
    defined = document.neighbours.defines(target)
    if defined:
        return None
    if target.startswith("_"):
        zh, en = "开头的下划线只属于标签的定义", "The leading underscore belongs only to the label's definition"
        return problem(zh, en, target.lstrip("_"))
    if right := _respelt(document, target, parameters):
        return problem(f"没有 {excerpt(target)} 这个标签", f"There is no label {excerpt(target)}", right)
    is_local = document.api.title and document.path.name.startswith("Overview") and target.startswith("about_")
    if defined is False or (is_local and ".. _about_" in document.text):
        return problem(
            f"没有页面定义标签 {excerpt(target)}，链接不会生效：请改成目标页面的标签，或补上该页面",
            f"No page defines {excerpt(target)}, so the link is dead: use the target's label, or add its page",
        )
    if document.kind is Kind.API and target.startswith(_API_PREFIXES) and not target.startswith(API_LABEL):
        return problem(
            f"{excerpt(target)} 是旧式标签：API 的标签现在都是 {API_LABEL} 加上它的路径，请核对本页的这类引用",
            f"{excerpt(target)} is an old-style label. Each API's is now {API_LABEL} and its path: check the page's "
            "references of this kind",
            minor=True,
        )
    return None


def _respelt(document: Document, target: str, parameters: Parameters) -> str | None:
    """The label that was meant, where the target's own spelling shows that it cannot be one."""
    squeezed = _NOT_WORDS.sub("", target).lower()
    for label in parameters["standing_labels"]:
        if squeezed.removeprefix("cn").removesuffix("s") == _NOT_WORDS.sub("", label).lower():
            return None if target.lower() == label.lower() else str(label)
    # An English page's own labels do begin with `api_paddle_`.
    prefix = _NEAR_PREFIX.match(target) if document.kind is Kind.API or target.startswith("cn_") else None
    if not prefix:
        return None
    right = API_LABEL + re.sub(r"[.\s]+", "_", target[prefix.end() :])
    if right.lower() != target.lower():
        is_known = right.removeprefix(API_LABEL).lower() in _api_paths(document.rulebook.signatures)
        return right if is_known or document.neighbours.defines(right) else None
    return _misspelt_api(document, target.removeprefix(API_LABEL))


def _misspelt_api(document: Document, path: str) -> str | None:
    """An API that the index lacks may be new. One inner letter away from a long name that it has, it is a slip."""
    known, written = _api_paths(document.rulebook.signatures), path.lower()
    is_own = written.endswith(f"_{document.path.stem.removesuffix('_cn').lower()}")
    if written in known or len(written) > _LONGEST_PATH or is_own:
        return None
    for at in range(1, len(written) - 1):
        head, tail = written[:at], written[at:]
        if head[-1].isalpha() and tail[:2].isalpha():
            slips = [
                head + tail[1:],
                head + tail[1::-1] + tail[2:],
                *(head + letter + tail for letter in ascii_lowercase),
            ]
            for name in filter(None, map(known.get, slips)):
                if len(name.rpartition(".")[2]) >= _SHORTEST_TELLING_NAME:
                    return label_of(name)
    return None


@lru_cache(maxsize=2)
def _api_paths(index: SignatureIndex) -> Mapping[str, str]:
    return {name.removeprefix("paddle.").replace(".", "_").lower(): name for name in index.names("paddle.")}


def _name_items(document: Document, parameters: Parameters) -> Iterator[Problem]:
    stock = parameters["name_item"]
    for item, parameter in document.api.documented_parameters():
        if item.names != ("name",) or (parameter and parameter.default != "None") or len(item.passages) != 1:
            continue
        start, end = item.description_start, item.passages[0].end
        said = document.text[start:end]
        if said == stock or _NAMES_A_THING.match(said):
            continue
        words = _gist(said)
        is_stock = any(_gist(form) == words for form in _accepted(document, parameters))
        if not is_stock and any(sign in words for sign in parameters["generic_name_words"]):
            message = Text(
                f"name 参数请用固定写法：「{stock}」", f'Use the stock description of the name parameter: "{stock}"'
            )
            yield Problem(start, end, message, (Edit(start, end, stock),), minor=True)


def _gist(description: str) -> str:
    """Without what other checks look after: the marks, the spelling of the target and the wording of the default."""
    return (
        _NOT_WORDS.sub("", re.sub(r":ref: ?`[^`]*`", "ref", description))
        .replace("默认值", "默认")
        .replace("默认为", "默认")
    )


def _accepted(document: Document, parameters: Parameters) -> list[str]:
    newer = [] if document.surroundings.edition == "2024" else parameters["name_items_since_2025"]
    return [parameters["name_item"], *newer]
