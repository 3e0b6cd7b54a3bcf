"""The growth probe. It makes a text four times as large, again and again, and watches its CPU time."""

import time
import traceback
from collections import Counter
from contextlib import suppress
from random import Random

from .ledger import Ledger
from .pumping import Pump, extremes, pumped, pumps_for
from .seeds import words
from .targets import TARGETS, Target
from .watching import Stalled, place_of, watched

_FIRST_SIZE = 1000
# How far a text is grown, and how often. A small quadratic term shows only in a large text, which takes long.
_LAST_SIZES = {16_000: 94, 256_000: 5, 1_024_000: 1}
# For four times the size, linear time gives 4 and quadratic time 16.
_STEEP = 8
_NOISE_SECONDS = 0.015
_FAULT_SECONDS = 0.3
_ENOUGH_SECONDS = 0.5
_STALL_SECONDS = 6


def probe(name: str, cpu_seconds: float, ledger: Ledger) -> None:
    target, random = TARGETS[name], Random()
    seeds = list(target.seeds())
    found = [target.text_of(path.read_bytes()) for path in ledger.corpus(name).iterdir() if path.stat().st_size < 2000]
    vocabulary = words(*target.code) or target.tokens
    began, trial = time.process_time(), Trials(name, target, ledger)
    seed = random.choice(seeds)
    for pump in extremes(seed):
        trial.grow(seed, [pump], max(_LAST_SIZES))
    while time.process_time() - began < cpu_seconds:
        seed = random.choice(random.choice((seeds, seeds, found or seeds)))
        pumps = pumps_for(seed, random.choice((target.tokens, target.tokens, vocabulary)), random)
        trial.grow(seed, pumps, random.choices(list(_LAST_SIZES), list(_LAST_SIZES.values()))[0])
    ledger.spend(name, "growth", time.process_time() - began, trial.executions)


class Trials:
    def __init__(self, name: str, target: Target, ledger: Ledger) -> None:
        self._name, self._target, self._ledger = name, target, ledger
        self._known: set[str] = set()
        self.executions = 0

    def grow(self, seed: str, pumps: list[Pump], last_size: int) -> None:
        size, times = _FIRST_SIZE, [float("inf")]
        while True:
            text = pumped(seed, pumps, size)
            try:
                seconds, place = self._timed(text)
            except Exception as error:
                return self._keep(place_of(error), text, "".join(traceback.format_exception(error, limit=-12)))
            is_stalled = seconds >= _STALL_SECONDS
            is_steep = is_stalled or seconds > max(_NOISE_SECONDS, _STEEP * times[-1])
            times.append(seconds)
            if is_steep and place in self._known:
                return None
            # It is timed twice, because the first use of a check imports and compiles it.
            if is_stalled or (is_steep and seconds > _FAULT_SECONDS and self._timed(text)[0] > _STEEP * times[-2]):
                self._known.add(place)
                details = f"{times[-2]:.3f} s, and then {seconds:.3f} s for {len(text):,} characters\n{pumps}\n{seed!r}"
                return self._keep(f"Slow in {place}", text, details)
            if size >= max(_LAST_SIZES) or (not is_steep and (size >= last_size or seconds > _ENOUGH_SECONDS)):
                return None
            size *= 4

    def _timed(self, text: str) -> tuple[float, str]:
        """With the function that took most of the time."""
        self.executions += 1
        places: Counter[str] = Counter()
        began = time.process_time()
        with suppress(Stalled), watched(_STALL_SECONDS, places):
            self._target.run(text)
        return time.process_time() - began, max(places, key=places.__getitem__, default="")

    def _keep(self, place: str, text: str, details: str) -> None:
        self._ledger.keep(self._name, place, self._target.bytes_of(text), details)
