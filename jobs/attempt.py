"""What a handler is given: its job, and the only way to write a result."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import transaction

from equivalence.language import Text
from jobs import selectors, services
from jobs.models import Job, State


class LeaseLost(Exception):
    """The job was cancelled, deleted or given to another attempt. Handlers let this pass."""


class JobFailed(Exception):
    """A failure that another attempt would only repeat. Users read the reason."""

    def __init__(self, reason: Text) -> None:
        super().__init__(reason.en)
        self.reason = reason


class Attempt:
    def __init__(self, job: Job) -> None:
        self.job = job
        self._began = time.monotonic()
        self._lock = threading.Lock()
        self._stopped = False
        self._on_stop: list[Callable[[], object]] = []

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction that begins by checking the lease and locking the job. Keep it short."""
        with transaction.atomic():
            if not services.renew(self.job):
                raise LeaseLost
            yield

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """The last write: the job is done if and only if it is committed."""
        with self.writing():
            yield
            services.end(services.held(self.job), self.job, State.DONE)

    def report(self, steps_done: int, steps: int) -> None:
        if not services.held(self.job).update(steps_done=steps_done, steps=steps):
            raise LeaseLost

    def give_way(self, *, after: float) -> None:
        """Go back to the queue if this has run for `after` seconds and someone else waits. For work that can resume."""
        waiting = selectors.due(self.job.queue).filter(low_priority=False).exclude(owner=self.job.owner_id)
        if self.seconds >= after and waiting.exists():
            services.hand_back(services.held(self.job))
            raise LeaseLost

    def on_stop(self, interrupt: Callable[[], object]) -> None:
        """Have `interrupt` called, from another thread, once the lease is lost."""
        with self._lock:
            if not self._stopped:
                self._on_stop.append(interrupt)
                return
        interrupt()

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            interrupts, self._on_stop = self._on_stop, []
        for interrupt in interrupts:
            interrupt()
