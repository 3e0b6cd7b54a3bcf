"""The `precedent` command. Django is imported only by the commands that need it, so that `check` starts fast."""

import errno
import os
import sys
from importlib import import_module
from typing import Any

import click

from precedent.commands.help import examples
from precedent.commands.options import COULD_NOT_RUN, INTERRUPTED, OUTPUT_CLOSED
from precedent.commands.workflow_guard import guard_streams, in_actions
from precedent.console import is_closed_pipe, prepare_streams

# Each is in the module of its name, and is imported only when it is asked for.
_OWN_MODULE = (
    "backup check doctor equiv explain index ingest login lsp migrate "
    "mine prune restore rulebook scheduler serve submit sync token worker"
)
_MODULES = {name: name for name in _OWN_MODULE.split()} | {"logout": "login"}


class _Commands(click.Group):
    """click would end every failure with status 1, which here means findings."""

    def main(self, *arguments: Any, **options: Any) -> Any:
        prepare_streams()
        return super().main(*arguments, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted({*self.commands, *_MODULES})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        # Before click suggests a command in place of a mistyped one, it must know them all.
        for name in [cmd_name] if cmd_name in _MODULES else _MODULES:
            self.add_command(getattr(import_module(f"precedent.commands.{_MODULES[name]}"), name))
        return super().get_command(ctx, cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.ClickException as error:
            error.show()
            ctx.exit(COULD_NOT_RUN)
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)
        except OSError as error:
            if not is_closed_pipe(error) and error.errno != errno.ENOSPC:
                raise
            # Or Python would try to write the rest as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            if is_closed_pipe(error):
                ctx.exit(OUTPUT_CLOSED)
            click.ClickException(str(error)).show()
            ctx.exit(COULD_NOT_RUN)


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog=examples("precedent check --fix docs/", "precedent explain zh-latin-spacing", "precedent serve"),
)
@click.version_option(package_name="precedent")
@click.pass_context
def main(ctx: click.Context) -> None:
    """Check a draft against what PaddlePaddle's reviewers have asked for."""
    # These quote drafts, file names and rulebooks, even in an error about their options.
    if in_actions() and ctx.invoked_subcommand in ("check", "equiv", "explain", "submit"):
        guard_streams(ctx)


@main.command(context_settings={"ignore_unknown_options": True, "help_option_names": []})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def manage(arguments: tuple[str, ...]) -> None:
    """Run one of Django's management commands."""
    from precedent import server

    server.manage(list(arguments))
