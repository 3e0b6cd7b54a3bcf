from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from equivalence.language import Text
from jobs import recovery, selectors, services, waking
from jobs.attempt import Attempt, JobFailed, LeaseLost
from jobs.execution import run_next
from jobs.kinds import KINDS, Kind
from jobs.models import Job, Queue, Worker
from jobs.signals import job_ended
from jobs.worker import QueueWorker

pytestmark = pytest.mark.django_db
WHY = Text("<b>原因</b>", "<b>The cause.</b>")


def queued(owner=None, queue=Queue.CHECKS, **options):
    owner_id = owner and User.objects.get_or_create(username=owner)[0].pk
    return services.enqueue("test", queue, {}, owner_id=owner_id, **options)


def now(job):
    return Job.objects.get(pk=job.pk)


def ago():
    return timezone.now() - timedelta(minutes=1)


def present(name, queue=Queue.CHECKS, problem=None):
    worker = QueueWorker(name, queue, problem, when_stuck=None)
    worker.show_presence()
    return worker


@pytest.fixture
def handler(monkeypatch):
    return lambda function: monkeypatch.setitem(KINDS, "test", Kind(function, time_limit=60))


@pytest.fixture
def woken(monkeypatch):
    queues = []
    monkeypatch.setattr(waking, "wake", queues.append)
    return queues


@pytest.fixture
def endings():
    heard = []

    def listen(job, **_signal):
        heard.append((job.pk, job.state))

    job_ended.connect(listen)
    yield heard
    job_ended.disconnect(listen)


def test_a_worker_is_woken_only_after_the_commit(woken, django_capture_on_commit_callbacks):
    present("one")
    with django_capture_on_commit_callbacks(execute=True):
        queued()
        with pytest.raises(ZeroDivisionError), transaction.atomic():
            queued()
            raise ZeroDivisionError
        assert woken == []
    assert (woken, Job.objects.count()) == (["checks"], 1)


def test_users_take_turns_and_low_priority_comes_last():
    last = queued(low_priority=True)
    a1, a2, a3, b1, b2, c1 = (queued(owner) for owner in "aaabbc")
    queued("d", Queue.EXAMPLES)
    queued("d", delay=3600)
    order = []
    while job := services.claim("checks", "one"):
        # SQLite's clock counts milliseconds, and this loop can be faster.
        Job.objects.filter(pk=job.pk).update(started_at=ago() + timedelta(seconds=len(order)))
        order.append(job)
    assert order == [a1, b1, c1, a2, b2, a3, last]


def test_only_the_attempt_with_the_lease_writes(endings):
    job = queued()
    first = Attempt(services.claim("checks", "one"))
    recovery.sweep()
    assert now(job).state == "running"
    Job.objects.update(leased_until=ago())
    recovery.sweep()
    second = Attempt(services.claim("checks", "two"))
    with pytest.raises(LeaseLost), first.finishing():
        User.objects.create(username="first")
    with pytest.raises(LeaseLost):
        first.report(1, 2)
    with second.finishing():
        User.objects.create(username="second")
    assert [user.username for user in User.objects.all()] == ["second"]
    assert (now(job).attempts, now(job).reason, endings) == (2, None, [(job.pk, "done")])


def test_an_error_undoes_the_write_is_retried_and_fails_in_the_end(handler, endings, caplog):
    @handler
    def stumble(attempt):
        with attempt.finishing():
            User.objects.create(username="half-done")
            raise KeyError("a secret")

    job = queued()
    assert [run_next("checks") for _ in range(3)] == [True, True, False]
    present("one")
    assert "tried again" in selectors.waits_for(now(job)).en
    Job.objects.update(run_after=ago())
    assert run_next("checks")
    assert (now(job).attempts, endings, User.objects.count()) == (3, [(job.pk, "failed")], 0)
    assert "a secret" in caplog.text
    assert "a secret" not in now(job).reason.en


def test_an_expected_failure_is_not_retried(handler):
    @handler
    def refuse(_attempt):
        raise JobFailed(WHY)

    job = queued()
    run_next("checks")
    assert (now(job).state, now(job).attempts, now(job).reason) == ("failed", 1, WHY)


def test_an_unknown_kind_is_left_for_another_attempt():
    job = queued()
    run_next("checks")
    assert (now(job).state, "kind of job" in now(job).reason.en) == ("queued", True)


def test_a_cancelled_job_ends_once_and_writes_nothing(handler, endings):
    @handler
    def be_cancelled(attempt):
        assert services.cancel(attempt.job)
        with attempt.finishing():
            User.objects.create(username="late")

    running, waiting = queued(), queued()
    run_next("checks")
    assert services.cancel(waiting)
    assert not services.cancel(waiting)
    assert not run_next("checks")
    assert (endings, User.objects.count()) == ([(running.pk, "cancelled"), (waiting.pk, "cancelled")], 0)


def test_a_long_job_gives_way_to_another_user_only():
    job = queued("a")
    attempt = Attempt(services.claim("checks", "one"))
    queued("a")
    queued(low_priority=True)
    attempt.give_way(after=0)
    other = queued("b")
    attempt.give_way(after=3600)
    with pytest.raises(LeaseLost):
        attempt.give_way(after=0)
    assert (now(job).state, now(job).attempts, services.claim("checks", "one")) == ("queued", 0, other)


def test_the_sweep_wakes_idle_workers_and_forgets_absent_ones(woken):
    for name in ("busy", "idle", "absent"):
        present(name)
    Worker.objects.filter(name="absent").update(present_until=ago())
    for queue in (Queue.CHECKS,) * 4 + (Queue.GPU,):
        queued(queue=queue)
    services.claim("checks", "busy")
    recovery.sweep()
    assert (woken, Worker.objects.count()) == (["checks"], 2)


def test_a_queued_job_says_what_it_waits_for():
    job = queued(queue=Queue.GPU)
    present("other")
    assert "GPU worker" in selectors.waits_for(job).en
    worker = present("card", Queue.GPU)
    assert "turn" in selectors.waits_for(job).en
    worker.leave()
    assert "GPU worker" in selectors.waits_for(job).en
    assert selectors.waits_for(services.claim("gpu", "card")) is None


def test_a_worker_that_cannot_do_the_work_leaves_it_to_one_that_can(handler, monkeypatch):
    monkeypatch.setattr("jobs.worker.close_old_connections", lambda: None)
    handler(lambda attempt: None)
    job = queued(queue=Queue.EXAMPLES)
    unable, able = present("unable", Queue.EXAMPLES, WHY), present("able", Queue.EXAMPLES)
    unable.run_what_is_due()
    assert now(job).state == "queued"
    able.leave()
    able.run_what_is_due()
    unable.run_what_is_due()
    assert (now(job).state, now(job).worker) == ("done", "unable")


def test_the_admin_shows_jobs_and_workers_and_changes_nothing(admin_client):
    job = queued("a")
    services.end(Job.objects.all(), job, "failed", WHY)
    present("one", problem=WHY)
    for page in ("job/", f"job/{job.pk}/change/", "worker/"):
        assert "&lt;b&gt;The cause." in admin_client.get(f"/admin/jobs/{page}?lang=en", follow=True).text
    for page in ("add/", f"{job.pk}/change/", f"{job.pk}/delete/"):
        assert admin_client.post(f"/admin/jobs/job/{page}").status_code == 403
