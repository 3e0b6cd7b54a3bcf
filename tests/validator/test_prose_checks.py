import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.validator.drafts import api_page, findings, fixed, mapping_page, marked
from validator.document import Document


@pytest.mark.parametrize("path", ["a.md", "a.rst"])
@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("先编译, 再测试; 最后提交.", "先编译，再测试；最后提交。"),
        ("注意: 结果是 None. 为什么?", "注意：结果是 None。为什么？"),
        ("支持 float16, float32,int64 三种", "支持 float16、float32、int64 三种"),
        ("结果会被缓存(仅限推理, 训练时不会缓存结果)。", "结果会被缓存（仅限推理，训练时不会缓存结果）。"),
        ("𠀀🎉 共3层,每层64个单元", "𠀀🎉 共 3 层，每层 64 个单元"),
        ("范围是 [0, 1), 不含右端点", "范围是 [0, 1)，不含右端点"),
        ("见 ``f`` (已弃用) ``g`` 亦然", "见 ``f`` （已弃用） ``g`` 亦然"),
    ],
)
def test_chinese_prose_is_mended(path, text, right):
    assert fixed(text, path=path) == right


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.md", "形状为 (批大小, 长度) 或 [高, 宽]，也可以是 {名称: 数值}。"),
        ("a.md", "调用 reshape(输入, 形状) 后用 x[起点:终点] 取值。"),
        ("a.md", "版本 2.6.1 在 10:30 发布，共 1,024 个算子，比例 3:1。"),
        ("a.md", "把结果存为 .json 文件，或者读取 /data/模型v2/权重1 和 说明v2.md 文件。"),
        ("a.md", '报错信息是 "维度不符,请检查" 这一句。'),
        ("a.md", "方法出自 He et al. 的论文 Deep Residual Learning, for Image Recognition."),
        ("a.md", "## 三. 步骤\n\n分两步：1. 编译；2. 测试……等等..."),
        ("a.md", "见 [文档](https://example.org/第1章,第2节)、![图1](图1.png) 和 https://example.org/第1章"),
        ("a.md", "设 $x,其中y$ 且 `a,中b`，另见 <span title='甲,乙a'>说明</span>。<!-- 注释,a -->"),
        ("a.md", "---\nkeywords: 入门,GPU版\n---\n\n    缩进,代码a\n\n```\n围栏,代码a\n```\n\n$$\n甲,乙a\n$$"),
        ("a.md", "An English line, with marks: all fine."),
        ("a.rst", "如下::\n\n    代码,片段a\n\n.. math::\n\n    甲,乙a\n\n.. 注释,内容a\n\n.. image:: 图1.png"),
        ("a.rst", "参见 `第1章`_ 和 :ref:`第2章`。\n\n.. _第1章: https://example.org"),
    ],
)
def test_what_is_not_chinese_prose_is_left_alone(path, text):
    assert findings(text, path=path) == []


@pytest.mark.parametrize("text", ["格式为 IP:端口。", "设备为 gpu:编号。", "由仓库名:branch 名组成。"])
def test_a_colon_inside_a_spelt_out_value_stays(text):
    assert findings(text, path="a.md") == []


def test_a_fix_that_could_break_something_is_not_safe():
    for path, text in [
        ("a.rst", "第1章\n=====\n"),
        ("a.md", "见 https://example.org, 然后继续"),
        ("a.md", "初值取 1."),
        ("a.md", "参数 x:输入的值"),
    ]:
        assert [finding.fix.safe for finding in findings(text, path=path)] not in ([], [True])
        assert fixed(text, path=path, safe_only=True) == text


def test_spacing_and_width_are_only_notes_on_a_mapping_page():
    sentence = "两者都返回Tensor,但类型不同。"
    page = mapping_page("torch.roll(input)", "paddle.roll(x)", summary=sentence)
    assert {finding.severity for finding in findings(page) if finding.convention.startswith("zh-")} == {"note"}
    assert {finding.severity for finding in findings(sentence)} == {"warning"}


pieces = st.sampled_from(
    ["张量", "输入的形状", "Tensor", "3", "int32", *" ,.:;()，。", " ``a,中b`` ", " https://example.org/第1章 "]
)


