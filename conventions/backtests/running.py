"""The backtest. It runs within a request, so it stops at a limit, and its result says how far it got."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from django.db.models import F, QuerySet

from conventions.backtests.asking import threads_asking_for
from conventions.backtests.reading import HunkReader, Side
from conventions.backtests.results import MAX_SAMPLES, Backtest, Missed, Sample, shortened
from conventions.mining.hunks import excerpt_of
from conventions.models import Convention
from reviews import repositories
from reviews.models import Comment, Thread
from reviews.selectors import Viewer, visible_threads, with_comments
from validator.report import Finding

MAX_SECONDS = 15
_AT_ONCE = 200
_MOST_SHOWN = 600
_KEPT_OF_A_FILE = 3


def backtest(row: Convention, user: Viewer, clock: Callable[[], float] = time.monotonic) -> Backtest:
    """The threads that ask for the convention are read first, and then the others, newest first."""
    deadline, threads = clock() + MAX_SECONDS, visible_threads(user)
    trial = _Trial(row, threads_asking_for(row, user))
    newest_first = threads.order_by(F("started_at").desc(nulls_last=True), "-pk")
    listed = list(newest_first.values_list("pk", "repository", "path"))
    chosen = [pk for pk, _repository, _path in listed if pk in trial.asking]
    chosen += [pk for pk, repository, path in listed if pk not in trial.asking and trial.may_cover(repository, path)]
    trial.result.stored, trial.result.eligible = len(listed), len(chosen)
    for thread, suggestions in _loaded(chosen):
        if clock() > deadline:
            break
        trial.read(thread, suggestions)
    return trial.finished(threads)


def _loaded(keys: Sequence[int]) -> Iterator[tuple[Thread, list[str]]]:
    for start in range(0, len(keys), _AT_ONCE):
        some = keys[start : start + _AT_ONCE]
        threads = Thread.objects.in_bulk(some)
        suggestions: dict[int, list[str]] = {}
        suggested = Comment.objects.filter(thread__in=some, suggestion__isnull=False, is_bot=False)
        for key, suggestion in suggested.order_by().values_list("thread", "suggestion"):
            suggestions.setdefault(key, []).append(suggestion or "")
        yield from ((threads[key], suggestions.get(key, [])) for key in some if key in threads)


class _Trial:
    def __init__(self, row: Convention, asking: set[int]) -> None:
        self.asking, self.result = asking, Backtest()
        self._reader = HunkReader(row.as_value())
        self._repositories = _named(row.pattern.repositories) if row.pattern.repositories else None
        # Each match is known by a hash of its place. Only a few of each file keep a sample.
        self._saved: set[int] = set()
        self._elsewhere: dict[int, int] = {}
        self._samples: dict[int, tuple[int, Sample]] = {}
        self._in_file: Counter[int] = Counter()

    def may_cover(self, repository: int, path: str) -> bool:
        return (self._repositories is None or repository in self._repositories) and self._reader.may_cover(path)

    def read(self, thread: Thread, suggestions: Sequence[str]) -> None:
        self.result.read += 1
        sides = self._reader.sides(thread) if self.may_cover(thread.repository_id, thread.path) else []
        self.result.without_path += bool(sides and thread.hunk and not thread.path)
        found = [self._reader.findings(side) for side in sides]
        saving = self._saving(thread, sides[0], found[0], suggestions) if sides else None
        if saving:
            saving.is_old = sides[0].is_old
            self.result.saved.add(saving)
        elif thread.pk in self.asking:
            lines = shortened("\n".join(excerpt_of(thread).commented), _MOST_SHOWN)
            self.result.missed.add(Sample(thread.pk, lines, missed=_why_missed(thread, found)))
        for side, findings in zip(sides, found, strict=True):
            self._count(thread, side, findings, is_saved=bool(saving))

    def finished(self, threads: QuerySet[Thread]) -> Backtest:
        result = self.result
        others = {place: file for place, file in self._elsewhere.items() if place not in self._saved}
        result.elsewhere.count, result.files = len(others), len(set(others.values()))
        # Commented lines may be requests that nobody has linked yet. After those, one of each file comes first.
        kept = [(rank, sample) for place, (rank, sample) in self._samples.items() if place in others]
        kept.sort(key=lambda one: (one[0], not one[1].is_commented))
        result.elsewhere.samples = [sample for _rank, sample in kept[:MAX_SAMPLES]]
        result.errors = self._reader.errors
        samples = [*result.saved.samples, *result.missed.samples, *result.elsewhere.samples]
        shown = with_comments(threads).in_bulk([sample.thread_id for sample in samples])
        for sample in samples:
            sample.thread = shown.get(sample.thread_id)
        return result

    def _saving(
        self, thread: Thread, side: Side, findings: Sequence[Finding], suggestions: Sequence[str]
    ) -> Sample | None:
        """The finding that would have come before the thread's request."""
        asks = thread.pk in self.asking
        if first := next(filter(side.is_commented, findings), None):
            if asks or any(self._reader.is_mended_by(one, side, findings) for one in suggestions):
                return Sample.marking(thread.pk, side.lines, first)
        elif asks and (bare := self._reader.findings_if_bare(side)):
            return Sample.marking(thread.pk, side.commented, bare[0])
        return None

    def _count(self, thread: Thread, side: Side, findings: Sequence[Finding], is_saved: bool) -> None:
        """Line numbers shift with every push, so a line is known by its file and its text."""
        file = hash((thread.repository_id, thread.path or thread.pull_request_id))
        repeats: Counter[tuple[str, int]] = Counter()
        for finding in findings:
            line = side.lines[finding.region.line - 1]
            spot = line[:_MOST_SHOWN].strip(), len(line.rstrip()) - finding.region.column
            repeats[spot] += 1
            place, is_commented = hash((file, spot, repeats[spot])), side.is_commented(finding)
            if is_saved and is_commented:
                self._saved.add(place)
                continue
            is_new = place not in self._elsewhere
            self._elsewhere[place] = file
            self._in_file[file] += is_new
            if is_commented or (is_new and self._in_file[file] <= _KEPT_OF_A_FILE):
                sample = Sample.marking(thread.pk, side.lines, finding)
                sample.is_old, sample.is_commented = side.is_old, is_commented
                self._samples[place] = (1 if is_commented else self._in_file[file], sample)


def _why_missed(thread: Thread, found: Sequence[Sequence[Finding]]) -> Missed:
    if not thread.hunk.strip():
        return Missed.NO_HUNK
    if not found:
        return Missed.NOT_COVERED
    return Missed.FIRES_ABOVE if found[0] else Missed.NO_MATCH


def _named(names: Sequence[str]) -> set[int]:
    return {key for name in names for key in repositories.named(name).values_list("pk", flat=True)}
