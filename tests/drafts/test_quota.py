from datetime import timedelta

import pytest
from django.db.models import F

from drafts import services
from drafts.models import Draft, Submission
from drafts.quota import QuotaExceeded
from jobs.models import Job
from tests.drafts.fixtures import NEEDS_GPU, PAGE, PAIR, SAME, judge, run_checks


def refusal(action, *arguments):
    jobs = Job.objects.count()
    with pytest.raises(QuotaExceeded) as caught:
        action(*arguments)
    assert Job.objects.count() == jobs
    return caught.value


def test_a_draft_is_in_flight_until_its_cpu_verdicts_are_in(draft, author, person, settings):
    settings.DRAFTS_IN_FLIGHT = 1
    services.run_again(draft)
    assert "unfinished" in str(refusal(services.submit, author, "", PAIR))
    run_checks()
    assert refusal(services.submit, author, "", PAIR).retry_after == 10
    judge(SAME, NEEDS_GPU)
    run_checks()
    second = services.submit(author, "", PAIR)
    refusal(services.run_again, draft)
    services.submit(person("other"), "", PAIR)
    services.cancel(second)
    services.run_again(draft)


def test_every_run_counts_for_a_day_even_if_its_draft_is_deleted(draft, author, settings):
    settings.DRAFT_RUNS_PER_DAY = 3
    Submission.objects.update(at=F("at") - timedelta(hours=20))
    services.run_again(draft)
    services.revise(draft, "", PAIR)
    services.delete(draft)
    assert 3 * 3600 < refusal(services.submit, author, "", PAIR).retry_after <= 4 * 3600
    Submission.objects.update(at=F("at") - timedelta(hours=4))
    services.submit(author, "", PAIR)
    assert Submission.objects.count() == 3


def test_revisions_count_as_stored_and_a_refused_one_changes_nothing(draft, author, settings):
    settings.DRAFTS_STORED = 2
    services.revise(draft, "", PAIR)
    assert refusal(services.revise, draft, "", PAGE).retry_after is None
    refusal(services.submit, author, "", PAGE)
    assert (Draft.objects.get().content, Job.objects.filter(state="queued").count()) == (PAIR, 1)
    services.run_again(draft)
    services.delete(draft)
    services.submit(author, "", PAGE)


def test_zero_lifts_the_limits(draft, author, settings):
    settings.DRAFTS_STORED = settings.DRAFTS_IN_FLIGHT = settings.DRAFT_RUNS_PER_DAY = 0
    services.submit(author, "", PAIR)
    assert author.drafts.count() == 2
