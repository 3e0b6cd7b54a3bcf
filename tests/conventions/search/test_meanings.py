import json
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.conventions.search.entries import convention, ids, ranker
from validator.language import Text


@pytest.mark.skipif(not find_spec("sentence_transformers"), reason="the embeddings extra is not installed")
def test_a_model_finds_by_meaning_and_encodes_each_entry_once(tmp_path):
    done = subprocess.run(
        [sys.executable, "-m", "tests.conventions.search.tiny_search", tmp_path],
        cwd=Path(__file__).parents[3],
        env=os.environ | {"PYTHONUTF8": "1", "HF_HUB_OFFLINE": "1", "PRECEDENT_CACHE_DIR": str(tmp_path / "cache")},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    everything = [["granite", "marsupial", "wombat"], ["a"]]
    assert json.loads(done.stdout) == {
        "without": [[], []],
        "first": everything,
        "again": [[], ["a"]],
        "edited": [["granite", "wombat"], ["b", "a"]],
        "damaged": everything,
    }


def test_a_model_that_cannot_be_used_leaves_words_and_is_reported_once(settings, tmp_path, caplog):
    settings.EMBEDDING_MODEL = str(tmp_path / "missing")
    for id in ("one", "other"):
        rocks = ranker(convention(id, Text("", "granite")))
        assert ids(rocks, "granite") == ids(rocks, "granites") == [id]
    (record,) = caplog.records
    assert "no such folder" in record.getMessage()
