"""Reading settings from the environment. A bad value raises ImproperlyConfigured with its name."""

from precedent.environment.names import mistyped
from precedent.environment.network import allowed_hosts, cors_origins, public_url, trusted_proxies
from precedent.environment.safety import refuse_unsafe, unsafe
from precedent.environment.services import (
    GitHubApp,
    embedding_model,
    github_api_url,
    github_app,
    mail_sender,
    mail_server,
)
from precedent.environment.storage import (
    data_dir,
    database,
    embedded_database,
    prepare_data_dir,
    redis_url,
    search_vectors_dir,
    secret_key,
)
from precedent.environment.values import Secret, choice, days, flag, seconds, secret, whole_number
from reviews.github.configured import variable

__all__ = [
    "GitHubApp",
    "Secret",
    "allowed_hosts",
    "choice",
    "cors_origins",
    "data_dir",
    "database",
    "days",
    "embedded_database",
    "embedding_model",
    "flag",
    "github_api_url",
    "github_app",
    "mail_sender",
    "mail_server",
    "mistyped",
    "prepare_data_dir",
    "public_url",
    "redis_url",
    "refuse_unsafe",
    "search_vectors_dir",
    "seconds",
    "secret",
    "secret_key",
    "trusted_proxies",
    "unsafe",
    "variable",
    "whole_number",
]
