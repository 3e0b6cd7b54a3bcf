"""Real Celery workers, with jobs that misbehave on purpose."""

import signal
import sqlite3
from contextlib import ExitStack, closing, contextmanager

import psycopg
import pytest

from equivalence.runner import gpu_present
from jobs.services import MAX_ATTEMPTS
from tests import production
from tests.jobs.live import QUICK, TEST_KINDS, Planted, query, workers_of, working
from tests.server.processes import run, serving, with_database
from tests.waiting import are_gone, until

CHECKS = ("--queues", "checks")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return with_database(tmp_path_factory.mktemp("workers"))


@contextmanager
def holding_the_locks(folder):
    """Meanwhile a worker cannot be stopped holding one."""
    with ExitStack() as locks:
        if production.POSTGRESQL_URL:
            database = locks.enter_context(psycopg.connect(production.services_of(folder)["DATABASE_URL"]))
            database.execute("LOCK TABLE jobs_job IN EXCLUSIVE MODE")
        else:
            for file in ("precedent.sqlite3", "broker.sqlite3"):
                database = locks.enter_context(closing(sqlite3.connect(folder / "data" / file, timeout=20)))
                database.execute("BEGIN EXCLUSIVE")
        yield


class TestOneWorker:
    @pytest.fixture(scope="class")
    @staticmethod
    def worker(folder):
        with working(folder, *CHECKS, **QUICK, **TEST_KINDS) as process:
            yield process

    def test_a_job_whose_message_was_lost_runs(self, folder, worker):
        job = Planted(folder, "test.note")
        assert job.becomes("done")
        assert job.notes == [str(job.id)]

    @pytest.mark.embedded
    def test_the_brokers_file_is_pruned(self, folder, worker):
        assert Planted(folder, "test.note").becomes("done")
        assert query(folder, "SELECT seq FROM sqlite_sequence WHERE name = 'kombu_message'", file="broker.sqlite3")
        until(lambda: not query(folder, "SELECT id FROM kombu_message", file="broker.sqlite3"))

    def test_a_stalled_worker_loses_its_job_and_writes_nothing(self, folder, worker):
        job = Planted(folder, "test.gated")
        until(lambda: job.notes)
        first = job["leased_until"]
        until(lambda: job["leased_until"] > first)
        (stalled,) = workers_of(worker)
        with holding_the_locks(folder):
            stalled.suspend()
            until(lambda: stalled.status() == "stopped")
        assert job.becomes("queued")
        stalled.resume()
        until(lambda: job.notes.count("began") == 2)
        job.open_the_gate()
        assert job.becomes("done")
        assert (job.notes, job["attempts"]) == (["began", "stopped", "began", "finished"], 2)

    def test_low_priority_work_gives_way_at_no_cost(self, folder, worker):
        patient = Planted(folder, "test.gated", low_priority=True)
        until(lambda: patient.notes)
        assert Planted(folder, "test.note").becomes("done")
        patient.open_the_gate()
        assert patient.becomes("done")
        assert (patient.notes, patient["attempts"]) == (["began", "stopped", "began", "finished"], 1)

    @pytest.mark.embedded
    @pytest.mark.parametrize("damage", [lambda file: file.unlink(), lambda file: file.write_text("rubbish\n" * 999)])
    def test_a_lost_broker_file_is_made_anew(self, folder, worker, damage):
        damage(folder / "data/broker.sqlite3")
        assert Planted(folder, "test.note").becomes("done")

    def test_a_job_that_ignores_its_time_limit_costs_the_worker_its_life(self, folder, worker):
        job = Planted(folder, "test.deaf")
        until(lambda: job.notes)
        hung = workers_of(worker)
        assert job.becomes("failed")
        assert "0.5 seconds" in job["reason_en"]
        assert Planted(folder, "test.note").becomes("done")
        assert hung and are_gone(hung)


def test_a_job_that_kills_its_worker_fails_with_a_reason(folder):
    with working(folder, *CHECKS, **QUICK, **TEST_KINDS):
        job = Planted(folder, "test.deadly")
        assert job.becomes("failed")
        assert job.notes == ["began"] * MAX_ATTEMPTS
        assert job["reason_en"].startswith("The worker died") and "3 times" in job["reason_en"]
        assert Planted(folder, "test.note").becomes("done")


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_however_serve_ends_its_workers_hand_their_jobs_back_and_go(folder, stop):
    with serving(folder, **QUICK, **TEST_KINDS, PATH="") as server:
        job, slow = Planted(folder, "test.gated"), Planted(folder, "test.gated", "examples")
        until(lambda: job.notes and slow.notes)  # Neither waits behind the other.
        workers = workers_of(server.process)
        server.process.send_signal(stop)
        server.process.wait()
        assert len(workers) == 3
        assert are_gone(workers) if stop == signal.SIGTERM else until(lambda: are_gone(workers))
    assert (job["state"], job["attempts"], slow["state"], slow["attempts"]) == ("queued", 0, "queued", 0)
    assert query(folder, "SELECT name FROM jobs_worker WHERE present_until > CURRENT_TIMESTAMP") == []
    query(folder, "UPDATE jobs_job SET state = 'cancelled' WHERE state = 'queued'")


def test_concurrency_runs_jobs_side_by_side(folder):
    with working(folder, *CHECKS, "--concurrency", "2", **QUICK, **TEST_KINDS):
        jobs = [Planted(folder, "test.gated") for _ in range(2)]
        until(lambda: all(job.notes for job in jobs))
        assert len({job["worker"] for job in jobs}) == 2


def test_a_queue_that_cannot_be_served_is_refused(folder):
    unknown = run(folder, "worker", "--queues", "checks,mail")
    assert (unknown.returncode, "checks, examples, gpu" in unknown.stderr) == (2, True)
    if not gpu_present():
        refused = run(folder, "worker", "--queues", "gpu")
        assert (refused.returncode, "cannot serve the gpu queue" in refused.stderr) == (2, True)
