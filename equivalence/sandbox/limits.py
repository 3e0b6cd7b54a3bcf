"""What one call may use."""

from dataclasses import dataclass, fields

MIB = 2**20
GIB = 2**30

# For each process. It also bounds descriptors in transit, which the kernel counts for each user: at the usual 1,024,
# one call could keep the others from passing theirs.
OPEN_FILES = 512
FILES = 10_000
# Parsed, a list takes twenty times the room of its JSON, so bytes alone would not protect the owner.
CONTAINERS = 1_000_000
DEPTH = 100


@dataclass(frozen=True, slots=True)
class Limits:
    """Every limit applies to each call separately. Sizes are in bytes."""

    seconds: float = 20  # by the clock on the wall
    memory: int = 2 * GIB  # all of the call's processes and files together
    processes: int = 128  # threads count
    disk: int = 256 * MIB  # /tmp and /dev/shm together
    output: int = 32 * MIB  # the yielded values, as JSON

    def __post_init__(self) -> None:
        for field in fields(self):
            # To the kernel, a tmpfs of size 0 is one without a limit.
            if not 0 < getattr(self, field.name) < float("inf"):
                raise ValueError(f"The limit on {field.name} must be a positive number.")
