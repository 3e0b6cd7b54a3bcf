import marshal
from collections import Counter
from pathlib import PurePosixPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from validator.files import DiskFiles, MemoryFiles
from validator.neighbours import Neighbours, still_holds
from validator.surroundings import NOWHERE, Surroundings

ROOT = PurePosixPath("/repo/docs")
REFERENCE = {
    "api/paddle/Overview_cn.rst": '" :ref:`paddle.roll <cn_api_paddle_roll>` ", "平移"\n',
    "api/paddle/roll_cn.rst": ".. _cn_api_paddle_roll:\n\n.. _cn_api_paddle_roll_notes:\n",
    "api/paddle/nn/Overview_cn.rst": ":ref:`paddle.nn.functional.glu <cn_api_paddle_nn_functional_glu>`\n",
    "api/paddle/nn/functional/glu_cn.rst": "",
}
GUIDES = {
    "index_cn.rst": "",
    "api_guides/names.rst": ".. _api_guide_Name:\n",
    "dev_guides/index_cn.rst": "目录\n====\n",
    "dev_guides/a.md": "<!-- 草稿 -->\n# 甲规范\n\n调用 `roll`。\n",
    "dev_guides/b.rst": ".. _b:\n\n#####\n乙规范\n#####\n",
    "guides/c.md": "(guide_c)=\n# 丙\n",
}


class CountingFiles(MemoryFiles):
    def __init__(self, texts):
        super().__init__({ROOT / name: text for name, text in texts.items()})
        self.reads = Counter()

    def read(self, path):
        self.reads[path] += 1
        return super().read(path)


def around(page, texts):
    return Neighbours(Surroundings(CountingFiles(texts), ROOT / page))


def test_a_pasted_draft_gets_no_answers():
    neighbours = Neighbours(NOWHERE)
    assert neighbours.defines("cn_api_paddle_roll") is neighbours.sibling_titles() is None
    assert not still_holds(Surroundings(CountingFiles(REFERENCE), ROOT / "api/paddle/a_cn.rst"), neighbours.asked)


@pytest.mark.parametrize(
    ("texts", "label", "answer"),
    [
        (REFERENCE, "cn_api_paddle_nn_functional_GLU", True),
        (REFERENCE, "cn_api_paddle_roll_notes", True),
        (REFERENCE, "cn_api_paddle_rol", False),
        (REFERENCE, "api_guide_Name", None),
        (REFERENCE | GUIDES, "api_guide_Name", True),
        (REFERENCE | GUIDES, "guide_c", True),
        (REFERENCE | GUIDES, "api_guide_Names", False),
        ({"api/paddle/Overview_cn.rst": REFERENCE["api/paddle/Overview_cn.rst"]}, "cn_api_paddle_rol", None),
    ],
)
def test_a_label_is_missing_only_where_its_page_would_be_there(texts, label, answer):
    assert around("api/paddle/new_cn.rst", texts).defines(label) is answer


def test_a_label_found_by_its_path_reads_no_file():
    neighbours = around("guides/c.md", REFERENCE | GUIDES)
    assert neighbours.defines("cn_api_paddle_roll")
    assert not neighbours.tree.files.reads


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("roll", True),
        ("flip", False),
        ("nn.functional.glu", True),
        ("nn.functional.elu", False),
        ("nn.quant.Stub", None),
        ("onnx.export", None),
    ],
)
def test_an_overview_speaks_only_for_the_packages_that_it_lists(name, answer):
    neighbours = around(f"api/paddle/{name.replace('.', '/')}_cn.rst", REFERENCE)
    assert neighbours.overview_lists(f"paddle.{name}", "") is answer


def test_siblings_leave_out_the_draft_and_the_index():
    assert around("dev_guides/new.md", GUIDES).sibling_titles() == ("甲规范", "乙规范")
    assert around("dev_guides/a.md", GUIDES).sibling_titles() == ("乙规范",)
    assert around("dev_guides/new.md", GUIDES).siblings_mentioning("roll") == ("a.md",)


def test_many_pages_read_an_overview_once():
    files = CountingFiles(REFERENCE)
    for name in ("a", "b"):
        Neighbours(Surroundings(files, ROOT / f"api/paddle/{name}_cn.rst")).overview_lists(f"paddle.{name}", "")
    assert list(files.reads.values()) == [1]


def test_stored_answers_hold_until_a_neighbour_changes(tmp_path):
    folder = tmp_path / "api/paddle"
    folder.mkdir(parents=True)
    overview = folder / "Overview_cn.rst"
    overview.write_text(":ref:`paddle.roll <cn_api_paddle_roll>`\n")
    location = PurePosixPath((folder / "flip_cn.rst").as_posix())
    neighbours = Neighbours(Surroundings(DiskFiles(), location))
    assert neighbours.overview_lists("paddle.flip", "cn_api_paddle_flip") is False
    stored = marshal.loads(marshal.dumps(neighbours.asked))
    assert still_holds(Surroundings(DiskFiles(), location), stored)
    overview.write_text(":ref:`cn_api_paddle_flip`\n")
    assert not still_holds(Surroundings(DiskFiles(), location), stored)


@given(st.lists(st.sampled_from([":ref:", "`", "<", ">", "\n", "# ", "===", ".. _", ":", "甲", " "])).map("".join))
def test_any_neighbour_gives_answers_that_hold(text):
    surroundings = Surroundings(CountingFiles(dict.fromkeys(REFERENCE | GUIDES, text)), ROOT / "api/paddle/a_cn.rst")
    neighbours = Neighbours(surroundings)
    neighbours.defines("a"), neighbours.has_page("a__cn.rst"), neighbours.sibling_titles()
    neighbours.overview_lists("paddle.a", "")
    assert len(neighbours.asked) == 4
    assert still_holds(surroundings, neighbours.asked)
