"""The rules of a run, with an engine that answers from a script. tests/jobs/test_drafts.py runs the real one."""

import threading
from dataclasses import replace

import pytest
from django.contrib.auth.models import User

from equivalence.errors import Unavailable
from equivalence.language import Text
from equivalence.pair import Pair
from equivalence.verdict import Kind, Platform, Verdict
from experiments import judging, runners, services
from experiments.models import Result, Run
from experiments.selectors import Outcome, Part, is_current, report
from jobs.execution import run_next
from jobs.models import Job
from jobs.worker import QueueWorker

pytestmark = pytest.mark.django_db

WHY = Text("原因\0", "Any text \0\ud800")
NO_SANDBOX = Text("没有沙箱。", "No sandbox.")
SAME = Verdict(Kind.EQUIVALENT, WHY, ran_on={"torch": Platform("1", "cpu"), "paddle": Platform("1", "cpu")})
ON_CARD = replace(SAME, ran_on={"torch": Platform("1", "gpu", "card"), "paddle": Platform("1", "cpu")})
NEEDS_CARD = Verdict(Kind.INCONCLUSIVE, WHY, needs_gpu=True)
A, B, C = (Pair(name + "\0", name) for name in "abc")


@pytest.fixture
def engine(monkeypatch):
    class Scripted:
        answers, asked, made = [], [], []

        def __init__(self, device, templates):
            self.closed, self.templates = threading.Event(), templates
            self.close = self.closed.set
            self.made.append(self)

        def judge(self, pair):
            self.asked.append((self.made.index(self), pair))
            answer = self.answers.pop(0)
            if isinstance(answer, Exception):
                raise answer
            return answer(self) if callable(answer) else answer

    monkeypatch.setattr(runners, "Runner", Scripted)
    for module in (runners, judging):
        monkeypatch.setattr(module, "unavailable", lambda device: None)
    yield Scripted
    runners.close_all()


def verdicts(experiment):
    return [outcome.verdict for outcome in report(experiment).outcomes.values()]


def gpu_worker_comes_up():
    QueueWorker("card", "gpu", None, when_stuck=None).show_presence()


def test_verdicts_appear_one_by_one_and_a_retry_resumes(engine):
    experiment = services.start([A, B, A, C], "cpu")
    engine.answers += [SAME, RuntimeError(), SAME, SAME]
    run_next("examples")
    job = report(experiment).cpu_job
    assert (verdicts(experiment), job.state, job.steps_done, job.steps) == ([SAME, None, None], "queued", 1, 3)
    run_next("examples")
    assert (verdicts(experiment), report(experiment).cpu_job.state) == ([SAME] * 3, "done")
    assert engine.asked == [(0, A), (0, B), (1, B), (1, C)]


def test_each_run_gets_its_own_copy_of_the_template(engine):
    runners.prepare("cpu")
    services.start([A], "cpu")
    services.start([B], "cpu", low_priority=True)
    engine.answers += [SAME, SAME]
    assert run_next("examples") and run_next("examples")
    assert engine.asked == [(1, A), (2, B)]
    assert all(runner.closed.is_set() for runner in engine.made)
    (templates,) = {runner.templates for runner in engine.made}
    assert templates is not None


def test_a_template_that_died_costs_the_next_draft_nothing(engine):
    runners.prepare("cpu")
    experiment = services.start([A, B], "cpu")
    engine.answers += [Unavailable(NO_SANDBOX), SAME, SAME]
    run_next("examples")
    assert (verdicts(experiment), engine.asked) == ([SAME, SAME], [(1, A), (2, A), (2, B)])


def test_a_sandbox_that_cannot_start_ends_the_run_with_its_reason(engine):
    experiment = services.start([A, B], "cpu")
    engine.answers += [Unavailable(NO_SANDBOX)] * 2
    run_next("examples")
    assert [(one.kind, one.reason) for one in verdicts(experiment)] == [(Kind.INCONCLUSIVE, NO_SANDBOX)] * 2
    assert report(experiment).cpu_job.state == "done"


def test_a_run_ends_at_its_limit_with_the_verdicts_so_far(engine):
    def hang(runner):
        assert runner.closed.wait(60)
        raise Unavailable(NO_SANDBOX)

    experiment = services.start([A, B, C], "cpu")
    engine.answers += [SAME, RuntimeError(), hang]
    run_next("examples")
    Run.objects.update(seconds=services.RUN_SECONDS - 0.2)
    run_next("examples")
    first, *rest = verdicts(experiment)
    assert (first, report(experiment).cpu_job.state) == (SAME, "done")
    assert [(one.kind, "600 seconds" in one.reason.en) for one in rest] == [(Kind.INCONCLUSIVE, True)] * 2


