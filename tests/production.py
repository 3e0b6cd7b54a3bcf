"""PostgreSQL and Redis, on which the tests run when TEST_DATABASE_URL is set."""

import atexit
import os
import secrets
import shutil
import socket
import subprocess
from functools import cache
from itertools import count
from urllib.parse import urlsplit

import pytest

POSTGRESQL_URL = os.environ.get("TEST_DATABASE_URL", "")
# The tests' own process uses number 0, and each data folder gets the next.
_redis_numbers = count(1)
_services = {}


class Redis:
    def __init__(self, folder):
        if not shutil.which("redis-server"):
            pytest.skip("redis-server is not installed")
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.folder, self.url = folder, f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        """It keeps nothing on disk, so a restart loses every message."""
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", "", "--databases", "1000"]
        self.process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, encoding="utf-8")
        assert any("Ready to accept" in line for line in self.process.stdout)

    def kill(self):
        self.process.kill()
        self.process.communicate()


def empty_redis():
    """As a test's transaction is rolled back, so that no count or message reaches the next test."""
    _own_redis().flushdb()


@cache
def _own_redis():
    import redis

    return redis.Redis.from_url(_redis_server() + "/0")


@cache
def _redis_server():
    return os.environ["REDIS_URL"].rpartition("/")[0]


def services_of(folder, copy_of=None):
    """The variables that give a data folder's processes a database and a broker of their own."""
    if folder not in _services:
        name = f"precedent_test_{secrets.token_hex(8)}"
        original = urlsplit(_services[copy_of]["DATABASE_URL"]).path[1:] if copy_of else "template0"
        execute(POSTGRESQL_URL, f"CREATE DATABASE {name} TEMPLATE {original}")
        atexit.register(execute, POSTGRESQL_URL, f"DROP DATABASE {name} WITH (FORCE)")
        _services[folder] = {
            "DATABASE_URL": urlsplit(POSTGRESQL_URL)._replace(path=f"/{name}").geturl(),
            "REDIS_URL": f"{_redis_server()}/{next(_redis_numbers)}",
        }
    return _services[folder]


def execute(url, statement, values=None):
    import psycopg

    with psycopg.connect(url, autocommit=True, row_factory=psycopg.rows.dict_row) as database:
        cursor = database.execute(statement, values)
        return cursor.fetchall() if cursor.description else []
