"""The category, summary, rows and remarks of a mapping page, against what its signatures call for."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.validator.drafts import findings, fixed, mapping_page, marked, overload
from validator.catalogue import shipped_rulebook
from validator.checks import check_for
from validator.checks.mapping.default_values import Defaults, compare_values
from validator.engine import validate
from validator.rulebook import Rulebook
from validator.surroundings import Surroundings

MODULES = tuple(f"validator.checks.mapping.{name}" for name in ("category", "summary", "rows", "remarks", "judgement"))
RULEBOOK = Rulebook(
    tuple(one for one in shipped_rulebook().conventions if getattr(check_for(one.id), "__module__", "") in MODULES)
)
NAMES, PADDLE_MORE, TORCH_MORE = "仅参数名不一致", "paddle 参数更多", "torch 参数更多"
DEFAULTS, USAGE, RETURN = "参数默认值不一致", "输入参数用法不一致", "返回参数类型不一致"
SUMMARIES = {
    "无参数": "两者功能一致，无参数。",
    "参数完全一致": "两者功能一致，参数完全一致，具体如下：",
    NAMES: "两者功能一致且参数用法一致，仅参数名不一致，具体如下：",
    PADDLE_MORE: "其中 Paddle 相比 PyTorch 支持更多其他参数，具体如下：",
    DEFAULTS: "两者功能一致且参数用法一致，参数默认值不一致，具体如下：",
    TORCH_MORE: "PyTorch 相比 Paddle 支持更多其他参数，具体如下：",
    USAGE: "两者的参数用法不一致，具体如下：",
    RETURN: "两者功能一致但返回参数类型不同，具体如下：",
}
X = ("input", "x", "输入，仅参数名不一致。")
DIM = ("dim", "axis", "轴，仅参数名不一致。")
OUT = ("out", "-", "输出，Paddle 无此参数，需要转写。")
MODE = ("-", "mode", "模式，PyTorch 无此参数，Paddle 保持默认即可。")
FLIPPED = ("left", "right", "方向，两者取值相反，需要转写。")
RESULT = ("返回值", "返回值", "PyTorch 还返回索引，需要转写。")


def page(torch, paddle, *rows, category=NAMES, summary=None, examples=()):
    summary = SUMMARIES.get(category, "") if summary is None else summary
    torch = torch if "(" in torch else f"torch.f({torch})"
    paddle = paddle if "(" in paddle else f"paddle.f({paddle})"
    return mapping_page(torch, paddle, rows, examples, category=category, summary=summary)


def said(text, path="", edition=None, rulebook=RULEBOOK):
    report = validate(path, text, rulebook, Surroundings(edition=edition))
    assert not report.errors
    return [finding.convention.removeprefix("mapping-") for finding in report.findings]


@pytest.mark.parametrize(
    "text",
    [
        page("torch.Tensor.f()", "x, name=None", category="无参数"),
        page("torch.Tensor.f(dim)", "x, axis", ("-", "x", "调用的对象。"), DIM),
        page("torch.Tensor.f(dim)", "x, axis", ("self", "x", "调用的对象。"), DIM),
        page("torch.Tensor.f(mask)", "condition, x", ("mask", "condition", "条件，仅参数名不一致。")),
        page("torch.Tensor.f(size)", "shape", ("size", "shape", "形状，仅参数名不同。")),
        page("input, **kwargs", "x, **kwargs", X),
        page("input, dim", "x, axis=0", X, DIM),
        page("input, dim=None", "x, axis=-1", X, DIM),
        page("input", "x", ("<font color='red'> input </font>", "`x`", X[2])),
        page("input", "x", X, summary="其中 PyTorch 和 Paddle 功能一致，仅参数名不一致，具体如下："),
        page("x", "x", ("x", "x", "输入。"), category="参数完全一致", summary="两者功能一致，参数完全一致。"),
        page("input, left, out", "x, right", X, FLIPPED, OUT, category=TORCH_MORE),
        page("input, left, out", "x, right", X, FLIPPED, OUT, category=USAGE),
        page("dim", "axis", DIM, RESULT, category=RETURN, examples=[("dim：轴", "a", "b")]),
        page("dim", "axis", DIM, category=RETURN) + "注：PyTorch 还返回索引。\n",
        page(
            "dim, out",
            "axis",
            DIM,
            ("out", "-", "Paddle 无此参数，不传时无需转写，否则需要转写。"),
            category=TORCH_MORE,
        ),
        page("a, b", "x", category="仅 API 调用方式不一致", summary="两者功能一致，但调用方式不一致，具体如下："),
        "## [ torch 参数更多 ]torch.Op\n\n"
        + overload("torch.Op", "paddle.Op", [("SUM", "SUM", ""), ("BOR", "-", "")], summary=SUMMARIES[TORCH_MORE]),
        page("input", "x", summary=""),
    ],
    ids=lambda text: str(len(text)),
)
def test_sound_pages_pass(text):
    assert said(text) == []


@pytest.mark.parametrize(
    ("text", "convention"),
    [
        (page("input, out", "x", X, OUT, summary=SUMMARIES[TORCH_MORE]), "category"),
        (page("input", "x, name=None", X, category=PADDLE_MORE, summary=SUMMARIES[NAMES]), "category"),
        (page("input", "x", X, category=USAGE, summary=SUMMARIES[NAMES]), "category"),
        (page("left", "right", FLIPPED, summary=SUMMARIES[USAGE]), "category"),
        (page("input, out", "x", X, OUT, category="参数不一致", summary=SUMMARIES[TORCH_MORE]), "category"),
        (page("input, out", "x", ("inptu", *X[1:]), OUT, category=TORCH_MORE), "param-unknown"),
        (page("max_split", "max_split", ("n", "n", "次数。"), category="参数完全一致"), "param-pairing"),
        (page("input, dim", "x, axis", X, ("dim", "where", DIM[2])), "param-pairing"),
        (page("input, dim", "x, axis", X, ("axis", "dim", DIM[2])), "param-pairing"),
        (page("input, dim", "x, axis", X, ("-", "axis", "轴。")), "param-pairing"),
        (page("input, dim", "x, axis", X, ("dim", "-", "轴。"), ("-", "axis", "轴。")), "param-pairing"),
        (page("input, dim", "x, axis", X), "param-missing"),
        (page("input", "x, name=None", X, ("-", "name", "名称。")), "name-param"),
        (page("input, out", "x", X, ("out", "", OUT[2]), category=TORCH_MORE), "table-dash"),
        (page("input", "x, mode", X, MODE, category=PADDLE_MORE), "remark-paddle-only"),
        (page("*size", "shape", ("*size", "shape", "形状。"), category=USAGE), "remark-convert"),
        (page("dim=1", "axis=0", DIM, category=DEFAULTS), "default-value"),
        (page("dim=1", "axis", DIM, category=DEFAULTS), "default-value"),
        (page("p=1", "q=2", ("p", "q", "PyTorch 默认为 3，Paddle 需设置为 3。"), category=DEFAULTS), "default-value"),
        (page("dim", "axis", DIM, category=RETURN), "return-value"),
        (page("input", "x", X, summary=SUMMARIES[TORCH_MORE]), "summary"),
        (page("input", "x", X, summary="两者功能基本一致，仅参数名不一致，具体如下："), "summary"),
        (page("input", "x", X, summary=""), "summary"),
        (page("dim", "axis=0", ("dim", "axis", "轴，默认为 0，仅参数名不一致。")), "remark-wording"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_one_fault_gives_one_finding(text, convention):
    assert said(text) == [convention]


@pytest.mark.parametrize(
    ("label", "folder", "edition", "expected"),
    [
        ("无参数", "Tensor", None, []),
        ("无参数", "Tensor", "2025", ["category-name"]),
        ("无参数", "invok_only_diff", None, ["category-name"]),
        ("仅 API 调用方式不一致", "Tensor", None, []),
        ("仅 API 调用方式不一致", "Tensor", "2024", ["category-name"]),
        ("仅 API 调用方式不一致", "Tensor", "2025", ["folder"]),
        ("仅 API 调用方式不一致", "invok_only_diff", "2025", []),
        ("API 完全一致", "Tensor", None, ["folder"]),
        ("功能缺失", "Tensor", None, ["convertibility"]),
    ],
)
def test_an_edition_or_its_folder_holds_a_page_to_its_labels(label, folder, edition, expected):
    assert said(f"## [ {label} ]torch.Tensor.t\n", f"api_difference/{folder}/torch.Tensor.t.md", edition) == expected


def test_a_summary_that_follows_a_wrong_label_is_the_fault_of_the_label():
    assert said(page("input, out", "x", X)) == ["category", "param-missing"]
    assert said(page("input, out", "x", X, OUT)) == ["category"]


def test_the_category_is_the_highest_of_the_overloads():
    first = page("input", "x", X, category=TORCH_MORE, summary=SUMMARIES[NAMES])
    second = overload("torch.f(input, out)", "paddle.f(x)", [X, OUT], summary=SUMMARIES[TORCH_MORE])
    assert said(first + second) == []
    assert marked((first + second).replace(f"[ {TORCH_MORE}", f"[ {NAMES}"), "mapping-category") == [NAMES]


def test_one_convention_alone_finds_the_same_and_edited_phrases_reach_the_others():
    text = page("input, out", "x", X, OUT)
    assert said(text, rulebook=Rulebook((RULEBOOK.by_id["mapping-category"],))) == ["category"]
    pairing = replace(RULEBOOK.by_id["mapping-param-pairing"], parameters={"counterparts": {"out": ["mode"]}})
    text = page("input, out", "x, mode=0", X, OUT, MODE)
    assert said(text, rulebook=Rulebook((pairing, RULEBOOK.by_id["mapping-category"]))) == ["param-pairing"]


@pytest.mark.parametrize(
    ("first", "second", "verdict"),
    [
        ("1e-05", "0.00001", Defaults.SAME),
        ("0.3333333333333333", "1./3.", Defaults.SAME),
        ("(-2, -1)", "[- 2, - 1]", Defaults.SAME),
        ("[0, 0]", "0", Defaults.SAME),
        ("torch.float16", "'float16'", Defaults.SAME),
        ("1", "True", Defaults.SAME),
        ("torch.bfloat16", "'float16'", Defaults.DIFFERENT),
        ("False", "True", Defaults.DIFFERENT),
        ("None", "'backward'", Defaults.UNSURE),
        ("<RedOpType.SUM: 0>", "ReduceOp.SUM", Defaults.UNSURE),
        ("1/0", "2", Defaults.UNSURE),
    ],
)
def test_defaults_are_compared_by_value(first, second, verdict):
    assert compare_values(first, second) is compare_values(second, first) is verdict


SOUND = page("input, dim, out", "x, axis, mode=0", X, DIM, OUT, MODE, category=TORCH_MORE)


@settings(max_examples=24)
@given(st.permutations([X, DIM, OUT, MODE]))
def test_the_order_fix_sorts_the_rows_and_loses_none(rows):
    text = page("input, dim, out", "x, axis, mode=0", *rows, category=TORCH_MORE)
    mended = fixed(text, "mapping-param-order")
    assert said(mended) == []
    assert sorted(mended.split("\n")) == sorted(SOUND.split("\n"))


@given(st.sampled_from(["", " ", "   ", "\t", " — ", "/"]), st.sampled_from(["| out | - |", "| - | mode |"]))
def test_the_dash_fix_is_safe_and_final(blank, cells):
    text = SOUND.replace(cells, cells.replace(" - ", blank))
    assert said(text) == ["table-dash"]
    mended = fixed(text, "mapping-table-dash", safe_only=True)
    assert (said(mended), mended.replace(" ", "")) == ([], SOUND.replace(" ", ""))


def test_a_blank_that_may_be_an_untyped_name_is_not_filled_unasked():
    (finding,) = findings(page("input, k", "x, n", X, ("k", "", "个数。")), "mapping-table-dash")
    assert not finding.fix.safe


cells = st.sampled_from(
    ["", "-", "x", "input", "name", "self", "dim, out", "*args", "返回值", "运算 Tensor", "SUM", "axis"]
)
remarks = st.sampled_from(["", X[2], OUT[2], MODE[2], FLIPPED[2], "默认值不一致"])
signatures = st.sampled_from(["", "input, dim=1", "x, axis=0, name=None", "*args", "torch.Tensor.f(dim)", "f(a b"])


@settings(max_examples=200)
@given(
    signatures,
    signatures,
    st.lists(st.tuples(cells, cells, remarks), max_size=4),
    st.sampled_from([*SUMMARIES, "参数不一致", "组合替代实现", "API 别名", "别的"]),
    st.sampled_from([None, "2024", "2025"]),
)
def test_no_table_makes_a_check_fail(torch, paddle, rows, category, edition):
    text = page(torch, paddle, *rows, category=category)
    assert validate("", text, RULEBOOK, Surroundings(edition=edition)).errors == ()
