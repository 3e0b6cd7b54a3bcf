"""The links in the two API headings of a mapping page."""

import re
from collections.abc import Iterator
from urllib.parse import SplitResult, unquote, urlsplit

from validator.checks.registry import Cue, Edit, Parameters, Problem, check, excerpt
from validator.document import Document
from validator.language import Text
from validator.markup.passage import Span
from validator.pages.mapping import Side
from validator.patterns import regex

_TORCH_DOCS = regex(r"/(?:docs|vision|audio)/(?P<version>[^/]+)/")
_PADDLE_PAGE = regex(r"/api/(paddle/.{1,300}?)(?:__upper)?_(?:cn|en)\.html$")


@check("mapping-link")
def links(document: Document, parameters: Parameters) -> Iterator[Problem | Cue]:
    for overload in document.mapping.overloads:
        for side in (overload.torch, overload.paddle):
            if not side or not side.link:
                continue
            if not (target := side.link.target.strip()):
                # An empty link is how a page says that the API has no documentation.
                if side.name.startswith("torch.") and (side.link.target or document.surroundings.edition == "2024"):
                    yield _blank(side, side.link)
            elif not (address := _address(target)):
                yield _not_an_address(side, side.link)
            elif side is overload.torch:
                yield from _torch_link(document, side, side.link, address, parameters)
            else:
                yield from _paddle_link(side, side.link, address, parameters)


def _address(target: str) -> SplitResult | None:
    try:
        address = urlsplit(target.split()[0].strip("<>"))
    except ValueError:
        return None
    return address if address.scheme in ("http", "https") and address.hostname else None


def _at(link: Span, message: Text, edit: Edit | None = None, minor: bool = False) -> Problem:
    return Problem(
        link.target_start, link.target_start + len(link.target), message, (edit,) if edit else (), minor=minor
    )


def _blank(side: Side, link: Span) -> Problem:
    message = Text(
        f"{side.name} 的链接是空的：请补上它在 PyTorch 文档中的地址。",
        f"The link of {side.name} is blank: add its address in PyTorch's documentation.",
    )
    return Problem(link.start, link.end, message)


def _not_an_address(side: Side, link: Span) -> Problem:
    target = link.target.strip()
    if re.match(r"[\w-]+(?:\.[\w-]+)+/", target, re.ASCII):
        start = link.target_start + link.target.index(target)
        message = Text(
            "链接缺少「https://」，会被当成相对路径：请补上。",
            'Without "https://" this link is read as a relative path: add it.',
        )
        return _at(link, message, Edit(start, start, "https://"))
    message = Text(
        f"「{excerpt(target)}」不是网址：请链接到 {side.name} 的文档；"
        f"若还没有文档，括号留空，写成「[{side.name}]()」。",
        f'"{excerpt(target)}" is not an address: link the page of {side.name}, or if it has none leave the link '
        f'empty, as in "[{side.name}]()".',
    )
    return _at(link, message, Edit(link.target_start, link.target_start + len(link.target), ""))


def _torch_link(
    document: Document, side: Side, link: Span, address: SplitResult, parameters: Parameters
) -> Iterator[Problem | Cue]:
    if address.hostname not in parameters["torch_hosts"]:
        # Any other library has a site of its own.
        if side.name.startswith("torch.") and address.hostname not in parameters["source_hosts"]:
            message = Text(
                f"{side.name} 的链接指向 {address.hostname}：请改为 {parameters['torch_docs']} 下该 API 的页面。",
                f"The link of {side.name} leads to {address.hostname}: use its page under {parameters['torch_docs']}.",
            )
            yield _at(link, message)
        return
    docs = _TORCH_DOCS.match(address.path)
    if docs and re.fullmatch(r"v?[0-9][\w.]*|master|main|nightly", version := docs["version"]):
        start = link.target_start + link.target.find(docs[0]) + docs.start("version")
        yield _pinned(document, side, link, Edit(start, start + len(version), "stable"))
    if not address.fragment and re.search(r"/(?:index|search|genindex)\.html$|/stable/?$", address.path):
        yield _index(side, link)
    generated = re.search(r"/generated/(torch[\w.]*)\.html$", address.path)
    anchor = unquote(address.fragment)
    shown = generated[1] if generated else anchor if re.fullmatch(r"torch\w*(?:\.\w+)+", anchor) else None
    # Where the link agrees with the file's name, it is the heading that is wrong.
    if shown and not _is_same_torch_api(side.name, shown) and shown != document.path.stem:
        yield _other_api(side, link, shown)


