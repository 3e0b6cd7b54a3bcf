"""Reading docker-compose.yml without Compose. A test holds the result to what `docker compose config` gives."""

import re
import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import yaml

ROOT = Path(__file__).resolve().parents[2]
COMPOSE_FILE = ROOT / "docker-compose.yml"
# The forms that the file uses: $$, ${NAME}, ${NAME:?message} and ${NAME:-default}, whose default may be ${OTHER}.
_VARIABLE = re.compile(r"\$\$|\$\{(\w+)(?::([-?])((?:\$\{\w+\}|[^}])*))?\}")


class StackError(Exception):
    pass


@dataclass(frozen=True)
class Service:
    name: str
    command: list[str]
    environment: dict[str, str]
    health_check: list[str] | None
    needs: list[str]


@cache
def written() -> dict[str, Any]:
    """Each service as the file has it, with its variables still in place."""
    return dict(yaml.safe_load(COMPOSE_FILE.read_text(encoding="utf-8"))["services"])


def service(name: str, env: Mapping[str, str], move: Callable[[str], str] = str) -> Service:
    """`move` rewrites addresses and paths. It never sees the values of `env`."""
    entry = written()[name]

    def final(text: str) -> str:
        return interpolated(move(text), env)

    variables = (image_variables() if "build" in entry else {}) | entry.get("environment", {})
    kind, *check = entry["healthcheck"].get("test", ["NONE"])
    return Service(
        name,
        [*map(final, entry["command"])],
        {variable: final(value) for variable, value in variables.items()},
        {"NONE": None, "CMD": [*map(final, check)], "CMD-SHELL": ["sh", "-c", *map(final, check)]}[kind],
        [*entry.get("depends_on", {})],
    )


def mounts(name: str) -> dict[str, str | None]:
    """By its place in the container, the volume's name, or None for a tmpfs."""
    entry = written()[name]
    temporary: dict[str, str | None] = {mount.partition(":")[0]: None for mount in entry.get("tmpfs", [])}
    volumes = [mount.rpartition(":") for mount in entry.get("volumes", [])]
    return temporary | {place: volume for volume, _colon, place in volumes}


def seccomp_profile(name: str) -> Path | None:
    options = dict(option.split("=", 1) for option in written()[name]["security_opt"])
    return ROOT / options["seccomp"] if "seccomp" in options else None


def image_variables() -> dict[str, str]:
    lines = re.findall(r"^ENV (.+)", (ROOT / "Dockerfile").read_text(encoding="utf-8"), re.MULTILINE)
    return dict(pair.split("=", 1) for line in lines for pair in shlex.split(line))


def interpolated(text: str, env: Mapping[str, str]) -> str:
    def value(found: re.Match[str]) -> str:
        name, kind, otherwise = found.groups()
        if name is None:
            return "$"
        if env.get(name) or not kind:
            return env.get(name, "")
        if kind == "?":
            raise StackError(f"{name} is missing: {otherwise}")
        return interpolated(otherwise, env)

    return _VARIABLE.sub(value, text)
