"""The folder in which runs add up: their corpora, one input for each distinct fault, and the time that they spent."""

import hashlib
import json
from collections import Counter
from pathlib import Path


class Ledger:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.faults = folder / "faults"
        self.faults.mkdir(parents=True, exist_ok=True)

    def corpus(self, target: str) -> Path:
        (folder := self._folder / "corpus" / target).mkdir(parents=True, exist_ok=True)
        return folder

    def keep(self, target: str, place: str, data: bytes, details: str) -> None:
        """The shortest input for each place."""
        path = self.faults / f"{target}.{hashlib.sha256(place.encode(errors='replace')).hexdigest()[:8]}.input"
        if not path.exists() or len(data) < path.stat().st_size:
            path.write_bytes(data)
            path.with_suffix(".txt").write_text(f"{place}\n{details}\n", encoding="utf-8", errors="backslashreplace")

    def places(self) -> list[str]:
        notes = sorted(self.faults.glob("*.txt"))
        return [f"{note}: {note.read_text(encoding='utf-8').splitlines()[0]}" for note in notes]

    def spend(self, target: str, method: str, cpu_seconds: float, executions: int) -> None:
        with (self._folder / "spent.jsonl").open("a") as file:
            print(json.dumps([target, method, round(cpu_seconds, 1), executions]), file=file)

    def table(self, targets: list[str]) -> str:
        totals: Counter[tuple[str, str, str]] = Counter()
        spent = self._folder / "spent.jsonl"
        for target, method, seconds, executions in map(
            json.loads, spent.read_text().splitlines() if spent.exists() else ()
        ):
            for row in (target, "all"):
                totals[row, method, "seconds"] += seconds
                totals[row, method, "executions"] += executions
        columns = [(method, unit) for method in ("fuzz", "growth") for unit in ("seconds", "executions")]
        rows = [["Target", "Fuzzing, CPU s", "Executions", "Growth probe, CPU s", "Executions"], ["---", *["--:"] * 4]]
        rows += [[row, *(f"{totals[row, *column]:,.0f}" for column in columns)] for row in [*targets, "all"]]
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)
