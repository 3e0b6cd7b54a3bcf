"""gunicorn's `logger_class`, so that its first line is already in our format."""

from typing import Any

from gunicorn import glogging

from precedent.logs.setup import configuration, configure
from precedent.web.starting import or_exit


class Logger(glogging.Logger):  # type: ignore[misc]
    def setup(self, cfg: Any) -> None:
        super().setup(cfg)
        with or_exit():
            configure(configuration())
