"""One worker process: a Celery consumer that runs one queue's jobs, one at a time."""

import threading
import time
from collections.abc import Callable

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import close_old_connections, connection

from equivalence.language import Text
from jobs import broker, execution, outages, services, waking
from jobs.models import Job, Worker


class QueueWorker:
    def __init__(self, name: str, queue: str, problem: Text | None, when_stuck: Callable[[], object]) -> None:
        self.name, self.queue, self.problem, self.when_stuck = name, queue, problem, when_stuck
        self._lock = threading.Lock()
        self._has_left = False

    def serve(self) -> None:
        """Returns only if Celery gives up."""
        outages.outlast(self.show_presence)
        threading.Thread(target=self._stay_present, name="presence", daemon=True).start()

        @broker.app.task(name=broker.WAKE_UP, shared=False)
        def wake_up() -> None:
            self.run_what_is_due()

        # The solo pool runs a job in this process, beside its warm sandbox. With a forking pool, the SQL transport
        # would also acknowledge, and so take the next message, only every two seconds.
        broker.app.WorkController(
            hostname=self.name,
            queues=[self.queue],
            pool_cls="solo",
            concurrency=1,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
            ready_callback=lambda _consumer: waking.wake(self.queue),
        ).start()

    def run_what_is_due(self) -> None:
        while True:
            try:
                while job := self._claim():
                    execution.run(job, self.when_stuck)
                return
            except Exception as error:
                if not outages.is_outage(error):
                    raise
            outages.pause()
            # By name, because a claim may have been committed just as the connection broke.
            outages.outlast(self._hand_back)

    def _hand_back(self) -> None:
        services.hand_back(Job.objects.filter(worker=self.name))

    def _claim(self) -> Job | None:
        close_old_connections()
        with self._lock:
            # One that can only say why it cannot do the work leaves it to one that can, until a sweep has given that
            # one up: after an outage of the database, every worker's presence has run out.
            if self._has_left or (self.problem and Worker.objects.filter(queue=self.queue, problem_en="").exists()):
                return None
            return services.claim(self.queue, self.name)

    def show_presence(self) -> None:
        problem = self.problem or Text("", "")
        details = {"queue": self.queue, "problem_zh": problem.zh, "problem_en": problem.en}
        until = services.from_now(settings.LEASE_SECONDS)
        with self._lock:
            if not self._has_left:
                Worker.objects.update_or_create(name=self.name, defaults={"present_until": until, **details})

    def _stay_present(self) -> None:
        while True:
            time.sleep(settings.LEASE_SECONDS / 4)
            try:
                self.show_presence()
            except DatabaseError:
                connection.close()

    def leave(self) -> None:
        """Take no more jobs, and hand back the one in hand. Its handler may run on, but can write nothing."""
        with self._lock:
            self._has_left = True
        self._hand_back()
        Worker.objects.filter(name=self.name).delete()
