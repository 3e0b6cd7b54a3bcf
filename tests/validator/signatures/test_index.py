from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from validator.rulebook import Rulebook
from validator.signatures.index import SHIPPED, BadIndexError, load_index, serialise
from validator.signatures.model import spelled


def written(folder, records):
    path = folder / "index.tsv"
    path.write_bytes(serialise({"paddle": "9.0"}, records))
    return path


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("torch.add", "input, other, *, alpha=1, out=None"),
        ("torch.Tensor.lgamma", ""),
        ("paddle.Tensor.sinc", "name=None"),
        ("paddle.nn.Linear", "in_features, out_features, weight_attr=None, bias_attr=None, name=None"),
        ("paddle.nn.Linear.sublayers", "include_self=False"),
        ("torch.distributions.normal.Normal.cdf", "value"),
    ],
)
def test_the_shipped_index_knows_functions_classes_and_inherited_methods(name, parameters):
    assert spelled(SHIPPED.find(name).calls[0]) == parameters


def test_the_shipped_index_is_whole_and_names_its_versions():
    assert set(load_index(SHIPPED.path).versions) == {"paddle", "torch"}
    assert SHIPPED.find("paddle.add").aliases == {"input": "x", "other": "y"}


@pytest.mark.parametrize("name", ["", "paddle", "paddle.ad", "paddle.add.x", "zzz", "paddle.add\t", "飞桨", "\ud800"])
def test_a_name_that_is_not_listed_is_unknown(name):
    assert SHIPPED.find(name) is None


@given(st.sets(st.text("ab._", min_size=1, max_size=4)), st.text("ab._", max_size=4))
def test_lookups_agree_with_a_plain_search(tmp_path_factory, names, wanted):
    index = load_index(written(tmp_path_factory.mktemp("index"), {name: {"kind": "function"} for name in names}))
    assert (index.find(wanted) is not None) == (wanted in names)
    assert index.names(wanted) == sorted(name for name in names if name.startswith(wanted))


def test_the_version_of_a_rulebook_covers_its_index(tmp_path):
    rulebook = Rulebook(())
    assert replace(rulebook, signatures=load_index(written(tmp_path, {}))).version != rulebook.version
    assert replace(rulebook, signatures=load_index(SHIPPED.path)).version == rulebook.version


def test_windows_line_ends_change_nothing(tmp_path):
    path = written(tmp_path, {"paddle.f": {"kind": "function"}})
    before = load_index(path).digest
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert load_index(path).digest == before


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: b"", "was not written by"),
        (lambda data: b"\xff\xfe" + data, "was not written by"),
        (lambda data: data.replace(b'signatures": 1', b'signatures": 7'), "has format 7"),
        (lambda data: data[:-5], "is damaged"),
        (lambda data: data[:30], "is damaged"),
        (lambda data: data.replace(b"function", b"fun"), "is damaged"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, damage, cause):
    path = written(tmp_path, {"paddle.f": {"kind": "function"}})
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(BadIndexError, match=cause):
        load_index(path)


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(BadIndexError, match="cannot be read"):
        load_index(tmp_path / "none.tsv")
