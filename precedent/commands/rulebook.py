"""`precedent rulebook`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from precedent.commands.help import examples
from precedent.commands.options import COULD_NOT_RUN, language_option
from precedent.commands.text_output import harmless
from validator.language import TAGS, Language, Text

_folder = click.argument("folder", type=click.Path(file_okay=False, path_type=Path))


@click.group(epilog=examples("precedent rulebook export rules/", "precedent rulebook import rules/ --dry-run"))
def rulebook() -> None:
    """Keep the server's rulebook in a folder of TOML files, and so in git."""


@rulebook.command(
    epilog=examples("precedent rulebook export rules/", "precedent rulebook export rules/ --private --overwrite")
)
@_folder
@click.option("--private", is_flag=True, help="Include what was mined from private repositories, or cites them.")
@click.option("--overwrite", is_flag=True, help="Discard edits in FOLDER that were never imported.")
@language_option
def export(folder: Path, private: bool, overwrite: bool, language: Language) -> None:
    """Write one file for each convention and dispute, and remove the stale ones of an earlier export."""
    with _database(language):
        from conventions.transfer.exporting import export_folder

        done = export_folder(folder, private=private, overwrite=overwrite)
    for name in done.removed:
        _say(Text(f"已删除 {name}", f"Removed {name}"), language)
    if count := done.left_out:
        zh, en = "来自私有仓库而未导出（见 --private）", "Left out as mined from private repositories (see --private)"
        _say(Text(f"{zh}：{count}", f"{en}: {count}"), language)
    total, written = done.entries, len(done.written)
    _say(Text(f"条目：{total}；写入的文件：{written}。", f"Entries: {total}. Files written: {written}."), language)


@rulebook.command(
    "import",
    epilog=examples("precedent rulebook import rules/ --dry-run", "precedent rulebook import rules/ --as maintainer"),
)
@_folder
@click.option("--dry-run", is_flag=True, help="Check everything and say what would change, but change nothing.")
@click.option("--overwrite", is_flag=True, help="Let the files replace what was changed here since the export.")
@click.option("--as", "username", metavar="USER", help="The account that the history names as the author.")
@language_option
def import_(folder: Path, dry_run: bool, overwrite: bool, username: str | None, language: Language) -> None:
    """Add and update entries from the files: all of them or, if one has a fault, none. No entry is deleted."""
    with _database(language, Text("未导入任何内容。", "Nothing was imported.")):
        from django.contrib.auth.models import User
        from django.utils import translation

        from conventions.transfer.files import read_folder
        from conventions.transfer.importing import import_files
        from conventions.transfer.reporting import report
        from reviews.text import storable

        author = User.objects.filter(username=storable(username)).first() if username else None
        if username and not author:
            raise click.BadParameter(f"no account is called {username!r}.", param_hint="--as")
        done = import_files(read_folder(folder), author, overwrite=overwrite, dry_run=dry_run)
        with translation.override(TAGS[language]):
            for line in report(done):
                _say(line, language)
    if dry_run:
        _say(Text("这是试运行，什么都没有改动。", "This was a dry run: nothing was changed."), language)


@contextmanager
def _database(language: Language, *on_failure: Text) -> Iterator[None]:
    from precedent.startup import prepared
    from validator.catalogue.reading import Faults

    try:
        with prepared():
            yield
    except Faults as faults:
        for reason in (*faults.reasons, *on_failure):
            click.echo(harmless(reason[language]), err=True)
        sys.exit(COULD_NOT_RUN)


def _say(text: Text, language: Language) -> None:
    click.echo(harmless(text[language]))
