"""One handler on standard error, for our own lines and for those of Django, Celery, the web server and Python."""

import logging
import logging.config
import threading
from typing import Any

from precedent import environment
from precedent.logs.formats import FORMATS

LEVELS = ("debug", "info", "warning", "error")
# Only these go below warnings: libraries then tell of every address, header and message.
_TALKATIVE = ("precedent", "frontend", "api", "drafts", "conventions", "reviews", "experiments", "jobs", "validator")


def configuration() -> dict[str, Any]:
    chosen = FORMATS[environment.choice("PRECEDENT_LOG_FORMAT", tuple(FORMATS), default="text")]
    level = logging.getLevelNamesMapping()[environment.choice("PRECEDENT_LOG_LEVEL", LEVELS, default="warning").upper()]
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {
            "chosen": {"()": lambda: chosen([environment.secret_key()], quotes_errors=level == logging.DEBUG)}
        },
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "chosen"}},
        "root": {"handlers": ["stderr"], "level": max(level, logging.WARNING)},
        "loggers": {
            **{name: {"level": level} for name in _TALKATIVE},
            "gunicorn.error": {"handlers": [], "level": max(level, logging.INFO), "propagate": True},
            "django": {"handlers": [], "level": "ERROR"},
            # The client is told about these, and the operator has nothing to mend.
            "django.security.DisallowedHost": {"level": "CRITICAL"},
            "waitress.queue": {"level": "ERROR"},
        },
    }


def configure(chosen: dict[str, Any]) -> None:
    logging.config.dictConfig(chosen)
    logging.captureWarnings(True)
    if threading.excepthook is threading.__excepthook__:
        threading.excepthook = _log_failed_thread


def _log_failed_thread(failure: threading.ExceptHookArgs) -> None:
    if failure.exc_type is not SystemExit:
        name = failure.thread.name if failure.thread else "unknown"
        logging.getLogger(__name__).error("The thread %s failed", name, exc_info=failure.exc_value)
