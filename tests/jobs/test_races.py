"""Racing threads, in a process of their own: the tests' SQLite is in memory, and locks unlike a file."""

import json

from tests.server.processes import run, with_database

RACE = """
import json, threading
from concurrent.futures import ThreadPoolExecutor
from django.contrib.auth.models import User
from django.db import connection
from jobs import recovery, services
from jobs.attempt import Attempt, LeaseLost
from jobs.models import Job
from jobs.signals import job_ended

owners = [User.objects.create(username=name).pk for name in "abc"]
jobs = [services.enqueue("test", "checks", {}, owner_id=owners[n % 3]) for n in range(30)]
claimed, written, ended, together = [], [], [], threading.Barrier(6)
job_ended.connect(lambda job, **_: ended.append(job.pk), weak=False)

def race(number):
    together.wait()
    while job := services.claim("checks", str(number)):
        claimed.append(job)
    together.wait()
    for job in sorted(claimed, key=lambda job: job.pk):
        together.wait()
        if number < 2:
            services.cancel(job)
        elif number < 5:
            try:
                with Attempt(job).finishing():
                    written.append(job.pk)
            except LeaseLost:
                pass
        else:
            recovery.sweep()
    connection.close()

with ThreadPoolExecutor(6) as pool:
    list(pool.map(race, range(6)))
done = [job.pk for job in Job.objects.filter(state="done", kind="test")]
print(json.dumps([sorted(x) for x in ([j.pk for j in jobs], [j.pk for j in claimed], ended, written, done)]))
"""


def test_each_job_is_claimed_once_and_ends_once(tmp_path):
    settings = {"PRECEDENT_LEASE_SECONDS": "600"}
    with_database(tmp_path)
    result = run(tmp_path, "manage", "shell", "--no-imports", "--command", f"exec({RACE!r}, {{}})", **settings)
    assert result.returncode == 0, result.stderr
    queued, claimed, ended, written, done = json.loads(result.stdout)
    assert len(queued) == 30
    assert claimed == ended == queued
    assert written == done
