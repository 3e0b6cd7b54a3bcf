"""gunicorn's `logger_class`, so that its first line is already in our format."""

from typing import Any

from gunicorn import glogging

from precedent.logs.setup import configuration, configure


class Logger(glogging.Logger):  # type: ignore[misc]
    def setup(self, cfg: Any) -> None:
        super().setup(cfg)
        configure(configuration())
