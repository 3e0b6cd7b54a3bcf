import pytest

from tests.validator.drafts import api_page, findings, fixed, marked
from validator.catalogue import shipped_rulebook
from validator.engine import validate
from validator.examples import validate_example
from validator.rulebook import Rulebook
from validator.surroundings import Surroundings

STOCK = "具体用法请参见 :ref:`api_guide_Name`，一般无需设置，默认值为 None。"


def only(convention):
    return Rulebook((shipped_rulebook().by_id[convention],))


def citing(target):
    return api_page("roll()", rest=f"另见 :ref:`别处 <{target}>`。\n")


def overview(*names):
    rows = "".join(f'    " :ref:`paddle.{name} <cn_api_paddle_{name}>` ", "……"\n' for name in names)
    return f"-- api/paddle/Overview_cn.rst --\n.. csv-table::\n\n{rows}"


@pytest.mark.parametrize(
    ("target", "right"),
    [
        ("_cn_api_paddle_flip", "cn_api_paddle_flip"),
        ("api_paddle_flip", "cn_api_paddle_flip"),
        ("an_api_paddle_flip", "cn_api_paddle_flip"),
        ("paddle.nn.Linear", "cn_api_paddle_nn_Linear"),
        ("cn_api_paddle_transpse", "cn_api_paddle_transpose"),
        ("cn_api_guide_Name", "api_guide_Name"),
    ],
)
def test_a_slip_in_a_target_is_mended(target, right):
    assert fixed(citing(target), "rst-ref-target") == citing(right)


@pytest.mark.parametrize("name", ["brand_new", "sinc2", "nn_Conv4D", "fstack", "transpose__", "NN_linear"])
def test_an_api_that_the_index_lacks_is_not_a_slip(name):
    assert marked(citing(f"cn_api_paddle_{name}"), "rst-ref-target") == []


def test_an_old_label_gets_no_guessed_replacement():
    (finding,) = findings(citing("cn_paddle_nn_functional_loss_l1"), "rst-ref-target")
    assert (finding.severity, finding.fix) == ("note", None)


def test_an_english_page_keeps_its_own_labels():
    assert marked("Roll\n====\n\nSee :ref:`api_paddle_flip`.\n", "rst-ref-target", "roll_en.rst") == []


@pytest.mark.parametrize(
    ("description", "edition", "count"),
    [
        (STOCK.replace("`，", "` ,").replace("默认值为", "默认值："), None, 0),
        ("操作名称，默认值为 None。", None, 0),
        ("操作名称，默认值为 None。", "2024", 1),
        ("该操作的名称，默认值为 None。", None, 1),
        (f"变量的名称，{STOCK}", None, 0),
    ],
)
def test_the_stock_name_item(description, edition, count):
    text = api_page("roll(name=None)", f"**name** (str，可选) - {description}")
    assert len(validate("", text, only("rst-ref-target"), Surroundings(edition=edition)).findings) == count


@pytest.mark.parametrize(
    ("others", "found", "reminded"),
    [("", 0, 0), (overview("tril", "flip"), 1, 0), (overview("tril", "tril_"), 0, 1)],
    ids=["alone", "not listed", "listed in a partial checkout"],
)
def test_a_companion_page_is_missing_only_on_evidence(others, found, reminded):
    report = validate_example("api/paddle/tril_cn.rst", api_page("tril()") + others, only("api-companion-page"))
    assert (len(report.findings), len(report.reminders)) == (found, reminded)


def test_a_misnamed_page_is_not_also_missing_from_the_overview():
    text = api_page("rol()") + overview("roll")
    assert not validate_example("api/paddle/roll_cn.rst", text, only("api-overview-entry")).findings


def test_a_report_carries_what_was_asked_of_the_neighbours():
    report = validate_example(
        "api/paddle/roll_cn.rst", api_page("roll()") + overview("roll"), only("api-overview-entry")
    )
    assert report.consulted == {("overview_lists", "paddle.roll", "cn_api_paddle_roll"): True}


def test_a_function_in_a_table_of_classes():
    rows = "".join(f'    " :ref:`{name} <cn_api_paddle_{name}>` ", "……"\n' for name in ("Mode", "check"))
    text = f'总览\n====\n\n.. csv-table::\n    :header: "类名称", "功能"\n\n{rows}'
    assert marked(text, "api-overview-entry", "api/paddle/Overview_cn.rst") == ["check"]
