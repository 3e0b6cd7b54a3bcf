#!/usr/bin/env python
"""Django's management commands; the same as `precedent manage`."""

import sys

import click

from precedent.server import manage

if __name__ == "__main__":
    try:
        manage(sys.argv[1:])
    except click.ClickException as error:
        error.show()
        sys.exit(2)
