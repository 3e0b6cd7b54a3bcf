"""The Celery app. A message only says that a queue may have work, so a lost or repeated one does no harm."""

from typing import Any

from celery import Celery
from django.conf import settings

WAKE_UP = "jobs.wake_up"
TIMEOUT_SECONDS = 5


def _embedded() -> tuple[str, dict[str, Any]]:
    from jobs import embedded_broker  # With Redis, SQLAlchemy is never loaded.

    return embedded_broker.URL, {}


def _redis() -> tuple[str, dict[str, Any]]:
    timeouts = {"socket_timeout": TIMEOUT_SECONDS, "socket_connect_timeout": TIMEOUT_SECONDS}
    return settings.REDIS_URL, {**timeouts, "socket_keepalive": True, "global_keyprefix": "precedent:"}


_url, _options = _redis() if settings.REDIS_URL else _embedded()
# Celery's Django fix-up would run the system checks at each start and reconnect for each task.
app = Celery("precedent", fixups=[])
app.conf.update(
    broker_read_url=_url,
    broker_write_url=_url,
    broker_transport_options=_options,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    task_ignore_result=True,
    # Together these keep a busy worker from holding a message that an idle one could use.
    task_acks_late=True,
    worker_prefetch_multiplier=1,
    worker_cancel_long_running_tasks_on_connection_loss=False,
    worker_enable_remote_control=False,
)


def send_wake_up(queue: str) -> None:
    # A connection of its own, since a pooled one outlives a restart of the broker only by failing once.
    with app.connection_for_write() as connection:
        connection.ensure_connection(max_retries=0)
        app.send_task(WAKE_UP, queue=queue, connection=connection, retry=False, ignore_result=True)


def tidy() -> None:
    if not settings.REDIS_URL:
        from jobs import embedded_broker

        embedded_broker.tidy()
