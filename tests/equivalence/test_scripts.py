"""A fault's script shows it with nothing of Precedent's."""

import json
import subprocess
import sys

from tests.equivalence.pairs import BROKEN, DIFFERENT

# One process for all, since importing the frameworks takes seconds.
RUN_ALL = """
import contextlib, io, json, sys
sys.modules["equivalence"] = None
statuses = {}
for name, script in json.load(sys.stdin).items():
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            exec(script, {"__name__": "__main__"})
    except SystemExit as end:
        statuses[name] = int(end.code)
    except Exception as error:
        statuses[name] = repr(error)
print(json.dumps(statuses))
"""


def test_each_script_shows_its_fault_until_the_example_is_mended(judge):
    scripts = {name: judge(*pair).witness.script for name, (_, *pair) in DIFFERENT.items()}
    scripts |= {name: judge(*pair).script for name, (_, *pair) in BROKEN.items()}
    mends = {
        "negative values": ("x % 2", "x - (x / 2).trunc() * 2"),
        "a kept dimension": ("x.sum(0)", "x.sum(0, keepdim=True)"),
        "a gradient cut off": ("x * x.detach()", "x * x"),
        "another spread": (" * 1.3", ""),
        "an unknown keyword": (", exact=True", ""),
    }
    mended = {f"mended: {name}": scripts[name].replace(*change) for name, change in mends.items()}

    run = subprocess.run(
        [sys.executable, "-c", RUN_ALL], input=json.dumps(scripts | mended), capture_output=True, text=True, check=True
    )

    assert json.loads(run.stdout.splitlines()[-1]) == dict.fromkeys(scripts, 1) | dict.fromkeys(mended, 0)
