"""A draft's conversion examples as pairs to run, and the JSON form of their verdicts."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from equivalence.pair import Framework, Pair
from equivalence.verdict import Kind, Verdict
from validator.document import Document
from validator.language import Language, Text
from validator.markup.blocks import Code, walk
from validator.pages import snippet
from validator.pages.mapping import PYTHON, Overload
from validator.pages.pairing import pairs_by_fence
from validator.rulebook import Rulebook
from validator.surroundings import NOWHERE, Surroundings

_NO_PAIR = Verdict(
    Kind.INCONCLUSIVE,
    Text(
        "这个代码块里没有成对的 PyTorch 写法和 Paddle 写法，没有可比较的内容。",
        "This block has no PyTorch half with a Paddle half, so there is nothing to compare.",
    ),
)


@dataclass(frozen=True)
class Example:
    """One code fence. `lines` gives, for each pair and half, the line in the file of each line of its code."""

    line: int
    pairs: tuple[Pair, ...]
    lines: tuple[dict[Framework, tuple[int, ...]], ...]


def examples_in(path: str, text: str, surroundings: Surroundings = NOWHERE) -> list[Example]:
    document = Document(path, text, surroundings=surroundings)

    known: dict[int, tuple[int, ...]] = {}

    def lines_of(half: snippet.Half) -> tuple[int, ...]:
        """One PyTorch half may go with many Paddle halves."""
        if id(half) not in known:
            starts = [start for start, _ in half.lines] or half.marker[:1]
            known[id(half)] = tuple(document.region(at, at).line for at in starts)
        return known[id(half)]

    return [
        Example(
            document.region(fence.start, fence.start).line,
            tuple(pair for pair, _ in pairs),
            tuple({"torch": lines_of(found.torch), "paddle": lines_of(found.paddle)} for _, found in pairs),
        )
        for fence, pairs in fences_of(document)
    ]


def pairs_to_check(path: str, text: str, rulebook: Rulebook) -> list[Pair]:
    """Those whose verdicts can become findings under this rulebook."""
    document = Document(path, text)
    if rulebook.convention("mapping-example-wrong") not in rulebook.in_force_for(document.kind):
        return []
    return [pair for _, pairs in fences_of(document) for pair, _ in pairs]


def fences_of(document: Document) -> list[tuple[Code, list[tuple[Pair, snippet.Pair]]]]:
    """Each fence among a mapping page's examples, and each marked pair anywhere else, in reading order."""
    found: dict[int, tuple[Code, list[tuple[Pair, snippet.Pair]]]] = {}
    seen: set[int] = set()
    for overload in document.overloads:
        signature = _signature(overload)
        for example in overload.examples:
            seen.update(code.start for code in example.code)
            for fence, pairs in pairs_by_fence(_python(example.code), unmarked_too=True):
                if pairs or fence.text.strip():
                    found[fence.start] = fence, list(_runnable(pairs, signature))
    others = [block for block in walk(document.blocks) if isinstance(block, Code) and block.start not in seen]
    for fence, pairs in pairs_by_fence(_python(others), unmarked_too=False):
        if pairs:
            found[fence.start] = fence, list(_runnable(pairs, ""))
    return [found[start] for start in sorted(found)]


def _python(blocks: Sequence[Code]) -> list[Code]:
    return [code for code in blocks if code.language in PYTHON]


def _runnable(pairs: Sequence[snippet.Pair], signature: str) -> Iterator[tuple[Pair, snippet.Pair]]:
    return ((Pair(pair.torch.code, pair.paddle.code, signature), pair) for pair in pairs)


def _signature(overload: Overload) -> str:
    if not overload.torch:
        return ""
    names = ", ".join(parameter.stars + parameter.name for parameter in overload.torch_parameters)
    return f"{overload.torch.name}({names})"


def example_json(path: str, example: Example, verdicts: Sequence[Verdict], language: Language) -> dict[str, Any]:
    """`verdicts` has one for each pair, and the worst of them stands for the example."""
    at, verdict = max(enumerate(verdicts), key=lambda one: one[1].gravity, default=(0, _NO_PAIR))

    def in_file(half: Framework, line: int) -> int:
        lines = example.lines[at][half]
        return lines[min(max(line, 1), len(lines)) - 1]

    reason = verdict.reason[language]
    if len(verdicts) > 1:
        count = len(verdicts)
        reason = Text(f"第 {at + 1} 组（共 {count} 组）：", f"Pair {at + 1} of {count}: ")[language] + reason
    return {
        "path": path,
        "line": example.line,
        "verdict": verdict.kind.value,
        "reason": reason,
        "differs_in": verdict.differs_in and verdict.differs_in.value,
        "witness": verdict.witness and asdict(verdict.witness),
        "failures": [{**asdict(one), "line": in_file(one.half, one.line)} for one in verdict.failures],
        "script": verdict.script or None,
        "trials": verdict.trials,
        "ran_on": {half: asdict(platform) for half, platform in verdict.ran_on.items()},
        "needs_gpu": any(one.needs_gpu for one in verdicts),
    }
