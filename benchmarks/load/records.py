"""What the commands write into the server's database, and read from it."""

import math
import time
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

DRAIN_SECONDS = 600


def account(name: str) -> dict[str, Any]:
    """Signed in both ways."""
    from django.conf import settings
    from django.contrib.auth.models import User
    from django.test import Client

    from api.tokens import issue_to

    token, browser = issue_to(name), Client()
    browser.force_login(user := User.objects.get(username=name))
    return {"id": user.pk, "token": token, "session": browser.cookies[settings.SESSION_COOKIE_NAME].value}


def drain() -> float:
    """Seconds until no job is left but those that wait for a GPU."""
    from jobs.models import UNFINISHED, Job, Queue

    start, left = time.monotonic(), Job.objects.filter(state__in=UNFINISHED).exclude(queue=Queue.GPU)
    while left.exists() and time.monotonic() - start < DRAIN_SECONDS:
        time.sleep(0.25)
    return time.monotonic() - start


def wait_for_mining() -> None:
    from conventions.models import PendingChange

    start = time.monotonic()
    while PendingChange.objects.exists():
        if time.monotonic() - start > 2 * DRAIN_SECONDS:
            raise SystemExit("The server is still mining.")
        time.sleep(1)
    drain()


def verdicts() -> Counter[str]:
    from experiments.models import Result

    found = (result.verdict for result in Result.objects.filter(run__device="cpu", run__job__low_priority=False))
    return Counter("none" if not one else "not judged" if one.is_transient else one.kind.value for one in found)


def unjudged(found: Counter[str]) -> int:
    """Such as for want of a sandbox, or out of time. Either would make the figures look better than they are."""
    return found["none"] + found["not judged"]


def percentile(values: Collection[float], share: float) -> float:
    ordered: Sequence[float] = sorted(values)
    return ordered[math.ceil(share * len(ordered)) - 1]
