"""Fixtures and drafts that the tests of the database, the REST API and the pages share."""

from pathlib import Path

import pytest

from api import request_counts
from conventions.models import Convention, Dispute
from conventions.services import load_catalogue
from validator.catalogue import shipped_rulebook

EXAMPLES = Path(__file__).parents[2] / "examples"
COMMA_CONVENTION = "zh-punctuation-fullwidth"
COMMA_DRAFT = "# 安装\n\n请先安装,再运行示例。\n"
MARKUP = '<script>alert(1)</script><img src=x onerror="alert(2)">'


def keep_catalogue(wanted):
    """Load or remove the catalogue, unless the last test left the tables as they are wanted."""
    present = Convention.objects.exists()
    if wanted and not present:
        load_catalogue(shipped_rulebook())
    elif present and not wanted:
        Dispute.objects.all().delete()
        Convention.objects.all().delete()


@pytest.fixture
def catalogue(db):
    """The shipped rulebook, which is also in the database. `catalogue_between_tests` has usually put it there."""
    keep_catalogue(wanted=True)
    return shipped_rulebook()


@pytest.fixture(autouse=True)
def fresh_rate_limit():
    request_counts.counter.cache_clear()
