"""What the engine raises."""

from equivalence.language import Text


class Unavailable(Exception):
    """Examples cannot be run here, or not any more. It says nothing about any example."""

    def __init__(self, reason: Text) -> None:
        super().__init__(reason)
        self.reason = reason

    def __str__(self) -> str:
        return self.reason.en
