"""Waiting for what another process or thread does."""

import time

from stack.trees import is_alive


def until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
    return result


def are_gone(processes):
    return not any(map(is_alive, processes))
