"""The label of an API page agrees with its declaration and its path."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from validator.checks.api.declaration import is_misplaced
from validator.checks.registry import Edit, Parameters, Problem, check, excerpt
from validator.document import Document
from validator.language import Text
from validator.neighbours import label_of


@check("api-label")
def label(document: Document, parameters: Parameters) -> Iterator[Problem]:
    page = document.api
    declared = [entry.signature for entry in page.declarations if entry.signature]
    if not declared or not declared[0].name.startswith("paddle."):
        return
    signature = declared[0]
    by_name, by_path = label_of(signature.name), _label_by_path(document.path)
    agreed = bool(by_path and _comparable(by_path) == by_name)
    right = by_path if by_path and agreed else by_name
    if not page.label:
        if page.title:
            message = Text(
                f"缺少标签：请在第一行写「.. _{right}:」。", f'The label is missing: make line 1 ".. _{right}:".'
            )
            yield Problem(page.title.passage.start, page.title.passage.end, message, (Edit(0, 0, f".. _{right}:\n\n"),))
        return
    found, start = page.label.name, page.label.name_start
    end = start + len(found)
    if _comparable(found) != by_name and found != by_path:
        message = Text(
            f"标签 {excerpt(found)} 与声明的 {signature.name} 不符：请写成「.. _{right}:」。",
            f'The label {excerpt(found)} does not match the declared {signature.name}: write ".. _{right}:".',
        )
        yield Problem(start, end, message, (Edit(start, end, right),))
    elif by_path and not agreed and is_misplaced(document, signature.name):
        file = f"api/{signature.name.replace('.', '/')}_cn.rst"
        message = Text(
            f"文件路径与声明的 {signature.name} 不符：该 API 的文档应位于 {file}，标签为 {by_name}；"
            "若路径无误，请改正声明。",
            f"The file's path does not match the declared {signature.name}, whose page is {file} with the label "
            f"{by_name}. If the path is right, correct the declaration.",
        )
        yield Problem(signature.start, signature.end, message)


def _label_by_path(path: PurePosixPath) -> str | None:
    inside = re.search(r"(?:^|.*/)api/(paddle/.+)_cn\.rst$", str(path))
    return label_of(inside[1].replace("/", ".")) if inside else None


def _comparable(name: str) -> str:
    """`__upper` only tells apart two files whose names differ in case."""
    return name.removesuffix("__upper")
