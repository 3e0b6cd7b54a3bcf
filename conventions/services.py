"""Writing the catalogue into the database."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace

from django.db import transaction

from conventions import selectors
from conventions.models import Convention, Dispute, Evidence, Example, Position
from validator import rulebook
from validator.language import LANGUAGES, Text
from validator.rulebook import Rulebook, Status, to_data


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


def _load(
    entries: Iterable[rulebook.Convention | rulebook.Dispute], rows: Mapping[str, Convention | Dispute]
) -> list[str]:
    held_back = []
    for entry in entries:
        row = rows.get(entry.id)
        if row and row.shipped == to_data(entry):
            continue
        if row is None or selectors.is_as_shipped(row) or row.as_value() == entry:
            store_shipped(entry)
        else:
            held_back.append(entry.id)
    return held_back


@transaction.atomic
def store_shipped(entry: rulebook.Convention | rulebook.Dispute) -> None:
    """Make the stored entry equal to the catalogue's, whatever it held before."""
    if isinstance(entry, rulebook.Convention):
        _store_convention(entry)
    else:
        _store_dispute(entry)


def _store_convention(entry: rulebook.Convention) -> None:
    row, _ = Convention.objects.update_or_create(
        slug=entry.id,
        defaults={
            **_columns(title=entry.title, rule=entry.rule, rationale=entry.rationale),
            "kinds": [kind.value for kind in entry.kinds],
            "severity": entry.severity.value,
            "status": entry.status.value,
            "spec": entry.spec.value,
            "repositories": list(entry.repositories),
            "keywords": list(entry.keywords),
            "parameters": json.dumps(entry.parameters, ensure_ascii=False, indent=2),
            "shipped": to_data(entry),
        },
    )
    row.examples.all().delete()
    row.evidence.all().delete()
    Example.objects.bulk_create(
        Example(convention=row, good=example.good, path=example.path, content=example.content)
        for example in entry.examples
    )
    _cite(entry.evidence, convention=row)


def _store_dispute(entry: rulebook.Dispute) -> None:
    row, _ = Dispute.objects.update_or_create(
        slug=entry.id,
        defaults={
            **_columns(question=entry.question, experiment=entry.experiment, ruling=entry.ruling),
            "ruled_on": entry.ruled_on,
            "shipped": to_data(entry),
        },
    )
    row.conventions.set(Convention.objects.filter(slug__in=entry.conventions))
    row.positions.all().delete()
    for position in entry.positions:
        stored = row.positions.create(upheld=position.upheld, **_columns(statement=position.statement))
        _cite(position.evidence, position=stored)


def _cite(evidence: Iterable[rulebook.Evidence], **owner: Convention | Position) -> None:
    Evidence.objects.bulk_create(
        Evidence(repository=item.repository, pull_request=item.pull_request, **_columns(summary=item.summary), **owner)
        for item in evidence
    )


def _columns(**texts: Text | None) -> dict[str, str]:
    return {
        f"{name}_{language}": text[language] if text else "" for name, text in texts.items() for language in LANGUAGES
    }
