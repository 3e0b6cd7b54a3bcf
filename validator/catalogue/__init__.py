"""The shipped catalogue: one TOML file for each convention and each dispute, named by its id."""

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import rtoml  # Ten times as fast as tomllib, and every start reads the whole catalogue.

from validator.language import Text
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
        conventions=tuple(_convention(name, data) for name, data in _files("conventions")),
        disputes=tuple(_dispute(name, data) for name, data in _files("disputes")),
    )


def _files(folder: str) -> Iterator[tuple[str, dict[str, Any]]]:
    for path in sorted((FOLDER / folder).glob("*.toml"), key=lambda path: path.stem):
        yield path.stem, rtoml.loads(path.read_text(encoding="utf-8"))


def _convention(name: str, data: Mapping[str, Any]) -> Convention:
    return Convention(
        id=name,
        title=_text(data["title"]),
        rule=_text(data["rule"]),
        rationale=_text(data["rationale"]),
        kinds=tuple(Kind(kind) for kind in data["kinds"]),
        severity=Severity(data["severity"]),
        status=Status(data["status"]),
        spec=Spec(data["spec"]),
        repositories=tuple(data["repositories"]),
        keywords=tuple(data["keywords"]),
        parameters=data.get("parameters", {}),
        examples=tuple(Example(**example) for example in data["examples"]),
        evidence=_evidence(data),
    )


def _dispute(name: str, data: Mapping[str, Any]) -> Dispute:
    return Dispute(
        id=name,
        question=_text(data["question"]),
        conventions=tuple(sorted(data["conventions"])),
        positions=tuple(
            Position(_text(position["statement"]), position["upheld"], _evidence(position))
            for position in data["positions"]
        ),
        experiment=_text(data["experiment"]) if "experiment" in data else None,
        ruling=_text(data["ruling"]) if "ruling" in data else None,
        ruled_on=data.get("ruled_on"),
        pairs=tuple(
            ExperimentPair(_text(pair["title"]), pair["torch"].strip(), pair["paddle"].strip())
            for pair in data.get("pairs", ())
        ),
    )


def _evidence(owner: Mapping[str, Any]) -> tuple[Evidence, ...]:
    return tuple(
        Evidence(item["repository"], item["pull_request"], _text(item["summary"])) for item in owner.get("evidence", ())
    )


def _text(data: Mapping[str, str]) -> Text:
    return Text(data["zh"].strip(), data["en"].strip())
