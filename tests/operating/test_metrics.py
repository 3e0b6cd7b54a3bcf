import re
import socket
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

import pytest
from django.db import OperationalError, connection
from django.utils import timezone

from jobs import broker, services
from jobs.models import Job, Queue, State, Worker
from tests.operating.scraping import AS_SCRAPER, TOKEN, samples

pytestmark = pytest.mark.django_db


@pytest.fixture
def scrape(client, settings):
    settings.METRICS_TOKEN = TOKEN

    def once():
        answer = client.get("/metrics", headers=AS_SCRAPER)
        assert (answer.status_code, answer["Content-Type"]) == (200, "text/plain; version=0.0.4; charset=utf-8")
        return samples(answer.text)

    return once


def ago(seconds):
    return timezone.now() - timedelta(seconds=seconds)


def job(queue=Queue.CHECKS, **columns):
    Job.objects.filter(pk=services.enqueue("test", queue, {}).pk).update(**columns)


@pytest.mark.parametrize("sign_in", [False, True])
def test_only_the_scraper_and_maintainers_get_them(client, api_as, person, settings, sign_in):
    def status(header):
        return client.get("/metrics", headers={"Authorization": header}).status_code

    settings.REQUIRE_SIGN_IN = sign_in
    assert [status(""), status("Bearer "), status(f"Bearer {TOKEN}")] == [401] * 3
    settings.METRICS_TOKEN = TOKEN
    assert [status(f"Bearer {TOKEN}"), status(f"Bearer {TOKEN}x"), status("Bearer é"), status(TOKEN)] == [
        200,
        *[401] * 3,
    ]
    assert [api_as(role).get("/metrics").status_code for role in ("author", "maintainer")] == [403, 200]
    client.force_login(person("author"))
    assert status("") == 403
    client.force_login(type(person("author")).objects.get(username="maintainer"))
    assert status("") == 200


def test_the_queues_are_read_from_the_database(scrape):
    job(created_at=ago(9000), run_after=ago(1000))
    job(created_at=ago(500))
    job(created_at=ago(8000), low_priority=True)
    job(created_at=ago(7000), run_after=ago(-1000))
    job(Queue.REVIEWS)
    services.claim(Queue.REVIEWS, "one")
    for name, problem, until in [("able", "", -1000), ("unable", "No sandbox.", -1000), ("gone", "", 1)]:
        Worker.objects.create(name=name, queue=Queue.EXAMPLES, problem_en=problem, present_until=ago(until))
    seen = scrape()
    assert [seen["queue_depth", queue] for queue in Queue.values] == [3, 0, 0, 0]
    assert [seen["running_jobs", queue] for queue in Queue.values] == [0, 0, 0, 1]
    assert [seen["oldest_job_age_seconds", queue] // 1000 for queue in Queue.values] == [1, 0, 0, 0]
    assert [seen["workers", "examples"], seen["unable_workers", "examples"], seen["workers", "checks"]] == [1, 1, 0]
    assert seen["database_up",] == seen["broker_up",] == 1


def test_jobs_that_ended_lately_are_told_by_outcome_with_their_times(scrape):
    now = timezone.now()
    for state, *seconds in [(State.DONE, 30, 20, 19), (State.FAILED, 50, 20, 15), (State.DONE, 990, 980, 900)]:
        created, started, ended = (now - timedelta(seconds=one) for one in seconds)
        job(state=state, created_at=created, started_at=started, ended_at=ended)
    services.cancel(services.enqueue("test", Queue.CHECKS, {}))
    seen = scrape()
    assert [seen["recent_jobs", outcome, "checks"] for outcome in ("done", "failed", "cancelled")] == [1, 1, 1]
    assert [seen["recent_job_wait_seconds", "checks", one] for one in ("mean", "max")] == [20, 30]
    assert [seen["recent_job_run_seconds", "checks", one] for one in ("mean", "max")] == [3, 5]


def test_requests_are_counted_under_labels_that_no_client_can_multiply(scrape, client):
    before = scrape()
    for number in range(3):
        client.generic(f"METHOD{number}", f"/api/nothing-{number}/")
        client.get(f"/api/v1/conventions/none-{number}/")
    client.post("/check/", CONTENT_LENGTH=10**9)
    grown = {key: value - before.get(key, 0) for key, value in scrape().items() if value != before.get(key, 0)}
    assert {key[1:]: count for key, count in grown.items() if key[0] == "http_requests_total"} == {
        ("OTHER", "unknown", "404"): 3,
        ("GET", "api:convention", "404"): 3,
        ("POST", "check", "413"): 1,
        ("GET", "metrics", "200"): 1,
    }
    assert grown["http_request_duration_seconds_bucket", "+Inf", "unknown"] == 3


def test_it_answers_without_the_database_and_the_broker(scrape, settings, monkeypatch):
    def refuse(*_query):
        raise OperationalError("the connection is closed")

    with socket.socket() as closed, connection.execute_wrapper(refuse):
        closed.bind(("127.0.0.1", 0))
        settings.REDIS_URL = f"redis://127.0.0.1:{closed.getsockname()[1]}/0"
        monkeypatch.setitem(broker.app.conf, "broker_write_url", settings.REDIS_URL)
        seen = scrape()
    assert (seen["database_up",], seen["broker_up",], ("queue_depth", "checks") in seen) == (0, 0, False)


FORKING = """
import os, sys
from precedent.metrics import sharing
sharing.begin(sys.argv[1])
from precedent.metrics import requests
for _ in range(3):
    sharing.begin(sys.argv[1])
    if not os.fork():
        requests.count("GET", "home", 200, 0.2)
        sharing.end()
        os._exit(0)
    os.wait()
from prometheus_client import generate_latest
print(generate_latest(requests).decode())
sharing.end()
"""


def test_the_counts_of_several_processes_add_up_even_once_they_are_dead(tmp_path):
    seen = samples(subprocess.check_output([sys.executable, "-c", FORKING, tmp_path], encoding="utf-8"))
    assert seen["http_requests_total", "GET", "home", "200"] == 3
    assert [seen["http_request_duration_seconds_bucket", edge, "home"] for edge in ("0.1", "0.25")] == [0, 3]
    assert list(tmp_path.iterdir()) == []


def test_the_manual_names_every_metric_and_no_other(scrape):
    def families(names):
        return {re.sub("_(bucket|count|sum)$", "", name) for name in names}

    job(state=State.DONE, started_at=ago(2), ended_at=ago(1))
    scrape()
    manual = (Path(__file__).parents[2] / "docs" / "operating.md").read_text(encoding="utf-8")
    assert families(re.findall(r"\bprecedent_(\w+)", manual)) == families(key[0] for key in scrape())
