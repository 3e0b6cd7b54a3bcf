"""What scripts/run and scripts/test share. Standard library only: it runs before anything is installed."""

import sys

if sys.version_info < (3, 11):  # noqa: UP036
    sys.stderr.write("Precedent needs Python 3.11 or newer, and this is Python " + sys.version.split()[0] + ".\n")
    sys.exit(2)
