"""What a user can do with a draft.

A worker locks its job and then writes the draft. So that nothing deadlocks, these functions keep that order: they
take turns on the author's row, end the draft's jobs, and only then write the draft.
"""

import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID, uuid5

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from drafts import checking, quota, storage
from drafts.models import Device, Draft, EarlierRevision
from experiments import services as experiments
from experiments.models import Experiment
from jobs import services as jobs
from jobs.models import UNFINISHED
from validator.conversions import examples_in
from validator.reading import MAX_BYTES
from validator.rulebook import Kind
from validator.surroundings import Surroundings

MAX_PAIRS = 200
# Every pair repeats the page's signature, so the pairs together can be far longer than the page.
MAX_PAIR_BYTES = MAX_BYTES
_KEYED_DRAFTS = UUID("6b1f0c52-7d0e-4c3a-9a57-2f4be1d8c903")


class TooManyExamples(Exception):
    pass


def submit(
    author: User, path: str, text: str, device: str = Device.AUTO, repository: str = "", kind: str = "", key: str = ""
) -> Draft:
    """Store clean text, as validator.reading gives it, and queue its checks.

    The same submission with the same `key` has the same id, so repeating it gives the draft that is already stored.
    """
    draft = Draft(author=author, path=path, content=text, device=device, repository=repository, kind=kind)
    draft.examples_json = _examples_json(path, text, kind)
    if key:
        draft.id = uuid5(_KEYED_DRAFTS, json.dumps([author.pk, key, path, text, device, repository, kind]))
    with _turn_of(author.pk):
        if key and (stored := Draft.objects.filter(pk=draft.id, author=author).first()):
            return stored
        quota.charge(draft, stores_text=True)
        draft.save(force_insert=True)
        checking.queue(draft)
    return draft


def revise(
    draft: Draft,
    path: str,
    text: str,
    device: str | None = None,
    repository: str | None = None,
    kind: str | None = None,
) -> None:
    """Start afresh with this text, and keep the one that it replaces."""
    kind = draft.kind if kind is None else kind
    examples_json = _examples_json(path, text, kind)
    with _changing(draft):
        is_new = (path, text) != (draft.path, draft.content)
        quota.charge(draft, stores_text=is_new)
        discard_work(draft)
        if is_new:
            EarlierRevision.objects.create(
                draft=draft,
                revision=draft.revision,
                path=draft.path,
                content=draft.content,
                written_at=draft.written_at,
            )
            draft.revision, draft.path, draft.content, draft.written_at = draft.revision + 1, path, text, timezone.now()
            draft.fired = {}
        if repository is not None:
            draft.repository = repository
        draft.kind = kind
        _start_afresh(draft, examples_json, device)


def run_again(draft: Draft, device: str | None = None) -> None:
    """Start afresh with the current text, under today's rulebook."""
    read, examples_json = (draft.revision, draft.kind), _examples_json(draft.path, draft.content, draft.kind)
    with _changing(draft):
        quota.charge(draft, stores_text=False)
        discard_work(draft)
        _start_afresh(draft, examples_json if (draft.revision, draft.kind) == read else draft.examples_json, device)


def cancel(draft: Draft) -> None:
    """Stop whatever still runs or waits. The results so far stay."""
    with _changing(draft):
        _stop(draft)


def share(draft: Draft) -> None:
    with _changing(draft):
        draft.share_key = draft.share_key or secrets.token_urlsafe(24)
        draft.save(update_fields=["share_key"])


def unshare(draft: Draft) -> None:
    """The link dies for good: sharing again makes another."""
    with _changing(draft):
        draft.share_key = None
        draft.save(update_fields=["share_key"])


def delete(draft: Draft) -> None:
    with _changing(draft):
        draft.delete()


def delete_if_among(drafts: QuerySet[Draft], draft: Draft) -> bool:
    """False if it is gone, or its author has meanwhile done something that takes it out of `drafts`."""
    with _turn_of(draft.author_id):
        return bool(drafts.filter(pk=draft.pk).only("author").delete()[0])


def discard_work(draft: Draft) -> None:
    """End its jobs, and delete its runs and their verdicts."""
    if experiment := _stop(draft):
        experiments.discard(experiment)
    draft.checks.clear()


def _stop(draft: Draft) -> Experiment | None:
    # Until it is cancelled, a check can still start the experiment, and a run can still queue a check.
    _cancel_checks(draft)
    experiment = Experiment.objects.filter(pk__in=Draft.objects.filter(pk=draft.pk).values("experiment")).first()
    if experiment:
        experiments.cancel(experiment)
        _cancel_checks(draft)
    return experiment


def _cancel_checks(draft: Draft) -> None:
    for job in draft.checks.filter(state__in=UNFINISHED):
        jobs.cancel(job)


def _start_afresh(draft: Draft, examples_json: str, device: str | None) -> None:
    draft.device, draft.examples_json, draft.submitted_at = device or draft.device, examples_json, timezone.now()
    draft.report_json, draft.experiment, draft.verdicts_counted, draft.is_settled = "", None, 0, False
    draft.save()
    checking.queue(draft)


def _examples_json(path: str, text: str, kind: str) -> str:
    examples = examples_in(path, text, Surroundings(kind=Kind(kind) if kind else None))
    pairs = [pair for example in examples for pair in example.pairs]
    count = sum(len(example.pairs) or 1 for example in examples)
    if count > MAX_PAIRS:
        message = _("The draft has %(count)d examples, and the limit is %(limit)d. Split it into several.")
        raise TooManyExamples(message % {"count": count, "limit": MAX_PAIRS})
    if sum(len(part.encode()) for pair in pairs for part in pair) > MAX_PAIR_BYTES:
        raise TooManyExamples(_("The examples, each with its signature, are over the limit of 2 MB in all."))
    return storage.dump_examples(examples)


@contextmanager
def _turn_of(author_id: int) -> Iterator[None]:
    with transaction.atomic():
        # The weaker lock lets workers go on storing jobs that name this user.
        User.objects.select_for_update(no_key=True).filter(pk=author_id).exists()
        yield


@contextmanager
def _changing(draft: Draft) -> Iterator[None]:
    """Raises Draft.DoesNotExist if it was deleted meanwhile."""
    with _turn_of(draft.author_id):
        draft.refresh_from_db()
        yield
