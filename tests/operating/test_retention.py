from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.core.exceptions import ImproperlyConfigured
from django.db.models import F
from django.utils import timezone

from drafts import expiry, services
from drafts.models import Draft, EarlierRevision, PullFetch, Submission
from experiments.models import Result
from jobs import recovery, retention, tasks
from jobs import services as jobs
from jobs.models import Job, Queue, State, Worker
from precedent import environment
from reviews.models import Repository, Sync, Upload
from tests.drafts.fixtures import DIFFERENT, PAGE, SAME, finish, results_of, run_checks

pytestmark = pytest.mark.django_db


def days_pass(days):
    gone = timedelta(days=days)
    Draft.objects.update(submitted_at=F("submitted_at") - gone)
    Job.objects.update(**{name: F(name) - gone for name in ("created_at", "started_at", "ended_at")})


def prune():
    return {name: count for name, policy in retention.POLICIES.items() if (count := policy.prune_all())}


def ended(kind="test", queue=Queue.REVIEWS, owner=None, state=State.DONE):
    job = jobs.enqueue(kind, queue, {}, owner_id=owner and owner.pk)
    Job.objects.filter(pk=job.pk).update(state=state, started_at=timezone.now(), ended_at=timezone.now())
    return job


def session(key, days_left):
    Session.objects.create(session_key=key, expire_date=timezone.now() + timedelta(days=days_left))


def test_by_default_only_expired_sessions_go(draft, client, author):
    finish(SAME, SAME)
    ended(), ended()
    days_pass(10_000)
    session("expired", -1)
    client.force_login(author)
    assert prune() == {"sessions": 1}
    page = client.get(draft.get_absolute_url())
    assert (page.status_code, 'id="expiry"' in page.text) == (200, False)


def test_an_old_draft_goes_with_its_revisions_and_code_but_refunds_no_run(draft, settings):
    settings.KEEP_DRAFTS_DAYS = 30
    services.revise(draft, draft.path, PAGE + "\nMore.\n")
    finish(SAME, SAME)
    days_pass(29)
    assert prune() == {}
    days_pass(2)
    assert prune() == {"drafts": 1}
    assert [model.objects.count() for model in (Draft, EarlierRevision, Result, Submission)] == [0, 0, 0, 2]


def test_its_page_says_when_to_whoever_sees_it(draft, client, author, settings):
    settings.KEEP_DRAFTS_DAYS = 30
    services.share(draft)
    notice = f"will be deleted on {draft.submitted_at + timedelta(days=30):%Y-%m-%d}"
    assert notice in client.get(draft.share_path, {"lang": "en"}).text
    client.force_login(author)
    assert notice in client.get(draft.get_absolute_url()).text


def test_work_in_flight_keeps_a_draft_but_a_card_that_nobody_has_does_not(author, settings):
    settings.KEEP_DRAFTS_DAYS = 1
    services.submit(author, "torch.nansum.md", PAGE, "gpu")
    days_pass(2)
    assert prune() == {}
    run_checks()
    assert prune() == {}
    finish(SAME, SAME)
    card = Worker.objects.create(name="card", queue=Queue.GPU, present_until=jobs.from_now(3600))
    assert prune() == {}
    card.delete()
    assert prune() == {"drafts": 1}
    assert Job.objects.get(queue=Queue.GPU).state == State.CANCELLED


def test_a_draft_that_was_run_again_or_deleted_after_it_was_chosen_is_left_alone(draft, settings):
    settings.KEEP_DRAFTS_DAYS = 1
    finish(SAME, SAME)
    days_pass(2)
    expired = expiry.expired_drafts()
    (chosen,) = expired
    services.run_again(draft)
    assert (services.delete_if_among(expired, chosen), Draft.objects.count()) == (False, 1)
    services.delete(draft)
    assert not services.delete_if_among(Draft.objects.all(), chosen)


def test_pruning_jobs_changes_nothing_that_a_draft_shows(draft, author, settings):
    settings.KEEP_JOBS_DAYS = 7
    finish(SAME, SAME)
    replaced = set(Job.objects.values_list("pk", flat=True))
    services.run_again(draft)
    finish(SAME, DIFFERENT)
    services.cancel(cancelled := services.submit(author, "b.md", "Text."))
    services.delete(services.submit(author, "c.md", "Text."))
    days_pass(6)
    assert prune() == {}
    days_pass(2)
    before = [results_of(draft), results_of(cancelled)]
    assert prune() == {"jobs": len(replaced)}
    assert not Job.objects.filter(pk__in=replaced).exists()
    assert [results_of(draft), results_of(cancelled)] == before


def test_a_job_stays_while_anything_points_at_it_or_it_has_not_ended(settings):
    settings.KEEP_JOBS_DAYS = 7
    Upload.objects.create(job=ended(state=State.FAILED))
    Sync.objects.create(repository=Repository.objects.create(name="a/b"), job=ended())
    PullFetch.objects.create(repository="a/b", number=1, job=ended())
    jobs.enqueue("test", Queue.REVIEWS, {})
    ended("the only mining")
    unwanted, _latest = ended(), ended()
    days_pass(8)
    assert prune() == {"jobs": 1}
    assert not Job.objects.filter(pk=unwanted.pk).exists()


def test_pruning_jobs_does_not_change_whose_turn_it_is(person, settings):
    settings.KEEP_JOBS_DAYS = 7
    owners = [person("first"), None, person("third")]
    for owner in owners * 2:
        ended(owner=owner)
    days_pass(8)
    for owner in reversed(owners):
        jobs.enqueue("test", Queue.REVIEWS, {}, owner_id=owner and owner.pk)
    assert prune() == {"jobs": 3}
    assert [jobs.claim(Queue.REVIEWS, "test").owner for _ in owners] == owners


def test_each_sweep_deletes_one_batch_and_then_none_for_an_hour(monkeypatch, caplog):
    def after_a_sweep():
        recovery.sweep()
        return Session.objects.count()

    def fail():
        raise ValueError

    now = [0]
    policies = [retention.Policy("faulty", fail), retention.Policy("sessions", Session.objects.all, batch=2)]
    monkeypatch.setattr(retention, "POLICIES", {policy.name: policy for policy in policies})
    monkeypatch.setattr(tasks, "_rounds", retention.Rounds(lambda: now[0]))
    for key in "abc":
        session(key, -1)
    assert [after_a_sweep() for _ in range(3)] == [1, 0, 0]
    assert caplog.text.count("Pruning faulty failed") == 1
    session("d", -1)
    now[0] = 3599
    assert after_a_sweep() == 1
    now[0] = 3600
    assert after_a_sweep() == 0


@pytest.mark.parametrize("value", ["-1", "1.5", "36501", "for ever"])
def test_a_bad_number_of_days_is_named(monkeypatch, value):
    monkeypatch.setenv("PRECEDENT_KEEP_JOBS_DAYS", value)
    with pytest.raises(ImproperlyConfigured, match=r"^PRECEDENT_KEEP_JOBS_DAYS must be"):
        environment.days("PRECEDENT_KEEP_JOBS_DAYS")
