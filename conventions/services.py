"""Writing the catalogue into the database."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TypeVar

from django.db import transaction

from conventions import selectors
from conventions.models import Convention, Dispute, Evidence, Example, ExperimentPair, Position
from validator import rulebook
from validator.language import LANGUAGES, Text
from validator.rulebook import Rulebook, Status, to_data

Entry = rulebook.Convention | rulebook.Dispute
Row = TypeVar("Row", Convention, Dispute)


@transaction.atomic
def load_catalogue(catalogue: Rulebook) -> list[str]:
    """Add new entries and update unedited ones. Returns the ids whose update a maintainer's edit held back."""
    conventions = {row.slug: row for row in selectors.conventions().select_for_update()}
    disputes = {row.slug: row for row in selectors.disputes().select_for_update()}
    held_back = _load(catalogue.conventions, conventions) + _load(catalogue.disputes, disputes)
    for row in conventions.values():
        withdrawn = row.slug not in catalogue.by_id
        if withdrawn and row.status != Status.RETIRED and selectors.is_as_shipped(row):
            store_shipped(replace(row.as_value(), status=Status.RETIRED))
    return held_back


def _load(entries: Iterable[Entry], rows: Mapping[str, Convention | Dispute]) -> list[str]:
    due, held_back = [], []
    for entry in entries:
        row = rows.get(entry.id)
        if row and row.shipped == to_data(entry):
            continue
        if row is None or selectors.is_as_shipped(row) or row.as_value() == entry:
            due.append(entry)
        else:
            held_back.append(entry.id)
    store_shipped(*due)
    return held_back


@transaction.atomic
def store_shipped(*entries: Entry) -> None:
    """Make the stored entries equal to the catalogue's, whatever they held before."""
    _store_conventions([entry for entry in entries if isinstance(entry, rulebook.Convention)])
    _store_disputes([entry for entry in entries if isinstance(entry, rulebook.Dispute)])


def _store_conventions(entries: list[rulebook.Convention]) -> None:
    rows = [
        Convention(
            slug=entry.id,
            **_columns(title=entry.title, rule=entry.rule, rationale=entry.rationale),
            kinds=[kind.value for kind in entry.kinds],
            severity=entry.severity.value,
            status=entry.status.value,
            spec=entry.spec.value,
            repositories=list(entry.repositories),
            keywords=list(entry.keywords),
            parameters=json.dumps(entry.parameters, ensure_ascii=False, indent=2),
            shipped=to_data(entry),
        )
        for entry in entries
    ]
    _insert_or_overwrite(Convention, rows)
    Example.objects.filter(convention__in=rows).delete()
    Evidence.objects.filter(convention__in=rows).delete()
    stored = list(zip(rows, entries, strict=True))
    Example.objects.bulk_create(
        Example(convention=row, good=example.good, path=example.path, content=example.content)
        for row, entry in stored
        for example in entry.examples
    )
    Evidence.objects.bulk_create(_cited(item, convention=row) for row, entry in stored for item in entry.evidence)


def _store_disputes(entries: list[rulebook.Dispute]) -> None:
    rows = [
        Dispute(
            slug=entry.id,
            **_columns(question=entry.question, experiment=entry.experiment, ruling=entry.ruling),
            ruled_on=entry.ruled_on,
            shipped=to_data(entry),
        )
        for entry in entries
    ]
    _insert_or_overwrite(Dispute, rows)
    Position.objects.filter(dispute__in=rows).delete()
    ExperimentPair.objects.filter(dispute__in=rows).delete()
    ExperimentPair.objects.bulk_create(
        ExperimentPair(dispute=row, torch=pair.torch, paddle=pair.paddle, **_columns(title=pair.title))
        for row, entry in zip(rows, entries, strict=True)
        for pair in entry.pairs
    )
    positions = []
    for row, entry in zip(rows, entries, strict=True):
        row.conventions.set(Convention.objects.filter(slug__in=entry.conventions).only("pk"))
        positions += [
            (Position(dispute=row, upheld=position.upheld, **_columns(statement=position.statement)), position.evidence)
            for position in entry.positions
        ]
    Position.objects.bulk_create(row for row, _ in positions)
    Evidence.objects.bulk_create(_cited(item, position=row) for row, evidence in positions for item in evidence)


def _insert_or_overwrite(model: type[Row], rows: list[Row]) -> None:
    """A row whose id is taken keeps its primary key, so links and history survive."""
    fields = [field.name for field in model._meta.fields if not field.unique]
    model._default_manager.bulk_create(rows, update_conflicts=True, unique_fields=["slug"], update_fields=fields)


def _cited(item: rulebook.Evidence, **owner: Convention | Position) -> Evidence:
    return Evidence(
        repository=item.repository, pull_request=item.pull_request, **_columns(summary=item.summary), **owner
    )


def _columns(**texts: Text | None) -> dict[str, str]:
    return {
        f"{name}_{language}": text[language] if text else "" for name, text in texts.items() for language in LANGUAGES
    }