def _pinned(document: Document, side: Side, link: Span, edit: Edit) -> Problem | Cue:
    version = document.text[edit.start : edit.end]
    if not version.isalpha() and side.name.startswith("torch.") and not document.real_api(side.name):
        message = Text(
            f"链接固定在 {version} 版本：除非 PyTorch 已移除 {side.name}，请改为「stable」。",
            f'This link is pinned to {version}: use "stable", unless PyTorch has removed {side.name}.',
        )
        return Cue(link.target_start, message, 0.5)
    message = Text(
        f"链接固定在 {version} 版本：请把「{version}」改为「stable」。",
        f'This link is pinned to {version}: replace that with "stable".',
    )
    return _at(link, message, edit)


def _is_same_torch_api(name: str, shown: str) -> bool:
    """A class documents its members, and one API may be exported from several modules; a method has its own page."""
    owner, _, last = name.rpartition(".")
    shown_owner, _, shown_last = shown.rpartition(".")
    if owner.endswith(".Tensor"):
        return shown in (name, owner)
    return last in (shown_last, shown_owner.rpartition(".")[2]) or shown_last == owner.rpartition(".")[2]


def _paddle_link(side: Side, link: Span, address: SplitResult, parameters: Parameters) -> Iterator[Problem]:
    if address.hostname in parameters["torch_hosts"]:
        yield _other_api(side, link, address.hostname or "")
    if address.hostname not in parameters["paddle_hosts"] or not side.name.startswith("paddle."):
        return
    page = _PADDLE_PAGE.search(address.path)
    if re.search(r"/(?:index|Overview)_(?:cn|en)\.html$", address.path) and not address.fragment:
        yield _index(side, link)
    elif page and page[1] == "paddle/Tensor" and side.name.startswith("paddle.Tensor."):
        # A method's anchor starts with its name, unless it is an opaque one such as `id12`.
        anchor, slug = unquote(address.fragment).lower(), side.name.rpartition(".")[2].strip("_").lower()
        is_named = re.fullmatch(r"[a-z][a-z0-9-]*", anchor) and not re.fullmatch(r"id[0-9]*|tensor", anchor)
        if is_named and not f"{anchor}-".startswith(f"{slug.replace('_', '-')}-"):
            yield _other_api(side, link, f"#{anchor}")
    elif page and not page[1].endswith("/Overview"):
        # A class documents its members, and a function its in-place and method forms.
        *owners, last = side.name.rstrip("_").split(".")
        file = page[1].rpartition("/")[2].rstrip("_")
        is_flattened = page[1].replace("/", "_") == side.name.replace(".", "_")
        if file != last and file.lower() != owners[-1].lower() and not is_flattened:
            yield _other_api(side, link, page[1].replace("/", "."))


def _index(side: Side, link: Span) -> Problem:
    message = Text(
        f"链接指向目录页或搜索页：请链接到 {side.name} 自己的文档；若还没有文档，括号留空。",
        f"This link leads to an index or a search: link the page of {side.name} itself, or leave it empty if there "
        "is none.",
    )
    return _at(link, message)


def _other_api(side: Side, link: Span, shown: str) -> Problem:
    message = Text(
        f"标题是 {side.name}，链接却指向 {excerpt(shown)}：请链接到 {side.name} 自己的文档；若没有文档，括号留空。",
        f"The heading names {side.name}, but the link leads to {excerpt(shown)}: link the page of {side.name} itself, "
        "or leave the link empty if there is none.",
    )
    return _at(link, message)
