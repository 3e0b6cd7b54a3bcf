"""Real workers and brokers, and a look into the database that they share."""

import json
import os
import sqlite3
import subprocess
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psutil

from tests import production
from tests.server.processes import COMMAND, environment
from tests.waiting import until

HERE = Path(__file__).parent
QUICK = {"PRECEDENT_LEASE_SECONDS": "3", "PRECEDENT_SWEEP_SECONDS": "0.2"}
TEST_KINDS = {"PYTHONPATH": os.pathsep.join([str(HERE / "site"), str(HERE.parents[1])])}


def query(folder, statement, *values, file="precedent.sqlite3"):
    """The statement marks its values with `?`, and must suit both databases."""
    if production.POSTGRESQL_URL:
        url = production.services_of(folder)["DATABASE_URL"]
        return production.execute(url, statement.replace("%", "%%").replace("?", "%s"), values)
    with closing(sqlite3.connect(folder / "data" / file, isolation_level=None, timeout=20)) as database:
        database.row_factory = sqlite3.Row
        return [dict(row) for row in database.execute(statement, values)]


class Planted:
    """A job put straight into the database, as if the message about it had been lost."""

    def __init__(self, folder, kind, queue="checks", low_priority=False):
        self.folder, self.log = folder, folder / f"{time.monotonic_ns()}.log"
        self.log.touch()
        self.id = query(
            folder,
            "INSERT INTO jobs_job (kind, arguments, queue, low_priority, state, steps_done, steps, attempts, worker,"
            " reason_zh, reason_en, created_at) VALUES (?, ?, ?, ?, 'queued', 0, 0, 0, '', '', '',"
            " CURRENT_TIMESTAMP) RETURNING id",
            *(kind, json.dumps({"log": str(self.log)}), queue, low_priority),
        )[0]["id"]

    def __getitem__(self, column):
        return query(self.folder, "SELECT * FROM jobs_job WHERE id = ?", self.id)[0][column]

    @property
    def notes(self):
        return self.log.read_text().split()

    def open_the_gate(self):
        self.log.with_suffix(".open").touch()

    def becomes(self, state):
        until(lambda: self["state"] not in ("queued", "running") or self["state"] == state)
        return self["state"] == state


def workers_of(process, queue=None):
    found = []
    for child in psutil.Process(process.pid).children():
        with suppress(psutil.Error):
            words = child.cmdline()
            if "precedent.workers.celery_worker" in words and queue in (None, words[-2]):
                found.append(child)
    return found


@contextmanager
def working(folder, *arguments, **settings):
    with (
        (folder / "worker.txt").open("a") as log,
        subprocess.Popen(
            [*COMMAND, "worker", *arguments],
            env=environment(folder, **settings),
            stdout=subprocess.PIPE,
            stderr=log,
            encoding="utf-8",
        ) as process,
    ):
        try:
            assert any("Ctrl-C" in line for line in process.stdout), (folder / "worker.txt").read_text()
            yield process
        finally:
            process.terminate()
