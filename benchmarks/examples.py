"""Time and memory of running examples, as ratios to a peer in the same run. Linux only.

python benchmarks/examples.py corpus FOLDER    every example under FOLDER, by `precedent equiv`
python benchmarks/examples.py drafts FOLDER    a draw of its pages, each submitted to a warm server
"""

import argparse
import contextlib
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections import Counter
from pathlib import Path
from typing import Any

import psutil

from equivalence.sandbox import Limits, Sandbox
from validator.project.examples import examples_under

PRECEDENT = [sys.executable, "-m", "precedent"]
DRAFTS = 30
_PAIRS_PER_CALL = 50
_LOOPBACK = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def corpus(folder: str) -> None:
    pairs = [pair for _, example in examples_under([folder])[0] for pair in example.pairs]
    start, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as output:
        command = psutil.Popen([*PRECEDENT, "equiv", "--no-cache", "--format", "json", folder], stdout=output)
        while command.poll() is None:
            peak = max(peak, memory_of(command))
            time.sleep(0.5)
        seconds = time.perf_counter() - start
        output.seek(0)
        examples = json.load(output)["examples"]

    # The peer is walled in too, since some examples reach for the network.
    start, peers = time.perf_counter(), [Path(__file__).parent / "peers"]
    with Sandbox("one_input:run", warm="one_input:warm", limits=Limits(seconds=300), import_folders=peers) as sandbox:
        for at in range(0, len(pairs), _PAIRS_PER_CALL):
            if (reply := sandbox.run(pairs[at : at + _PAIRS_PER_CALL])).ending != "finished":
                sys.exit(f"The peer did not finish. {reply.detail.en}")
    peer = time.perf_counter() - start

    print(f"{len(pairs)} pairs in {seconds:.0f} s, {seconds / peer:.1f} times the one-input loop's {peer:.0f} s")
    print(f"peak memory of all processes: {peak / 2**30:.2f} GiB")
    for (verdict, aspect), count in Counter((one["verdict"], one["differs_in"]) for one in examples).most_common():
        print(f"{count:5} {verdict} {aspect or ''}")


def memory_of(process: psutil.Process) -> int:
    """Proportional set size, which counts a page that forks share once."""
    total = 0
    with contextlib.suppress(psutil.Error):
        for one in [process, *process.children(recursive=True)]:
            with contextlib.suppress(psutil.Error):
                total += one.memory_full_info().pss
    return total


def drafts(folder: str) -> None:
    pages = sorted({path for path, example in examples_under([folder])[0] if example.pairs})
    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", "import torch, paddle"], check=True, capture_output=True)
    peer = time.perf_counter() - start
    with tempfile.TemporaryDirectory() as data:
        env = {name: value for name, value in os.environ.items() if name not in ("DATABASE_URL", "REDIS_URL")}
        env["PRECEDENT_DATA_DIR"] = data
        token = subprocess.check_output([*PRECEDENT, "token", "benchmark"], env=env, text=True).strip()
        server = psutil.Popen([*PRECEDENT, "serve", "--port", "0"], env=env, stdout=subprocess.PIPE, text=True)
        try:
            address = re.findall(r"http://[\d.:]+", server.stdout.readline())[0]
            drawn = random.Random(0).sample(pages, min(DRAFTS, len(pages)))
            times = sorted(seconds_to_done(server, f"{address}/api/v1/drafts/", token, Path(page)) for page in drawn)
        finally:
            server.terminate()
            server.wait()
    median = statistics.median(times)
    print(f"{len(times)} drafts: median {median:.2f} s, nine in ten {times[len(times) * 9 // 10 - 1]:.2f} s")
    print(
        f"slowest {times[-1]:.2f} s; the median is {median / peer:.2f} times importing both frameworks ({peer:.1f} s)"
    )


def seconds_to_done(server: psutil.Process, url: str, token: str, page: Path) -> float:
    def call(url: str, body: object = None) -> Any:
        headers = {"Authorization": f"Token {token}", "Content-Type": "application/json"}
        data = None if body is None else json.dumps(body).encode()
        with _LOOPBACK.open(urllib.request.Request(url, data, headers)) as reply:
            return json.load(reply)

    wait_until_warm(server)
    start = time.perf_counter()
    draft = call(url, {"path": page.name, "content": page.read_text("utf-8"), "device": "cpu"})["id"]
    while (status := call(f"{url}{draft}/")["status"]) in ("queued", "running"):
        time.sleep(0.1)
    if status != "done":
        sys.exit(f"{page} ended as {status}")
    return time.perf_counter() - start


def wait_until_warm(server: psutil.Process) -> None:
    """The next sandbox is ready once the server and its workers have gone quiet."""

    def used() -> float:
        try:
            return sum(sum(one.cpu_times()[:2]) for one in [server, *server.children(recursive=True)])
        except psutil.Error:
            return float("nan")

    before = float("nan")
    while not abs((now := used()) - before) < 0.4:
        before = now
        time.sleep(2)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=["corpus", "drafts"])
    parser.add_argument("folder")
    arguments = parser.parse_args()
    {"corpus": corpus, "drafts": drafts}[arguments.measure](arguments.folder)
