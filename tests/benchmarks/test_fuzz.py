from random import Random

import pytest

from benchmarks.fuzz import growth
from benchmarks.fuzz.ledger import Ledger
from benchmarks.fuzz.mutating import mutated
from benchmarks.fuzz.pumping import pumped, pumps_for
from benchmarks.fuzz.targets import REFUSALS, TARGETS, Target
from validator.checks.registry import CHECKS, Problem
from validator.language import Text


@pytest.mark.parametrize("name", TARGETS)
def test_a_target_reads_its_seeds_and_survives_their_mutations(name):
    target, random, read = TARGETS[name], Random(1), 0
    seeds = list(target.seeds())
    for seed in seeds[:: len(seeds) // 4 or 1]:
        try:
            target.read(seed)
            read += 1
        except REFUSALS:
            pass
        target.run(mutated(seed, target.tokens, seeds, random))
        target.run(pumped(seed, pumps_for(seed, target.tokens, random), 200))
    assert read


@pytest.mark.parametrize(
    ("check", "error"),
    [(lambda *_: 1 / 0, ZeroDivisionError), (lambda *_: [Problem(0, 99, Text("", ""))], AssertionError)],
)
def test_a_faulty_check_is_noticed(monkeypatch, check, error):
    TARGETS["paste"].run("使用 Paddle")
    monkeypatch.setitem(CHECKS, "zh-latin-spacing", check)
    with pytest.raises(error):
        TARGETS["paste"].run("使用 Paddle")


@pytest.mark.parametrize(("power", "faults"), [(1, 0), (2, 1)])
def test_the_probe_tells_quadratic_time_from_linear(monkeypatch, tmp_path, power, faults):
    monkeypatch.setattr(growth.Trials, "_timed", lambda _, text: ((len(text) / 10_000) ** power / 10, "reader"))
    ledger, target = Ledger(tmp_path), Target(len, list, ["a"])
    growth.Trials("target", target, ledger).grow("a", pumps_for("a", target.tokens, Random(1)), 16_000)
    assert len(ledger.places()) == faults
