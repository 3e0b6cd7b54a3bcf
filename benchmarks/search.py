"""Time of a search among many threads, through the page and the REST view, as a ratio to a LIKE scan in the same run.

    python benchmarks/search.py EXPORT.json.gz [--threads 100000] [--keep FOLDER]

EXPORT is one array of review comments. It is repeated over four repositories, one of them private, and every third
thread gets Chinese comments made from the catalogue's texts. Each thread in four is linked to a convention, as mining
would. With DATABASE_URL set, that database is used, and must be a throwaway one. With --keep, a later run uses the same
threads. Queries are drawn from the corpus and the catalogue with a fixed seed, and asked once at each door.
"""

import argparse
import gzip
import json
import math
import os
import random
import re
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ingest import PRECEDENT, copies

from precedent.startup import django_started, prepare_database
from validator.catalogue import shipped_rulebook

PRIVATE = "bench/private"
REPOSITORIES = ("bench/large", "bench/large", "bench/large", "bench/second", "bench/third", PRIVATE)
QUERIES_OF_A_SORT = 30
DOORS = {"page": "/", "REST": "/api/v1/search/"}
_HAN = re.compile("[\u4e00-\u9fff]+")

Comment = dict[str, Any]


def chinese_sentences() -> list[str]:
    conventions = shipped_rulebook().conventions
    texts = [
        text for one in conventions for text in (one.rule, one.rationale, *(item.summary for item in one.evidence))
    ]
    return [sentence for text in texts for sentence in re.split("(?<=[。；])", text.zh) if _HAN.search(sentence)]


def corpus(comments: list[Comment], threads: int) -> Iterator[Comment]:
    chance, sentences = random.Random(1), chinese_sentences()
    for number, comment in enumerate(copies(comments)):
        if (threads := threads - ("in_reply_to_id" not in comment)) < 0:
            return
        name = REPOSITORIES[number // len(comments) % len(REPOSITORIES)]
        pull = comment["pull_request_url"].rpartition("/")[2]
        comment |= {
            "url": f"https://api.github.com/repos/{name}/pulls/comments/{comment['id']}",
            "html_url": f"https://github.com/{name}/pull/{pull}#discussion_r{comment['id']}",
            "pull_request_url": f"https://api.github.com/repos/{name}/pulls/{pull}",
        }
        if comment.get("in_reply_to_id", comment["id"]) % 3 == 0:
            comment["body"] = "".join(chance.sample(sentences, chance.randint(1, 3)))
        yield comment


def fill(comments: list[Comment], threads: int) -> None:
    from django.db import connection

    from conventions.models import Convention, Link
    from reviews.models import Repository, Thread

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "comments.jsonl")
        with path.open("w") as file:
            file.writelines(json.dumps(comment) + "\n" for comment in corpus(comments, threads))
        subprocess.run([PRECEDENT, "ingest", path], stdout=subprocess.DEVNULL, check=True)
    Repository.objects.filter(name=PRIVATE).update(is_private=True)
    chance, conventions = random.Random(2), list(Convention.objects.values_list("pk", flat=True))
    linked = list(Thread.objects.order_by("pk").values_list("pk", flat=True))[::4]
    Link.objects.bulk_create(
        Link(thread_id=key, convention_id=chance.choice(conventions), score=chance.uniform(0.3, 1)) for key in linked
    )
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")  # Or autovacuum would do it while searches are timed.


def queries(comments: list[Comment], most: int = QUERIES_OF_A_SORT) -> dict[str, list[str]]:
    chance, conventions, sentences = random.Random(3), shipped_rulebook().conventions, chinese_sentences()
    bodies = [comment["body"] for comment in comments]
    counts = Counter(word for body in bodies for word in re.findall("[a-z]+", body.lower()))
    words = [word for word, _ in counts.most_common()]
    long_words = [word for word in words[:1500] if len(word) > 6]
    runs = _HAN.findall(" ".join(sentences))
    questions = [question for one in conventions for question in one.questions]
    lines = [line for comment in comments for line in comment["diff_hunk"].splitlines()[-1:]]
    lines += [line for one in conventions for example in one.examples for line in example.content.splitlines()] * 5
    sorts = {
        "common word": words[:100],
        "rare word": words[-2000:],
        "two or three words": [" ".join(chance.sample(words[:400], chance.randint(2, 3))) for _ in range(100)],
        "identifier": re.findall(r"[A-Za-z]\w*_\w+", " ".join(bodies)),
        "start of a word": [word[: chance.randint(2, 6)] for word in long_words],
        "typo": [word[:4] + word[5:] for word in long_words],
        "one character": [*"".join(runs)[:200], *"abcdefghijklmnopqrstuvwxyz"],
        "Chinese word": [run[:4] for run in runs if len(run) > 1],
        "Chinese question": [one for one in questions if _HAN.search(one)],
        "English question": [one for one in questions if one.isascii()],
        "pasted line": [line[:1000] for line in lines if len(line) > 60],
        "pasted paragraph": [
            text for text in (*bodies, *(one.rationale.zh for one in conventions)) if 150 < len(text) < 600
        ],
    }
    return {sort: chance.sample(pool, min(most, len(pool))) for sort, pool in sorts.items()}


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


def summary(times: Sequence[float], peer: float) -> str:
    slow = sorted(times)[math.ceil(0.95 * len(times)) - 1]
    usual = statistics.median(times)
    return f"median {usual:.0f} ms, 95% {slow:.0f} ms ({slow / peer:.2f} times the scan), most {max(times):.0f} ms"


def measure(sorts: dict[str, list[str]]) -> None:
    from django.db import connection
    from django.test import Client

    from conventions.models import IndexedThread
    from conventions.search import warm_up
    from reviews.models import Comment, Thread

    client = Client(headers={"host": "localhost"})

    def ask(path: str, query: str) -> None:
        if (status := client.get(path, {"q": query}).status_code) != 200:
            raise SystemExit(f"{path} answered {status} to {query!r}")

    warm_up()  # As `precedent serve` does.
    for path in DOORS.values():
        ask(path, "預設值 warming up")
    peer = statistics.median(milliseconds(Comment.objects.filter(body__contains="默认值").count) for _ in range(9))
    print(f"{connection.vendor}, {Thread.objects.count():,} threads. One LIKE scan of the comments: {peer:.0f} ms")
    for door, path in DOORS.items():
        # Any write, even of no row, makes a process forget the pages that the last door found.
        IndexedThread.objects.filter(pk=0).update(version=0)
        times = {sort: [milliseconds(partial(ask, path, query)) for query in some] for sort, some in sorts.items()}
        every = [one for some in times.values() for one in some]
        print(f"{door}, {len(every)} queries: {summary(every, peer)}")
        for sort, some in times.items():
            print(f"  {sort}: {summary(some, peer)}")
    print(f"home page: {summary([milliseconds(partial(ask, '/', '')) for _ in range(20)], peer)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("export", type=Path)
    parser.add_argument("--threads", type=int, default=100_000)
    parser.add_argument("--keep", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    comments = json.loads(gzip.decompress(options.export.read_bytes()))
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(PRECEDENT_DATA_DIR=str(options.keep or folder), PRECEDENT_RATE_LIMIT="0")
        with django_started():
            from reviews.models import Thread

            prepare_database()
            if not Thread.objects.exists():
                fill(comments, options.threads)
            sorts = queries(comments)
            del comments
            measure(sorts)


if __name__ == "__main__":
    main()
