"""Mutations that keep a text readable. Changing bytes alone would mostly break its UTF-8, or its JSON."""

import json
from collections.abc import Sequence
from random import Random
from typing import Any

_ODD_VALUES: list[Any] = [None, True, 0, -1, 1.5, 2**31, 2**63, 10**30, float("inf"), "", "\0", "\ud800", "²", [], {}]
_ODD_VALUES += [
    [None],
    [[]],
    [{}],
    {"nodes": [None]},
    "0001-01-01T00:00:00+14:00",
    "9999-12-31T23:59:59-14:00",
    "9" * 30,
]


def mutated(text: str, pieces: Sequence[str], others: Sequence[str], random: Random) -> str:
    if text.startswith(("{", "[")) and random.random() < 0.7:
        try:
            return json.dumps(_with_odd_value(json.loads(text), pieces, random))
        except (ValueError, RecursionError):
            pass
    for _ in range(random.choice((1, 1, 2, 4))):
        text = _edited(text, pieces, random) if random.random() < 0.6 else _relined(text, others, random)
    return text


def _edited(text: str, pieces: Sequence[str], random: Random) -> str:
    start = random.randint(0, len(text))
    end = start + random.choice((0, 0, 0, 1, 1, 2, 5, 20))
    if random.random() < 0.1:
        end = text.find("\n", start) % (len(text) + 1)
    piece = random.choice(pieces)
    return text[:start] + random.choice((piece, piece, piece, piece * 3, "", text[start:end] * 2)) + text[end:]


def _relined(text: str, others: Sequence[str], random: Random) -> str:
    lines, foreign = text.split("\n"), random.choice(others).split("\n")
    start, at, count = random.randrange(len(lines)), random.randrange(len(foreign)), random.choice((1, 1, 2, 4, 12))
    old, new = lines[start : start + count], foreign[at : at + count]
    indented, joined = [f"  {line}" for line in old], ["".join(old)]
    lines[start : start + count] = random.choice(
        ([], old * 2, old[::-1], new, old + new, new + old, indented, [line.lstrip() for line in old], joined)
    )
    return "\n".join(lines)


def _with_odd_value(value: Any, pieces: Sequence[str], random: Random) -> Any:
    if isinstance(value, dict | list) and value and random.random() < 0.92:
        key: Any = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
        chance = random.random()
        if chance < 0.07:
            del value[key]
        elif chance < 0.2 and isinstance(value, dict):
            value[random.choice(pieces)] = random.choice([value[key], *_ODD_VALUES])
        else:
            value[key] = _with_odd_value(value[key], pieces, random)
        return value
    if isinstance(value, str) and random.random() < 0.6:
        return _edited(value, pieces, random)
    return random.choice([*_ODD_VALUES, random.choice(pieces), [value]])
