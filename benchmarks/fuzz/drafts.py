"""What is run on a draft, with what must hold of the result. A draft that cannot be read is refused, and no fault."""

import json
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise

from equivalence.pair import Pair
from equivalence.program import Program
from equivalence.screening import verdict_from_text
from validator import engine
from validator.catalogue import shipped_rulebook
from validator.conversions import examples_in
from validator.examples import among, split_example
from validator.fixing import mend
from validator.language import InputError
from validator.markup import markdown, rst
from validator.markup.blocks import Block, passages_in, walk
from validator.pages.signature import parse_signatures
from validator.reading import clean
from validator.report import Finding, Region, Report, as_json
from validator.rulebook import Kind
from validator.signatures.definitions import documented_calls
from validator.signatures.docstring import example_names, read_english
from validator.surroundings import Surroundings

PADDLE_HALF = "# Paddle 写法\n"


class _Reraising(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if record.exc_info and record.exc_info[1]:
            raise record.exc_info[1]


@contextmanager
def _crashes_raised() -> Iterator[None]:
    """The engine logs a check's crash and goes on, which would hide it here."""
    logger, handler = logging.getLogger(engine.__name__), _Reraising()
    level = logger.level
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)


def read_rst(content: str) -> None:
    text = clean(content)
    _hold_blocks(rst.parse(text), text)


def read_markdown(content: str) -> None:
    text = clean(content)
    _hold_blocks(markdown.parse(text), text)


def _hold_blocks(blocks: list[Block], text: str) -> None:
    for block in walk(blocks):
        assert 0 <= block.start <= block.end <= len(text), f"a {type(block).__name__} lies outside the text"
    for passage in passages_in(blocks):
        assert 0 <= passage.start <= passage.end <= len(text), "a passage lies outside the text"
        assert len(passage.prose) == len(passage.text), "a passage's prose is not as long as its text"
        for span in passage.spans:
            assert passage.start <= span.start <= span.end <= passage.end, "a span lies outside its passage"


def read_signatures(content: str) -> None:
    text = clean(content)
    for signature in parse_signatures(text, 0):
        assert 0 <= signature.start <= signature.end <= len(text), "a signature lies outside the text"
        for one in signature.parameters or ():
            assert 0 <= one.start <= one.end <= len(text), "a parameter lies outside the text"
    documented_calls("f", text)
    example_names(text)
    read_english(text)


def read_pair(content: str) -> None:
    """All that happens to an example before it is run."""
    torch, _, paddle = clean(content).partition(PADDLE_HALF)
    pair = Pair(torch, paddle, "torch.add(input, other, *, out=None)")
    if not verdict_from_text(pair):
        Program(pair)


def check(path: str, kind: Kind | None, content: str) -> None:
    """Every check, and then every safe fix. `content` may have other files after it, as a convention's example may."""
    text, others = split_example(content)
    known = among(others, path, text)

    def examined(draft: str) -> Report:
        surroundings = Surroundings(known.files, known.location, known.paddle_source, kind=kind)
        with _crashes_raised():
            return engine.examine(path, draft, shipped_rulebook(), surroundings)

    report = examined(text)
    _hold_report(report, text)
    json.dumps(as_json([engine.shortened(report)], shipped_rulebook(), "zh"), ensure_ascii=False).encode()
    if kind is Kind.MAPPING:
        examples_in(path, text, Surroundings(kind=kind))
    fixers: list[str] = []

    def findings_in(draft: str) -> Sequence[Finding]:
        findings = (report if draft == text else examined(draft)).findings
        fixers.extend(one.convention for one in findings if one.fix and one.fix.safe)
        return findings

    try:
        mend(path, text, findings_in, kind)
    except InputError as error:
        raise AssertionError(f"{fixers[-1]} does not settle, or changes code") from error


def _hold_report(report: Report, text: str) -> None:
    lengths = [len(line) for line in text.split("\n")]

    def is_inside(at: Region) -> bool:
        start, end = (at.line, at.column), (at.end_line, at.end_column)
        return start <= end and all(
            1 <= line <= len(lengths) and 1 <= column <= lengths[line - 1] + 1 for line, column in (start, end)
        )

    for finding in report.findings:
        edits = sorted(region for region, _ in finding.fix.edits) if finding.fix else []
        assert all(map(is_inside, [finding.region, *edits])), f"{finding.convention} points outside the text"
        assert all(one[2:] <= later[:2] for one, later in pairwise(edits)), f"{finding.convention} overlaps its edits"
    for reminder in report.reminders:
        assert 1 <= reminder.line <= len(lengths), f"{reminder.convention} points outside the text"
