import pytest

from tests.validator.drafts import findings, fixed, mapping_page, marked, overload
from validator.catalogue import shipped_rulebook
from validator.engine import validate
from validator.surroundings import Surroundings

ROW = ("input", "x", "输入的 Tensor，仅参数名不一致。")
PAGE = mapping_page("torch.flipud(input)", "paddle.flipud(x)", [ROW], category="仅参数名不一致")
TITLE = "## [ 仅参数名不一致 ]torch.flipud"
RULE = "-" * 97


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (TITLE, "## torch.flipud"),
        (TITLE, "## [] 仅参数名不一致 torch.flipud"),
        (TITLE, "## torch.flipud [ 仅参数名不一致 ]"),
        (TITLE, "## [ 仅参数名不一致 ]"),
        (TITLE, ""),
        ("### [torch.flipud]()", "### [torch.flipud(input)]()"),
        ("### [torch.flipud]()", "[torch.flipud]()"),
        ("### [paddle.flipud]()", "### paddle.flipud"),
        ("### 参数映射\n", ""),
    ],
)
def test_one_malformed_heading_is_one_finding(old, new):
    page = PAGE.replace(old, new)
    assert len(findings(page, "mapping-title-format", "torch.flipud.md")) == 1
    assert findings(page, "mapping-name-mismatch", "torch.flipud.md") == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (TITLE, TITLE[1:]),
        (TITLE, f"{TITLE}(input)"),
        (TITLE, "## 【仅参数名不一致】torch.flipud"),
        ("参数映射", "参数差异："),
        ("\ntorch.flipud(", "\nflipud("),
        ("\npaddle.flipud(", "\npaddle.flipud_("),
        ("映射\n\n", "映射\n"),
        ("| --- | --- | --- |", "| :-: | --: | :-- |"),
        ("| x |", "| <center>x</center> |"),
        ("```python\ntorch", "```\ntorch"),
    ],
)
def test_a_fix_restores_the_template(old, new):
    page = PAGE.replace(old, new)
    for convention in ("mapping-title-format", "mapping-name-mismatch", "mapping-markdown-layout"):
        page = fixed(page, convention)
    assert page == PAGE


@pytest.mark.parametrize("fragment", [PAGE.partition("\n")[2], PAGE[PAGE.index("| PyTorch") :]])
def test_a_fragment_is_not_blamed_for_missing_headings(fragment):
    assert findings(fragment, "mapping-title-format") == []


def test_the_odd_name_out_is_blamed():
    assert marked(PAGE.replace("]torch.flipud", "]torch.fliplr"), "mapping-name-mismatch") == ["torch.fliplr"]
    (finding,) = findings(PAGE, "mapping-name-mismatch", "torch.fliplr.md")
    assert finding.message.en.startswith("The file is named after torch.fliplr")
    assert findings(PAGE, "mapping-name-mismatch", "my.draft.md") == []


def test_a_misspelt_module_is_only_a_typo():
    page = PAGE.replace("### [torch.", "### [troch.")
    assert (marked(page, "typo"), marked(page, "mapping-name-mismatch")) == (["troch"], [])


@pytest.mark.parametrize(("module", "count"), [("linalg", 1), ("nn.functional", 0)])
def test_a_name_keeps_the_module_that_its_link_shows(module, count):
    link = f"https://pytorch.org/docs/stable/generated/torch.{module}.norm.html"
    page = mapping_page("torch.norm(input)", "paddle.norm(x)", torch_link=link)
    assert len(findings(page, "mapping-name-mismatch")) == count


@pytest.mark.parametrize(
    ("lead", "rule", "edition", "severities"),
    [
        ("有两组重载。", RULE, "2025", []),
        ("有两组重载。", "---", "2025", ["error", "error"]),
        ("有两组签名。", RULE, None, ["note"]),
        ("", "", "2024", []),
    ],
)
def test_overloads_by_edition(lead, rule, edition, severities):
    blocks = "".join(f"{rule}\n\n{overload(f'torch.max({name})', 'paddle.max(x)')}" for name in ("dim", "other"))
    text = f"## [ torch 参数更多 ]torch.max\n\n{lead}\n\n{blocks}"
    report = validate("", text, shipped_rulebook(), Surroundings(edition=edition))
    assert [one.severity for one in report.findings if one.convention == "mapping-overload-layout"] == severities


@pytest.mark.parametrize(("anchor", "count"), [("cast-dtype", 0), ("id12", 0), ("castle", 1), ("abs-name-none", 1)])
def test_a_method_links_to_its_own_anchor(anchor, count):
    link = f"https://www.paddlepaddle.org.cn/documentation/docs/zh/api/paddle/Tensor_cn.html#{anchor}"
    page = mapping_page("torch.Tensor.type(dtype)", "paddle.Tensor.cast(dtype)", paddle_link=link)
    assert len(findings(page, "mapping-link")) == count
