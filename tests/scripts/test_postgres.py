import signal
import socket
import subprocess
import sys
from pathlib import Path

import psycopg
import pytest

from bootstrap import postgres
from bootstrap.processes import SetupError

pytestmark = pytest.mark.skipif(postgres.find_programs() is None, reason="PostgreSQL is not installed")

SERVE_UNTIL_STOPPED = """
import sys
from bootstrap import postgres, processes

def main():
    with postgres.throwaway_server() as url:
        print(url, flush=True)
        return processes.run([sys.executable, "-c", "print('waiting', flush=True); import time; time.sleep(600)"])

processes.run_script(main)
"""


def data_directory(url):
    with psycopg.connect(url) as connection:
        return Path(connection.execute("SHOW data_directory").fetchone()[0])


def assert_gone(url, folder):
    assert not folder.parent.exists()
    with pytest.raises(psycopg.OperationalError, match="refused"):
        psycopg.connect(url)


def test_the_server_needs_its_password_and_goes_after_a_failure():
    with pytest.raises(ZeroDivisionError), postgres.throwaway_server() as url:
        folder = data_directory(url)
        with pytest.raises(psycopg.OperationalError, match="password authentication failed"):
            psycopg.connect(url, password="wrong")
        raise ZeroDivisionError
    assert_gone(url, folder)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_the_server_and_every_other_child(number):
    scripts = Path(postgres.__file__).parents[1]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", SERVE_UNTIL_STOPPED], cwd=scripts, **pipes) as script:
        try:
            url = script.stdout.readline().strip()
            assert script.stdout.readline() == "waiting\n"
            folder = data_directory(url)
        finally:
            script.send_signal(number)
        # The pipes close only when the child that shares them has gone too.
        assert script.communicate(timeout=120) == ("", "")
    assert script.returncode == 128 + number
    assert_gone(url, folder)


def test_a_server_that_cannot_start_reports_its_log(monkeypatch):
    with socket.socket() as taken:
        taken.bind((postgres.HOST, 0))
        monkeypatch.setattr(postgres, "free_port", lambda: taken.getsockname()[1])
        with pytest.raises(SetupError, match=r"(?s)did not start.*127\.0\.0\.1"), postgres.throwaway_server():
            pass
