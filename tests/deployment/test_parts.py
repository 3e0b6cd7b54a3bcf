"""What the deployment's commands are made of, without starting them."""

import io
import os
import socket
import subprocess
from datetime import timedelta

import click
import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import connection
from django.utils import timezone

from frontend import first_maintainer
from jobs import recovery
from jobs.models import Worker
from jobs.signals import swept
from precedent import heartbeat
from precedent.web import bodies, starting
from stack import definition


@pytest.fixture
def beat(tmp_path):
    yield tmp_path / "healthy-until"
    swept.disconnect(dispatch_uid=heartbeat.__name__)


def passes_the_check(file):
    moved = definition.service("checks", {"POSTGRES_PASSWORD": "any"}, lambda text: text.replace("/tmp/", ""))
    return subprocess.run(moved.health_check, cwd=file.parent, capture_output=True).returncode == 0


def test_the_scheduler_is_healthy_only_while_it_sweeps(db, beat, monkeypatch):
    assert not passes_the_check(beat)
    heartbeat.keep(beat)
    assert not passes_the_check(beat)
    recovery.sweep()
    assert passes_the_check(beat)
    with monkeypatch.context() as patch:
        patch.setattr(heartbeat, "GRACE_SECONDS", -60)
        recovery.sweep()
    assert not passes_the_check(beat)


@pytest.mark.parametrize(
    ("differences", "is_healthy"),
    [
        ({}, True),
        ({"name": "examples-1@another-host"}, False),
        ({"queue": "checks"}, False),
        ({"problem_en": "No sandbox."}, False),
        ({"present_until": timezone.now() - timedelta(hours=1)}, False),
    ],
)
def test_a_worker_is_healthy_only_if_it_can_do_its_own_queues_work(db, beat, differences, is_healthy):
    able = {"name": f"examples-1@{socket.gethostname()}", "queue": "examples"}
    Worker.objects.create(**able | {"present_until": timezone.now() + timedelta(hours=1)} | differences)
    heartbeat.keep(beat, ["examples"])
    recovery.sweep()
    assert passes_the_check(beat) == is_healthy


def test_a_heartbeat_that_cannot_be_written_is_refused_at_the_start(beat):
    with pytest.raises(click.ClickException, match="--heartbeat cannot write"):
        heartbeat.keep(beat / "no such folder")


@pytest.mark.parametrize("name", ["PRECEDENT_WEB_PROCESSES", "PRECEDENT_WEB_THREADS"])
@pytest.mark.parametrize("value", ["0", "65", "many"])
def test_a_bad_count_is_named(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(ImproperlyConfigured, match=name):
        starting.processes_and_threads()


def test_the_defaults_fit_postgresqls_connections_and_too_many_are_refused(db, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _pid: range(256))
    assert starting.processes_and_threads() == (8, 4)
    starting.check_connections(8, 4)
    if connection.vendor == "postgresql":
        with pytest.raises(ImproperlyConfigured, match="PRECEDENT_WEB_PROCESSES"):
            starting.check_connections(64, 64)


def test_a_chunked_body_is_read_no_further_than_the_buffer_holds(monkeypatch):
    monkeypatch.setattr(bodies, "MAX_BUFFERED_BODY", 2**17)
    sent = io.BytesIO(bytes(2**20))
    application = bodies.with_known_length(lambda environ, _start: [environ["CONTENT_LENGTH"]])
    assert application({"HTTP_TRANSFER_ENCODING": "Chunked", "wsgi.input": sent}, None) == [str(2**17)]
    assert sent.tell() == 2**17


def test_a_link_that_one_process_ends_is_dead_in_all(db, monkeypatch):
    token = first_maintainer.invite()
    if not (child := os.fork()):
        try:
            monkeypatch.setattr(first_maintainer, "_maintainer_exists", lambda: True)
            first_maintainer.invite()
        finally:
            os._exit(0)
    os.waitpid(child, 0)
    assert not first_maintainer.is_invited(token)
    assert not first_maintainer.is_invited("\0" * len(token))
