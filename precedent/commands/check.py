"""`precedent check`."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from precedent.commands.json_output import print_json
from precedent.commands.options import COULD_NOT_RUN, FINDINGS, cache_folder, language_option
from precedent.commands.running import open_batch, run_with_progress, running_options
from precedent.commands.tally import Tally
from precedent.commands.text_output import print_errors, print_statistics, print_summary, print_text
from validator.catalogue import shipped_rulebook
from validator.language import InputError, Language, Text
from validator.project.baseline import Baseline
from validator.project.checker import Outcome, absolute
from validator.project.plan import Request, Running
from validator.project.running import check_paths
from validator.project.settings import EDITIONS, convention_ids
from validator.rulebook import Severity

if TYPE_CHECKING:
    from equivalence.pair import Device

_FILE = click.Path(dir_okay=False, resolve_path=True, path_type=Path)
_FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--format", "output", type=click.Choice(["text", "json"]), default="text", show_default=True)
@click.option("--fix", is_flag=True, help="Apply the safe fixes, and report what is left.")
@click.option("--run", is_flag=True, help="Also run the conversion examples, in a sandbox.")
@running_options
@click.option("--diff", metavar="REF", help="Report only what was brought in since HEAD left this git ref.")
@click.option("--baseline", type=_FILE, help="Report only what this baseline does not hold.")
@click.option("--write-baseline", type=_FILE, help="Record the findings in this baseline instead of reporting them.")
@click.option("--select", metavar="IDS", multiple=True, help="Only these conventions, such as api-label,zh-*.")
@click.option("--ignore", metavar="IDS", multiple=True, help="Not these conventions.")
@click.option("--statistics", is_flag=True, help="Count the findings by convention.")
@click.option("--edition", type=click.Choice(EDITIONS), help="Hold pages to one edition of the specifications.")
@click.option("--signatures", type=_FILE, help="Use this index from `precedent index`, not the shipped one.")
@click.option("--paddle-source", type=_FOLDER, help="Read signatures and docstrings from this checkout of Paddle.")
@click.option(
    "--fail-on",
    type=click.Choice([severity.value for severity in Severity]),
    help="The mildest severity that gives exit status 1.  [default: warning]",
)
@click.option("--no-cache", is_flag=True, help="Neither read nor write cached results.")
@language_option
@click.pass_context
def check(
    ctx: click.Context,
    *,
    paths: tuple[str, ...],
    output: str,
    fix: bool,
    run: bool,
    device: "Device | None",
    no_sandbox: bool,
    diff: str | None,
    baseline: Path | None,
    write_baseline: Path | None,
    select: tuple[str, ...],
    ignore: tuple[str, ...],
    statistics: bool,
    edition: str | None,
    signatures: Path | None,
    paddle_source: Path | None,
    fail_on: str | None,
    no_cache: bool,
    language: Language,
) -> None:
    """Report what a reviewer would ask for in each file, or in each page and source file of a folder.

    The exit status is 1 for a finding at or above --fail-on, 2 for bad options or settings or a file that could not
    be checked or fixed, and otherwise 0.
    """
    if write_baseline and (diff or baseline):
        raise click.UsageError("--write-baseline records every finding, so it cannot go with --diff or --baseline.")
    if diff == "":
        raise click.UsageError("--diff needs a git ref, and got an empty one.")
    if (device or no_sandbox) and not run:
        raise click.UsageError("--device and --no-sandbox go with --run; without it no code is run.")
    tally, cache = Tally(), None if no_cache else cache_folder()
    batch = ctx.with_resource(open_batch(device or "cpu", cache, no_sandbox, language)) if run else None
    try:
        request = Request(
            select=_ids(select) if select else None,
            ignore=_ids(ignore),
            edition=edition,
            fail_on=Severity(fail_on) if fail_on else None,
            baseline=baseline,
            signatures=signatures,
            paddle_source=paddle_source,
            diff=diff,
            fix=fix,
            cache=None if run else cache,
            wants_traces=bool(write_baseline),
            running=Running(partial(run_with_progress, batch, language=language), batch.verdict_of) if batch else None,
        )
        outcomes = _counted(check_paths(paths, request), tally, language)
        if write_baseline:
            _record(outcomes, write_baseline, language)
        elif output == "json":
            print_json(outcomes, shipped_rulebook(), language, tally if statistics else None)
        else:
            if statistics:
                print_statistics(outcomes, tally, shipped_rulebook(), language)
            else:
                print_text(outcomes, shipped_rulebook(), language)
            print_summary(tally, language)
    except InputError as error:
        raise click.ClickException(error.reason[language]) from error
    ctx.exit(COULD_NOT_RUN if tally.unchecked else FINDINGS if tally.fails else 0)


def _ids(values: Iterable[str]) -> frozenset[str]:
    patterns = (name.strip() for value in values for name in value.split(",") if name.strip())
    return convention_ids(patterns, shipped_rulebook())


def _counted(outcomes: Iterable[Outcome], tally: Tally, language: Language) -> Iterator[Outcome]:
    for outcome in outcomes:
        tally.add(outcome)
        print_errors(outcome.report, language)
        yield outcome


def _record(outcomes: Iterable[Outcome], path: Path, language: Language) -> None:
    baseline, count = Baseline(path, may_be_missing=True), 0
    for outcome in outcomes:
        if outcome.checked:
            baseline.record(absolute(outcome.report.path), outcome.traces, outcome.checked)
            count += len(outcome.traces)
    baseline.save()
    done = Text(f"已把 {count} 条结果和提醒记入 {path}。", f"Recorded {count} findings and reminders in {path}.")
    click.echo(done[language], err=True)
