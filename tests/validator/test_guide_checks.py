import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.validator.drafts import fixed, marked
from validator.catalogue import shipped_rulebook
from validator.examples import validate_example
from validator.rulebook import Rulebook

PATH = "docs/dev_guides/page_cn.md"
RULEBOOK = Rulebook(tuple(one for one in shipped_rulebook().conventions if one.id.startswith("guide-")))


def python(source):
    return f"```python\n{source}\n```\n\n"


def reminded(text):
    return [reminder.convention for reminder in validate_example(PATH, text, RULEBOOK).reminders]


@pytest.mark.parametrize(
    ("convention", "text", "expected"),
    [
        ("terminology", "先写 OP，再在 github 上提交。", ["OP", "github"]),
        ("terminology", "算子（Operator，OP）是计算的单元。", []),
        ("terminology", "详见 [Op 开发手册](https://example.org/op)。", []),
        ("terminology", "执行 python run.py 或 python -m pip 即可。", []),
        ("terminology", "对数据执行 op 操作。\n\n```cpp\nvoid reduce(Kind op, int n);\n```", []),
        ("terminology", "> **补充**：很慢。\n\n补充单测：见下文。", ["补充"]),
        ("spelling", "新功能需要撰写设计文档。", []),
        ("spelling", "Two stgaes. All stages end, and stages begin.", ["stgaes"]),
        ("spelling", "Call `defualt` or see a/defualt/b. Files, files and flies.", []),
        ("heading-structure", "## 一、编译\n\n### 1. 准备\n\n### 2. 运行\n", []),
        ("heading-structure", "## 2. 编译\n\n### 1. 准备\n\n#### 1.1 甲\n\n### 2. 运行\n", ["1. 准备"]),
        ("heading-structure", "## 1. 甲\n\n### 1.1 乙\n\n### 1.1 丙\n\n### 1.2 丁\n", ["1.1 丙"]),
        ("heading-structure", "## 二、甲\n\n### 3.1 乙\n", ["3.1 乙"]),
        ("heading-structure", "**注意**\n\n先备份。\n\n**提示**\n\n再运行。", []),
        ("heading-structure", "> 注意：\n>\n> - 甲\n> - 乙\n", []),
        ("heading-structure", "> 概要：\n>\n> - 甲\n>\n> 说明：\n>\n> 1. 乙\n", ["> 概要："]),
        ("image-url", '<img width=9 src="./a.png"/>\n\n[图](./b.png) ![](https://example.org/c.png)', ["./a.png"]),
        ("image-url", "![](a.png)\n\n" * 50, ["a.png"] * 6),
        ("no-thin-page", "## 参考资料\n\n[手册](a.html)\n\n## 编译\n\n见 [手册](a.html)\n\n### 准备\n", []),
        ("public-api", python("x = paddle.fluid.data('x')"), ["paddle.fluid.data"]),
        ("public-api", python("paddle.fluid.gradients(targets, inputs)\ny = paddle._C_ops.abs(x)"), []),
        ("public-api", "输出为：\n\n" + python("add(x: paddle::experimental::Tensor)"), []),
        ("public-api", "`_in_legacy_dygraph` 已被弃用。", []),
        ("example-runnable", python("In [1]: x = 1"), ["In [1]:"]),
        ("no-deprecated", python("y = paddle.incubate.segment_sum(x, ids)"), ["paddle.incubate.segment_sum"]),
        ("spelling", "先注册 optimizier，再保存 parametrs。", ["optimizier", "parametrs"]),
        ("spelling", "通过制定规范，各组制定的接口不再行不通的，请参加例会。", []),
        ("example-runnable", python("x = f(1，2)"), ["x = f(1，2)"]),
        ("example-runnable", python("import os\nx = (1,"), ["x = (1,"]),
        ("example-runnable", python("conv、max、min") + python("def f(x):") + python("import os\nf(..., a b)"), []),
        ("example-runnable", python("import numpy as np") + python("import paddle\nx = np.ones(1)"), []),
        ("example-runnable", python("import typing\ndef f(x):\n    return np.abs(x)"), []),
        ("example-runnable", "docstring 里这样写：\n\n" + python(">>> x = 1"), []),
        ("recommended-first", "有两种做法，推荐使用第二种。", ["推荐使用第二种"]),
        ("recommended-first", "有两种做法，不推荐使用第二种。", []),
    ],
)
def test_findings(convention, text, expected):
    assert marked(text, f"guide-{convention}", PATH) == expected


def test_a_habit_is_one_finding_that_mends_every_place():
    assert fixed("用 cuda 写。\n\n" * 5, "guide-terminology", PATH) == "用 CUDA 写。\n\n" * 5


@pytest.mark.parametrize(
    ("path", "opening"),
    [("README.md", "基于飞桨。"), ("docs/notes.md", "别的项目。"), ("guides/a.md", "Another project.")],
)
def test_other_pages_are_not_held_to_the_house_style(path, opening):
    text = f"{opening}\n\n![](a.png) OP\n\n## 2. A\n\n### 1. B\n\n" + python(">>> 1")
    report = validate_example(path, text, RULEBOOK)
    assert report.findings == report.reminders == ()


@pytest.mark.parametrize(
    ("siblings", "count"),
    [(["开发注意事项"], 1), (["单测规范"], 0), (["单测规范", "文档规范", "贡献前阅读", "本地编译"], 0), ([], 0)],
)
def test_a_title_is_compared_only_with_a_clear_pattern(siblings, count):
    text = "# 开发\n" + "".join(f"-- docs/dev_guides/{n}_cn.md --\n# {title}\n" for n, title in enumerate(siblings))
    assert len(validate_example(PATH, text, RULEBOOK).findings) == count


def test_a_title_names_the_only_language_of_its_page():
    body = "Python 的名字没有限制，所以 Python 代码需要约定。\n\n" + python("x = 1") * 3
    assert reminded(f"# 命名规范\n\n{body}") == ["guide-title-style"]
    assert reminded(f"# Python 命名规范\n\n{body}") == []


def test_the_number_that_is_due_is_written_as_the_page_writes_numbers():
    (finding,) = validate_example(PATH, "## 一、安装\n\n## 三、运行\n", RULEBOOK).findings
    assert "make it 二," in finding.message.en


def test_a_legacy_name_is_a_cue_but_a_folder_of_that_name_is_not():
    assert reminded("调用 `run_legacy_pass` 即可。") == ["guide-explain-transitional"]
    assert reminded("单测在 `test/legacy_test` 下，配置在 legacy_ops.yaml 里。") == []


def test_the_caveats_of_a_later_chapter_are_not_a_feature_s():
    assert reminded("# 流程\n\n提交新功能。\n\n## 甲\n\n## 乙\n\n## 注意事项\n\n先签协议。") == []


PIECES = ["# ", "## 1.", "### 2.1", "一、", "**", "> ", "- ", "![", "](a)", "[", "OP", "legacy_x", "方式二", "（推荐）"]
PIECES += [
    "\n",
    "\n\n",
    "```python\n",
    "```",
    ">>> ",
    "import os",
    "(",
    "，",
    "暂不支持",
    "规范",
    "\x0c",
    "<img src=",
    ">",
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_no_guide_makes_a_check_fail(text):
    report = validate_example(PATH, text, RULEBOOK)
    assert not report.errors
    assert all(one.region.line <= one.region.end_line <= text.count("\n") + 1 for one in report.findings)
