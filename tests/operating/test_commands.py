"""`doctor`, `prune`, the log and the metrics of real processes."""

import json
import socket
from urllib.request import Request

import pytest
import redis

from tests.jobs.live import query, working
from tests.operating.scraping import AS_SCRAPER, TOKEN, samples
from tests.production import Redis
from tests.server.processes import fetch, run, serving, with_database
from tests.waiting import until

EMBEDDED = {"DATABASE_URL": "", "REDIS_URL": ""}


def doctor(folder, **settings):
    done = run(folder, "doctor", "--format", "json", **settings)
    told = json.loads(done.stdout)
    assert (done.returncode, told["ok"]) == (1, False), done.stderr
    return {part["part"]: part for part in reversed(told["parts"])}, done.stdout + done.stderr


@pytest.mark.embedded
def test_doctor_goes_on_after_bad_settings_and_makes_nothing(tmp_path):
    bad = {"PRECEDENT_LEASE_SECONDS": "soon", "PRECEDENT_LOG_LEVLE": "info", "REDIS_URL": "http://:pa55@host"}
    done = run(tmp_path, "doctor", **EMBEDDED | bad)
    lines = [" ".join(line.split()[:3]) for line in done.stdout.splitlines() if not line.startswith(" ")]
    assert lines[:6] == [
        "broken settings REDIS_URL",
        "broken settings PRECEDENT_LEASE_SECONDS",
        "note settings PRECEDENT_LOG_LEVLE",
        "note database SQLite",
        "unknown broker Its",
        "broken workers.checks None",
    ]
    assert [line.split()[1] for line in lines[-3:]] == ["sandbox", "frameworks", "gpu"]
    assert (done.returncode, "pa55" in done.stdout + done.stderr, list(tmp_path.iterdir())) == (1, False, [])


@pytest.mark.embedded
def test_doctor_names_a_dead_database_and_a_wrong_password_without_telling_either(tmp_path):
    (server := Redis(tmp_path)).start()
    try:
        redis.Redis.from_url(server.url).config_set("requirepass", "another")
        with socket.socket() as closed:
            closed.bind(("127.0.0.1", 0))
            place = f"127.0.0.1:{closed.getsockname()[1]}/name"
            urls = {"DATABASE_URL": f"postgres://me:pa55@{place}", "REDIS_URL": server.url.replace("//", "//:pa55@")}
            parts, output = doctor(tmp_path, **urls)
    finally:
        server.kill()
    assert [parts[name]["status"] for name in ("settings", "database", "broker", "workers")] == [
        *("ok", "broken", "broken", "unknown")
    ]
    assert (place in parts["database"]["detail"], "refused" in parts["database"]["detail"]) == (True, True)
    assert ("password" in parts["broker"]["detail"], "pa55" in output) == (True, False)


def test_a_draft_is_followed_from_its_request_to_its_deletion(tmp_path):
    folder = with_database(tmp_path)
    settings = {"PRECEDENT_LOG_FORMAT": "json", "PRECEDENT_LOG_LEVEL": "info", "PRECEDENT_METRICS_TOKEN": TOKEN}
    token = run(folder, "token", "writer").stdout.strip()
    headers = {"Authorization": f"Token {token}", "Content-Type": "application/json", "X-Request-ID": "from-the-proxy"}

    def scrape():
        return samples(fetch(Request(f"{server.origin}/metrics", headers=AS_SCRAPER)).read().decode())

    with serving(folder, "--no-workers", **settings) as server:
        fetch(Request(f"{server.origin}/api/v1/drafts/", b'{"path": "a.md", "content": "Text."}', headers))
        assert (scrape()["queue_depth", "checks"], scrape()["workers", "checks"]) == (1, 0)
        with working(folder, "--queues", "checks", **settings):
            until(lambda: "Attempt ended" in (folder / "worker.txt").read_text())
            seen, (parts, _output) = scrape(), doctor(folder)
    assert [seen["queue_depth", "checks"], seen["workers", "checks"], seen["broker_up",]] == [0, 1, 1]
    assert seen["http_requests_total", "POST", "api:drafts", "202"] == 1
    well = ("settings", "database", "broker", "workers.checks", "sweep")
    assert ({parts[name]["status"] for name in well}, parts["workers.reviews"]["status"]) == ({"ok"}, "broken")
    lines = [json.loads(line) for log in (server.log, folder / "worker.txt") for line in log.read_text().splitlines()]
    its = [line["message"] for line in lines if line.get("request_id") == "from-the-proxy"]
    assert its == ["Request", "Attempt began", "Attempt ended"]

    query(folder, "UPDATE drafts_draft SET submitted_at = '2020-01-01 00:00:00'")
    for options, expected, left in [(["--dry-run"], "drafts: 1 to delete", 1), ([], "drafts: 1 deleted", 0)]:
        assert expected in run(folder, "prune", *options, PRECEDENT_KEEP_DRAFTS_DAYS="30").stdout.splitlines()
        assert len(query(folder, "SELECT id FROM drafts_draft")) == left
