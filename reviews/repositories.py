"""Finding a repository by any of its names."""

from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet

from reviews.models import Repository, RepositoryName


def named(name: str) -> QuerySet[Repository]:
    former = RepositoryName.objects.filter(name=name.lower()).values("repository")
    return Repository.objects.filter(Q(name__iexact=name) | Q(pk__in=former))


def find(name: str) -> Repository | None:
    return named(name).first()


def held(chosen: QuerySet[Repository]) -> QuerySet[Repository]:
    """Whatever changes a repository's threads reads it through this, and so takes turns until its transaction ends.

    The weaker lock lets others commit rows that point to it. Were they to wait, a removal could deadlock on them.
    """
    return chosen.order_by("pk").select_for_update(no_key=True)


def locked(name: str) -> Repository:
    """Made if it is missing. Until the transaction ends, nobody else stores anything in it."""
    # The exact name is the usual case, and much the cheaper query.
    if found := held(Repository.objects.filter(name=name)).first():
        return found
    if found := held(named(name)).first():
        return found
    try:
        with transaction.atomic():
            return Repository.objects.create(name=name)
    except IntegrityError:  # Another process made it first.
        return held(named(name)).get()


def rename(repository: Repository, name: str) -> None:
    if repository.name.lower() != name.lower():
        RepositoryName.objects.filter(name=name.lower()).delete()
        RepositoryName.objects.update_or_create(name=repository.name.lower(), defaults={"repository": repository})
    repository.name = name
    repository.save(update_fields=["name"])
