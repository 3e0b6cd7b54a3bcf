"""Keeps the tests away from the user's own data, cache, database and broker.

pyproject.toml loads this as a plugin, because pytest-django reads the settings before any conftest.py.
"""

import os
import tempfile

import pytest


@pytest.hookimpl(wrapper=True)
def pytest_load_initial_conftests(early_config):
    folder = tempfile.TemporaryDirectory(prefix="precedent-tests-", ignore_cleanup_errors=True)
    early_config.add_cleanup(folder.cleanup)
    for name in list(os.environ):
        if name.startswith(("PRECEDENT_", "CELERY_")) or name in ("DATABASE_URL", "REDIS_URL"):
            del os.environ[name]
    os.environ["PRECEDENT_DATA_DIR"] = f"{folder.name}{os.sep}data"
    os.environ["PRECEDENT_CACHE_DIR"] = f"{folder.name}{os.sep}cache"
    if url := os.environ.get("TEST_DATABASE_URL"):
        os.environ["DATABASE_URL"] = url
    return (yield)
