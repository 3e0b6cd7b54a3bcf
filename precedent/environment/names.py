"""Every variable that Precedent reads by a name of its own. docs/settings.md describes them."""

import os
from collections.abc import Iterator
from difflib import get_close_matches

_PREFIX = "PRECEDENT_"
_OWN = """
    ALLOWED_HOSTS CACHE_DIR CONFIG_DIR CORS_ORIGINS DATA_DIR DRAFTS_IN_FLIGHT DRAFTS_STORED DRAFT_RUNS_PER_DAY
    EMBEDDING_MODEL GITHUB_API_URL GITHUB_CLIENT_ID GITHUB_CLIENT_SECRET GITHUB_TOKEN HSTS_DAYS KEEP_DRAFTS_DAYS
    KEEP_JOBS_DAYS LEASE_SECONDS LOG_FORMAT LOG_LEVEL MAIL_FROM METRICS_TOKEN PUBLIC_URL RATE_LIMIT REQUIRE_SIGN_IN
    SECRET_KEY SERVER SMTP_URL SWEEP_SECONDS SYNC_MINUTES TOKEN TRUSTED_PROXIES WEBHOOK_SECRET WEB_PROCESSES WEB_THREADS
"""
KNOWN = frozenset({_PREFIX + name for name in _OWN.split()} | {"DATABASE_URL", "REDIS_PASSWORD", "REDIS_URL"})


def mistyped() -> Iterator[str]:
    # The prefix would make any two names look alike.
    by_ending = {name.removeprefix(_PREFIX): name for name in KNOWN}
    for name in sorted(os.environ.keys() - KNOWN):
        if name.upper().startswith(_PREFIX):
            nearest = get_close_matches(name.upper().removeprefix(_PREFIX), by_ending, n=1)
            hint = f"Did you mean {by_ending[nearest[0]]}?" if nearest else "docs/settings.md lists them."
            yield f"{name} is not a setting, and is ignored. {hint}"
