"""Django's default cache, in which allauth counts attempts. In the database, it holds for every process and restart.

Django's own database cache would not do: it drops live entries when it is full, and hides a write that failed.
"""

from datetime import datetime, timedelta
from typing import Any

from allauth.core.internal import ratelimit
from django.core.cache.backends.base import DEFAULT_TIMEOUT, BaseCache
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from frontend.models import AccountCount

# allauth refuses an attempt that waits 1 s for its turn to be counted, as a roomful who sign in at once will.
# This also outlasts the lock of a process that was killed.
ratelimit.CACHE_LOCK_WAIT_TIMEOUT = 2 * ratelimit.CACHE_LOCK_TIMEOUT


class Cache(BaseCache):
    """Values are JSON, and every entry expires."""

    def __init__(self, _location: str, params: dict[str, Any]) -> None:
        super().__init__(params)

    def get(self, key: str, default: Any = None, version: int | None = None) -> Any:
        row = self._entry(key, version).filter(expires_at__gt=timezone.now()).first()
        return row.value if row else default

    def add(self, key: str, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None) -> bool:
        """Atomic, because allauth locks with it."""
        row = self._row(key, value, timeout, version)
        try:
            with transaction.atomic():
                self._entry(key, version).filter(expires_at__lte=timezone.now()).delete()
                row.save(force_insert=True)
        except IntegrityError:
            return False
        return True

    def set(self, key: str, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None) -> None:
        AccountCount.objects.bulk_create(
            [self._row(key, value, timeout, version)],
            update_conflicts=True,
            unique_fields=["digest"],
            update_fields=["value", "expires_at"],
        )

    def delete(self, key: str, version: int | None = None) -> bool:
        return bool(self._entry(key, version).delete()[0])

    def clear(self) -> None:
        AccountCount.objects.all().delete()

    def _entry(self, key: str, version: int | None) -> QuerySet[AccountCount]:
        return AccountCount.objects.filter(digest=self._digest(key, version))

    def _row(self, key: str, value: Any, timeout: Any, version: int | None) -> AccountCount:
        return AccountCount(digest=self._digest(key, version), value=value, expires_at=self._expiry(timeout))

    def _digest(self, key: str, version: int | None) -> str:
        """A key holds an IP address or a name, and neither is to be stored."""
        return salted_hmac(__name__, self.make_key(key, version), algorithm="sha256").hexdigest()

    def _expiry(self, timeout: Any) -> datetime:
        seconds: float | None = self.default_timeout if timeout is DEFAULT_TIMEOUT else timeout
        if seconds is None:
            raise ValueError("This cache keeps nothing for ever.")
        return timezone.now() + timedelta(seconds=seconds)


def forget_expired(**_signal: Any) -> None:
    expired = AccountCount.objects.filter(expires_at__lte=timezone.now())
    # Reading first spares SQLite's one writer at nearly every sweep.
    if expired.exists():
        expired.delete()
