"""One user keeps their quota full of drafts with examples. Another's drafts must not wait for them all."""

import random
import threading
from argparse import Namespace
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import cycle

from load import records, servers, traffic
from load.client import Client
from load.records import percentile
from load.traffic import Page

# The most that a flood may add to a draft's time. One with examples waits for the turn of one run, and its last pair.
MOST_ADDED_SECONDS = {"without examples": 2, "with examples": 30}


def run(options: Namespace) -> dict[str, bool]:
    pages = traffic.read_pages(options.folders)
    random.Random(5).shuffle(pages)
    heavy, light = [page for page in pages if page.pairs], [page for page in pages if not page.pairs]
    probes = {"without examples": light[: options.probes], "with examples": heavy[: options.probes]}
    with servers.database_of_a_stack() as stack:
        from jobs.models import UNFINISHED, Job, Queue

        stack.up(*servers.SERVICES)
        flooder, other = records.account("flooder"), records.account("other")
        client = Client(stack.origin, other["token"])
        client.seconds_until_done(heavy[-1])
        records.drain()  # The disputes' experiments, which a first start runs.
        quiet = _times(client, probes)
        with _flooding(Client(stack.origin, flooder["token"]), heavy[::-1]):
            flooded = _times(client, probes)
            theirs = Job.objects.filter(owner=flooder["id"], queue=Queue.EXAMPLES)
            backlog = theirs.filter(state__in=UNFINISHED).count()
        overtakers = max(
            theirs.filter(started_at__gt=job.created_at, started_at__lt=job.started_at).count()
            for job in Job.objects.filter(owner=other["id"], queue=Queue.EXAMPLES)
        )
        drained, verdicts = records.drain(), records.verdicts()
        print(
            f"The flooder had {backlog} runs waiting, which took {drained:.0f} s to drain. Examples: {dict(verdicts)}"
        )
    print(f"\n{'Seconds until done':20}{'quiet: 50%':>12}{'most':>8}{'flood: 50%':>12}{'most':>8}")
    targets = {}
    for sort, limit in MOST_ADDED_SECONDS.items():
        print(
            f"{sort:20}"
            + "".join(f"{percentile(one, 0.5):12.2f}{max(one):8.2f}" for one in (quiet[sort], flooded[sort]))
        )
        added = max(later - first for first, later in zip(quiet[sort], flooded[sort], strict=True))
        targets[f"a draft {sort} takes at most {limit} s longer ({added:.2f})"] = added <= limit
    return targets | {
        f"at most one of the flooder's runs starts while another user's waits ({overtakers})": overtakers <= 1,
        f"the flood lasted to the end ({backlog} runs waiting)": backlog > options.probes,
        f"every example is judged ({records.unjudged(verdicts)} were not)": not records.unjudged(verdicts),
    }


def _times(client: Client, probes: dict[str, list[Page]]) -> dict[str, list[float]]:
    return {sort: [client.seconds_until_done(page) for page in pages] for sort, pages in probes.items()}


@contextmanager
def _flooding(client: Client, pages: Sequence[Page]) -> Iterator[None]:
    """Fills the quota, and then keeps it full."""
    supply, stopping = cycle(pages), threading.Event()

    def fill() -> None:
        while not stopping.is_set() and client.submit(next(supply)):
            pass

    def keep_full() -> None:
        while not stopping.wait(0.5):
            fill()

    fill()
    with ThreadPoolExecutor() as pool:
        topping_up = pool.submit(keep_full)
        try:
            yield
        finally:
            stopping.set()
        topping_up.result()
