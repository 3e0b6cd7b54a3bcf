"""Drafts through the real command, Celery, both brokers, the sandbox and the frameworks."""

import json
import os
from collections import Counter
from urllib.request import Request

import pytest

from tests.jobs.live import QUICK, query, workers_of, working
from tests.production import Redis
from tests.remote.stage import precedent
from tests.server.processes import fetch, run, serving, with_database
from tests.waiting import are_gone, until

FENCE = """#### {name}：示例

```python
# PyTorch 写法
y = torch.{name}(x)

# Paddle 写法
y = paddle.{paddle}(x)
```
"""
PAGE = "## [ 仅参数名不一致 ]torch.sin\n\n### 转写示例\n\n" + "\n".join(
    [FENCE.format(name="sin", paddle="sin"), FENCE.format(name="cos", paddle="sin")]
)
# Long enough on a warm sandbox to be caught in mid-job.
SLOW_PAGE = PAGE.replace("y = torch.sin(x)", "import time; time.sleep(0.05); y = torch.sin(x)")


class Client:
    def __init__(self, server, token):
        self.server, self.token = server, token

    def call(self, path, body=None):
        headers = {"Authorization": f"Token {self.token}", "Content-Type": "application/json", "Accept-Language": "en"}
        data = None if body is None else json.dumps(body).encode()
        return json.load(fetch(Request(f"{self.server.origin}/api/v1/{path}", data, headers), timeout=60))

    def submit(self, content=PAGE, device="cpu"):
        return self.call("drafts/", {"path": "torch.sin.md", "content": content, "device": device})["id"]

    def finished(self, draft):
        until(lambda: self.call(f"drafts/{draft}/")["status"] in ("done", "failed"))
        return self.call(f"drafts/{draft}/")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return with_database(tmp_path_factory.mktemp("drafts"))


@pytest.fixture(scope="module")
def token(folder):
    return run(folder, "token", "writer").stdout.strip()


def assert_judged(draft):
    assert draft["status"] == "done"
    assert [example["verdict"] for example in draft["examples"]] == ["equivalent", "different"]
    assert Counter(finding["convention"] for finding in draft["findings"])["mapping-example-wrong"] == 1


def last_run(folder):
    drafts_runs = "SELECT * FROM jobs_job WHERE queue = 'examples' AND NOT low_priority ORDER BY id DESC"
    return next(iter(query(folder, drafts_runs)), {"state": None})


class TestWokenByMessages:
    @pytest.fixture(scope="class")
    @staticmethod
    def client(folder, token):
        # With no second sweep, only the broker's messages can move a draft along.
        with serving(
            folder, PRECEDENT_SWEEP_SECONDS="3600", PRECEDENT_RATE_LIMIT="0", CUDA_VISIBLE_DEVICES=""
        ) as server:
            until(lambda: len(query(folder, "SELECT * FROM jobs_worker")) == 2)
            yield Client(server, token)
            server.process.terminate()
            server.process.wait()

    def test_a_draft_gets_its_verdicts_while_its_gpu_job_waits(self, client):
        assert "Examples run in a sandbox" in client.server.greeting
        draft = client.finished(client.submit(device="gpu"))
        assert_judged(draft)
        assert "GPU worker" in draft["examples"][0]["gpu"]["waits_for"]
        assert client.server.log.read_text() == ""

    def test_submit_prints_what_the_server_found(self, client, tmp_path, monkeypatch):
        monkeypatch.setenv("PRECEDENT_SERVER", client.server.origin)
        monkeypatch.setenv("PRECEDENT_TOKEN", client.token)
        (page := tmp_path / "torch.sin.md").write_text(PAGE, encoding="utf-8")
        shown = precedent("submit", str(page), "--device", "cpu")
        assert shown.exit_code == 1
        assert "[mapping-example-wrong]" in shown.stdout and "2 examples: 1 equivalent, 1 different" in shown.stdout

    def test_cancelling_kills_the_sandbox_and_not_the_worker(self, client, folder):
        (worker,) = workers_of(client.server.process, "examples")
        client.finished(client.submit())
        template = set(worker.children(recursive=True))
        draft = client.submit(PAGE.replace("y = torch.cos(x)", "import time; time.sleep(3600); y = torch.cos(x)"))
        until(lambda: client.call(f"drafts/{draft}/")["examples"][0]["verdict"])
        sandbox = set(worker.children(recursive=True)) - template
        client.call(f"drafts/{draft}/cancel/", {})
        until(lambda: sandbox and are_gone(sandbox))
        assert [example["verdict"] for example in client.finished(draft)["examples"]] == ["equivalent", None]
        assert (last_run(folder)["state"], workers_of(client.server.process, "examples")) == ("cancelled", [worker])

    def test_a_draft_outlives_its_worker(self, client, folder):
        (worker,) = workers_of(client.server.process, "examples")
        draft = client.submit(SLOW_PAGE)
        until(lambda: last_run(folder)["state"] == "running")
        sandbox = worker.children(recursive=True)
        worker.kill()
        assert_judged(client.finished(draft))
        assert (last_run(folder)["state"], last_run(folder)["attempts"]) == ("done", 2)
        until(lambda: are_gone(sandbox))


