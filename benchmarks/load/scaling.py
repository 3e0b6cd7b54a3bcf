"""The jobs a second of two one-slot workers against one, on the same jobs. The machine must be idle."""

import random
import statistics
import time
from argparse import Namespace
from collections.abc import Callable, Sequence
from typing import NamedTuple

from load import records, servers, traffic
from load.traffic import Page
from load.usage import busy_seconds
from validator.conversions import examples_in

TARGET_RATIO = 1.7


class Round(NamedTuple):
    jobs_a_second: float
    busy_cores: float
    workers: int


def run(options: Namespace) -> dict[str, bool]:
    pages = traffic.read_pages(options.folders)
    random.Random(6).shuffle(pages)
    heavy, light = [page for page in pages if page.pairs], [page for page in pages if not page.pairs]
    work = {"examples": (_queue_run, heavy[: options.examples]), "checks": (_queue_check, light[: options.checks])}
    targets = {}
    with servers.database_of_a_stack(
        PRECEDENT_DRAFTS_IN_FLIGHT="0", PRECEDENT_DRAFT_RUNS_PER_DAY="0", PRECEDENT_DRAFTS_STORED="0"
    ) as stack:
        owner = records.account("owner")["id"]
        for queue, (add, chosen) in work.items():
            stack.up(queue)
            ratios = []
            # A shared machine's speed drifts, so one worker and two take turns.
            for _ in range(options.turns):
                alone = _rate(queue, 1, add, chosen, owner)
                stack.start(f"{queue}-2")
                ratios.append(_rate(queue, 2, add, chosen, owner) / alone)
                stack.stop(f"{queue}-2")
            stack.stop(queue)
            print(f"{queue}, two against one:", ", ".join(f"{one:.2f}" for one in ratios))
            ratio = statistics.median(ratios)
            targets[f"two workers do {TARGET_RATIO} times the {queue} of one ({ratio:.2f})"] = ratio >= TARGET_RATIO
        verdicts = records.verdicts()
    return targets | {f"every example is judged ({dict(verdicts)})": not records.unjudged(verdicts)}


def _rate(queue: str, workers: int, add: Callable[[Page, int], None], pages: Sequence[Page], owner: int) -> float:
    _warm_up(add, pages, owner, workers)
    one = _round(add, pages, owner)
    print(f"{queue}, {workers} up: {one.jobs_a_second:.2f} jobs a second, {one.busy_cores:.2f} cores busy")
    return one.jobs_a_second


def _warm_up(add: Callable[[Page, int], None], pages: Sequence[Page], owner: int, workers: int) -> None:
    """Until each worker has finished a job, and so has imported all that it needs."""
    for _ in range(10):
        if _round(add, pages[: max(4, len(pages) // 10)], owner).workers == workers:
            return
    raise SystemExit("A worker takes no jobs.")


def _round(add: Callable[[Page, int], None], pages: Sequence[Page], owner: int) -> Round:
    """All are queued in one commit, and timed on the database's clock from the first start to the last end."""
    from django.db import transaction
    from django.db.models import Count, Max, Min

    from jobs.models import Job, Queue, State

    before = Job.objects.aggregate(last=Max("pk", default=0))["last"]
    with transaction.atomic():
        for page in pages:
            add(page, owner)
    start, busy = time.monotonic(), busy_seconds()
    records.drain()
    cores = (busy_seconds() - busy) / (time.monotonic() - start)
    jobs = Job.objects.filter(pk__gt=before).exclude(queue=Queue.GPU).filter(low_priority=False)
    if jobs.exclude(state=State.DONE).exists():
        raise SystemExit("A job was not done.")
    found = jobs.aggregate(first=Min("started_at"), last=Max("ended_at"), workers=Count("worker", distinct=True))
    return Round(len(pages) / (found["last"] - found["first"]).total_seconds(), cores, found["workers"])


def _queue_run(page: Page, owner: int) -> None:
    from experiments import services

    services.start((pair for one in examples_in(page.path, page.content) for pair in one.pairs), "cpu", owner_id=owner)


def _queue_check(page: Page, owner: int) -> None:
    from django.contrib.auth.models import User

    from drafts import services

    services.submit(User.objects.get(pk=owner), page.path, page.content)
