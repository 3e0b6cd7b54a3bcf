import gc
import os
import shutil

import pytest
from django.conf import settings as django_settings
from hypothesis import HealthCheck, settings
from whitenoise.middleware import WhiteNoiseMiddleware

from bootstrap import tools
from tests import production
from tests.api.schema import responses_held_to_schema  # noqa: F401
from tests.server import processes

# The same examples on every run, and no verdict that depends on the machine's speed.
settings.register_profile(
    "quick",
    max_examples=50,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")

DATABASE_FIXTURES = {"db", "transactional_db", "live_server"}
PROCESS_HELPERS = (processes.environment, processes.run, processes.serving, processes.with_database)


def pytest_addoption(parser):
    parser.addoption("--database-only", action="store_true", help="run only the tests that use a database")


def pytest_configure():
    # The real hasher is slow on purpose: a third of a second for each user made and each sign-in.
    django_settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    # As the command itself does.
    gc.set_threshold(50_000, 10, 10)


def uses_django_database(item):
    return bool(item.get_closest_marker("django_db") or DATABASE_FIXTURES.intersection(item.fixturenames))


def uses_database(item):
    """Django's in this process, or that of a `precedent` process which the test's file starts or its browser visits."""
    if uses_django_database(item) or item.get_closest_marker("database") or "browser" in item.fixturenames:
        return True
    return any(value is helper for value in vars(item.module).values() for helper in PROCESS_HELPERS)


def is_wanted(item, config):
    if item.get_closest_marker("embedded") and production.POSTGRESQL_URL:
        return False
    if item.get_closest_marker("gpu") and "gpu" not in config.getoption("markexpr"):
        return False
    # Neither Debian nor PyPI has its makers' build, so its absence is no failure. scripts/test says that it is absent.
    if item.get_closest_marker("actionlint") and not shutil.which("actionlint"):
        return False
    if item.get_closest_marker("compose") and not tools.command("docker-compose", config.rootpath):
        return False
    return not config.getoption("database_only") or uses_database(item)


def pytest_collection_modifyitems(config, items):
    config.hook.pytest_deselected(items=[item for item in items if not is_wanted(item, config)])
    items[:] = [item for item in items if is_wanted(item, config)]


def pytest_collection_finish():
    # All that is loaded by now stays to the end, so the garbage collector need not walk it again and again.
    gc.freeze()


@pytest.fixture(autouse=True)
def catalogue_between_tests(request, django_db_blocker):
    """Runs before a test's transaction begins, so that consecutive tests share one load of the catalogue.

    No test inherits another's edits: they are rolled back, or else flushed together with the catalogue.
    """
    if uses_django_database(request.node):
        from tests.conventions.fixtures import keep_catalogue

        request.getfixturevalue("django_db_setup")
        with django_db_blocker.unblock():
            keep_catalogue(wanted="catalogue" in request.fixturenames)


@pytest.fixture(autouse=True)
def redis_between_tests():
    if production.POSTGRESQL_URL:
        production.empty_redis()


@pytest.fixture(scope="session", autouse=True)
def static_files_found_once():
    """As in a server. Every test client builds the middleware anew, and would look at each static file again."""
    find, found = WhiteNoiseMiddleware.add_files_from_finders, {}

    def find_once(middleware):
        if not found:
            find(middleware)
            found.update(middleware.files)
        middleware.files.update(found)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(WhiteNoiseMiddleware, "add_files_from_finders", find_once)
        yield


def fail_if_skipped_in_ci(report):
    if os.environ.get("CI") and report.skipped and not hasattr(report, "wasxfail"):
        _path, _line, reason = report.longrepr
        report.outcome = "failed"
        report.longrepr = f"CI is set, so a skip is a failure. {reason}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return fail_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return fail_if_skipped_in_ci((yield))
