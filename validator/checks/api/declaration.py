"""The head of an API page: its title and its declaration; and a page that only names an alias."""

import re
from collections.abc import Iterator

from validator.checks.registry import Cue, Edit, Parameters, Problem, check, excerpt
from validator.checks.spelling import is_slip
from validator.document import Document
from validator.language import Text
from validator.markup.blocks import Comment, Directive, Heading, Paragraph, Table, passages_in
from validator.markup.passage import Mask
from validator.neighbours import label_of
from validator.pages.api import Topic, name_by_path
from validator.pages.signature import Signature
from validator.patterns import regex

_ATTEMPT = regex(r"\.{0,3} *(?:py *[:：.]+ *(\w+)|(function|class)) *[:：]+ *(?=[A-Za-z])", re.IGNORECASE)
_DOTTED = regex(r"[A-Za-z_][\w.]*", re.ASCII)
_STRINGS = regex(r"""'[^'\n]*'|"[^"\n]*\"""")
_CHINESE_MARK = regex("[（），‘’“”]")
_ALIAS_SENTENCE = regex(r"[^。]{0,120}的别名")


@check("api-declaration")
def declaration(document: Document, parameters: Parameters) -> Iterator[Problem | Cue]:
    page = document.api
    if not page.declarations:
        yield from _undeclared(document)
    owner = None
    for entry in page.declarations:
        directive, signature = entry.directive, entry.signature
        if not directive:
            continue
        if not signature:
            message = Text(
                "声明里要写以 paddle. 开头的完整名称和参数。",
                "Declare the full name, from paddle., and the parameters.",
            )
            yield Problem(directive.start, document.end_of_line(directive.start), message)
            continue
        yield from _form(document, directive, signature)
        # What a class's page declares after the class are its members.
        if owner is None:
            yield from _path(document, signature, parameters["internal_modules"])
            yield from _kind(document, directive, signature, parameters)
            owner = signature
        yield from _hints(directive, signature)


def _undeclared(document: Document) -> Iterator[Problem]:
    page = document.api
    for block in document.blocks:
        if isinstance(block, Comment | Paragraph | Directive) and (found := _ATTEMPT.match(document.text, block.start)):
            kind = "class" if (found[1] or found[2]).lower() == "class" else "function"
            right = f".. py:{kind}:: "
            if found[1] in ("attribute", "data", "property", "module", "exception"):
                return
            message = Text(
                f"「{excerpt(found[0])}」不是 API 声明的写法：请写成「{right}paddle.…」。",
                f'"{excerpt(found[0])}" does not declare an API: write "{right}paddle.…".',
            )
            yield Problem(*found.span(), message, (Edit(*found.span(), right),))
            return
    if page.title and page.label and page.sections_on(Topic.PARAMETERS, Topic.RETURNS):
        message = Text(
            "标题下面缺少声明：函数写「.. py:function:: paddle.…」，类写「.. py:class:: paddle.…」。",
            'No declaration follows the title: add ".. py:function:: paddle.…", or py:class for a class.',
        )
        yield Problem(page.title.passage.start, page.title.passage.end, message)


def _form(document: Document, directive: Directive, signature: Signature) -> Iterator[Problem]:
    text, argument, at = document.text, directive.argument, directive.argument_start
    head = f".. {directive.name}:: "
    if text[directive.start : signature.end] != head + signature.name:
        written = text[directive.start : signature.end].replace("\\", "")
        if written != head + signature.name:
            right = excerpt(head + signature.name, 120)
            message = Text(
                f"请写成「{right}」：双冒号后恰好一个空格，紧接着是名称，名称中间没有空格。",
                f'Write "{right}": one space after the colons, then the name, with no space in it.',
            )
            is_harmless = written.replace(" ::", "::").split() == [*head.split(), signature.name]
            edit = Edit(directive.start, signature.end, head + signature.name)
            yield Problem(directive.start, signature.end, message, (edit,), minor=is_harmless)
    code = _STRINGS.sub(lambda string: "_" * len(string[0]), argument)
    if code.endswith((":", "：", "。", ";")):
        end = at + len(argument)
        message = Text(
            f"声明末尾不加「{code[-1]}」：请删去。", f'A declaration does not end in "{code[-1]}": remove it.'
        )
        yield Problem(end - 1, end, message, (Edit(end - 1, end, ""),))
    if not code.isascii() and (mark := _CHINESE_MARK.search(code)):
        message = Text(
            f"声明是 Python 代码，不能用「{mark[0]}」：请改用英文标点。",
            f'A declaration is Python, where "{mark[0]}" is not valid: use ASCII punctuation.',
        )
        yield Problem(at + mark.start(), at + mark.end(), message)
    elif code.count("(") != code.count(")"):
        message = Text("声明的括号不成对。", "The brackets of the declaration do not pair up.")
        yield Problem(signature.start, signature.end, message)


