"""Many users read, search, validate and submit."""

import gzip
import json
import os
import shutil
import subprocess
import sys
import tempfile
from argparse import Namespace
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import search
from ingest import PRECEDENT

from load import records, servers, traffic
from load.client import Client
from load.records import percentile
from load.usage import Usage, busy_seconds

TARGET_RATE = 100
# From the second fifth of the run to the last.
FLAT_SHARE, FLAT_MEGABYTES = 0.1, 10
SAMPLES = 50
PEER = traffic.Kind("peer", "peer", 100, [traffic.Request("/healthz")])
PEER_SECONDS = 30


class Answer(NamedTuple):
    kind: str
    path: str
    start: float
    end: float
    status: int
    # A draft's id, or what went wrong.
    detail: str


def run(options: Namespace) -> dict[str, bool]:
    if not (locust := shutil.which(options.locust)):
        raise SystemExit(f"{options.locust} was not found. docs/load.md says how to install it.")
    comments, pages = json.loads(gzip.decompress(options.export.read_bytes())), traffic.read_pages(options.folders)
    users = options.users or (10 if options.embedded else 50)
    (keep := options.keep.resolve() / str(options.threads)).mkdir(parents=True, exist_ok=True)
    serving = servers.embedded if options.embedded else servers.production
    with serving(keep, lambda: _fill(comments, options.threads)) as server:
        from reviews.models import Repository, Thread

        public = list(Thread.objects.filter(repository__is_private=False).order_by("pk").values_list("pk", flat=True))
        kinds = traffic.kinds(comments, pages, public)
        accounts = [records.account(f"user{number}") for number in range(users)]
        for private in Repository.objects.filter(is_private=True):
            private.readers.add(*(one["id"] for one in accounts[::5]))
        # The run begins when the workers are warm, and have done what each start asks of them.
        Client(server.origin, accounts[0]["token"]).seconds_until_done(next(page for page in pages if page.pairs))
        records.wait_for_mining()
        print(f"{users} users for {options.seconds} s, {Thread.objects.count():,} threads, {os.cpu_count()} cores")

        usage, busy = Usage(server), busy_seconds()
        answers = _locust(locust, kinds, accounts, server.origin, options.seconds, usage.sample)
        cpu = usage.cpu_seconds()
        cpu["Locust, ended sandboxes and all else"] = busy_seconds() - busy - sum(cpu.values())
        targets = _requests(answers, kinds, cpu, has_target=not options.embedded)
        targets |= _drafts(answers, server.origin) | _memory(usage)
        peer = _rate(_locust(locust, [PEER], accounts, server.origin, PEER_SECONDS, lambda: None))
        print(f"\n/healthz alone gets {peer:.0f} requests a second, and the mix {_rate(answers) / peer:.2f} of that")
        locked = server.log().count("database is locked")
        return targets | ({f'no "database is locked" in the log ({locked})': not locked} if options.embedded else {})


def _fill(comments: list[search.Comment], threads: int) -> None:
    from conventions.asked import IS_TRUSTED
    from conventions.models import Link

    print("Storing and mining the threads. This happens once.", file=sys.stderr)
    search.fill(comments, threads)
    # Or mining would drop them all, since the catalogue is not for these repositories.
    Link.objects.filter(IS_TRUSTED).update(is_confirmed=True)
    subprocess.run([PRECEDENT, "mine"], stdout=subprocess.DEVNULL, check=True)


