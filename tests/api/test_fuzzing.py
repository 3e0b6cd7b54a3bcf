"""Schemathesis, briefly and the same on every run. docs/development.md has the command for a long run."""

import pytest
import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections
from hypothesis import HealthCheck, Phase, given, seed, settings
from schemathesis import GenerationMode, checks

from api import tokens
from drafts import services
from tests.conventions.fixtures import COMMA_CONVENTION
from tests.drafts.fixtures import PAGE

EXAMPLES = 4
# Its WSGI client asks for gzip, and cannot unpack it.
PLAIN = {"Accept-Encoding": "identity"}
CHECKS = [
    checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]


class Application(WSGIHandler):
    """Of a class of its own, it starts none of a real server's threads."""


@pytest.fixture
def api(catalogue):
    # The test's transaction must outlive each request.
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield schemathesis.openapi.from_wsgi("/api/v1/schema/?format=json", Application())
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def test_no_request_meets_a_server_error_or_an_undocumented_answer(api, author, settings):
    settings.RATE_LIMIT = 0
    token = {"Authorization": f"Token {tokens.issue_to(author.username)}"}
    operations = [result.ok() for result in api.get_all_operations()]
    answered = set()
    for operation in operations:
        known = {"conventions": COMMA_CONVENTION, "disputes": "optional-vs-default"}
        if "drafts/{id}" in operation.path:
            known["drafts"] = str(services.submit(author, "torch.nansum.md", PAGE).id)
        id = next((id for name, id in known.items() if f"{name}/{{id}}" in operation.path), None)
        for mode in GenerationMode:
            answered |= {(operation.label, *one) for one in fuzz(operation, mode, token, id)}
    # A run that only ever met refusals would prove little.
    assert len({label for label, _, status in answered if status < 300}) > len(operations) * 2 / 3
    assert {(False, 401), (False, 200), (True, 202), (True, 400)} <= {one[1:] for one in answered}


def fuzz(operation, mode, token, id):
    """Each request goes without a token, and then with one and the id of something that exists."""
    answered = set()

    @seed(8)
    @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(operation.as_strategy(generation_mode=mode))
    def send(case):
        case.headers.pop("Authorization", None)
        answered.add((False, case.call_and_validate(headers=PLAIN, checks=CHECKS).status_code))
        if id:
            case.path_parameters["id"] = id
        answered.add((True, case.call_and_validate(headers=PLAIN | token, checks=CHECKS).status_code))

    send()
    return answered
