"""What users and jobs meet while the database is away. tests/faults/ does the same to real processes."""

import logging
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, nullcontext
from datetime import timedelta
from types import SimpleNamespace

import psycopg
import pytest
from django.contrib.auth.models import User
from django.db import connection, connections, transaction
from django.test import Client
from django.utils import timezone

from api import tokens
from drafts.models import Draft, Submission
from equivalence.language import Text
from jobs import outages, recovery, services, waking
from jobs.kinds import KINDS, Kind
from jobs.models import Job, Queue, Worker
from jobs.worker import QueueWorker

pytestmark = pytest.mark.django_db(transaction=True)
SUBMISSION = {"path": "guide.md", "content": "# Guide\n"}


def driver_error(kind):
    if connection.vendor == "postgresql":
        return {"away": psycopg.errors.AdminShutdown, "bug": psycopg.errors.StatementTooComplex}[kind]("it\nfailed")
    error = sqlite3.OperationalError("it\nfailed")
    error.sqlite_errorname = {"away": "SQLITE_IOERR_READ", "bug": "SQLITE_ERROR"}[kind]
    return error


@contextmanager
def failing(kind="away", *, after=0, times=10**6):
    """Yields the statements that were tried."""
    tried = []

    def execute(run, statement, *rest):
        tried.append(statement)
        if after < len(tried) <= after + times:
            with connection.wrap_database_errors:
                raise driver_error(kind)
        return run(statement, *rest)

    with connection.execute_wrapper(execute):
        yield tried


@pytest.fixture(autouse=True)
def _no_wake_ups(monkeypatch):
    monkeypatch.setattr(waking, "wake", lambda _queue: None)


@pytest.fixture
def maintainer():
    client = Client(raise_request_exception=False, headers={"Accept-Language": "en"})
    client.force_login(User.objects.create_superuser("maintainer"))
    return client


def holder(name):
    key = tokens.issue_to(name)
    return Client(raise_request_exception=False, headers={"Authorization": f"Token {key}"})


@pytest.mark.parametrize("path", ["/drafts/", "/admin/jobs/job/", "/conventions/no-such/", "/api/v1/drafts/"])
def test_whichever_statement_of_a_request_is_the_first_to_fail_the_answer_is_503(maintainer, caplog, path):
    maintainer.get(path)
    with failing(times=0) as statements:
        assert maintainer.get(path).status_code in (200, 404)
    assert statements
    for count in range(len(statements)):
        caplog.clear()
        with failing(after=count):
            response = maintainer.get(path)
        assert (response.status_code, response["Retry-After"]) == (503, "5"), statements[count]
        assert "cannot reach its database" in response.text
        assert ("Refresh" in response) == ("/api/" not in path)
        logged = [(one.getMessage(), one.exc_info) for one in caplog.records if one.levelno >= logging.WARNING]
        assert logged == [("The database is away: it", None)]


def test_a_token_that_cannot_be_looked_up_is_not_called_wrong():
    client = holder("writer")
    with failing():
        refusal = client.get("/api/v1/conventions/?lang=zh")
    assert (refusal.status_code, refusal.json()["code"]) == (503, "database_down")
    assert "连不上数据库" in refusal.json()["detail"]


def test_a_session_that_cannot_be_saved_is_no_bad_request(maintainer, settings):
    settings.SESSION_SAVE_EVERY_REQUEST = True
    with failing(times=0) as statements:
        maintainer.get("/drafts/")
    (saving,) = (place for place, one in enumerate(statements) if one.startswith('UPDATE "django_session"'))
    with failing(after=saving, times=1):
        assert maintainer.get("/drafts/").status_code == 503


def test_a_statement_that_is_at_fault_stays_500_with_its_traceback(maintainer, caplog):
    with failing("bug"):
        assert maintainer.get("/api/v1/drafts/").json()["code"] == "server_error"
    assert any(record.exc_info for record in caplog.records)


def test_health_tells_of_the_broker(client, monkeypatch):
    monkeypatch.setattr(waking, "broker_is_down", SimpleNamespace(is_set=lambda: True, clear=lambda: None))
    response = client.get("/healthz")
    assert (response.status_code, response.json()) == (200, {"status": "ok", "broker": "down"})


