"""Whether a database may be restored over."""

from collections.abc import Collection

from django.db.models.functions import Now

from conventions.models import Revision
from jobs.models import Worker
from precedent.backup import BackupError
from precedent.backup.engines import quoted, run

# What a start fills, or a server that nobody has used. An edit of the catalogue shows in the history.
_FILLED_BY_ITSELF = frozenset(
    """
    django_migrations django_content_type django_session auth_permission auth_group auth_group_permissions
    conventions_convention conventions_example conventions_patternrule conventions_evidence conventions_dispute
    conventions_dispute_conventions conventions_position conventions_experimentpair conventions_disputeexperiment
    conventions_pendingchange conventions_indexedentry conventions_revision frontend_accountcount
    experiments_experiment experiments_run experiments_result jobs_job jobs_worker
    """.split()  # noqa: SIM905
)
_SEARCH_INDEXES = ("conventions_indexedentry_terms", "conventions_indexedthread_terms")


def refuse_if_workers_run(tables: Collection[str]) -> None:
    if Worker._meta.db_table in tables and (count := Worker.objects.filter(present_until__gt=Now()).count()):
        raise BackupError(
            f"Workers are running on this database ({count}). Stop the server and its workers first. "
            "One that was killed counts until its lease is over: 15 s by default."
        )


def refuse_if_used(tables: Collection[str]) -> None:
    others = [table for table in tables if table not in _FILLED_BY_ITSELF and not table.startswith(_SEARCH_INDEXES)]
    used = [table for table in others if run(f"SELECT 1 FROM {quoted(table)} LIMIT 1")]
    if Revision._meta.db_table in tables and Revision.objects.exclude(source=Revision.Source.UPGRADE).exists():
        used.append(Revision._meta.db_table)
    if used:
        more = f" and {len(used) - 5} more tables" if len(used) > 5 else ""
        raise BackupError(f"The database holds data, in {', '.join(used[:5])}{more}. Give --replace to discard it.")
