from typing import Any

from django.dispatch import receiver

from jobs import expiry, retention
from jobs.signals import swept

retention.register(retention.Policy("jobs", expiry.expired_jobs))
_rounds = retention.Rounds()


@receiver(swept)
def prune(**_signal: Any) -> None:
    _rounds.step()
