"""Telling a draft's kind, and reading API and mapping pages."""

import ast

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.validator.drafts import api_page, mapping_page, overload
from validator.document import Document
from validator.pages.api import Topic
from validator.pages.signature import parse_signature

API = api_page("shift(x)", "**x** (Tensor) - 输入。")
MAPPING = mapping_page("torch.roll(input)", "paddle.roll(x)")
RFC = "# 设计文档\n\n# 一、概述\n\n# 二、飞桨现状\n"


@pytest.mark.parametrize(
    ("path", "text", "kind"),
    [
        *((path, API, "api") for path in ("", "draft.txt", "draft.md", "docs\\api\\paddle\\shift_cn.rst")),
        *((path, MAPPING, "mapping") for path in ("", "draft.rst", "torch.roll.md")),
        ("", "    - **x** (Tensor) - 输入。", "api"),
        ("", "| PyTorch | PaddlePaddle | 备注 |\n|-|-|-|\n", "mapping"),
        ("api_difference/torch.roll.md", "还没写完", "mapping"),
        ("api_difference/README.md", "说明", "guide"),
        ("", RFC, "rfc"),
        ("", RFC + "\n参数\n::::::\n\n- x (Tensor) - 输入\n", "rfc"),
        ("", f"# 写作指南\n\n```rst\n{API}```\n", "guide"),
        ("", f"# 写作指南\n\n{MAPPING}", "guide"),
        ("shift_en.rst", ".. py:function:: paddle.shift(x)\n\nShifts x.\n", "guide"),
        ("shift.py", API, "python"),
        ("shift.cu", "// 平移,输入", "cpp"),
    ],
)
def test_the_kind_is_told_from_the_content_first(path, text, kind):
    assert Document(path, text).kind == kind


names = st.lists(st.sampled_from(["x", "axis", "keep_dim", "p2", "name"]), unique=True)
defaults = st.sampled_from([None, "None", "'a,b'", '")"', "(1, 2)", "{'k': [1, 2]}", "-1e-05", "f(a=1)"])
hints = st.sampled_from([None, "int", "dict[str, int] | None"])


def respelt(code):
    return ast.unparse(ast.parse(code, mode="eval"))


@given(names, st.data())
def test_a_signature_is_read_as_python_reads_it(names, data):
    written = []
    for name in names:
        hint, default = data.draw(hints), data.draw(defaults)
        written.append(name + (f": {hint}" if hint else "") + (f"={default}" if default else ""))
    text = f"shift({', '.join(['*', *written] if written else [])})"
    arguments = ast.parse(f"def {text}: ...").body[0].args
    parameters = parse_signature(text, 7).parameters
    assert [(one.name, one.annotation, one.default and respelt(one.default)) for one in parameters] == [
        (argument.arg, argument.annotation and ast.unparse(argument.annotation), default and ast.unparse(default))
        for argument, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)
    ]
    assert [text[one.start - 7 : one.end - 7] for one in parameters] == written
    assert all(one.keyword_only for one in parameters)


def test_a_signature_as_pages_write_it():
    signature = parse_signature("add\\_（x，\\*args, \\*\\*kwargs）", 0)
    assert (signature.name, [one.stars + one.name for one in signature.parameters]) == (
        "add_",
        ["x", "*args", "**kwargs"],
    )


@pytest.mark.parametrize("text", ["paddle.Size", "paddle.f(x, y", "paddle.f(x y)", "paddle.f(x, ...)"])
def test_an_unreadable_parameter_list_is_unknown_rather_than_empty(text):
    assert parse_signature(text, 0).parameters is None


@pytest.mark.parametrize(
    "item",
    [
        "**axis** (list(int)，可选) - 轴。",
        "**axis**（list(int), 可选）– 轴。",
        "axis (list(int)，可选)：轴。",
        "**axis (list(int)，可选)** 轴。",
        "``axis`` (可选|list(int)) - 轴。",
    ],
)
def test_every_spelling_of_an_item_is_read(item):
    text = api_page("shift(axis=0)", item)
    ((read, parameter),) = Document("", text).api.documented_parameters()
    assert (read.name, read.bracket.type, read.is_marked_optional) == ("axis", "list(int)", True)
    assert (text[read.description_start :], parameter.default) == ("轴。\n", "0")


def test_methods_own_their_parameters():
    methods = (
        "\n方法\n::::::::::\nstep(size)\n^^^^^^^^^^\n前进。\n\n**参数**\n\n    - **size** (int) - 步长。\n\n"
        "reset(hard)\n^^^^^^^^^^^\n复位。\n参数：\n    - **hard** (bool) - 是否清空。\n\n**返回**\n无。\n"
    )
    page = Document("", api_page("Walker(start)", "**start** (int) - 起点。", rest=methods, directive="class")).api
    owned = {entry.signature.name: [item.name for item in entry.items] for entry in page.entries if entry.signature}
    assert owned == {"paddle.Walker": ["start"], "step": ["size"], "reset": ["hard"]}
    assert (page.label.name, len(page.sections_on(Topic.RETURNS))) == ("cn_api_paddle_Walker", 1)


def test_each_overload_of_a_mapping_page_keeps_its_own_parts():
    first = overload("torch.split(input, size)", "paddle.split(x, n)", [("size", "n", "块的大小。")])
    second = overload("torch.split(input, sizes)", "paddle.chunk(x)", [("sizes", "-", "各块。")], [("sizes", "a", "b")])
    page = Document("", f"## [torch 参数更多]torch.split\n有两组重载。\n\n{'-' * 97}\n\n{first}{'-' * 97}\n\n{second}")
    assert page.mapping.category == "torch 参数更多"
    assert [
        (one.paddle.name, one.torch_parameters[1].name, one.rows[0].torch_names, len(one.summary), len(list(one.pairs)))
        for one in page.mapping.overloads
    ] == [("paddle.split", "size", ["size"], 1, 0), ("paddle.chunk", "sizes", ["sizes"], 1, 1)]


@pytest.mark.parametrize(
    ("torch", "paddle"),
    [
        ("# Pytorch 写法:", "# paddle写法"),
        ("# torch", "# Paddle 版本"),
        ("# 若 k 为 1，torch 写法", "# Paddle 等价写法："),
    ],
)
def test_halves_are_found_however_they_are_marked(torch, paddle):
    code = f"```python\n{torch}\na = 1\n# Paddle 的结果相同\n{paddle}\nb = 2\n```\n"
    (pair,) = Document("", f"{MAPPING}### 转写示例\n{code}").mapping.overloads[0].pairs
    assert (pair.torch.bound_names, pair.paddle.bound_names) == ({"a"}, {"b"})
