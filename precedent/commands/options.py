"""What the commands share: exit statuses, the cache folder and the choice of language."""

import locale
import os
from pathlib import Path

import click

from validator.language import LANGUAGES, Language, language_for

FINDINGS = 1
COULD_NOT_RUN = 2
# What a shell reports for SIGINT and SIGPIPE.
INTERRUPTED = 130
OUTPUT_CLOSED = 141


def cache_folder() -> Path:
    if folder := os.environ.get("PRECEDENT_CACHE_DIR"):
        return Path(folder).expanduser().absolute()
    import platformdirs

    return platformdirs.user_cache_path("precedent", appauthor=False)


def locale_language() -> Language:
    """The language of the locale, whose variables count in gettext's order."""
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        if value := os.environ.get(name):
            return language_for(value.split(":")[0])
    return language_for(locale.setlocale(locale.LC_CTYPE))


language_option = click.option(
    "--lang",
    "language",
    type=click.Choice(LANGUAGES),
    default=locale_language,
    help="The language of the messages.  [default: the locale's, or zh]",
)
