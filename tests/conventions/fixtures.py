"""Fixtures and drafts that the tests of the database, the REST API and the pages share."""

from pathlib import Path

import pytest
from django.core.cache import cache
from django.core.management.color import no_style
from django.db import connection

from conventions.services import load_catalogue
from conventions.stored import MODELS
from validator.catalogue import shipped_rulebook

EXAMPLES = Path(__file__).parents[2] / "examples"
COMMA_CONVENTION = "zh-punctuation-fullwidth"
COMMA_DRAFT = "# 安装\n\n请先安装,再运行示例。\n"
MARKUP = '<script>alert(1)</script><img src=x onerror="alert(2)">'

# What loading the catalogue into empty tables wrote, once a test has done it.
loaded_rows = {}


@pytest.fixture
def catalogue(db):
    """Each test gets its own copy of the rows, so one without this fixture still starts with empty tables."""
    if any(model.objects.exists() for model in MODELS):
        load_catalogue(shipped_rulebook())
    elif loaded_rows:
        insert(loaded_rows)
    else:
        load_catalogue(shipped_rulebook())
        loaded_rows.update({model._meta.db_table: select_all(model._meta.db_table) for model in MODELS})
    return shipped_rulebook()


def select_all(table):
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT * FROM {table}")
        return cursor.fetchall()


def insert(tables):
    with connection.cursor() as cursor:
        for table, rows in tables.items():
            if rows:
                cursor.executemany(f"INSERT INTO {table} VALUES ({', '.join(['%s'] * len(rows[0]))})", rows)
        for statement in connection.ops.sequence_reset_sql(no_style(), MODELS):
            cursor.execute(statement)


@pytest.fixture(autouse=True)
def fresh_rate_limit():
    cache.clear()
