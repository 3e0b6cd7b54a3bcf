import json

from conventions.mining import jobs, reading, runs
from conventions.models import Convention, PendingChange, Reading
from jobs import services
from jobs.execution import run_next
from jobs.models import Job, Queue
from reviews.models import Repository
from tests.conventions.mining.sample import ALT_TEXT, CHANGELOG, add_convention, everything, inbox, links, requests
from tests.jobs.live import QUICK, query, working
from tests.reviews.payloads import ingest
from tests.server.processes import run, with_database
from tests.waiting import until


def settle():
    PendingChange.objects.update(settles_at=services.from_now(-1))


def states():
    return list(Job.objects.filter(kind=jobs.KIND).values_list("state", flat=True))


def test_a_burst_of_changes_makes_one_job_once_it_has_settled(db, settings):
    settings.SWEEP_SECONDS = 3600
    for id in (11, 12, 13):
        ingest(*requests(CHANGELOG, id))
        jobs.queue_if_due()
    assert states() == []
    settle()
    jobs.queue_if_due()
    jobs.queue_if_due()
    jobs.mine_soon()
    assert states() == ["queued"]
    run_next(Queue.REVIEWS)
    jobs.queue_if_due()
    assert (states(), list(inbox("candidate").values())) == (["done"], [[11, 12, 13]])


def test_changes_that_never_settle_are_mined_all_the_same(db, settings):
    settings.SWEEP_SECONDS = 3600
    ingest(*requests(CHANGELOG, 11))
    PendingChange.objects.update(noted_at=services.from_now(-jobs.LONGEST_WAIT - 1))
    jobs.queue_if_due()
    assert states() == ["queued"]


def test_edits_of_the_rulebook_and_of_privacy_are_noticed(db):
    ingest(*requests(ALT_TEXT, 1))
    for edit in (
        add_convention,
        lambda: Convention.objects.update(rule_en="Reworded."),
        lambda: Repository.objects.update(is_private=True),
    ):
        jobs.notice_edits()
        runs.mine()
        jobs.notice_edits()
        assert not PendingChange.objects.exists()
        edit()
        jobs.notice_edits()
        assert PendingChange.objects.count() == 1


def test_a_job_gives_way_and_the_next_goes_on(db, monkeypatch):
    monkeypatch.setattr(reading, "BATCH_THREADS", 2)
    monkeypatch.setattr(runs, "TURN_SECONDS", 0)
    add_convention()
    ingest(*everything())
    settle()
    jobs.mine_soon()
    other = services.enqueue("reviews.sync", Queue.REVIEWS, {"sync": 0})
    run_next(Queue.REVIEWS)
    settle()
    jobs.queue_if_due()
    run_next(Queue.REVIEWS)
    assert (Reading.objects.count(), Job.objects.get(pk=other.pk).state, states()) == (2, "done", ["queued"])
    run_next(Queue.REVIEWS)
    assert (Reading.objects.count(), links(), PendingChange.objects.exists()) == (5, [(1, "alt-text")], False)


def test_a_bad_model_fails_the_job_which_is_tried_again_after_a_pause(db, settings, tmp_path):
    settings.EMBEDDING_MODEL = str(tmp_path / "missing")
    ingest(*requests(CHANGELOG, 11))
    jobs.mine_soon()
    run_next(Queue.REVIEWS)
    settle()
    jobs.queue_if_due()
    assert states() == ["failed"]
    assert "PRECEDENT_EMBEDDING_MODEL" in Job.objects.get().reason_zh
    Job.objects.update(ended_at=services.from_now(-jobs.PAUSE_AFTER_FAILURE - 1))
    jobs.queue_if_due()
    assert states() == ["queued"]


def test_a_worker_mines_what_was_ingested_and_the_command_prints_it(tmp_path):
    export = tmp_path / "comments.json"
    export.write_text(json.dumps(everything()))
    assert run(with_database(tmp_path), "ingest", export).returncode == 0
    with working(tmp_path, "--queues", "reviews", **QUICK):
        until(lambda: query(tmp_path, "SELECT 1 FROM jobs_job WHERE kind = ? AND state = 'done'", jobs.KIND))
    assert len(query(tmp_path, "SELECT 1 FROM conventions_proposal")) == 2
    printed = json.loads(run(tmp_path, "mine", "--format", "json").stdout)
    assert (printed["threads_read"], sorted(printed["candidates"][0]["roots"])) == (0, [11, 12, 13])
