"""The drill from start to end: an undisturbed run, the same work under the blows, and the comparison."""

import sys
import time
from contextlib import closing
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path

from stack import Stack

from . import ingestion, material, verifying
from .answers import Answer, Answers
from .database import Database
from .plan import DRAFTS_A_BLOW, Plan
from .prober import probing
from .striking import Strike, Striker
from .users import UNDISTURBED, Submission, Users
from .verifying import Result
from .waiting import NeverHappened, until

_UNDISTURBED_REPOSITORY = "drill/undisturbed"


@dataclass
class Outcome:
    plan: Plan
    sent: list[Submission] = field(default_factory=list)
    # By the drafts' ids.
    results: dict[str, Result] = field(default_factory=dict)
    strikes: list[Strike] = field(default_factory=list)
    answers: list[Answer] = field(default_factory=list)
    uploads: int = 0
    rows_an_ingestion: int = 0
    ingest_endings: list[int] = field(default_factory=list)
    violations: list[str] = field(default_factory=list)
    seconds: float = 0


def carry_out(plan: Plan, folder: Path) -> Outcome:
    began = time.monotonic()
    settings = {
        "PRECEDENT_LEASE_SECONDS": str(plan.lease_seconds),
        "PRECEDENT_SWEEP_SECONDS": str(plan.sweep_seconds),
        # The limiter stays at work, and refuses nobody.
        "PRECEDENT_RATE_LIMIT": "1000000",
        "PRECEDENT_DRAFTS_IN_FLIGHT": "0",
        # So that an upload does not wait for the mining of the last one.
        "REVIEWS_CONCURRENCY": "2",
    }
    _say("Starting the stack")
    with Stack(folder, settings, plan.services) as stack, closing(Database(stack)) as database:
        answers = Answers(stack.origin)
        with Users(stack, answers) as users:
            outcome = _Drill(plan, stack, database, users, answers).run()
    outcome.seconds = time.monotonic() - began
    return outcome


class _Drill:
    def __init__(self, plan: Plan, stack: Stack, database: Database, users: Users, answers: Answers) -> None:
        self.plan, self.stack, self.database, self.users, self.answers = plan, stack, database, users, answers
        sent = [Submission(author, text) for author, text in zip(cycle(users.contributors), material.drafts(plan))]
        self.outcome = Outcome(plan, sent, answers=answers.all)

    def run(self) -> Outcome:
        outcome, users, database = self.outcome, self.users, self.database
        expected, expected_rows = self._undisturbed()
        try:
            repositories = self._under_blows()
        except NeverHappened as error:
            # Most often, something never recovered.
            outcome.violations.append(str(error))
            return outcome
        _say("Comparing")
        outcome.results = {one.id: verifying.result_of(one, users, database) for one in outcome.sent if one.id}
        outcome.rows_an_ingestion = len(expected_rows)
        outcome.violations += [
            *verifying.undisturbed(expected),
            *verifying.drafts(outcome.results, outcome.sent, expected),
            *verifying.nothing_twice(outcome.sent, users, database),
            *verifying.jobs(outcome.strikes, database),
            *verifying.reviews(repositories, expected_rows, database),
            *verifying.what_users_got(outcome.strikes, outcome.answers),
            *verifying.logs({name: self.stack.log(name) for name in self.plan.services}),
        ]
        return outcome

    def _undisturbed(self) -> tuple[dict[material.Text, Result], list[str]]:
        _say("The undisturbed run")
        self.users.upload(material.export(self.plan, _UNDISTURBED_REPOSITORY))
        distinct = {one.text: Submission(UNDISTURBED, one.text) for one in self.outcome.sent}
        for submission in distinct.values():
            self.users.submit(submission)
        self._let_the_jobs_end()
        if self.database.comments_in(_UNDISTURBED_REPOSITORY) != self.plan.comments:
            raise NeverHappened("The undisturbed upload did not store every comment.")
        results = {text: verifying.result_of(one, self.users, self.database) for text, one in distinct.items()}
        return results, self.database.review_rows(_UNDISTURBED_REPOSITORY)

    def _under_blows(self) -> list[str]:
        """Returns the repositories that were ingested."""
        plan, outcome = self.plan, self.outcome
        export = material.export(plan, ingestion.REPOSITORY)
        with ingestion.SlowIngestion(self.stack, export) as command, probing(self.answers, self.users):
            striker = Striker(self.stack, self.database, self.users, self.answers, command, plan)
            for submission in outcome.sent[: plan.backlog]:
                self.users.submit(submission)
            for number, blow in enumerate(plan.blows):
                _say(f"Kill {number + 1} of {len(plan.blows)}: {blow}")
                command.allow(number / len(plan.blows))
                first = plan.backlog + number * DRAFTS_A_BLOW
                outcome.strikes.append(striker.strike(blow, outcome.sent[first : first + DRAFTS_A_BLOW]))
            _say("Waiting for the rest")
            command.finish()
            self._let_the_jobs_end()
        outcome.uploads, outcome.ingest_endings = len(striker.uploaded), command.endings
        return [ingestion.REPOSITORY, *striker.uploaded]

    def _let_the_jobs_end(self) -> None:
        """However long it takes, while they get on."""
        while left := self.database.unfinished_jobs():
            until(f"one of {left} jobs to end", lambda: self.database.unfinished_jobs() != left, every=0.2)


def _say(step: str) -> None:
    print(f"{time.strftime('%X')} {step}", file=sys.stderr)