def _path(document: Document, signature: Signature, internal_modules: list[str]) -> Iterator[Problem]:
    name, by_path = signature.name, name_by_path(document.path)
    flat = name.replace(".", "_")
    right = by_path if by_path and by_path.replace(".", "_") != flat else None
    if not name.startswith("paddle."):
        why = Text("不是以 paddle. 开头的完整路径", "is not a full path from paddle.")
    elif name.startswith(tuple(internal_modules)) and (not by_path or (right and not is_misplaced(document, name))):
        why = Text("是内部模块的路径", "is the path of an internal module")
    elif right and not is_misplaced(document, name):
        why = Text("与文件路径不符", "does not match the file's path")
    else:
        return
    message = Text(
        f"{excerpt(name)} {why.zh}：请写用户调用时的公开路径" + (f"，按文件路径应为 {right}。" if right else "。"),
        f"{excerpt(name)} {why.en}: declare the public path that users call"
        + (f", which by the file's path is {right}." if right else "."),
    )
    yield Problem(signature.start, signature.end, message)


def is_misplaced(document: Document, declared: str) -> bool:
    """Where a page's path and its declaration differ: whether it is the path that is wrong."""
    label, find = document.api.label, document.rulebook.signatures.find
    if label and label.name.removesuffix("__upper") == label_of(declared):
        return True
    return bool(find(declared)) and not find(name_by_path(document.path) or "")


def _kind(
    document: Document, directive: Directive, signature: Signature, parameters: Parameters
) -> Iterator[Problem | Cue]:
    """The name and the index must agree: IPUPlace is a function in the source, and `no_grad` a class."""
    module, _, name = signature.name.rpartition(".")
    kind = "class" if name[:1].isupper() else "function"
    right = f"py:{kind}"
    if directive.name in (right, "py:decorator") or not module or module == "paddle.Tensor":
        return
    if kind == "class" and document.api.sections_on(Topic.METHODS):
        return  # api-function-no-methods says it.
    real = document.rulebook.signatures.find(signature.name)
    if real and real.kind != kind:
        return
    what = Text("类", "a class") if kind == "class" else Text("函数", "a function")
    if real or module in parameters["regular_modules"]:
        message = Text(f"{name} 是{what.zh}：请用 {right} 声明。", f"{name} is {what.en}: declare it with {right}.")
        start = document.text.find(":", directive.start) - 2
        end = start + len(directive.name)
        yield Problem(start, end, message, (Edit(start, end, right),))
    else:
        message = Text(
            f"{name} 的名字像{what.zh}，却用 {directive.name} 声明：若确是{what.zh}，请改用 {right}。",
            f"{name} is named like {what.en} but declared with {directive.name}: if it is one, use {right}.",
        )
        yield Cue(directive.start, message, 0.5)


def _hints(directive: Directive, signature: Signature) -> Iterator[Problem]:
    hinted = next((parameter for parameter in signature.parameters or () if parameter.annotation), None)
    arrow = directive.argument.find("->", max(directive.argument.rfind(")"), 0))
    if hinted or arrow >= 0:
        message = Text(
            "中文文档的声明不写类型注解：请只保留参数名和默认值，类型写在「参数」和「返回」里。",
            "A Chinese page declares no type hints: keep names and defaults, and give types under 参数 and 返回.",
        )
        at = directive.argument_start + arrow
        start, end = (hinted.start, hinted.end) if hinted else (at, at + 2)
        yield Problem(start, end, message, minor=True)


