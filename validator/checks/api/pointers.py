"""Where a page sends its reader to another API, a paper or a guide, it gives a link."""

import re
from collections.abc import Iterator

from validator.checks.api.terms import any_of
from validator.checks.registry import Cue, Parameters, Problem, as_habit, check, excerpt
from validator.document import Document
from validator.language import Text
from validator.markup.passage import Mask, Passage
from validator.patterns import regex

_API_NAME = regex(r"[ :：]*(?:`{1,2}|:\w+:`)?(paddle(?:\.\w+)+|[A-Z][a-z]+[A-Z]\w*)", re.ASCII)
_PAPER = regex(r"(?:论文|文献)[^。《A-Za-z]{0,6}(《[^》]{4,200}》|[A-Z][\w:-]*+(?: [A-Za-z][\w:-]*+){3,30})", re.ASCII)
_FOOTNOTE = regex(r"\[(?:[0-9]{1,3}|#\w{0,40})\]_")
_API_ADDRESS = regex(r"paddlepaddle\.org\.cn/documentation/docs/(?:zh/)?(?:[\w.]+/)?api/(paddle/[\w/]+)_cn\.html")
_TITLE = regex(r"[A-Z]\w+|《")
_MEMBER = regex(r"[ :：]*[a-z_]+ *")
_LONGEST_POINTER = 200


@check("api-cross-reference")
def cross_reference(document: Document, parameters: Parameters) -> Iterator[Problem | Cue]:
    text = document.text
    see, use = parameters["see_phrases"], parameters["use_phrases"]
    pointer = any_of((*see, *use))
    cites, has_addresses = "论文" in text or "文献" in text or "]_" in text, "/api/paddle/" in text
    problems: list[Problem] = []
    linked = None
    for passage in document.passages if cites or has_addresses or pointer.search(text) else ():
        for found in pointer.finditer(passage.prose):
            rest = passage.prose[found.end() : found.end() + _LONGEST_POINTER].partition("。")[0]
            if Mask.LINK in rest or ":ref:" in passage.text[found.end() : found.end() + len(rest)]:
                continue
            if linked is None:
                linked = {span.target.rpartition("_")[2] for one in document.passages for span in one.spans}
            problem = _unlinked(document, passage, found, rest, linked, parameters)
            if isinstance(problem, Cue):
                yield problem
            elif problem:
                problems.append(problem)
        is_reported = problems and problems[-1].start >= passage.start
        if cites and not is_reported and Mask.LINK not in passage.prose and (paper := _citation(passage)):
            problems.append(paper)
        if has_addresses:
            problems += _addresses(passage)
    yield from as_habit("unlinked", problems)


def _unlinked(
    document: Document, passage: Passage, found: re.Match[str], rest: str, linked: set[str], parameters: Parameters
) -> Problem | Cue | None:
    declared = document.api.declarations[0].signature if document.api.declarations else None
    own, sends = declared.name if declared else "", found[0] in parameters["see_phrases"]
    if api := _API_NAME.match(passage.text, found.end()):
        name, last = api[1], api[1].rpartition(".")[2]
        if own.endswith(last) or name.startswith(f"{own}.") or (not sends and last.rpartition("_")[2] in linked):
            return None
        if "." in name and not document.rulebook.signatures.find(name):
            return None  # It may have no page to link to.
        if "." not in name and not sends and not document.rulebook.signatures.find(f"paddle.{name}"):
            return None  # The name of a product or of an option, perhaps.
        label = name.replace(".", "_") if "." in name else f"paddle_…{name}"
        message = Text(
            f"这里让读者去看 {excerpt(name)}，却没有链接：请写成「:ref:`cn_api_{excerpt(label)}`」。",
            f'This sends the reader to {excerpt(name)} without a link: write ":ref:`cn_api_{excerpt(label)}`".',
        )
        return Problem(passage.start + api.start(1), passage.start + api.end(1), message)
    leads_into_block = found.end() + len(rest) == len(passage.text) and len(rest.strip(" :：")) < 4
    if not sends or leads_into_block or "`" in rest or any(word in rest for word in parameters["on_this_page"]):
        return None
    if Mask.CODE in rest or Mask.ROLE in rest or Mask.MATH in rest or _MEMBER.fullmatch(rest):
        return None  # A parameter or a method of this page, perhaps.
    if "api_guide_" in rest:
        return None  # The stock text of `name` is rst-ref-target's.
    message = Text(
        f"「{found[0]}」后面没有链接：API 请用 :ref:，论文和教程请写成「`标题 <网址>`_」。",
        f'No link follows "{found[0]}": use :ref: for an API, and "`title <address>`_" for a paper or a guide.',
    )
    start = passage.start + found.start()
    # Words alone, such as `基类`, may have no page; and the link may follow on a later line.
    is_named = not rest.strip(" :：") or _TITLE.search(rest) or any(word in rest for word in parameters["works"])
    if not is_named or "<http" in document.text[start : start + 2 * _LONGEST_POINTER]:
        return Cue(start, message, 0.25)
    return Problem(start, passage.start + found.end(), message)


def _citation(passage: Passage) -> Problem | None:
    if paper := _PAPER.search(passage.prose):
        start, end = paper.span(1)
    elif (footnote := _FOOTNOTE.search(passage.text)) and passage.prose[footnote.start()] == Mask.ROLE:
        start, end = footnote.span()
    else:
        return None
    message = Text(
        "引用的文献请直接写成行内链接「`标题 <网址>`_」，不要只写标题或用脚注。",
        'Cite a paper with an inline link, "`title <address>`_", not by its bare title or a footnote.',
    )
    return Problem(passage.start + start, passage.start + end, message)


def _addresses(passage: Passage) -> Iterator[Problem]:
    for span in passage.spans_of(Mask.LINK):
        if (
            span.shown
            and (address := _API_ADDRESS.search(span.target))
            and not address[1].endswith(("Overview", "Tensor"))
        ):
            right = f":ref:`cn_api_{excerpt(address[1].replace('/', '_'), 100)}`"
            message = Text(
                f"指向另一个 API 请用「{right}」：网址固定在某个版本上，页面移动后还会失效。",
                f'Link to another API with "{right}": an address is tied to one version, and breaks when a page moves.',
            )
            yield Problem(span.start, span.end, message)
