from datetime import date
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.validator.drafts import findings, offsets
from tests.validator.rfc.rfcs import PATH, SIGNATURE, broken, code, rfc
from validator.document import Document
from validator.pages.rfc_outline import Chapter, Part

EXAMPLE = (Path(__file__).parents[3] / "examples" / "rfc.md").read_text(encoding="utf-8")


def signatures(text):
    return {one.path: one.parameter_names for one in Document(PATH, text).rfc.interfaces}


def test_the_header_chapters_and_parts_are_read():
    page = Document(PATH, rfc()).rfc
    assert (page.header["api"].text, page.written_on) == ("paddle.stretch", date(2024, 5, 6))
    assert list(page.chapters) == list(Chapter)[:8]
    assert page.parts[Part.OPERATOR].prose == "不涉及。"


@pytest.mark.parametrize("heading", ["# 五、方案设计", "## 五、设计思路", "#五、设计思路与实现方案", "# 5. 设计方案"])
def test_a_chapter_is_known_by_keyword(heading):
    assert "template-sections" not in broken(rfc().replace("# 五、设计思路与实现方案", heading))


def test_a_subheading_is_no_chapter():
    page = Document(PATH, rfc(survey="## 测试代码\n\n见下。")).rfc
    assert page.chapters[Chapter.TESTS].prose == "略。"


@pytest.mark.parametrize(
    "naming",
    [
        "API 设计为 `paddle.stretch(x, axis=0)`，与 `paddle.tile(x, times)` 类似。",
        "paddle.stretch（x，axis=0）\n------",
        code("paddle.stretch(\n    x: Tensor,  # 输入 (必填)\n    axis: int = 0,\n)\nout = paddle.stretch(a, b)"),
        "`paddle.stretch(x, axis=0)`，即 $Y \\sim Stretch(n, p)$。",
    ],
)
def test_only_the_designed_signature_is_read(naming):
    assert signatures(rfc(naming)) == {"paddle.stretch": ["x", "axis"]}


def test_a_class_has_the_parameters_of_its_constructor():
    naming = code("class Stretch(Layer):\n    def __init__(self, axis=0):\n        paddle.seed(axis)")
    assert signatures(rfc(naming)) == {"Stretch": ["axis"]}


def test_parameters_are_described_in_lists_quotes_and_tables():
    naming = f"{SIGNATURE}\n\n- **x** (Tensor) - 输入\n\n> axis: 轴\n\n| 参数 | 说明 |\n| - | - |\n| name | 名字 |"
    described = {one.name: one.meaning for one in Document(PATH, rfc(naming)).rfc.descriptions}
    assert described == {"x": "输入", "axis": "轴", "name": "名字"}


def test_a_pasted_header_is_an_rfc():
    assert broken("| API 名称 | 新增API名称 |\n| - | - |\n| 提交作者 | 李强、张明 |\n", "") == {"no-template-leftovers"}


@pytest.mark.parametrize("name", ["api_design_template.md", "README.md"])
def test_a_template_or_readme_is_not_blamed(name):
    assert broken(EXAMPLE, f"rfcs/APIs/{name}") == set()
    assert Document(f"rfcs/{name}", "# 提案\n").kind == "rfc"


@pytest.mark.parametrize("title", ["文本摘要论文复现", "paddle cpu tensor sharing"])
def test_a_design_of_something_else_is_not_held_to_the_api_conventions(title):
    text = rfc("没有新接口。", title=title, cell="新增API名称", implementation="照着论文做。")
    assert broken(text, "rfcs/Science/20240506_summary.md") == set()


def test_a_half_typed_rfc_is_not_blamed_for_what_is_yet_to_come():
    assert broken(rfc().partition("# 三、")[0]) == set()
    assert broken(rfc(survey="").partition("# 四、")[0]) == set()


def test_the_example_shows_each_of_its_faults():
    assert broken(EXAMPLE, "examples/rfc.md") == {
        *("header-api-name", "no-template-leftovers", "no-foreign-leftovers", "internal-consistency"),
        *("param-naming", "name-param", "param-semantics", "inplace-variant", "dtype-coverage"),
        *("survey-coverage", "survey-depth", "implementation-concrete", "test-plan"),
    }


PIECES = [
    *"`*|()（）,=:#$\\\n ",
    *("paddle.stretch", "Tensor.stretch_", "def ", "class ", "__init__", "self", "x", "input", "name", "dim"),
    *("\n\n", "\n- ", "\n```\n", "默认值为 ", "1e", "None", "新增 ", "kernel", "\n# 六、测试\n", "float32"),
]
fragments = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
FIELDS = ["naming", "title", "cell", "date", "goals", "status", "survey", "operator", "implementation", "tests"]


@settings(max_examples=200, deadline=None)
@given(st.dictionaries(st.sampled_from(FIELDS), fragments))
def test_any_text_in_any_chapter_gives_sound_findings(fields):
    text = rfc(**fields)
    for finding in findings(text, path=PATH):
        start, end = offsets(text, finding.region)
        assert 0 <= start <= end <= len(text)
        assert "\n" not in finding.message.zh + finding.message.en