@pytest.mark.embedded
class TestOnARedisThatDies:
    @pytest.fixture(scope="class")
    @staticmethod
    def stack(tmp_path_factory):
        folder = tmp_path_factory.mktemp("redis")
        redis = Redis(folder)
        redis.start()
        settings = QUICK | {"REDIS_URL": redis.url, "PRECEDENT_RATE_LIMIT": "0", "PRECEDENT_LEASE_SECONDS": "60"}
        try:
            with (
                serving(folder, "--no-workers", **settings) as server,
                working(folder, "--queues", "checks,examples", **settings),
            ):
                yield folder, redis, Client(server, run(folder, "token", "writer").stdout.strip())
        finally:
            redis.kill()

    def test_the_engine_itself_settles_the_two_disputes(self, stack):
        folder, _, client = stack
        until(lambda: len(query(folder, "SELECT id FROM jobs_job WHERE low_priority AND state = 'done'")) == 2, 180)
        assert workers_of(client.server.process) == []
        assert not (folder / "data/broker.sqlite3").exists()
        first, last = client.call("disputes/dtype-cast-order/")["experiments"]
        assert (first["verdict"], last["verdict"], last["differs_in"]) == ("equivalent", "different", "value")
        assert "x" in last["witness"]["inputs"]
        dropped, assigned, cloned = client.call("disputes/inplace-droppable/")["experiments"]
        assert (dropped["verdict"], assigned["verdict"], cloned["verdict"]) == ("different", "different", "equivalent")

    def test_drafts_outlive_the_broker(self, stack):
        folder, redis, client = stack
        until(lambda: not query(folder, "SELECT id FROM jobs_job WHERE state IN ('queued', 'running')"), 180)
        in_mid_job = client.submit(SLOW_PAGE)
        until(lambda: last_run(folder)["state"] == "running")
        redis.kill()
        sent_meanwhile = client.submit("# 安装\n\n请先安装,再运行示例。\n")
        until(lambda: last_run(folder)["state"] == "done")
        until(lambda: "broker cannot be reached" in client.call(f"drafts/{in_mid_job}/")["waits_for"])
        redis.start()
        assert_judged(client.finished(in_mid_job))
        assert client.finished(sent_meanwhile)["findings"]
        assert {(job["state"], job["attempts"]) for job in query(folder, "SELECT * FROM jobs_job")} == {("done", 1)}


def test_without_a_sandbox_nothing_runs_and_everyone_is_told_why(folder, token, tmp_path):
    trace = tmp_path / "ran"
    page = PAGE.replace("y = torch.sin(x)", f"y = open({os.fspath(trace)!r}, 'w')")
    with serving(folder, PATH="", PRECEDENT_RATE_LIMIT="0") as server:
        client = Client(server, token)
        draft = client.finished(client.submit(page))
        (worker,) = query(folder, "SELECT * FROM jobs_worker WHERE queue = 'examples'")
    reason = worker["problem_en"]
    assert "bubblewrap" in reason.lower() and reason in server.greeting
    assert [(one["verdict"], one["reason"]) for one in draft["examples"]] == [("inconclusive", reason)] * 2
    assert draft["status"] == "done" and not trace.exists()
