"""The fault drill. docs/faults.md has the method and the figures."""

import sys
from pathlib import Path

# For `stack`, which is no part of the installed package.
sys.path.append(str(Path(__file__).resolve().parents[2] / "scripts"))
