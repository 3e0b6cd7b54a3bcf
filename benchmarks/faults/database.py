"""Looking into the stack's PostgreSQL, past the product."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, LiteralString

import psutil
import psycopg
from psycopg import sql

from stack import Stack

Row = tuple[Any, ...]

_WAITING_PORTS = """
    SELECT client_port FROM pg_locks JOIN pg_stat_activity USING (pid) WHERE NOT granted AND relation = %s::regclass
"""
# Every column but the keys that the database chose. What those point to is given by GitHub's numbers instead.
_REVIEW_ROWS = """
    WITH repository AS (SELECT id FROM reviews_repository WHERE name = %s)
    SELECT (to_jsonb(p) - '{id,repository_id}'::text[])::text
    FROM reviews_pullrequest p WHERE p.repository_id = (TABLE repository)
    UNION ALL
    SELECT concat(p.number, to_jsonb(t) - '{id,repository_id,pull_request_id}'::text[])
    FROM reviews_thread t JOIN reviews_pullrequest p ON p.id = t.pull_request_id
    WHERE t.repository_id = (TABLE repository)
    UNION ALL
    SELECT concat(p.number, ' ', t.root, to_jsonb(c) - '{id,repository_id,pull_request_id,thread_id}'::text[])
    FROM reviews_comment c JOIN reviews_pullrequest p ON p.id = c.pull_request_id
    LEFT JOIN reviews_thread t ON t.id = c.thread_id WHERE c.repository_id = (TABLE repository)
"""


class Database:
    def __init__(self, stack: Stack) -> None:
        self._environment = stack.environment("web")
        self._connection: psycopg.Connection[Row] | None = None

    def rows(self, statement: LiteralString, *values: object) -> list[Row]:
        self._connection = self._connection or self._connect()
        return self._connection.execute(statement, values).fetchall()

    def count(self, statement: LiteralString, *values: object) -> int:
        return int(self.rows(statement, *values)[0][0])

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    @contextmanager
    def holding(self, table: str) -> Iterator[None]:
        """Whoever writes to the table stops there, in the middle of their transaction."""
        connection = self._connect()
        try:
            connection.execute(sql.SQL("BEGIN; LOCK TABLE {} IN SHARE MODE").format(sql.Identifier(table)))
            yield
        finally:
            connection.close()

    def held_among(self, processes: list[psutil.Process], table: str) -> psutil.Process | None:
        """One that waits to write to the table."""
        ports = {port for (port,) in self.rows(_WAITING_PORTS, table)}
        for process in processes if ports else ():
            with suppress(psutil.NoSuchProcess):
                if any(one.laddr and one.laddr.port in ports for one in process.net_connections("tcp")):
                    return process
        return None

    def running_jobs(self) -> dict[str, int]:
        """By their workers' names."""
        return dict(self.rows("SELECT worker, id FROM jobs_job WHERE state = 'running'"))

    def unfinished_drafts(self) -> int:
        return self.count("SELECT count(*) FROM drafts_draft WHERE NOT is_settled")

    def is_settled(self, draft: str) -> bool:
        return bool(self.rows("SELECT 1 FROM drafts_draft WHERE is_settled AND id::text = %s", draft))

    def unfinished_jobs(self) -> int:
        """Those of drafts and uploads. Mining and the disputes' experiments have no owner."""
        return self.count("SELECT count(*) FROM jobs_job WHERE state IN ('queued', 'running') AND owner_id IS NOT NULL")

    def comments_in(self, repository: str) -> int:
        own = "SELECT count(*) FROM reviews_comment c JOIN reviews_repository r ON r.id = repository_id WHERE name = %s"
        return self.count(own, repository)

    def review_rows(self, repository: str) -> list[str]:
        return sorted(row for (row,) in self.rows(_REVIEW_ROWS, repository))

    def _connect(self) -> psycopg.Connection[Row]:
        url, password = self._environment["DATABASE_URL"], self._environment["PGPASSWORD"]
        return psycopg.connect(url, password=password, autocommit=True)
