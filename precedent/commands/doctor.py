"""`precedent doctor`."""

import json
from dataclasses import asdict

import click

from precedent.commands.colour import colour_option
from precedent.commands.help import examples
from precedent.commands.options import FINDINGS
from precedent.doctor.findings import Finding, Status

_COLOURS = {Status.OK: "green", Status.NOTE: "yellow", Status.BROKEN: "red", Status.UNKNOWN: None}


@click.command(epilog=examples("precedent doctor", "precedent doctor --format json"))
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", show_default=True)
@colour_option
@click.pass_context
def doctor(ctx: click.Context, form: str) -> None:
    """Say what a server lacks: settings, database, broker, workers, sandbox, frameworks, GPU.

    Run it with the server's settings. It changes nothing, and exits with 1 if a part is broken.
    """
    from precedent.doctor.examination import examine

    findings = examine()
    is_well = all(finding.status != Status.BROKEN for finding in findings)
    if form == "json":
        click.echo(json.dumps({"ok": is_well, "parts": [asdict(finding) for finding in findings]}, indent=2))
    else:
        _print(findings)
    ctx.exit(0 if is_well else FINDINGS)


def _print(findings: list[Finding]) -> None:
    first, second = max(map(len, Status)), max(len(finding.part) for finding in findings)
    for finding in findings:
        status = click.style(finding.status.ljust(first), fg=_COLOURS[finding.status])
        click.echo(f"{status}  {finding.part.ljust(second)}  {finding.detail}")
        if finding.remedy:
            click.echo(f"{'':{first + second + 2}}  -> {finding.remedy}")