def test_a_submission_that_is_repeated_with_its_key_is_stored_once():
    def submit(client, key, **changes):
        response = client.post("/api/v1/drafts/", SUBMISSION | changes, "application/json", HTTP_IDEMPOTENCY_KEY=key)
        assert response.status_code == 202
        return response.json()["id"]

    one, other = holder("one"), holder("other")
    first = submit(one, "a")
    assert submit(one, "a") == first
    assert (Draft.objects.count(), Job.objects.count(), Submission.objects.count()) == (1, 1, 1)
    rest = [submit(one, "b"), submit(other, "a"), submit(one, "a", content="#"), submit(one, ""), submit(one, "")]
    assert len({first, *rest}) == 6


def test_wherever_an_outage_cuts_a_job_off_it_costs_no_attempt(monkeypatch):
    def write(attempt):
        with attempt.finishing():
            User.objects.create(username=f"for {attempt.job.pk}")

    def job_done(**outage):
        job = services.enqueue("test", Queue.CHECKS, {})
        with failing(**outage) as statements:
            QueueWorker("one", Queue.CHECKS, None, when_stuck=None).run_what_is_due()
        job.refresh_from_db()
        assert (job.state, job.attempts, User.objects.filter(username=f"for {job.pk}").count()) == ("done", 1, 1)
        return statements

    monkeypatch.setitem(KINDS, "test", Kind(write, time_limit=60))
    monkeypatch.setattr(outages, "time", SimpleNamespace(sleep=lambda _seconds: None))
    for count in range(len(job_done(times=0))):
        job_done(after=count, times=4)


@pytest.mark.parametrize("outage", ["refusing", "hanging"])
def test_after_an_outage_workers_get_a_whole_lease_to_show_that_they_live(monkeypatch, settings, outage):
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(recovery, "time", clock)
    sweeper, lease = recovery.Sweeper(), settings.LEASE_SECONDS

    def hang(run, *statement):
        clock.now = 100
        return run(*statement)

    def left_at(moment):
        clock.now = moment
        sweeper.sweep()
        return Job.objects.get().state, Worker.objects.count()

    services.enqueue("test", Queue.EXAMPLES, {})
    services.claim("examples", "able")
    QueueWorker("able", Queue.EXAMPLES, None, when_stuck=None).show_presence()
    assert left_at(0) == left_at(50) == ("running", 1)
    Job.objects.update(leased_until=timezone.now() - timedelta(minutes=1))
    Worker.objects.update(present_until=timezone.now() - timedelta(minutes=1))
    if outage == "refusing":
        with failing(), pytest.raises(Exception, match="failed"):
            sweeper.sweep()
    else:
        with connection.execute_wrapper(hang):
            sweeper.sweep()
    assert left_at(100) == left_at(100 + 0.9 * lease) == ("running", 1)
    assert left_at(100 + lease) == ("queued", 0)


def test_a_worker_without_a_sandbox_does_not_take_the_jobs_of_one_that_an_outage_silenced():
    QueueWorker("able", Queue.EXAMPLES, None, when_stuck=None).show_presence()
    Worker.objects.update(present_until=timezone.now() - timedelta(minutes=1))
    services.enqueue("test", Queue.EXAMPLES, {})
    QueueWorker("unable", Queue.EXAMPLES, Text("没有沙箱。", "No sandbox."), when_stuck=None).run_what_is_due()
    assert Job.objects.get().started_at is None


def test_a_worker_that_stalled_in_a_transaction_does_not_hold_up_the_sweep():
    def sweep():
        with closing(connections["default"]) as own:
            own.cursor().execute("SET lock_timeout = '10s'" if own.vendor == "postgresql" else "")
            recovery.sweep()

    for name in ("stalled", "dead"):
        QueueWorker(name, Queue.CHECKS, None, when_stuck=None).show_presence()
        services.enqueue("test", Queue.CHECKS, {})
        services.claim("checks", name)
    Job.objects.update(leased_until=timezone.now() - timedelta(minutes=1))
    Worker.objects.update(present_until=timezone.now() - timedelta(minutes=1))
    # SQLite has one writer at a time, so there a stalled one stops everything.
    with transaction.atomic() if connection.vendor == "postgresql" else nullcontext(), ThreadPoolExecutor() as other:
        assert services.renew(Job.objects.get(worker="stalled"))
        QueueWorker("stalled", Queue.CHECKS, None, when_stuck=None).show_presence()
        other.submit(sweep).result()
    assert dict(Job.objects.values_list("worker", "state")) == {"stalled": "running", "dead": "queued"}
    assert [worker.name for worker in Worker.objects.all()] == ["stalled"]
