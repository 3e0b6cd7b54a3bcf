"""What is killed, and in which order."""

import random
from dataclasses import dataclass

WORKERS = ("checks", "examples", "reviews")
# One is in flight at the kill, and the others are sent just before or during the outage.
DRAFTS_A_BLOW = 5
# A smaller upload is stored in the request, and not by a job.
LEAST_COMMENTS = 4000


@dataclass(frozen=True)
class Blow:
    """With `one_process`, the service's own supervisor replaces the victim, and `seconds_down` does not apply."""

    service: str
    one_process: bool = False
    seconds_down: float = 0
    # A further worker is started during the outage, and must come up after it.
    starts_a_worker: bool = False

    def __str__(self) -> str:
        return f"{self.service}, one process" if self.one_process else self.service


@dataclass(frozen=True)
class Plan:
    """The drafts that no blow needs are submitted first, so that there is a backlog."""

    seed: int
    blows: tuple[Blow, ...]
    drafts: int
    comments: int
    services: tuple[str, ...] = ("web", "scheduler", *WORKERS)
    lease_seconds: float = 15
    sweep_seconds: float = 2

    @property
    def backlog(self) -> int:
        return self.drafts - DRAFTS_A_BLOW * len(self.blows)


def full_plan(seed: int, drafts: int, rounds: int, comments: int) -> Plan:
    """With the default lease. The first round's outages of PostgreSQL and Redis last longer than that."""
    chance, blows = random.Random(seed), []
    for number in range(rounds):
        is_first = number == 0
        one_round = [
            Blow("web", one_process=True),
            Blow("web", seconds_down=chance.uniform(0, 2)),
            Blow(WORKERS[(number + 1) % 3], one_process=True),
            Blow(WORKERS[(number + 2) % 3], seconds_down=chance.uniform(0, 2)),
            *(
                Blow(service, seconds_down=18 if is_first else chance.uniform(1, 4), starts_a_worker=is_first)
                for service in ("redis", "db")
            ),
        ]
        blows += chance.sample(one_round, len(one_round))
    plan = Plan(seed, tuple(blows), drafts, comments)
    if rounds < 1 or plan.backlog < 0 or comments < LEAST_COMMENTS:
        raise ValueError(f"It takes a round, {6 * DRAFTS_A_BLOW} drafts for each, and {LEAST_COMMENTS} comments.")
    return plan
