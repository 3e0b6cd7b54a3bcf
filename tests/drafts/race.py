"""Run by test_races.py in a process of its own: the tests' SQLite is in memory, and locks unlike a file."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from unittest.mock import patch

from django.contrib.auth.models import AnonymousUser, User
from django.db import connection
from django.test import override_settings

from drafts import services
from drafts.feedback import Voter
from drafts.models import Draft, PullFetch
from drafts.pulls import asking
from drafts.quota import QuotaExceeded
from experiments.models import Experiment
from jobs import services as jobs
from jobs.attempt import Attempt, LeaseLost
from jobs.execution import run_next
from reviews.pulls.naming import Target
from tests.drafts.fixtures import PAIR, SAME, judge, results_of

REVISIONS = 8


def together(*actions):
    start = threading.Barrier(len(actions))

    def act(action):
        start.wait()
        try:
            action()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(actions)) as pool:
        list(pool.map(act, actions))


def work():
    ran = run_next("checks")
    if job := jobs.claim("examples", "test"):
        with suppress(LeaseLost):
            judge(SAME, attempt=Attempt(job))
    return bool(ran or job)


def ask_for_pull(number):
    with suppress(QuotaExceeded):
        asking.ask(Voter(AnonymousUser(), "192.0.2.1"), Target("example/handbook", number))


def main():
    author = User.objects.create(username="racer")
    revisers_done = []

    def submit():
        with suppress(QuotaExceeded):
            services.submit(author, "", PAIR)

    def revise(name):
        try:
            for number in range(REVISIONS):
                services.revise(author.drafts.earliest("id"), f"{name}{number}.md", PAIR)
                if number % 3 == 0:
                    services.cancel(author.drafts.earliest("id"))
            services.run_again(author.drafts.earliest("id"))
        finally:
            revisers_done.append(name)

    def keep_working():
        while work() or len(revisers_done) < 2:
            pass

    with override_settings(DRAFTS_IN_FLIGHT=3):
        together(*[submit] * 8)
    together(lambda: revise("a"), lambda: revise("b"), keep_working, keep_working)
    while work():
        pass
    with patch.object(asking, "ADDRESS_CHECKS_AN_HOUR", 2):
        together(*[partial(ask_for_pull, 1)] * 4)
        together(*(partial(ask_for_pull, number) for number in range(2, 8)))
    drafts = Draft.objects.order_by("id")
    outcome = {
        "statuses": [results_of(draft).progress.status for draft in drafts],
        "texts": len({drafts[0].path, *drafts[0].earlier.values_list("path", flat=True)}),
        "experiments": Experiment.objects.filter(runs__job__owner=author).count(),
        "fetches": PullFetch.objects.count(),
    }
    print(json.dumps(outcome))
