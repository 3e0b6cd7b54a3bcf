"""A run that is cut short must not look like one with findings."""

import os
import subprocess
import sys

from precedent.commands import check


def status_and_errors(stdout):
    command = [sys.executable, "-m", "precedent", "explain"]
    done = subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, text=True, check=False)
    return done.returncode, done.stderr


def test_a_closed_pipe_ends_it_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as stream:
        assert status_and_errors(stream) == (141, "")


def test_a_full_disk_is_named():
    with open("/dev/full", "w") as stream:  # noqa: PTH123
        assert status_and_errors(stream) == (2, "Error: [Errno 28] No space left on device\n")


def test_ctrl_c(project, monkeypatch):
    def interrupted(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(check, "check_paths", interrupted)
    assert project.check(".").exit_code == 130
