from tests.conventions.fixtures import catalogue, fresh_rate_limit  # noqa: F401
