"""What running a page's examples showed, as faults of the page."""

from collections.abc import Callable, Iterator, Sequence

from equivalence.pair import Pair
from equivalence.verdict import Aspect, Verdict
from validator.checks.registry import Problem
from validator.conversions import fences_of
from validator.document import Document
from validator.pages.snippet import Half


def faults_by_running(
    document: Document, verdict_of: Callable[[Pair], Verdict | None], seen_in_text: Sequence[Problem]
) -> Iterator[Problem]:
    """A half that cannot run is passed over where its text alone has already shown why."""
    for _, pairs in fences_of(document):
        for pair, found in pairs:
            verdict = verdict_of(pair)
            if not (verdict and verdict.is_fault):
                continue
            if verdict.failures:
                halves = [found.torch if one.half == "torch" else found.paddle for one in verdict.failures]
                if any(_holds(half, problem) for half in halves for problem in seen_in_text if not problem.minor):
                    continue
                start, line = halves[0].line(verdict.failures[0].line)
            else:
                start, line = found.paddle.line(found.paddle.statements[-1].lineno if found.paddle.statements else 1)
            yield Problem(start, start + len(line), verdict.reason, minor=verdict.differs_in is Aspect.DTYPE)


def _holds(half: Half, problem: Problem) -> bool:
    return any(start <= problem.start <= start + len(line) for start, line in half.lines)
