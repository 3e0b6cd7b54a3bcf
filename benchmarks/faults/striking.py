"""Catching a part in the middle of its work, killing it, and bringing it back."""

import signal
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from typing import Final, LiteralString

import psutil

from stack import Stack

from . import ingestion, material
from .answers import BROKER_DOWN, OK, Answers
from .database import Database
from .plan import WORKERS, Blow, Plan
from .prober import DOORS
from .users import Submission, Users
from .waiting import until

_LATE_WORKER = "checks-2"
# What it logs as it meets each outage.
_SIGNS = {"db": "Waiting for it", "redis": "Cannot connect to redis"}
# The last table that a submission writes, and the first that a check does.
_SUBMITTING, _CHECKING = "drafts_draft_checks", "drafts_firing"
_UPLOADING: Final = "SELECT worker FROM jobs_job WHERE state = 'running' AND kind = 'reviews.upload'"
_RUNNING_EXAMPLES: Final = "SELECT worker FROM jobs_job WHERE state = 'running' AND queue = 'examples' AND owner_id > 0"


@dataclass
class Strike:
    """The times are on the monotonic clock. `jobs_cut` has the job of each worker that was killed, by its name."""

    blow: Blow
    unfinished_drafts: int = 0
    running_jobs: int = 0
    caught: list[str] = field(default_factory=list)
    jobs_cut: dict[str, int] = field(default_factory=dict)
    killed_at: float = 0
    restarted_at: float = 0
    recovered_at: float = 0
    resumed_at: float = 0


@dataclass
class Striker:
    stack: Stack
    database: Database
    users: Users
    answers: Answers
    command: ingestion.SlowIngestion
    plan: Plan
    # The repository of each upload.
    uploaded: list[str] = field(default_factory=list)

    def strike(self, blow: Blow, drafts: list[Submission]) -> Strike:
        strike = Strike(blow)
        until("`precedent ingest` to be under way", self._command_is_under_way)
        with ExitStack() as holds:
            victim = self._catch(strike, drafts[0], holds)
            strike.unfinished_drafts = self.database.unfinished_drafts()
            strike.running_jobs = len(self.database.running_jobs())
            self.users.submit_meanwhile(*drafts[1:3])
            strike.killed_at = time.monotonic()
            self._kill(blow, victim)
        self.users.submit_meanwhile(*drafts[3:])
        if not blow.one_process:
            self._sit_out(strike)
        strike.restarted_at = time.monotonic()
        self._recover(strike, drafts[-1])
        return strike

    def _command_is_under_way(self) -> bool:
        return self.command.is_running and 0 < self.database.comments_in(ingestion.REPOSITORY) < self.plan.comments

    def _catch(self, strike: Strike, draft: Submission, holds: ExitStack) -> psutil.Process | None:
        """Returns once the work is in flight and, but for an upload beside Redis or PostgreSQL, cannot move on."""
        service, victim = strike.blow.service, None
        if service in ("examples", "reviews"):
            self.users.submit(draft)
            victim = self._freeze_a_run() if service == "examples" else self._freeze_an_upload()
            strike.caught.append("a run of examples" if service == "examples" else "an upload")
        else:
            writer, table = ("checks", _CHECKING) if service == "checks" else ("web", _SUBMITTING)
            holds.enter_context(self.database.holding(table))
            self.users.submit_meanwhile(draft)
            victim = until(f"{writer} to write", lambda: self.database.held_among(self.stack.processes(writer), table))
            strike.caught.append("a check" if service == "checks" else "a submission")
        if service in ("redis", "db"):
            until("an upload to be half stored", self._upload_halfway)
            strike.caught.append("an upload")
        if service in WORKERS:
            doomed = [victim] if strike.blow.one_process else self.stack.processes(service)
            names = set(map(_name_of, doomed))
            strike.jobs_cut = {name: job for name, job in self.database.running_jobs().items() if name in names}
        return victim

    def _freeze_a_run(self) -> psutil.Process:
        return until("a run of examples", lambda: self._frozen("examples", _RUNNING_EXAMPLES))

    def _freeze_an_upload(self) -> psutil.Process:
        return until("an upload", lambda: self._frozen("reviews", _UPLOADING) if self._upload_halfway() else None)

    def _frozen(self, service: str, which_workers: LiteralString) -> psutil.Process | None:
        """A worker that was stopped, and still had its job afterwards."""
        for (name,) in self.database.rows(which_workers):
            for process in self.stack.processes(service):
                if _name_of(process) == name:
                    process.suspend()
                    time.sleep(0.1)  # For a commit that is on its way.
                    if (name,) in self.database.rows(which_workers):
                        return process
                    process.resume()
        return None

    def _upload_halfway(self) -> bool:
        """Sends another if the last one is through."""
        stored = self.database.comments_in(self.uploaded[-1]) if self.uploaded else self.plan.comments
        if stored == self.plan.comments:
            self.uploaded.append(f"drill/upload-{len(self.uploaded) + 1}")
            self.users.upload(material.export(self.plan, self.uploaded[-1]))
        return 0 < stored < self.plan.comments and bool(self.database.rows(_UPLOADING))

    def _kill(self, blow: Blow, victim: psutil.Process | None) -> None:
        if blow.one_process and victim:
            victim.send_signal(signal.SIGKILL)
        else:
            self.stack.kill(blow.service)
        if blow.service == "reviews":
            self.command.kill()
        self.database.close()

    def _sit_out(self, strike: Strike) -> None:
        """For its time, and until the prober has met the outage at every door. Then the service is started."""
        blow = strike.blow
        since = time.monotonic()
        if blow.starts_a_worker:
            self.stack.start(_LATE_WORKER, wait=False)
        until("each door to be tried", lambda: {door for door, _ in self.answers.since(since)} >= set(DOORS))
        if blow.service == "redis":
            until("/healthz to miss the broker", lambda: ("health", BROKER_DOWN) in self.answers.since(since))
        if blow.starts_a_worker:
            until("the new worker to meet the outage", lambda: _SIGNS[blow.service] in self.stack.log(_LATE_WORKER))
        time.sleep(max(0, strike.killed_at + blow.seconds_down - time.monotonic()))
        self.stack.start(blow.service, wait=False)

    def _recover(self, strike: Strike, last_draft: Submission) -> None:
        """Until every door works; and then until the dead have lost their jobs, and a new draft is done."""
        wanted = {(door, OK) for door in DOORS}
        until("every door to work", lambda: self.answers.since(strike.restarted_at) >= wanted)
        strike.recovered_at = time.monotonic()
        until("the dead to lose their jobs", lambda: not strike.jobs_cut.keys() & self.database.running_jobs().keys())
        self.users.wait_for_answers()
        until("a new draft to be done", lambda: self.database.is_settled(last_draft.id))
        strike.resumed_at = time.monotonic()
        if strike.blow.service != "web":  # Its check costs a start of Python, and the prober has just done the same.
            self.stack.wait_for(strike.blow.service)
        if strike.blow.starts_a_worker:
            self.stack.wait_for(_LATE_WORKER)
            self.stack.stop(_LATE_WORKER)


def _name_of(process: psutil.Process) -> str:
    with suppress(psutil.NoSuchProcess):
        if "precedent.workers.celery_worker" in (words := process.cmdline()):
            return words[-1]
    return ""
