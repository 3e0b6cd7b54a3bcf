"""How each state of the parts is judged. test_commands.py runs the command itself."""

import threading

import pytest
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from equivalence.runner import NO_FRAMEWORKS
from equivalence.sandbox import probe
from jobs import services, statistics
from jobs.models import Queue, Worker
from precedent.doctor import examination, examples, stores, workers

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def bare_machine(monkeypatch, tmp_path):
    """As the web container is: no bubblewrap, no frameworks and no card."""
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    monkeypatch.setattr(examples, "missing_sandbox", probe.missing_sandbox.__wrapped__)
    monkeypatch.setattr("equivalence.runner.find_spec", lambda _name: None)


def up(queue, problem="", seconds=3600):
    name = f"worker-{Worker.objects.count()}"
    Worker.objects.create(name=name, queue=queue, problem_en=problem, present_until=services.from_now(seconds))


def findings(*, runs_here=False):
    work = stores.Work(statistics.standings(), statistics.is_unswept())
    return {one.part: one for one in [*workers.examine(work), *examples.examine(work, runs_here=runs_here)]}


def not_ok(**options):
    return {part: finding.status for part, finding in findings(**options).items() if finding.status != "ok"}


def test_a_bare_machine_whose_workers_are_elsewhere_lacks_nothing():
    for queue in (Queue.CHECKS, Queue.EXAMPLES, Queue.REVIEWS):
        up(queue)
    services.enqueue("test", Queue.GPU, {})
    assert not_ok() == {"gpu": "note"}
    assert "Waiting for one: 1 job." in findings()["gpu"].detail
    up(Queue.GPU)
    assert not_ok() == {}


@pytest.mark.parametrize(
    ("problems", "runs_here", "expected"),
    [
        ([], False, {"workers.examples": "broken", "sandbox": "note", "frameworks": "note"}),
        ([], True, {"workers.examples": "broken", "sandbox": "broken", "frameworks": "broken"}),
        ([NO_FRAMEWORKS.en], False, {"workers.examples": "broken", "sandbox": "unknown", "frameworks": "broken"}),
        ([NO_FRAMEWORKS.en], True, {"workers.examples": "broken", "sandbox": "broken", "frameworks": "broken"}),
        ([probe.NO_SECCOMP.en], False, {"workers.examples": "broken", "sandbox": "broken"}),
        (["", probe.NO_SECCOMP.en, NO_FRAMEWORKS.en], False, {"sandbox": "note", "frameworks": "note"}),
    ],
)
def test_examples_are_judged_by_their_workers_or_else_by_this_machine(problems, runs_here, expected):
    for queue in (Queue.CHECKS, Queue.GPU, Queue.REVIEWS):
        up(queue)
    for problem in problems:
        up(Queue.EXAMPLES, problem)
    assert not_ok(runs_here=runs_here) == expected
    assert all(one.remedy for one in findings(runs_here=runs_here).values() if one.status in ("broken", "note"))


def test_a_dead_workers_row_that_nobody_clears_shows_that_nothing_sweeps():
    up(Queue.CHECKS, seconds=-1)
    assert (not_ok()["workers.checks"], not_ok()["sweep"]) == ("broken", "unknown")
    up(Queue.CHECKS, seconds=-3600)
    assert not_ok()["sweep"] == "broken"


def test_a_database_of_an_older_or_newer_version_is_broken():
    recorder = MigrationRecorder(connection)
    assert stores.migrations().status == "ok"
    recorder.record_applied("jobs", "9999_from_the_future")
    assert (stores.migrations().status, "newer version" in stores.migrations().detail) == ("broken", True)
    recorder.record_unapplied("sessions", "0001_initial")
    assert (stores.migrations().status, "lacks 1 migration." in stores.migrations().detail) == ("broken", True)


def test_a_damaged_embedded_broker_is_broken_and_left_as_it_is(settings, tmp_path):
    settings.REDIS_URL, settings.EMBEDDED_BROKER = "", tmp_path / "broker.sqlite3"
    settings.EMBEDDED_BROKER.write_text("Not a database, but long enough to be read as one.")
    assert stores.examine_broker().status == "broken"
    assert settings.EMBEDDED_BROKER.read_text().startswith("Not a database")


def test_parts_that_never_answer_are_given_up_on(monkeypatch):
    never = threading.Event()
    monkeypatch.setattr(examination, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(stores, "examine_database", never.wait)
    monkeypatch.setattr(stores, "examine_broker", never.wait)
    found = examination.examine_parts(set())
    never.set()
    assert [one.part for one in found if "gave no answer" in one.detail] == ["database", "broker"]
    assert found[-1].part == "gpu"
