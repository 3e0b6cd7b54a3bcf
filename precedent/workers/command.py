"""Which queues this machine can serve, and `precedent worker`."""

import signal
import time
from contextlib import suppress
from pathlib import Path

import click

from equivalence.runner import gpu_present, unavailable
from precedent import heartbeat
from precedent.startup import django_started, prepared
from precedent.workers.supervisor import supervising
from precedent.workers.waiting import prepare_patiently


def work(named: str | None, concurrency: int, heartbeat_file: Path | None = None, *, waits: bool = False) -> None:
    """Run workers until SIGTERM or Ctrl-C."""
    stop_on_signals()
    with suppress(KeyboardInterrupt):
        with django_started() if waits else prepared():
            queues = default_queues() if named is None else _chosen(named)
            if heartbeat_file:
                heartbeat.keep(heartbeat_file, queues)
        if waits:
            prepare_patiently()
        with supervising(queues * concurrency):
            click.echo(f"Serving the queues {', '.join(queues)}, {concurrency} at a time each.")
            if "examples" in queues:
                click.echo(about_examples(on_gpu="gpu" in queues))
            click.echo("Press Ctrl-C to stop.")
            while True:
                time.sleep(3600)


def stop_on_signals() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)


def default_queues() -> list[str]:
    has_gpu = gpu_present() and unavailable("gpu") is None
    return ["checks", "examples", "gpu", "reviews"] if has_gpu else ["checks", "examples", "reviews"]


def about_examples(*, on_gpu: bool) -> str:
    if reason := unavailable("cpu"):
        return f"Examples cannot run here, and will be inconclusive. {reason.en}"
    if on_gpu:
        return "Examples run in a sandbox, on the CPU and on the GPU."
    why_not = unavailable("gpu") if gpu_present() else None
    return "Examples run in a sandbox, on the CPU." + (f" Not on the GPU: {why_not.en}" if why_not else "")


def _chosen(named: str) -> list[str]:
    from jobs.models import Queue

    queues = list(dict.fromkeys(named.replace(",", " ").split()))
    if not queues or not set(queues) <= set(Queue.values):
        raise click.ClickException(f"--queues takes any of {', '.join(Queue.values)}, not {named!r}.")
    if Queue.GPU in queues and (reason := unavailable("gpu")):
        raise click.ClickException(f"This machine cannot serve the gpu queue. {reason.en}")
    return queues
