"""Where the server keeps things: its folder, its database, its broker and its key."""

import os
import re
import secrets
import tempfile
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

import dj_database_url
import platformdirs
from django.core.exceptions import ImproperlyConfigured

from precedent.environment.values import path, secret
from reviews.github.configured import variable

MIN_SECRET_KEY_LENGTH = 32
# A database host that vanishes must not hang a request. The last is in milliseconds.
_POSTGRESQL_TIMEOUTS = {
    "connect_timeout": 5,
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "keepalives_count": 3,
    "tcp_user_timeout": 15_000,
}


def data_dir() -> Path:
    return path("PRECEDENT_DATA_DIR") or platformdirs.user_data_path("precedent", appauthor=False)


def search_vectors_dir() -> Path:
    return (path("PRECEDENT_CACHE_DIR") or data_dir()) / "search-vectors"


def embedded_database() -> Path | None:
    """The SQLite file, unless DATABASE_URL names a server."""
    return None if variable("DATABASE_URL") else data_dir() / "precedent.sqlite3"


def database() -> dict[str, Any]:
    file = embedded_database()
    if file is None:
        return _postgresql(variable("DATABASE_URL"))
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": file,
        # Without all three, threads that read and then write fail with "database is locked".
        "OPTIONS": {"init_command": "PRAGMA journal_mode=WAL", "transaction_mode": "IMMEDIATE", "timeout": 20},
    }


def _postgresql(url: str) -> dict[str, Any]:
    config: dict[str, Any] = {}
    if url.startswith(("postgres://", "postgresql://")):
        with suppress(ValueError):
            config = dict(dj_database_url.parse(url, conn_max_age=60, conn_health_checks=True))
    if not config.get("NAME"):
        # The value is not quoted: it may hold a password.
        raise ImproperlyConfigured(
            "DATABASE_URL must look like postgresql://USER:PASSWORD@HOST:PORT/NAME, "
            "with special characters percent-encoded."
        )
    try:
        import_module("psycopg")
    except ImportError as error:
        raise ImproperlyConfigured(
            "DATABASE_URL is set, but psycopg is not installed: install Precedent with its `postgres` extra."
        ) from error
    config["OPTIONS"] = {**_POSTGRESQL_TIMEOUTS, **config.get("OPTIONS", {})}
    return config


def redis_url() -> str:
    """Empty if the embedded broker is to be used."""
    url = variable("REDIS_URL")
    with suppress(ValueError):
        parts = urlsplit(url)
        is_server = parts.scheme in ("redis", "rediss") and parts.hostname and parts.port != 0
        if not url or (is_server and re.fullmatch(r"/?[0-9]*", parts.path)):
            password = variable("REDIS_PASSWORD")
            if url and password and parts.password is None:
                user, _at, server = parts.netloc.rpartition("@")
                return parts._replace(netloc=f"{user}:{quote(password, safe='')}@{server}").geturl()
            return url
    # The value is not quoted: it may hold a password.
    raise ImproperlyConfigured(
        "REDIS_URL must look like redis://:PASSWORD@HOST:PORT/NUMBER, with special characters percent-encoded."
    )


def secret_key() -> str:
    """The configured or stored key. Tools that only import the settings get a throwaway one and write nothing."""
    source, key = secret_key_source(), secret("PRECEDENT_SECRET_KEY")
    if not key:
        try:
            key = _key_file().read_text(encoding="utf-8", errors="replace").strip()
        except (FileNotFoundError, NotADirectoryError):
            return _new_key()
        except OSError as error:
            raise ImproperlyConfigured(f"The secret key in {source} cannot be read: {error.strerror}.") from error
    if len(key) < MIN_SECRET_KEY_LENGTH:
        raise ImproperlyConfigured(f"{source} must hold at least {MIN_SECRET_KEY_LENGTH} random characters.")
    return key


def secret_key_source() -> str:
    return "PRECEDENT_SECRET_KEY" if variable("PRECEDENT_SECRET_KEY") else str(_key_file())


def prepare_data_dir() -> None:
    """Make the data folder and the secret key where they are needed. Call this before the settings are imported."""
    folder = data_dir()
    try:
        needs_key = not variable("PRECEDENT_SECRET_KEY") and not _key_file().exists()
        if needs_key or embedded_database():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
        if needs_key:
            _store_key()
    except OSError as error:
        raise ImproperlyConfigured(
            f"The data folder {folder} is not writable ({error.strerror}): set PRECEDENT_DATA_DIR to one that is."
        ) from error


def _store_key() -> None:
    # A link appears whole or not at all and never replaces a file, so racing processes agree on one key.
    with tempfile.NamedTemporaryFile("w", dir=data_dir(), encoding="utf-8") as draft:
        draft.write(_new_key())
        draft.flush()
        os.fsync(draft.fileno())
        with suppress(FileExistsError):
            os.link(draft.name, _key_file())


def _key_file() -> Path:
    return data_dir() / "secret-key"


def _new_key() -> str:
    return secrets.token_urlsafe(48)