def test_a_long_run_lets_another_user_go_first(engine, monkeypatch):
    monkeypatch.setattr(judging, "TURN_SECONDS", 0)
    for name, pairs in (("many", [A, B]), ("few", [C])):
        services.start(pairs, "cpu", owner_id=User.objects.create(username=name).pk)
    engine.answers += [SAME] * 3
    while run_next("examples"):
        pass
    assert [pair for _, pair in engine.asked] == [A, C, B]


def test_a_job_that_fails_for_good_leaves_its_reason_on_the_pairs_that_are_left(engine):
    experiment = services.start([A, B], "cpu")
    Job.objects.update(attempts=2)
    engine.answers += [SAME, RuntimeError()]
    run_next("examples")
    first, second = verdicts(experiment)
    assert (first, second.kind, second.reason) == (SAME, Kind.INCONCLUSIVE, report(experiment).cpu_job.reason)


@pytest.mark.parametrize(
    ("device", "worker_comes", "on_gpu"),
    [
        ("cpu", "before", []),
        ("gpu", "never", [A, B]),
        ("auto", "never", [B]),
        ("auto", "before", [A, B]),
        ("auto", "meanwhile", [A, B]),
    ],
)
def test_which_pairs_go_to_the_gpu(engine, device, worker_comes, on_gpu):
    if worker_comes == "before":
        gpu_worker_comes_up()
    experiment = services.start([A, B], device)
    if worker_comes == "meanwhile":
        gpu_worker_comes_up()
    engine.answers += [SAME, NEEDS_CARD]
    run_next("examples")
    waiting = {pair: one.gpu.waits_for.en for pair, one in report(experiment).outcomes.items() if one.gpu}
    assert (verdicts(experiment), list(waiting)) == ([SAME, NEEDS_CARD], on_gpu)
    assert all(("GPU worker" in reason) == (worker_comes == "never") for reason in waiting.values())


def test_auto_needs_no_gpu_job_for_decided_pairs(engine):
    experiment = services.start([A], "auto")
    engine.answers.append(SAME)
    run_next("examples")
    assert report(experiment).gpu_job is None


def test_a_cpu_run_is_never_recorded_as_a_gpu_run(engine):
    experiment = services.start([A, B], "gpu")
    engine.answers += [ON_CARD, SAME]
    run_next("gpu")
    real, not_real = (outcome.gpu.verdict for outcome in report(experiment).outcomes.values())
    assert (real, not_real.kind) == (ON_CARD, Kind.INCONCLUSIVE)


def test_a_gpu_job_without_a_card_fails_and_says_so(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    experiment = services.start([A], "gpu")
    run_next("gpu")
    job = report(experiment).gpu_job
    assert (job.state, "no NVIDIA GPU" in job.reason.en) == ("failed", True)


@pytest.mark.parametrize(
    ("cpu", "gpu", "shown"),
    [
        (NEEDS_CARD, ON_CARD, "gpu"),
        (SAME, ON_CARD, "gpu"),
        (SAME, Verdict(Kind.INCONCLUSIVE, WHY), "cpu"),
        (SAME, Verdict(Kind.BROKEN, WHY), "gpu"),
        (Verdict(Kind.DIFFERENT, WHY), ON_CARD, "cpu"),
    ],
)
def test_the_verdict_that_is_shown(cpu, gpu, shown):
    assert Outcome(Part("done", cpu), Part("done", gpu)).verdict is {"cpu": cpu, "gpu": gpu}[shown]


def test_discarding_in_mid_run_leaves_nothing(engine):
    experiment = services.start([A, B], "gpu")
    engine.answers.append(lambda _: services.discard(experiment) or SAME)
    run_next("examples")
    assert ([job.state for job in Job.objects.all()], Result.objects.count()) == (["cancelled"] * 2, 0)
    assert len(engine.asked) == 1


@pytest.mark.parametrize("is_transient", [False, True])
def test_a_result_is_current_for_its_pairs_and_its_engine(engine, is_transient):
    experiment, version = services.start([A], "cpu"), judging.engine_version()
    assert is_current(experiment, [A], "under way")
    engine.answers.append(replace(SAME, is_transient=is_transient))
    run_next("examples")
    assert is_current(experiment, [A], None)
    assert is_current(experiment, [A], version) is not is_transient
    assert not is_current(experiment, [A], "another")
    assert not is_current(experiment, [A, B], None)
