from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from threading import Barrier

import pytest
from django.db import connection
from django.utils import timezone

from jobs import recovery, services
from jobs.execution import run_next
from jobs.models import Job, Queue
from reviews.models import Repository, Sync
from reviews.removal import remove_repository
from reviews.sync import job, status
from reviews.sync.schedule import queue_due, schedule, sync_now
from tests.reviews.sync.fixtures import TOKEN, held_by, stored
from tests.reviews.sync.github import Reply

LONG_AGO = timezone.now() - timedelta(days=1)


@pytest.fixture
def repository(db, github, project):
    repository = Repository.objects.create(name=project.name)
    schedule(repository)
    return repository


def work():
    return run_next(Queue.REVIEWS)


def next_turn():
    Sync.objects.update(due_at=LONG_AGO)
    recovery.sweep()


def test_it_is_synced_at_once_and_then_at_each_turn(repository, project, settings):
    assert "none is running" in status.state(repository).en
    assert not sync_now(repository)
    assert work()
    recovery.sweep()
    assert (work(), stored()) == (False, held_by(project))
    assert all(words in status.state(repository).en for words in ("Next sync", "Last synced"))
    project.comment(4)
    next_turn()
    next_turn()
    assert (work(), work(), stored()) == (True, False, held_by(project))
    done = Job.objects.get()
    assert done.steps_done == done.steps > 0
    settings.SYNC_MINUTES = 0
    next_turn()
    assert not work()


def test_a_failure_is_kept_for_the_maintainer_and_tried_at_the_next_turn(repository, github, project, caplog):
    caplog.set_level("DEBUG")
    github.on("", Reply(401, {"message": f"Bad credentials {TOKEN}"}))
    work()
    recovery.sweep()
    assert (work(), "rejects the token" in status.state(repository).en) == (False, True)
    assert TOKEN not in f"{Job.objects.values().get()} {Sync.objects.values().get()} {caplog.text}"
    next_turn()
    work()
    assert (stored(), "failed" in status.state(repository).en) == (held_by(project), False)


@pytest.mark.parametrize("where", ["widgets$", "/pulls/2/reviews"])
def test_a_long_wait_frees_the_worker(repository, github, project, where):
    github.on(where, github.spent(1800))
    assert (work(), work()) == (True, False)
    assert "Waiting for GitHub's rate limit until" in status.state(repository).en
    assert Sync.objects.get().job.run_after > timezone.now() + timedelta(minutes=25)
    Job.objects.update(run_after=None)
    work()
    assert (stored(), Repository.objects.get().github_id) == (held_by(project), 77)
    assert len(github.asked(r"/pulls/comments\?")) == 3


def test_a_long_history_gives_way(repository, project, monkeypatch):
    monkeypatch.setattr(job, "TURN_SECONDS", 0)
    other = services.enqueue("other", Queue.REVIEWS, {})
    work()
    assert len(stored()) == 3
    assert "Estimated finish" in status.state(repository).en
    assert services.claim(Queue.REVIEWS, "another worker") == other
    work()
    assert stored() == held_by(project)


def test_a_failing_step_does_not_use_up_every_turn(repository, github, monkeypatch):
    monkeypatch.setattr(job, "LONGEST_TURN_SECONDS", 0)
    monkeypatch.setattr(job._Worker, "sleep", lambda *_: None)
    github.on("/pulls/4/reviews", Reply(503), forever=True)
    assert not all(work() for _ in range(30))
    assert (len(stored()), "503" in status.state(repository).en) == (15, True)


@pytest.mark.parametrize("change", [remove_repository, lambda repository: schedule(repository, is_scheduled=False)])
def test_a_sync_that_is_no_longer_wanted_ends_quietly(repository, monkeypatch, caplog, change):
    monkeypatch.setattr(job._Worker, "report", lambda _self, progress: progress.done == 1 and change(repository))
    work()
    next_turn()
    assert (Job.objects.get().state, caplog.text) == ("done", "")
    assert (Repository.objects.count(), len(stored())) == ((0, 0) if change is remove_repository else (1, 3))


def test_the_repositorys_bound_holds_until_it_is_widened(repository, project):
    schedule(repository, since=date(2020, 6, 1))
    work()
    assert not stored()
    schedule(repository, since=None)
    work()
    assert stored() == held_by(project)


@pytest.mark.django_db(transaction=connection.vendor == "postgresql")
def test_many_sweepers_queue_it_once():
    Sync.objects.create(repository=Repository.objects.create(name="example/widgets"), is_scheduled=True)
    together = Barrier(4)

    def sweep(_number):
        together.wait()
        queue_due()
        connection.close()

    if connection.vendor == "postgresql":
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(sweep, range(4)))
    else:  # SQLite runs one transaction at a time, and the tests' is in memory.
        queue_due()
        queue_due()
    assert Job.objects.count() == 1


def test_a_sync_that_comes_due_does_not_wait_for_a_long_removal(transactional_db, monkeypatch):
    """It would wait holding the sync's row, which the removal deletes last: a deadlock."""
    repository = Repository.objects.create(name="a/b")
    Sync.objects.create(repository=repository, is_scheduled=True)

    def sweep_elsewhere():
        try:
            connection.cursor().execute("SET lock_timeout = '5s'")
            queue_due()
        finally:
            connection.close()

    def meanwhile(_threads):
        if connection.vendor == "sqlite":  # It has one writer at a time.
            return queue_due()
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(sweep_elsewhere).result()

    monkeypatch.setattr("reviews.removal._delete_in_steps", meanwhile)
    remove_repository(repository)
    assert work()
    assert (Job.objects.get().state, Repository.objects.exists(), Sync.objects.exists()) == ("done", False, False)