@settings(max_examples=300)
@given(st.lists(pieces, max_size=12).map(lambda parts: "首先" + "".join(parts)), st.sampled_from(["a.md", "a.rst"]))
def test_safe_fixes_change_only_marks_and_spaces_and_settle(text, path):
    def letters(text):
        return [char for char in text if char.isalnum()]

    def markup(text):
        return [span.text for passage in Document(path, text).passages for span in passage.spans]

    mended = fixed(text, path=path, safe_only=True)
    assert (letters(mended), markup(mended)) == (letters(text), markup(text))
    for _ in range(3):  # Mending one mark can show that its neighbour is in Chinese prose too.
        mended = fixed(mended, path=path, safe_only=True)
    assert fixed(mended, path=path, safe_only=True) == mended


@pytest.mark.parametrize(
    ("description", "ending"),
    [
        ("输入的 ``Tensor``", "`"),
        ("输入，可以是\n      多维的", "的"),
        ("输入；", "；"),
        ("输入。", None),
        ("输入（至少一维。）", None),
        ("输入.", None),
        ("取值如下\n\n      - 甲\n      - 乙", None),
        ("计算方式为\n\n      .. math::\n          a + b", None),
        ("见 https://example.org", None),
    ],
)
def test_an_item_ends_in_a_full_stop(description, ending):
    text = api_page("shift(x)", f"**x** (Tensor) - {description}")
    assert marked(text, "zh-sentence-period") == ([ending] if ending else [])
    assert marked(fixed(text, "zh-sentence-period"), "zh-sentence-period") == []


def test_a_summary_needs_a_full_stop_only_when_no_table_follows():
    parts = ("torch.roll(input)", "paddle.roll(x)")
    assert marked(mapping_page(*parts, summary="两者功能一致"), "zh-sentence-period") == ["致"]
    assert (
        findings(mapping_page(*parts, [("input", "x", "输入。")], summary="两者的差异如下"), "zh-sentence-period") == []
    )


def test_comment_syntax_is_found_in_html_cells_but_not_in_globs_or_code():
    text = "<table><tr><td>类型：int[]/*整数数组*/</td></tr></table>\n\n匹配 src/*/测试/*/ 与 `/*注释*/`。"
    assert marked(text, "guide-no-comment-syntax-in-prose") == ["/*整数数组*/"]


def test_a_deprecated_name_is_reported_once_for_each_section_that_teaches_it():
    text = (
        "## 甲\n\n用 ShareDataWith 即可，ShareDataWith 很快。\n\n## 乙\n\n```cpp\na.ShareDataWith(b);\n```\n\n"
        "## 丙\n\n不要使用 ShareDataWith。\n\n## 丁\n\n用 ShareDataWithout 或[源码](a.h#ShareDataWith)。\n"
    )
    assert [finding.region.line for finding in findings(text, "guide-no-deprecated")] == [3, 8]


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("输出为 [B，T， D]。", "输出为 [B, T, D]。"),
        ("形状为 (rows、cols)。", "形状为 (rows, cols)。"),
        ("窗口取（3，3）。", "窗口取(3, 3)。"),
        ("取值在 ``[0，1)`` 内。", "取值在 ``[0, 1)`` 内。"),
        ("支持 float16，float32，int64。", "支持 float16、float32、int64。"),
        ("默认是 float32，float64 会更慢。", None),
        ("各类设备（CPU、GPU）都支持主成分分析（Principal Component Analysis，PCA）。", None),
        ("两个后端（Gloo，NCCL）都可以。", None),
    ],
)
def test_chinese_commas_that_do_not_belong_are_offered_a_fix(text, right):
    assert fixed(text, "zh-punctuation-fullwidth", "a.rst") == (right or text)
    assert fixed(text, path="a.rst", safe_only=True) == text


def test_a_message_quotes_whole_words():
    (finding,) = findings("先要构造一个 SparseCooTensor, 再把它传给下一层去计算。", path="a.md")
    assert '"…SparseCooTensor, 再把它传给下一…"' in finding.message.en