def _locust(
    program: str,
    kinds: Sequence[traffic.Kind],
    accounts: Sequence[dict[str, Any]],
    origin: str,
    seconds: int,
    sample: Callable[[], None],
) -> list[Answer]:
    plan, users = {"kinds": [kind._asdict() for kind in kinds], "accounts": accounts}, str(len(accounts))
    command = [program, "-f", str(Path(__file__).with_name("locustfile.py")), "--headless", "--only-summary"]
    command += ["--host", origin, "--users", users, "--spawn-rate", users, "--run-time", str(seconds)]
    # A request that is cut off could leave a draft that nobody knows of.
    command += ["--stop-timeout", "60", "--exit-code-on-error", "0", "--loglevel", "ERROR"]
    with tempfile.TemporaryDirectory() as name, Path(name, "log").open("w+") as log:
        Path(name, "plan.json").write_text(json.dumps(plan))
        with subprocess.Popen(command, env={"LOAD_FOLDER": name}, stdout=log, stderr=log) as process:
            while process.poll() is None:
                sample()
                with suppress(subprocess.TimeoutExpired):
                    process.wait(seconds / SAMPLES)
        if "Traceback" in (said := Path(name, "log").read_text()) or process.returncode:
            raise SystemExit(f"Locust failed:\n{said[:5000]}")
        return [Answer(*json.loads(line)) for line in Path(name, "answers.jsonl").read_text().splitlines()]


def _requests(
    answers: Sequence[Answer], kinds: Sequence[traffic.Kind], cpu: dict[str, float], *, has_target: bool
) -> dict[str, bool]:
    times = defaultdict(list)
    for answer in answers:
        times[answer.kind].append(1000 * (answer.end - answer.start))
    times["all"] = ours = [one for kind in kinds for one in times[kind.name]]
    print(f"\n{'':22}{'requests':>9}{'50% ms':>8}{'95% ms':>8}{'99% ms':>8}{'most':>8}")
    for name in [*(kind.name for kind in kinds), "all"]:
        if some := times[name]:
            figures = "".join(f"{percentile(some, share):8.0f}" for share in (0.5, 0.95, 0.99, 1))
            print(f"{name:22}{len(some):9}{figures}")
    groups = Counter[str]()
    for kind in kinds:
        groups[kind.group] += len(times[kind.name])
    rate = _rate(answers)
    shares = ", ".join(f"{count / len(ours):.1%} {group}" for group, count in groups.items())
    print(f"\n{rate:.1f} requests a second: {shares}")
    if queries := [one.path.partition("?q=")[2] for one in answers if "?q=" in one.path]:
        print(f"{1 - len(set(queries)) / len(queries):.0%} of the searches repeat an earlier one")
    print("CPU ms a request:", ", ".join(f"{name} {1000 * seconds / len(ours):.1f}" for name, seconds in cpu.items()))
    refused = Counter((one.status, one.kind, one.detail) for one in answers if not 200 <= one.status < 300)
    for (status, name, detail), count in refused.most_common():
        print(f"{count} times {status or 'no answer'} for {name}: {detail!r}")
    targets = {f"every answer is 2xx ({refused.total()} were not)": not refused}
    return targets | ({f"{TARGET_RATE} requests a second ({rate:.1f})": rate >= TARGET_RATE} if has_target else {})


def _rate(answers: Sequence[Answer]) -> float:
    return len(answers) / (max(one.end for one in answers) - min(one.start for one in answers))


def _drafts(answers: Sequence[Answer], origin: str) -> dict[str, bool]:
    from django.contrib.auth.models import User

    seconds, maintainer = records.drain(), records.account("maintainer")
    User.objects.filter(pk=maintainer["id"]).update(is_staff=True, is_superuser=True)
    client = Client(origin, maintainer["token"])
    statuses, verdicts = Counter(client.status(one.detail) for one in answers if one.status == 202), records.verdicts()
    print(f"\nDrafts, {seconds:.1f} s after the last request: {dict(statuses)}. Their examples: {dict(verdicts)}")
    return {
        f"no draft is lost ({statuses['done']} done of {statuses.total()})": statuses["done"] == statuses.total() > 0,
        f"every example is judged ({records.unjudged(verdicts)} were not)": not records.unjudged(verdicts),
    }


def _memory(usage: Usage) -> dict[str, bool]:
    print("\nMemory in MB, for each fifth of the run")
    grown = []
    for name, sizes in usage.memory_by_fifths().items():
        print(f"{name:22}" + "".join(f"{size:8.0f}" for size in sizes))
        if sizes[-1] - sizes[1] > max(FLAT_SHARE * sizes[1], FLAT_MEGABYTES):
            grown.append(name)
    return {f"memory is flat{''.join(f', but not in {name}' for name in grown)}": not grown}
