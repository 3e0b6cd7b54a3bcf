"""The services of docker-compose.yml, as plain processes on PostgreSQL and Redis. The tests run in order."""

import json
import re
import shutil
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

import httpx
import pytest

from bootstrap import postgres
from stack import Stack, StackError
from tests.waiting import until

PUBLIC_URL = "https://precedent.test"
ENV = {
    # As in an .env from before Redis had a password, and with all that a URL or a shell could misread.
    "POSTGRES_PASSWORD": "p@ss/w:rd #$HOME %41 'q' \"8000\"",
    "PRECEDENT_PUBLIC_URL": PUBLIC_URL,
    "PRECEDENT_TRUSTED_PROXIES": "127.0.0.1",
    "PRECEDENT_WEB_PROCESSES": "2",
}
FROM_THE_PROXY = {"Host": "precedent.test", "X-Forwarded-Proto": "https", "X-Forwarded-For": "192.0.2.7"}
DRAFT = """\
## [ 仅参数名不一致 ]torch.abs

### [torch.abs](https://pytorch.org/docs/stable/generated/torch.abs.html)

```python
torch.abs(input)
```

### 转写示例

```python
# PyTorch 写法
torch.abs(torch.tensor([-1.0, 2.0]))

# Paddle 写法
paddle.abs(paddle.to_tensor([-1.0, 2.0]))
```
"""

needs_every_part = pytest.mark.skipif(
    not (postgres.find_programs() and shutil.which("redis-server") and shutil.which("bwrap"))
    or not (find_spec("torch") and find_spec("paddle")),
    reason="needs PostgreSQL, Redis, bubblewrap and both frameworks",
)
pytestmark = [needs_every_part, pytest.mark.embedded]


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("stack"), ENV, services=["db", "redis"], seccomp=True) as stack:
        yield stack


@pytest.fixture
def web(stack):
    """Each request comes on a connection of its own, and so to any of the processes."""
    stack.up("web")
    headers = FROM_THE_PROXY | {"Connection": "close", "Origin": PUBLIC_URL}
    with httpx.Client(base_url=stack.origin, headers=headers, trust_env=False, timeout=120) as client:
        yield client


@pytest.mark.parametrize(
    ("setting", "cause"), [({}, "run `precedent migrate` first"), ({"PRECEDENT_WEB_THREADS": "0"}, "WEB_THREADS")]
)
def test_web_says_in_one_line_why_it_cannot_start(stack, setting, cause):
    done = stack.run("web", *stack.service("web").command, env=stack.environment("web") | setting, timeout=120)
    [line] = done.stderr.splitlines()
    assert done.returncode == 2 and cause in line


def test_every_service_passes_its_own_health_check(stack):
    stack.up("web", "scheduler", "checks", "reviews", "examples")
    assert all(map(stack.is_healthy, ["db", "redis", "web", "scheduler", "checks", "reviews", "examples"]))
    assert len(stack.processes("scheduler")) == 1
    with pytest.raises(StackError, match="running already"):
        stack.start("web")


def test_redis_wants_its_password(stack):
    stranger = {"PATH": stack.environment("redis")["PATH"]}
    done = stack.run("redis", *stack.service("redis").health_check, env=stranger)
    assert done.returncode != 0 and "NOAUTH" in done.stdout + done.stderr


def test_of_several_who_race_for_the_link_one_becomes_the_maintainer(stack, web):
    [link] = re.findall(rf"{PUBLIC_URL}(/setup/\S+)", stack.log("web"))
    pages = [web.get(link) for _ in range(10)]
    assert {page.status_code for page in pages} == {200}
    csrf = re.search(r"precedent_csrf=(\w+)", pages[0].headers["Set-Cookie"])[1]

    def sign_up(name):
        form = {"username": name, "password1": "a phrase of their own", "password2": "a phrase of their own"}
        return web.post(link, data=form, headers={"Cookie": f"precedent_csrf={csrf}", "X-CSRFToken": csrf})

    with ThreadPoolExecutor(4) as pool:
        answers = sorted(pool.map(sign_up, "abcd"), key=lambda answer: answer.status_code)
    assert [answer.status_code for answer in answers] == [302, 404, 404, 404]
    session = re.search(r"precedent_session=\w+", answers[0].headers["Set-Cookie"])[0]
    assert web.get("/admin/", headers={"Cookie": session}).status_code == 200


def test_a_draft_gets_its_verdict_from_a_confined_worker(stack, web):
    stack.up("checks", "examples")
    worker = stack.processes("examples")[0].pid
    status = dict(line.split(":\t", 1) for line in Path(f"/proc/{worker}/status").read_text().splitlines())
    assert (int(status["CapEff"], 16), status["NoNewPrivs"], status["Seccomp"]) == (0, "1", "2")

    web.headers["Authorization"] = "Token " + stack.run("web", "precedent", "token", "writer").stdout.strip()
    accepted = web.post("/api/v1/drafts/", json={"path": "torch.abs.md", "content": DRAFT})
    assert accepted.status_code == 202

    def ended():
        draft = web.get(f"/api/v1/drafts/{accepted.json()['id']}/").json()
        return draft["status"] in ("done", "failed") and draft

    draft = until(lambda: time.sleep(0.3) or ended(), seconds=300)
    assert [example["verdict"] for example in draft["examples"]] == ["equivalent"], draft


def test_the_profile_refuses_what_it_does_not_name(stack):
    script = "import os; os.getxattr('/', 'user.any')"
    assert "Function not implemented" in stack.run("examples", sys.executable, "-Sc", script).stderr
    assert "Function not implemented" not in stack.run("checks", sys.executable, "-Sc", script).stderr


def test_the_longest_search_fits_in_a_request(web):
    assert web.get("/api/v1/search/", params={"q": "𠀀" * 1000}).status_code == 200
    assert web.get("/", params={"q": "a" * 40_000}).status_code == 414


def test_a_chunked_body_is_read_and_held_to_the_limit(web):
    def validate(*parts):
        return web.post("/api/v1/validate/", content=iter(parts), headers={"Content-Type": "application/json"})

    body = json.dumps({"path": "a.md", "content": "使用Paddle训练。\n"}).encode()
    read = validate(body[:20], body[20:])
    assert read.request.headers["Transfer-Encoding"] == "chunked"
    assert "zh-latin-spacing" in [finding["convention"] for finding in read.json()["findings"]]
    assert validate(body, *[b" " * 2**20] * 16).status_code == 413


def test_the_master_holds_no_connection_that_its_processes_could_share(stack, web):
    master, *forked = stack.processes("web")
    assert len(forked) == 2
    assert not [held for held in master.net_connections() if held.raddr]


def test_all_stop_cleanly_and_a_request_in_hand_is_answered(stack, web):
    stack.up("scheduler", "checks", "reviews", "examples")
    assert {stack.stop(name) for name in ("scheduler", "checks", "reviews", "examples")} == {0}
    body = b'{"path": "a.md", "content": "Text."}'
    headers = FROM_THE_PROXY | {"Content-Type": "application/json", "Content-Length": len(body)}
    lines = ["POST /api/v1/validate/ HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items())]
    with socket.create_connection((web.base_url.host, web.base_url.port)) as client, client.makefile("rb") as answer:
        client.sendall("\r\n".join([*lines, "Expect: 100-continue", "", ""]).encode())
        assert b" 100 " in answer.readline() + answer.readline()
        stack.processes("web")[0].terminate()
        until(lambda: len(stack.processes("web")) == 2)  # The idle process has gone.
        client.sendall(body)
        assert b" 200 " in answer.readline()
    assert stack.stop("web") == 0
