"""Advice on a mapping page must be true, and what the page and the index cannot settle is only a reminder."""

import sys
from types import ModuleType

import pytest

from tests.validator.drafts import findings, mapping_page
from validator.catalogue import shipped_rulebook
from validator.engine import validate
from validator.signatures.survey import survey

RENAMED = ("input", "x", "仅参数名不一致。")


def verdict(text, convention, path=""):
    report = validate(path, text, shipped_rulebook())
    assert not report.errors
    if any(one.convention == f"mapping-{convention}" for one in report.findings):
        return "finding"
    return "reminder" if any(one.convention == f"mapping-{convention}" for one in report.reminders) else None


@pytest.mark.parametrize(("name", "expected"), [("memory_format", "reminder"), ("check_errors", "finding")])
def test_a_memory_format_may_change_the_result(name, expected):
    page = mapping_page(f"torch.f({name})", "paddle.f()", [(name, "-", "Paddle 无此参数，暂无转写方式。")])
    assert verdict(page, "convertibility") == expected


@pytest.mark.parametrize(("written", "expected"), [("axis", "reminder"), ("axis=2", "finding"), ("axis=-1", "finding")])
def test_defaults_are_called_different_only_if_the_signature_is_true(written, expected):
    page = mapping_page("torch.f(axis=0)", f"paddle.nn.Softmax({written})", [("axis", "axis", "计算的轴。")])
    assert verdict(page, "default-value") == expected
    blames_signature = any("correct the signature" in one.message.en for one in findings(page, "mapping-default-value"))
    assert blames_signature == (written == "axis=2")


@pytest.mark.parametrize(("name", "expected"), [("floor_", "finding"), ("erf_", None)])
def test_only_a_method_that_exists_is_advised(name, expected):
    page = mapping_page("torch.Tensor.f_()", None, (), [("", "x.f_()", f"paddle.{name}(x)")])
    assert verdict(page, "example-idiom") == expected


@pytest.mark.parametrize(("call", "expected"), [("x.f(3)", "finding"), ("x.f(2)", None)])
def test_set_up_stays_where_the_conversion_is_worked_out_from_it(call, expected):
    example = ("size", "x = torch.ones(6)\nx.f(3)", f"x = paddle.ones([6])\n{call}")
    page = mapping_page("torch.Tensor.f(size)", "paddle.Tensor.f(count)", (), [example])
    assert verdict(page, "example-minimal") == expected


@pytest.mark.parametrize(("heading", "expected"), [("input", "finding"), ("返回值", None)])
def test_an_example_about_the_result_may_name_it(heading, expected):
    page = mapping_page("torch.f(input)", "paddle.f(x)", (), [(heading, "torch.f(x)", "y = paddle.f(x)")])
    assert verdict(page, "example-minimal") == expected


@pytest.mark.parametrize("ending", ["。", "，需要转写。"])
@pytest.mark.parametrize(("heading", "expected"), [("当 input 为空时", None), ("input：输入", "finding")])
def test_an_argument_in_a_condition_is_not_what_an_example_converts(heading, expected, ending):
    rows = [RENAMED, ("返回值", "返回值", f"PyTorch 返回 Tensor，Paddle 返回列表{ending}")]
    example = (heading, "torch.f(x)", "paddle.stack(paddle.f(x))")
    page = mapping_page("torch.f(input)", "paddle.f(x)", rows, [example], category="返回参数类型不一致")
    assert verdict(page, "example-orphan") == expected


@pytest.mark.parametrize(("remark", "expected"), [("需要借助乘法转写。", None), ("暂无转写方式。", "finding")])
def test_a_verdict_in_other_words_leaves_no_orphan(remark, expected):
    example = ("scale", "torch.f(scale=2)", "paddle.f() * 2")
    page = mapping_page("torch.f(scale)", "paddle.f()", [("scale", "-", remark)], [example])
    assert verdict(page, "example-orphan") == expected


@pytest.mark.parametrize(
    ("api", "version", "expected"),
    [("torch.tan", "1.9", "finding"), ("torch.eig", "1.9", "reminder"), ("torch.eig", "main", "finding")],
)
def test_a_removed_api_needs_its_pinned_link(api, version, expected):
    page = mapping_page(f"{api}()", None, torch_link=f"https://pytorch.org/docs/{version}/generated/{api}.html")
    assert verdict(page, "link") == expected


def test_a_link_is_not_blamed_for_a_misspelt_heading():
    page = mapping_page("torch.tna()", None, torch_link="https://pytorch.org/docs/stable/generated/torch.tan.html")
    assert verdict(page, "link", "torch.tan.md") is None
    assert verdict(page, "link", "torch.tna.md") == "finding"