@check("api-title-name")
def title_name(document: Document, parameters: Parameters) -> Iterator[Problem]:
    page = document.api
    if not page.declarations:
        yield from _overview_rows(document)
        return
    directive, signature = page.declarations[0].directive, page.declarations[0].signature
    title = next((block for block in document.blocks if isinstance(block, Heading)), None)
    if not (directive and signature and title and title.start < directive.start):
        return
    name, passage = signature.name.rpartition(".")[2], title.passage
    right = name[:-1] + "\\_" if name.endswith("_") else name
    if passage.text == right or (page.title is None and not passage.text.isascii()):
        return
    written = passage.text.replace("\\", "")
    if written == name:
        if passage.text.endswith("\\_") or not name.endswith("_") or name.startswith("_"):
            return
        message = Text(
            f"结尾的下划线会把标题变成一个失效的链接：请写成「{right}」。",
            f'A closing underscore turns the title into a broken link: write "{right}".',
        )
    elif written == (name_by_path(document.path) or "").rpartition(".")[2]:
        return  # The title and the file agree, so it is the declaration that is wrong.
    else:
        message = Text(
            f"标题是 {excerpt(written)}，声明的却是 {excerpt(name)}：标题只写名称的最后一段「{excerpt(right)}」。",
            f"The title is {excerpt(written)}, but the page declares {excerpt(name)}: "
            f'the title is only the last part of the name, "{excerpt(right)}".',
        )
    yield Problem(passage.start, passage.end, message, (Edit(passage.start, passage.end, right),))


def _overview_rows(document: Document) -> Iterator[Problem]:
    for table in document.api.blocks:
        for row in table.rows if isinstance(table, Table) else ():
            for span in row[0].spans if row else ():
                shown, target = span.text.replace("\\", ""), span.target.removesuffix("__upper")
                if not (span.shown and target.startswith("cn_api_") and _DOTTED.fullmatch(shown)):
                    continue
                *owners, name = shown.split(".")
                # A method links to the page of its class.
                is_method = len(owners) == 1 and owners[0] != "paddle" and target.lower().endswith(owners[0].lower())
                # A misspelt name is reported as a typo.
                is_typo = is_slip(name, "_".join(target.split("_")[-1 - name.count("_") :]))
                if not target.endswith(f"_{name}") and not (is_method or is_typo):
                    message = Text(
                        f"这一行显示的是 {excerpt(shown)}，链接却指向 {excerpt(target, 90)}：请让两者是同一个 API。",
                        f"This row shows {excerpt(shown)} but links to {excerpt(target, 90)}: "
                        "make both name the same API.",
                    )
                    yield Problem(*span.shown, message)


@check("api-alias-page")
def alias_page(document: Document, parameters: Parameters) -> Iterator[Problem]:
    page = document.api
    if "的别名" not in document.text or not page.declarations or page.sections_on(Topic.RETURNS, Topic.EXAMPLE):
        return
    passages = list(passages_in(page.declarations[0].sections[0].blocks))
    if not passages or not _ALIAS_SENTENCE.match(passages[0].text):
        return
    references = [span for one in passages for span in one.spans if span.kind is Mask.ROLE and span.target]
    references = [span for span in references if document.text.startswith(":ref:", span.start)]
    if not references:
        message = Text(
            "别名页面要链接到原 API 的页面：请写成「``…`` 的别名，请参考 :ref:`cn_api_paddle_…`。」。",
            'An alias page links to the page of the original: write "``…`` 的别名，请参考 :ref:`cn_api_paddle_…`。".',
        )
        yield Problem(passages[0].start, document.end_of_line(passages[0].start), message)
    elif page.label and all(span.target == page.label.name for span in references):
        message = Text(
            "这个 :ref: 指向本页自己：请改为原 API 页面的标签。",
            "This :ref: leads back to this page: use the label of the original API's page.",
        )
        yield Problem(references[0].start, references[0].end, message)
