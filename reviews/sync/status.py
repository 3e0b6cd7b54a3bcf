"""How a sync stands, in words."""

from datetime import UTC, datetime

from django.conf import settings
from django.db.models.functions import Now
from django.utils import timezone

from jobs.selectors import waits_for
from reviews.models import Repository, Sync
from validator.language import Text, joined

_NEVER = Text("尚未同步。", "Never synced.")


def state(repository: Repository) -> Text:
    """What is going on now, and how the last sync ended."""
    sync = Sync.objects.select_related("job").filter(repository=repository).first()
    parts = [part for part in (_now(sync), _last(sync)) if part] if sync else []
    return joined(*parts) if parts else _NEVER


def notices(repository: Repository) -> list[Text]:
    """What the latest sync skipped or could not get."""
    stored = Sync.objects.filter(repository=repository).values_list("notices", flat=True).first()
    return [Text(*pair) for pair in stored or []]


def progress(done: int, steps: int, finish_at: datetime | None) -> Text:
    count = Text(f"正在同步：已完成 {done} 个请求，共约 {steps} 个。", f"Syncing: {done} of about {steps} requests.")
    if finish_at is None:
        return count
    return joined(count, Text(f"预计 {moment(finish_at)} 完成。", f"Estimated finish: {moment(finish_at)}."))


def waiting(until: datetime) -> Text:
    return Text(
        f"已达到 GitHub 的速率限制，等待至 {moment(until)}。", f"Waiting for GitHub's rate limit until {moment(until)}."
    )


def moment(when: datetime) -> str:
    return f"{when.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"


def _now(sync: Sync) -> Text | None:
    job = sync.job if sync.job and not sync.job.has_ended else None
    is_held = Sync.objects.filter(pk=sync.pk, held_until__gt=Now()).exists()
    if not job and not is_held:
        if sync.is_scheduled and sync.due_at and settings.SYNC_MINUTES:
            return Text(f"下次同步：{moment(sync.due_at)}。", f"Next sync: {moment(sync.due_at)}.")
        return None
    parts = [progress(sync.steps_done, sync.steps, sync.finish_at)] if sync.steps else []
    if sync.waiting_until and sync.waiting_until > timezone.now():
        parts.append(waiting(sync.waiting_until))
    elif job and not is_held and (cause := waits_for(job)):
        parts.append(cause)
    return joined(*parts) if parts else Text("正在同步。", "Syncing.")


def _last(sync: Sync) -> Text | None:
    parts = []
    if error := sync.error:
        parts.append(Text(f"上次同步失败：{error.zh}", f"The last sync failed: {error.en}"))
    if sync.succeeded_at:
        when = moment(sync.succeeded_at)
        parts.append(Text(f"上次成功同步：{when}。", f"Last synced: {when}."))
    return joined(*parts) if parts else None
