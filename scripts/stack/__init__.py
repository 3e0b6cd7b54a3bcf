"""The services of docker-compose.yml as plain processes on loopback, for tests and benchmarks."""

from stack.definition import StackError
from stack.running import Stack

__all__ = ["Stack", "StackError"]
