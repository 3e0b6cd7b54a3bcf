"""`precedent check`."""

import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from precedent.commands.options import COULD_NOT_RUN, FINDINGS, language_option
from precedent.commands.text_output import print_errors, print_findings, print_summary
from validator.catalogue import shipped_rulebook
from validator.detection import PAGE_SUFFIXES
from validator.engine import validate
from validator.language import Language, Text
from validator.reading import UnreadableError, read_file, unreadable
from validator.report import Report, as_json
from validator.rulebook import Rulebook, Severity

_NO_PAGES = Text("文件夹里没有 .md 或 .rst 文件。", "This folder holds no .md or .rst file.")


def _convention_ids(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> frozenset[str]:
    ids = frozenset(name.strip() for value in values for name in value.split(",") if name.strip())
    if unknown := sorted(ids - shipped_rulebook().by_id.keys()):
        raise click.BadParameter(f"no convention is called {', '.join(unknown)}; `precedent explain` lists them.")
    return ids


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--format", "output", type=click.Choice(["text", "json"]), default="text", show_default=True)
@click.option("--select", metavar="IDS", multiple=True, callback=_convention_ids, help="Only these, comma-separated.")
@click.option("--ignore", metavar="IDS", multiple=True, callback=_convention_ids, help="All but these.")
@click.option(
    "--fail-on",
    type=click.Choice([severity.value for severity in Severity]),
    default=Severity.WARNING.value,
    show_default=True,
    help="The mildest severity that gives exit status 1.",
)
@language_option
@click.pass_context
def check(
    ctx: click.Context,
    paths: tuple[str, ...],
    output: str,
    select: frozenset[str],
    ignore: frozenset[str],
    fail_on: str,
    language: Language,
) -> None:
    """Report what a reviewer would ask for in each file, or in each page of a folder.

    The exit status is 0 when all is clean, 1 for an error or a warning, and 2 when a file could not be checked.
    """
    shipped = shipped_rulebook()
    chosen = (select or shipped.by_id.keys()) - ignore
    rulebook = Rulebook(tuple(one for one in shipped.conventions if one.id in chosen), shipped.disputes)
    reports = []
    for report, text in _check_all(paths, rulebook):
        reports.append(report)
        print_errors(report, language)
        if output == "text":
            print_findings(report, text, rulebook, language)
    if output == "json":
        result = json.dumps(as_json(reports, rulebook, language), ensure_ascii=False)
        # JSON is UTF-8 whatever the console is; a file name that is not Unicode keeps its escapes.
        click.echo(result.encode(errors="backslashreplace"))
    else:
        print_summary(reports, language)
    if any(report.errors for report in reports):
        ctx.exit(COULD_NOT_RUN)
    if any(finding.severity.reaches(Severity(fail_on)) for report in reports for finding in report.findings):
        ctx.exit(FINDINGS)


def _check_all(paths: Iterable[str], rulebook: Rulebook) -> Iterator[tuple[Report, str]]:
    for path in dict.fromkeys(file for given in paths for file in _files(given)):
        if isinstance(path, Report):
            yield path, ""
            continue
        try:
            text = read_file(Path(path))
        except UnreadableError as error:
            yield Report(path, errors=(error.reason,)), ""
        else:
            yield validate(path, text, rulebook), text


def _files(path: str) -> list[str | Report]:
    """The files that a path names, spelt as the caller spelt it, and a report for each folder that failed."""
    if not os.path.isdir(path):  # noqa: PTH112 - unlike Path.is_dir, this never raises
        return [path]
    found: list[str | Report] = []

    def failed(error: OSError) -> None:
        found.append(Report(error.filename, errors=(unreadable(error).reason,)))

    for folder, subfolders, names in os.walk(path, onerror=failed):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith(".") and name != "node_modules")
        pages = (name for name in sorted(names) if Path(name).suffix.lower() in PAGE_SUFFIXES and name[0] != ".")
        found += (os.path.join(folder, name) for name in pages)  # noqa: PTH118 - Path would drop a leading "./"
    return found or [Report(path, errors=(_NO_PAGES,))]
