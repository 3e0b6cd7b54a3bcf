"""The shipped catalogue: one TOML file for each convention and each dispute, named by its id.

The same data is stored in histories and in users' repositories, so a key that is added later needs a default here.
"""

import json
from collections.abc import Iterator, Mapping
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

import rtoml  # Ten times as fast as tomllib, and every start reads the whole catalogue.

from validator.language import Text
from validator.pattern_rule import Matcher, Pattern, Place
from validator.rulebook import (
    Convention,
    Dispute,
    Evidence,
    Example,
    ExperimentPair,
    Kind,
    Position,
    Rulebook,
    Severity,
    Spec,
    Status,
)

FOLDER = Path(__file__).parent


@cache
def shipped_rulebook() -> Rulebook:
    return Rulebook(
        conventions=tuple(convention_from(name, data) for name, data in _files("conventions")),
        disputes=tuple(dispute_from(name, data) for name, data in _files("disputes")),
    )


def shipped_form(convention: Convention) -> Convention | None:
    """What the catalogue has of it, under this id or one that it had before."""
    return next(filter(None, map(shipped_rulebook().convention, (convention.id, *convention.former_ids))), None)


def lent_parameters(rulebook: Rulebook, shipped_id: str) -> Mapping[str, Any]:
    """A coded convention's, for another check to use. The shipped ones serve where the rulebook leaves it out."""
    owner = rulebook.convention(shipped_id)
    return (owner if owner and not owner.pattern else shipped_rulebook().by_id[shipped_id]).parameters


def _files(folder: str) -> Iterator[tuple[str, dict[str, Any]]]:
    for path in sorted((FOLDER / folder).glob("*.toml"), key=lambda path: path.stem):
        yield path.stem, rtoml.loads(path.read_text(encoding="utf-8"))


def convention_from(name: str, data: Mapping[str, Any]) -> Convention:
    parameters = data.get("parameters", {})
    return Convention(
        id=name,
        title=_text(data["title"]),
        rule=_text(data["rule"]),
        rationale=_text(data["rationale"]),
        kinds=tuple(Kind(kind) for kind in data["kinds"]),
        severity=Severity(data["severity"]),
        status=Status(data["status"]),
        spec=Spec(data.get("spec", Spec.UNWRITTEN)),
        repositories=tuple(data.get("repositories", ())),
        keywords=tuple(data.get("keywords", ())),
        questions=tuple(data.get("questions", ())),
        # TOML has no null, so they may be given as JSON text.
        parameters=json.loads(parameters) if isinstance(parameters, str) else parameters,
        examples=tuple(Example(one["good"], one.get("path", ""), one["content"]) for one in data.get("examples", ())),
        evidence=_evidence(data),
        pattern=_pattern(data["pattern"]) if data.get("pattern") else None,
        former_ids=tuple(data.get("former_ids", ())),
        mined_from=tuple(data.get("mined_from", ())),
    )


def dispute_from(name: str, data: Mapping[str, Any]) -> Dispute:
    ruled_on = data.get("ruled_on")
    return Dispute(
        id=name,
        question=_text(data["question"]),
        conventions=tuple(sorted(set(data.get("conventions", ())))),
        positions=tuple(
            Position(_text(position["statement"]), position.get("upheld", False), _evidence(position))
            for position in data.get("positions", ())
        ),
        experiment=_text(data["experiment"]) if data.get("experiment") else None,
        ruling=_text(data["ruling"]) if data.get("ruling") else None,
        ruled_on=date.fromisoformat(ruled_on) if isinstance(ruled_on, str) else ruled_on,
        pairs=tuple(ExperimentPair(_text(one["title"]), one["torch"], one["paddle"]) for one in data.get("pairs", ())),
        former_ids=tuple(data.get("former_ids", ())),
        mined_from=tuple(data.get("mined_from", ())),
    )


def _pattern(data: Mapping[str, Any]) -> Pattern:
    return Pattern(
        places=tuple(Place(place) for place in data["places"]),
        matcher=Matcher(data["matcher"]),
        expression=data["expression"],
        message=_text(data["message"]),
        replacement=data.get("replacement"),
        ignore_case=data.get("ignore_case", False),
        language=data.get("language", ""),
        safe=data.get("safe", False),
        paths=tuple(data.get("paths", ())),
        repositories=tuple(data.get("repositories", ())),
    )


def _evidence(owner: Mapping[str, Any]) -> tuple[Evidence, ...]:
    return tuple(
        Evidence(item["repository"], item["pull_request"], _text(item["summary"]), item.get("thread"))
        for item in owner.get("evidence", ())
    )


def _text(data: Mapping[str, str]) -> Text:
    return Text(data["zh"], data["en"])
