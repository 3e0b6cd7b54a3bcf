"""What must hold afterwards. Each function yields its violations."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from .answers import BROKER_DOWN, NO_CONNECTION, OK, UNAVAILABLE, Answer
from .database import Database, Row
from .material import Text
from .striking import Strike
from .users import UNDISTURBED, Submission, Users

_EXCUSED_BY = {NO_CONNECTION: "web", UNAVAILABLE: "db", BROKER_DOWN: "redis"}
# A web process learns that Redis is back at its next look.
_BROKER_LAG_SECONDS = 10

_STORED = """
    SELECT report_json, is_settled, ARRAY(
        SELECT j.state FROM drafts_draft_checks c JOIN jobs_job j ON j.id = c.job_id WHERE c.draft_id = d.id
    ), ARRAY(
        SELECT concat(r.device, j.state, pair_json, verdict_json::json ->> 'kind') FROM experiments_result
        JOIN experiments_run r ON r.id = run_id JOIN jobs_job j ON j.id = r.job_id
        WHERE r.experiment_id = d.experiment_id ORDER BY 1
    ) FROM drafts_draft d WHERE id = %s
"""


class Result(NamedTuple):
    """What became of a draft, without its ids and times."""

    status: str | None
    findings: list[Any]
    verdicts: list[dict[str, Any]]
    stored: list[Row]


def result_of(submission: Submission, users: Users, database: Database) -> Result:
    told = users.result(submission)
    kept = ("line", "verdict", "reason", "differs_in", "witness")
    verdicts = [{name: example[name] for name in kept} for example in told.get("examples", ())]
    return Result(told.get("status"), told.get("findings", []), verdicts, database.rows(_STORED, submission.id))


def undisturbed(results: Mapping[Text, Result]) -> Iterator[str]:
    """Or being equal to it would prove nothing."""
    for text, result in results.items():
        wanted = ["equivalent", "different"] if "```" in text.content else []
        if (result.status, [one["verdict"] for one in result.verdicts]) != ("done", wanted) or not result.findings:
            yield f"Undisturbed, {text.path} gave {result[:3]}"


def drafts(results: Mapping[str, Result], sent: Sequence[Submission], expected: Mapping[Text, Result]) -> Iterator[str]:
    for submission in sent:
        if not submission.id:
            yield f"A draft of {submission.author} was never accepted"
            continue
        for name, got, wanted in zip(Result._fields, results[submission.id], expected[submission.text], strict=True):
            if got != wanted:
                yield f"Draft {submission.id} has {name} {got!r:.600}, and undisturbed {wanted!r:.600}"


def nothing_twice(sent: Sequence[Submission], users: Users, database: Database) -> Iterator[str]:
    """Each submission is repeated first, as by a client that never got its answer."""
    for submission in sent:
        if (again := users.post(submission)) is None or again.json().get("id") != submission.id:
            yield f"Sent again with its key, draft {submission.id} got another answer"
    user = database.count("SELECT id FROM auth_user WHERE username = %s", UNDISTURBED)
    stored = sorted(id for (id,) in database.rows("SELECT id::text FROM drafts_draft WHERE author_id <> %s", user))
    if stored != sorted(submission.id for submission in sent):
        yield f"{len(sent)} drafts were sent, and {len(stored)} are stored"
    if (charged := database.count("SELECT count(*) FROM drafts_submission WHERE user_id <> %s", user)) != len(sent):
        yield f"{len(sent)} drafts were sent, and the quotas were charged for {charged}"


def jobs(strikes: Sequence[Strike], database: Database) -> Iterator[str]:
    """Only the death of its own worker may cost a job an attempt."""
    deaths = Counter(job for strike in strikes for job in strike.jobs_cut.values())
    for id, kind, state, attempts, reason in database.rows("SELECT id, kind, state, attempts, reason_en FROM jobs_job"):
        if state == "failed" or attempts > 1 + deaths[id]:
            yield f"Job {id} ({kind}) is {state} after {attempts} attempts and {deaths[id]} kills. {reason}"


def reviews(repositories: Sequence[str], expected: list[str], database: Database) -> Iterator[str]:
    for repository in repositories:
        if (rows := database.review_rows(repository)) != expected:
            odd = min(set(rows) ^ set(expected), default="a row twice")
            yield f"{repository} has {len(rows)} rows, and undisturbed {len(expected)}. One that differs: {odd:.600}"


def during(strike: Strike, answers: Sequence[Answer]) -> list[Answer]:
    return [one for one in answers if one.ended >= strike.killed_at and one.began <= strike.resumed_at]


def what_users_got(strikes: Sequence[Strike], answers: Sequence[Answer]) -> Iterator[str]:
    def is_excused(answer: Answer) -> bool:
        lag = _BROKER_LAG_SECONDS if answer.outcome == BROKER_DOWN else 0
        return any(
            answer.ended >= strike.killed_at and answer.began <= strike.recovered_at + lag
            for strike in strikes
            if strike.blow.service == _EXCUSED_BY.get(answer.outcome)
        )

    wrong = Counter((one.door, one.outcome) for one in answers if one.outcome != OK and not is_excused(one))
    for (door, outcome), count in wrong.items():
        yield f"{count} requests to {door} got: {outcome}"


def logs(texts: Mapping[str, str]) -> Iterator[str]:
    """Celery has a traceback of its own for a message that it could not acknowledge."""
    for service, log in texts.items():
        if count := sum("Traceback" in line and '"logger": "celery.' not in line for line in log.splitlines()):
            yield f"The log of {service} has {count} tracebacks"
