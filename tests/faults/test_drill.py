"""The fault drill in small: each part of the real stack is killed once."""

import shutil

import pytest

from benchmarks.faults import verifying
from benchmarks.faults.answers import NO_CONNECTION, UNAVAILABLE, Answer
from benchmarks.faults.drill import carry_out
from benchmarks.faults.plan import DRAFTS_A_BLOW, LEAST_COMMENTS, Blow, Plan
from benchmarks.faults.report import printed
from benchmarks.faults.striking import Strike
from bootstrap.postgres import find_programs

LEASE_SECONDS = 6
BLOWS = (
    Blow("web"),
    Blow("reviews", one_process=True),
    Blow("redis"),
    Blow("db", seconds_down=LEASE_SECONDS + 1, starts_a_worker=True),
)


@pytest.mark.skipif(not (find_programs() and shutil.which("redis-server")), reason="PostgreSQL or Redis is missing")
def test_nothing_is_lost_or_doubled_when_each_part_is_killed(tmp_path):
    drafts, services = DRAFTS_A_BLOW * len(BLOWS), ("web", "checks", "reviews")
    outcome = carry_out(Plan(1, BLOWS, drafts, LEAST_COMMENTS, services, LEASE_SECONDS, sweep_seconds=1), tmp_path)
    assert outcome.violations == []
    assert [result.status for result in outcome.results.values()] == ["done"] * drafts
    met = {(answer.door, answer.outcome) for answer in outcome.answers}
    assert met >= {("submit", NO_CONNECTION), ("submit", UNAVAILABLE), ("page", UNAVAILABLE), ("validate", UNAVAILABLE)}
    assert outcome.strikes[1].jobs_cut and outcome.ingest_endings[0] == -9
    assert "Validations without Redis" in printed(outcome)


@pytest.mark.parametrize(
    ("service", "began", "outcome", "violations"),
    [
        ("db", 15, UNAVAILABLE, 0),
        ("db", 25, UNAVAILABLE, 1),
        ("db", 15, "unexpected 500", 1),
        ("redis", 15, UNAVAILABLE, 1),
        ("checks", 15, NO_CONNECTION, 1),
    ],
)
def test_a_refusal_is_excused_only_while_its_own_part_is_down(service, began, outcome, violations):
    strike, answer = Strike(Blow(service), killed_at=10, recovered_at=20), Answer("validate", began, began + 1, outcome)
    assert len([*verifying.what_users_got([strike], [answer])]) == violations