@pytest.mark.parametrize(
    ("category", "remark", "expected"),
    [
        ("组合替代实现", "数据类型。", None),
        ("torch 参数更多", "数据类型。", "finding"),
        ("torch 参数更多", "PyTorch 已弃用，需要转写。", None),
        ("torch 参数更多", "PyTorch 已弃用。", "finding"),
    ],
)
def test_which_torch_only_rows_need_the_stock_words(category, remark, expected):
    page = mapping_page("torch.f(dtype)", None, [("dtype", "-", remark)], category=category)
    assert verdict(page, "remark-convert") == expected


@pytest.mark.parametrize(("other", "expected"), [("步数。", "reminder"), ("两者用法不一致，需要转写。", "finding")])
def test_a_renamed_pair_may_be_the_mismatch_that_a_page_leaves_unplaced(other, expected):
    rows = [("kind", "layer", "网络层。"), ("steps", "steps", other)]
    page = mapping_page("torch.f(kind, steps)", "paddle.f(layer, steps)", rows, category="输入参数用法不一致")
    assert verdict(page, "remark-name-only") == expected


def test_one_name_cell_marks_the_row_of_the_result():
    rows = [RENAMED, ("-", "返回值", "PyTorch 无返回值，Paddle 返回 Tensor，需要转写。")]
    page = mapping_page("torch.f(input)", "paddle.f(x)", rows, category="返回参数类型不一致")
    assert findings(page, "mapping-return-value") == []


@pytest.mark.parametrize(
    ("torch", "paddle", "expected"),
    [
        ("torch.f()", "paddle.distributed.alltoall(in_tensor_list, out_tensor_list)", "reminder"),
        ("torch.f()", "paddle.addmm(input, x, y, alpha=1.0, beta=1.0)", "finding"),
        ("torch.Tensor.masked_scatter(mask, value)", None, "reminder"),
        ("torch.Tensor.lstsq(A)", None, None),
    ],
)
def test_a_signature_is_not_blamed_for_what_the_index_may_cause(torch, paddle, expected):
    assert verdict(mapping_page(torch, paddle), "signature") == expected


@pytest.mark.parametrize("target", ["paddle.linalg.slogdet", "paddle.nn.functional.softmax", "paddle.square_"])
def test_a_method_that_may_be_younger_than_the_page_is_a_reminder(target):
    page = mapping_page(f"torch.Tensor.{target.rpartition('.')[2]}()", f"{target}(x)")
    assert verdict(page, "target-api") == "reminder"


def test_the_stubs_of_removed_apis_are_not_indexed(monkeypatch):
    library = ModuleType("toy")
    library.__path__, library.__version__ = ["toy"], "1"
    source = """
__all__ = ["Box", "gone", "kept"]
def gone(box): raise RuntimeError("This is now removed.")
def kept(box): return box
class Box:
    def gone(self):
        from toy.old import gone
        return gone(self)
    def kept(self):
        from toy.old import kept
        return kept(self)
"""
    exec(source, vars(library))
    monkeypatch.setitem(sys.modules, "toy", library)
    monkeypatch.setitem(sys.modules, "toy.old", library)
    assert {name for name in survey("toy")["apis"] if ".old." not in name} == {"toy.Box", "toy.Box.kept", "toy.kept"}


@pytest.mark.parametrize(("section", "expected"), [("已知问题", None), ("转写示例", "finding")])
def test_a_subheading_of_another_section_is_no_example(section, expected):
    page = mapping_page("torch.f(input)", "paddle.f(x)", [RENAMED])
    assert verdict(f"{page}### {section}\n\n#### 思路\n\n```python\nstep()\n```\n", "example-orphan") == expected


@pytest.mark.parametrize(("said", "expected"), [("未指定时沿用输入的类型，", None), ("", "finding")])
def test_what_an_omitted_argument_does_is_a_difference(said, expected):
    page = mapping_page("torch.f(dtype)", "paddle.f(dtype)", [("dtype", "dtype", f"输出的类型，{said}需要转写。")])
    assert verdict(page, "remark-convert") == expected


def test_a_summary_for_another_category_does_not_let_the_label_stay():
    rows = [("mode", "-", "Paddle 无此参数，暂无转写方式。")]
    page = mapping_page("torch.f(mode)", "paddle.f()", rows, category="paddle 参数更多")
    [finding] = findings(page, "mapping-summary")
    assert "with the category corrected" in finding.message.en


def test_the_namesake_of_a_method_is_advised_first():
    [finding] = findings(mapping_page("torch.Tensor.narrow(dim)", "paddle.slice(input)"), "mapping-target-api")
    assert "has paddle.Tensor.narrow" in finding.message.en
