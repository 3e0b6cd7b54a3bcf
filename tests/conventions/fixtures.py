"""Fixtures and drafts that the tests of the database, the REST API and the pages share."""

from pathlib import Path

import pytest
from django.core.cache import cache

from conventions.services import load_catalogue
from validator.catalogue import shipped_rulebook

EXAMPLES = Path(__file__).parents[2] / "examples"
COMMA_CONVENTION = "zh-punctuation-fullwidth"
COMMA_DRAFT = "# 安装\n\n请先安装,再运行示例。\n"
MARKUP = '<script>alert(1)</script><img src=x onerror="alert(2)">'


@pytest.fixture
def catalogue(db):
    load_catalogue(shipped_rulebook())
    return shipped_rulebook()


@pytest.fixture(autouse=True)
def fresh_rate_limit():
    cache.clear()
