"""Taking a run's pairs through the engine, from wherever the last attempt stopped."""

import json
import threading
from dataclasses import replace

from equivalence.errors import Unavailable
from equivalence.language import Text
from equivalence.pair import Device
from equivalence.runner import engine_version, unavailable
from equivalence.verdict import Kind, Verdict
from experiments import runners, services
from experiments.models import Result, Run
from jobs.attempt import Attempt, JobFailed

# A longer run lets other users' runs go first, and then resumes.
TURN_SECONDS = 20

_RAN_ON_CPU = Text(
    "两段代码都没有在 GPU 上运行，因此没有 GPU 上的结论。", "Neither half ran on a GPU, so there is no GPU verdict."
)


def judge_remaining(run: Run, attempt: Attempt) -> None:
    _Judging(run, attempt).to_the_end()


class _Judging:
    def __init__(self, run: Run, attempt: Attempt) -> None:
        self.run, self.attempt = run, attempt
        self.device: Device = "gpu" if run.device == "gpu" else "cpu"
        self.total = run.results.count()
        self.remaining = list(run.results.filter(verdict_json=""))

    def to_the_end(self) -> None:
        # A second sandbox is tried, because the template of the first may have been killed as it warmed.
        obstacle = unavailable(self.device) or (self._use_a_sandbox() and self._use_a_sandbox())
        if obstacle and self._seconds_left <= 0:
            self._finish(_out_of_time())
        elif obstacle and self.device == "gpu":
            raise JobFailed(obstacle)
        elif obstacle:
            self._finish(obstacle)

    @property
    def _seconds_left(self) -> float:
        return services.RUN_SECONDS - self.run.seconds - self.attempt.seconds

    def _use_a_sandbox(self) -> Text | None:
        """Finish the job, or say what stopped it."""
        self.attempt.report(self.total - len(self.remaining), self.total)
        if self._seconds_left <= 0:
            return _out_of_time()
        with runners.borrow(self.device) as runner:
            self.attempt.on_stop(runner.close)
            deadline = threading.Timer(self._seconds_left, runner.close)
            deadline.start()
            try:
                while self.remaining:
                    self._store(runner.judge(self.remaining[0].pair))
                    if self.remaining and not self.attempt.job.low_priority:
                        self.attempt.give_way(after=TURN_SECONDS)
            except Unavailable as error:
                return error.reason
            finally:
                deadline.cancel()
            self._finish()
        return None

    def _store(self, verdict: Verdict) -> None:
        devices = {platform.device for platform in verdict.ran_on.values()}
        if self.device == "gpu" and devices == {"cpu"}:
            verdict = replace(_not_judged(_RAN_ON_CPU), ran_on=verdict.ran_on)
        with self.attempt.writing():
            Result.objects.filter(pk=self.remaining[0].pk).update(verdict_json=json.dumps(verdict.to_data()))
            Run.objects.filter(pk=self.run.pk).update(
                engine_version=engine_version(), seconds=self.run.seconds + self.attempt.seconds
            )
            self.attempt.report(self.total - len(self.remaining) + 1, self.total)
        del self.remaining[0]

    def _finish(self, why_not_the_rest: Text | None = None) -> None:
        with self.attempt.finishing():
            if why_not_the_rest:
                verdict = json.dumps(_not_judged(why_not_the_rest).to_data())
                self.run.results.filter(verdict_json="").update(verdict_json=verdict)
            self.attempt.report(self.total, self.total)
            services.follow_up_on_gpu(self.run)


def _not_judged(reason: Text) -> Verdict:
    return Verdict(Kind.INCONCLUSIVE, reason, is_transient=True)


def _out_of_time() -> Text:
    limit = services.RUN_SECONDS
    return Text(
        f"这批示例用完了共 {limit:g} 秒的运行时间，这一个没有运行完。",
        f"These examples used up their {limit:g} seconds in all before this one was finished.",
    )
