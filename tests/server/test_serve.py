import json
import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError
from urllib.parse import urlsplit

import pytest

from tests import production
from tests.jobs.live import query
from tests.server.processes import COMMAND, environment, fetch, run, serving, with_database
from validator.catalogue import shipped_rulebook


def refusal(result):
    assert result.returncode == 2, result.stderr
    (line,) = result.stderr.splitlines()
    return line


@pytest.mark.parametrize(("is_first", "stop"), [(True, signal.SIGTERM), (False, signal.SIGINT)])
def test_a_start_serves_the_catalogue_and_stops_cleanly(tmp_path, is_first, stop):
    with serving(tmp_path if is_first else with_database(tmp_path)) as server:
        assert server.origin.startswith("http://127.0.0.1:")
        assert json.load(fetch(f"{server.origin}/healthz")) == {"status": "ok"}
        assert json.load(fetch(f"{server.origin}/api/v1/conventions/"))["count"] == len(shipped_rulebook().conventions)
        assert fetch(f"{server.origin}/static/admin/css/base.css").status == 200
        assert fetch(server.setup_link).status == 200
        server.process.send_signal(stop)
        assert server.process.wait(timeout=60) == 0
    assert server.log.read_text() == ""
    assert query(tmp_path, "SELECT * FROM auth_user") == []


@pytest.mark.embedded
def test_manage_makes_the_database_and_a_later_start_keeps_what_is_there(tmp_path):
    made = run(tmp_path, "manage", "createsuperuser", "--noinput", "--username", "keeper", "--email", "k@example.com")
    assert made.returncode == 0, made.stderr
    key = (tmp_path / "data/secret-key").read_text()
    query(tmp_path, "UPDATE conventions_convention SET title_zh = 'ours' WHERE slug = 'api-label'")
    with serving(tmp_path, "--no-workers") as server:
        assert json.load(fetch(f"{server.origin}/api/v1/conventions/api-label/"))["title"] == "ours"
    assert "/setup/" not in server.greeting
    assert f"{server.origin}/admin/" in server.greeting
    assert "changepassword" in server.greeting
    assert "precedent worker" in server.greeting
    assert (tmp_path / "data/secret-key").read_text() == key


@pytest.mark.embedded
def test_makemigrations_makes_no_database(tmp_path):
    done = run(tmp_path, "manage", "makemigrations", "--check", "--dry-run")
    assert done.returncode == 0, done.stdout + done.stderr
    assert not (tmp_path / "data/precedent.sqlite3").exists()


def test_a_server_error_is_logged_and_not_shown(tmp_path):
    with serving(with_database(tmp_path), "--no-workers") as server:
        query(tmp_path, "ALTER TABLE conventions_example RENAME TO gone")
        with pytest.raises(HTTPError) as raised:
            fetch(server.origin)
        assert raised.value.code == 500
        assert b"conventions_example" not in raised.value.read()
        assert server.log.read_text().count("Internal Server Error") == 1
        assert re.search("Error: .*conventions_example", server.log.read_text())


def test_the_rate_limit_holds_under_parallel_requests(tmp_path):
    def status(url):
        try:
            return fetch(url).status
        except HTTPError as error:
            return error.code

    with_database(tmp_path)
    with serving(tmp_path, "--no-workers", PRECEDENT_RATE_LIMIT="10") as server, ThreadPoolExecutor(4) as pool:
        statuses = sorted(pool.map(status, [f"{server.origin}/check/"] * 20))
    assert statuses == [200] * 10 + [429] * 10


@pytest.mark.embedded
def test_commands_that_start_together_make_one_database(tmp_path):
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(lambda name: run(tmp_path, "token", name), "ab"))
    assert [result.stderr for result in results] == ["", ""]
    assert len(query(tmp_path, "SELECT 1 FROM auth_user")) == 2
    assert query(tmp_path, "PRAGMA journal_mode") == [{"journal_mode": "wal"}]


def test_a_port_in_use(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"127.0.0.1:{port}: Address already in use" in refusal(run(tmp_path, "serve", "--port", str(port)))


def test_a_data_folder_that_cannot_be_written(tmp_path):
    (tmp_path / "data").write_text("a file")
    assert "PRECEDENT_DATA_DIR" in refusal(run(tmp_path, "serve", "--port", "0"))


@pytest.mark.embedded
def test_a_damaged_database(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/precedent.sqlite3").write_text("not a database\n" * 100)
    assert "precedent.sqlite3 cannot be used" in refusal(run(tmp_path, "serve", "--port", "0"))


@pytest.mark.parametrize("command", [("serve", "--port", "0"), ("manage", "showmigrations"), ("worker",)])
def test_a_database_that_cannot_be_reached(tmp_path, command):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        url = f"postgresql://keeper:hidden-word@127.0.0.1:{not_listening.getsockname()[1]}/precedent"
        line = refusal(run(tmp_path, *command, DATABASE_URL=url))
    assert "DATABASE_URL cannot be used" in line
    assert "hidden-word" not in line


def test_a_worker_can_wait_for_a_database_that_is_down_but_not_for_one_that_refuses_it(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        url = f"postgresql://keeper:hidden-word@127.0.0.1:{free.getsockname()[1]}/precedent"
    options = {"env": environment(tmp_path, DATABASE_URL=url), "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([*COMMAND, "worker", "--wait"], **options) as worker:
        line = worker.stderr.readline()
        worker.terminate()
    assert (line.endswith("Waiting for it.\n"), "hidden-word" in line, worker.returncode) == (True, False, 0)
    if production.POSTGRESQL_URL:
        no_such = urlsplit(production.POSTGRESQL_URL)._replace(path="/no_such_database").geturl()
        assert "DATABASE_URL cannot be used" in refusal(run(tmp_path, "worker", "--wait", DATABASE_URL=no_such))


@pytest.mark.parametrize("command", [("serve", "--port", "0"), ("manage", "check")])
def test_a_bad_setting(tmp_path, command):
    assert "PRECEDENT_RATE_LIMIT" in refusal(run(tmp_path, *command, PRECEDENT_RATE_LIMIT="many"))


def test_importing_the_settings_writes_nothing(tmp_path):
    script = "from precedent import settings; assert settings.SECRET_KEY and not settings.DEBUG"
    subprocess.run([sys.executable, "-c", script], env=environment(tmp_path), check=True)
    assert list(tmp_path.iterdir()) == []
