"""Kinds of job for the tests. With this folder on PYTHONPATH, real workers know them too."""

import os
import signal
import threading
import time
from pathlib import Path

from jobs.kinds import handles


def note(attempt, word):
    with Path(attempt.job.arguments["log"]).open("a") as log:
        log.write(f"{word}\n")


@handles("test.note", time_limit=60)
def note_once(attempt):
    with attempt.finishing():
        note(attempt, attempt.job.pk)


@handles("test.gated", time_limit=120)
def wait_at_the_gate(attempt):
    stopped = threading.Event()
    attempt.on_stop(stopped.set)
    note(attempt, "began")
    while not Path(attempt.job.arguments["log"]).with_suffix(".open").exists():
        if stopped.wait(0.02):
            note(attempt, "stopped")
            break
    with attempt.finishing():
        note(attempt, "finished")


@handles("test.deadly", time_limit=60)
def kill_the_worker(attempt):
    note(attempt, "began")
    os.kill(os.getpid(), signal.SIGKILL)


@handles("test.deaf", time_limit=0.5)
def ignore_every_stop(attempt):
    note(attempt, "began")
    time.sleep(600)
