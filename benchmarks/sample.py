"""Draw random findings of each convention from a JSON report, with their lines, for a reader to judge.

precedent check --format json --lang en FOLDER... > report.json
python benchmarks/sample.py report.json --seed 1 --select 'api-*'
"""

import argparse
import json
import random
from collections import defaultdict
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from validator.reading import read_file

_CHARACTERS_AROUND = 250


def shown(finding: dict[str, Any]) -> str:
    """The finding's line between its neighbours, with the marked part in ⟦ ⟧."""
    lines = ["", *read_file(Path(finding["path"])).split("\n"), ""]
    before, line, after = lines[finding["line"] - 1 : finding["line"] + 2]
    start = finding["column"] - 1
    end = finding["end_column"] - 1 if finding["end_line"] == finding["line"] else len(line)
    marked = f"{line[:start][-_CHARACTERS_AROUND:]}⟦{line[start:end]}⟧{line[end:][:_CHARACTERS_AROUND]}"
    context = (text for text in (before[-100:], marked, after[:100]) if text.strip())
    heading = f"{finding['path']}:{finding['line']} {finding['severity']}: {finding['message']}"
    return "\n    | ".join([heading, *context])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("report", type=Path)
    parser.add_argument("--seed", required=True)
    parser.add_argument("--count", type=int, default=10, help="for each convention")
    parser.add_argument("--select", default="*", help="patterns of ids, separated by commas")
    arguments = parser.parse_args()
    by_convention = defaultdict(list)
    for finding in json.loads(arguments.report.read_bytes())["findings"]:
        if any(fnmatchcase(finding["convention"], pattern) for pattern in arguments.select.split(",")):
            by_convention[finding["convention"]].append(finding)
    for name, findings in sorted(by_convention.items()):
        drawn = random.Random(f"{arguments.seed} {name}").sample(findings, min(arguments.count, len(findings)))
        print(f"\n## {name}: {len(drawn)} of {len(findings)}")
        for number, finding in enumerate(drawn, 1):
            print(f"{number}. {shown(finding)}")


if __name__ == "__main__":
    main()
