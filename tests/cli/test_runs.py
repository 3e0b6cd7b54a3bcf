"""The cache, several processes, and what a run prints."""

import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

from tests.validator.drafts import api_page
from validator.project import checker, running
from validator.project.plan import Request
from validator.signatures.index import SHIPPED

ROOT = Path(__file__).parents[2]


@pytest.fixture
def examined(monkeypatch):
    """The drafts that were really checked, as opposed to read from the cache."""
    drafts, examine = [], checker.examine_together
    monkeypatch.setattr(checker, "examine_together", lambda some, *rest: drafts.extend(some) or examine(some, *rest))
    return drafts


def test_a_cached_report_is_the_same_and_follows_the_text_and_the_options(project, examined):
    project.write("a.rst", (ROOT / "examples/api-page.rst").read_bytes())
    first = project.report("a.rst")
    assert (project.report("a.rst"), len(examined)) == (first, 1)
    assert (project.report("a.rst", "--no-cache"), len(examined)) == (first, 2)
    assert project.found("a.rst", "--select", "api-label") == [("a.rst", 1, "api-label")]
    project.write("a.rst", "没有问题。")
    assert project.found("a.rst", "--select", "api-label") == []


def test_a_cached_report_follows_the_neighbours(project):
    row = '    " :ref:`paddle.{0} <cn_api_paddle_{0}>` ", "说明"\n'.format
    overview = project.write("api/paddle/Overview_cn.rst", f"paddle\n------\n\n.. csv-table::\n\n{row('drift')}")
    for name in ("glide", "drift"):
        project.write(f"api/paddle/{name}_cn.rst", api_page(f"{name}()"))
    arguments = ("api/paddle/glide_cn.rst", "--select", "api-overview-entry")
    assert len(project.found(*arguments)) == 1
    project.write(overview, overview.read_text("utf-8") + row("glide"))
    assert project.found(*arguments) == []


def test_a_damaged_or_unwritable_cache_only_costs_time(project, monkeypatch):
    project.write("a.md", "共3 层")
    first = project.report("a.md")
    (entry,) = (path for path in Path(os.environ["PRECEDENT_CACHE_DIR"]).rglob("*") if path.is_file())
    entry.write_bytes(entry.read_bytes()[:-9])
    assert project.report("a.md") == first
    monkeypatch.setenv("PRECEDENT_CACHE_DIR", str(entry))
    assert project.report("a.md") == first


@pytest.mark.parametrize("start_method", ["fork", "spawn"])
def test_many_files_in_several_processes_give_what_one_would(project, start_method):
    for number in range(100):
        project.write(f"docs/{number:03}.md", b"\0" if number == 7 else f"共{number} 层")
    script = (
        f"import multiprocessing; multiprocessing.set_start_method({start_method!r})\n"
        "from validator.project import running; running.cores = lambda: 2\n"
        "from precedent.cli import main; main()"
    )
    command = [sys.executable, "-c", script, "check", "docs", "--format", "json", "--lang", "en", "--no-cache"]
    done = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONPATH": str(ROOT)})
    report = json.loads(done.stdout)
    alone = [project.report(f"docs/{number:03}.md")["findings"] for number in range(100)]
    assert report["findings"] == [finding for findings in alone for finding in findings]
    assert ([error["path"] for error in report["errors"]], done.returncode) == (["docs/007.md"], 2)


def test_text_leads_with_errors_across_files(project):
    project.write("a.md", "结果(可为空)。\n\n共3 层。")
    project.write("b.rst", ".. _cn_api_wrong:\n\n.. py:function:: paddle.glide()\n")
    lines = project.check(".", "--select", "zh-*,api-label").stdout.split("\n")
    assert [line.split()[1] for line in lines if line.startswith("./")] == ["error", "warning", "note"]


def test_statistics_count_by_convention(project):
    project.write("a.md", "共3层,很深。\n\n## 第1 章")
    counts = project.report("a.md", "--statistics", "--select", "zh-*")["statistics"]
    assert counts == {
        "zh-latin-spacing": {"error": 0, "warning": 3, "note": 0, "reminder": 0, "fixable": 2},
        "zh-punctuation-fullwidth": {"error": 0, "warning": 1, "note": 0, "reminder": 0, "fixable": 1},
    }
    result = project.check("a.md", "--statistics", "--select", "zh-*")
    assert result.stdout.split("\n")[1].split()[:6] == ["-", "3", "-", "-", "2", "zh-latin-spacing:"]
    assert result.exit_code == 1


def test_a_mistyped_suppression_does_not_hide_what_fix_can_mend(project):
    project.write("a.md", "<!-- precedent: skip-next-line no-such-id -->\n\n结果很好,很深。\n")
    assert "--fix can mend 1 of them." in project.check("a.md", "--select", "zh-*").stdout
    project.check("a.md", "--select", "zh-*", "--fix")
    assert project.report("a.md", "--select", "zh-*")["findings"] == []


def test_fix_is_not_advised_where_it_has_just_failed(project, monkeypatch):
    monkeypatch.setattr("validator.fixing._MAX_PASSES", 0)
    project.write("a.md", "结果很好,很深。\n")
    result = project.check("a.md", "--select", "zh-*", "--fix")
    assert ("do not settle" in result.output, "--fix can mend" in result.output) == (True, False)


def test_a_worker_sends_back_its_results_without_the_signatures(project, monkeypatch):
    project.write("a.md", "共3 层")
    monkeypatch.setitem(running._worker, "checker", checker.Checker(Request()))
    assert SHIPPED.find("paddle.abs") and running._worker["checker"].prepare("a.md")
    assert len(pickle.dumps(running._check_batch(["a.md"]))) < 10_000
