"""Keeps the tests away from the user's own data, cache, database, broker and GitHub account.

pyproject.toml loads this as a plugin, because pytest-django reads the settings before any conftest.py.
"""

import os
import shutil
import socket
import tempfile

import pytest

from tests import production

USERS_OWN = ("DATABASE_URL", "REDIS_URL", "REDIS_PASSWORD", "GITHUB_API_URL", "GITHUB_TOKEN", "GH_TOKEN")
PROXIES = ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY")


@pytest.hookimpl(wrapper=True)
def pytest_load_initial_conftests(early_config):
    folder = tempfile.TemporaryDirectory(prefix="precedent-tests-", ignore_cleanup_errors=True)
    early_config.add_cleanup(folder.cleanup)
    for name in list(os.environ):
        if name.startswith(("PRECEDENT_", "CELERY_")) or name in USERS_OWN or name.upper() in PROXIES:
            del os.environ[name]
    os.environ["PRECEDENT_DATA_DIR"] = f"{folder.name}{os.sep}data"
    os.environ["PRECEDENT_CACHE_DIR"] = f"{folder.name}{os.sep}cache"
    os.environ["PRECEDENT_CONFIG_DIR"] = f"{folder.name}{os.sep}config"
    # A port that is ours and never listens, so a test that forgets to start its own GitHub reaches nobody's.
    closed = socket.socket()
    closed.bind(("127.0.0.1", 0))
    early_config.add_cleanup(closed.close)
    os.environ["PRECEDENT_GITHUB_API_URL"] = f"http://127.0.0.1:{closed.getsockname()[1]}"
    if production.POSTGRESQL_URL:
        if not shutil.which("redis-server"):
            raise pytest.UsageError("With TEST_DATABASE_URL the tests use Redis too: install redis-server.")
        redis = production.Redis(folder.name)
        redis.start()
        early_config.add_cleanup(redis.kill)
        os.environ |= {"DATABASE_URL": production.POSTGRESQL_URL, "REDIS_URL": redis.url}
    return (yield)
