"""One sync of a repository at a time, whether a command or a job runs it."""

import os
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from uuid import uuid4

import psutil
from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection, transaction
from django.db.models import Q
from django.db.models.functions import Now

from jobs.services import from_now
from reviews import repositories
from reviews.models import Repository, Sync
from validator.language import Text

POLL_SECONDS = 0.2


class NotHeld(Exception):
    """Another sync has the repository, or it has been removed."""

    def __init__(self, name: str, *, is_removed: bool) -> None:
        self.reason = (
            Text(f"{name} 在同步期间被移除了。", f"{name} was removed while it was being synced.")
            if is_removed
            else Text(f"{name} 正由另一个进程同步。", f"{name} is being synced by another process.")
        )
        super().__init__(self.reason.en)


class Lock:
    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self._holder = f"{socket.gethostname()} {os.getpid()} {uuid4().hex}"
        self._row = Sync.objects.filter(repository=repository.pk)
        self._held = self._row.filter(holder=self._holder)

    @contextmanager
    def holding(self) -> Iterator[Sync]:
        self._acquire()
        released = threading.Event()
        if not connection.in_atomic_block:  # Or no other connection could see the lock.
            threading.Thread(target=self._keep, args=[released], daemon=True).start()
        try:
            with self.writing():
                sync = self._row.get()
            yield sync
        finally:
            released.set()
            self._held.update(holder="", held_until=None)

    @contextmanager
    def writing(self) -> Iterator[None]:
        with existing(self.repository):
            if not self.save(held_until=from_now(settings.LEASE_SECONDS)):
                raise NotHeld(self.repository.name, is_removed=False)
            yield

    def save(self, **columns: Any) -> bool:
        return bool(self._held.update(**columns))

    def _acquire(self) -> None:
        """Waits as long as it takes to see whether the holder is alive."""
        first_seen = None
        while True:
            with existing(self.repository):
                sync = Sync.objects.get_or_create(repository=self.repository)[0]
                is_free = Q(held_until=None) | Q(held_until__lte=Now())
                takeable = self._row.filter(Q(holder=sync.holder) if _is_dead(sync.holder) else is_free)
                if takeable.update(holder=self._holder, held_until=from_now(settings.LEASE_SECONDS)):
                    return
            if first_seen and sync.held_until != first_seen:
                raise NotHeld(self.repository.name, is_removed=False)
            first_seen = sync.held_until
            time.sleep(POLL_SECONDS)

    def _keep(self, released: threading.Event) -> None:
        while not released.wait(settings.LEASE_SECONDS / 4):
            with suppress(DatabaseError):  # If the lock runs out meanwhile and is taken, nothing more is written.
                self.save(held_until=from_now(settings.LEASE_SECONDS))
            connection.close()


@contextmanager
def existing(repository: Repository) -> Iterator[None]:
    """A transaction in which the repository cannot be removed, so that storing cannot make it anew."""
    with transaction.atomic():
        if not repositories.held(Repository.objects.filter(pk=repository.pk)).first():
            raise NotHeld(repository.name, is_removed=True)
        yield


def _is_dead(holder: str) -> bool:
    """On the same machine there is no need to wait for a killed process's lock to run out."""
    host, _, rest = holder.partition(" ")
    return bool(holder) and host == socket.gethostname() and not psutil.pid_exists(int(rest.split()[0]))
