"""gunicorn's settings and hooks, by the names that it looks for."""

import atexit
import gc
import os
import socket
import struct
from pathlib import Path
from typing import Any

import click
from gunicorn.http import message

from precedent.metrics import sharing
from precedent.web import starting

# 1,000 characters are 12,000 bytes in an address, and 20,000 in the `next` that leads back to it from signing in.
MAX_LINE_BYTES = 32 * 1024
SILENCE_SECONDS = 60

gc.set_threshold(50_000, 10, 10)
# There is a process for each core already. PyTorch would start as many threads in each, which wait by spinning.
os.environ.setdefault("OMP_NUM_THREADS", "1")

wsgi_app = "precedent.web.starting:application()"
preload_app = True
worker_class = "gthread"
with starting.or_exit():
    starting.read_settings()
    workers, threads = starting.processes_and_threads()
logger_class = "precedent.logs.for_gunicorn.Logger"
sharing.begin()
# Not `on_exit`, which a start that fails never reaches.
atexit.register(sharing.end)

# For a process that hangs as a whole. With threads, no request is timed by this.
timeout = 120
graceful_timeout = 25
# Longer than nginx keeps an idle connection, or it may send a request on one that is just being closed.
keepalive = 75
worker_tmp_dir = "/dev/shm" if Path("/dev/shm").is_dir() else None
control_socket_disable = True

# The setting alone offers at most 8,190 bytes, or no limit at all.
message.MAX_REQUEST_LINE = limit_request_line = limit_request_field_size = MAX_LINE_BYTES

# PRECEDENT_TRUSTED_PROXIES decides whose headers count.
forwarded_allow_ips = ""
secure_scheme_headers: dict[str, str] = {}
forwarder_headers = ""


def when_ready(server: Any) -> None:
    for listener in server.LISTENERS:
        # Connections inherit these. Without them, a client that falls silent keeps its thread for good.
        for option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
            listener.setsockopt(socket.SOL_SOCKET, option, struct.pack("ll", SILENCE_SECONDS, 0))
    with starting.or_exit():
        click.echo(starting.greeting(server.LISTENERS[0].getsockname()))
    # A collection would write to every page that the processes could share.
    gc.freeze()
    # Collections are cheap from here on, and requests leave cycles behind, which would pile up between rare ones.
    gc.set_threshold(2000, 10, 10)


def post_worker_init(worker: Any) -> None:
    starting.prepare_model(while_waiting=worker.notify)
