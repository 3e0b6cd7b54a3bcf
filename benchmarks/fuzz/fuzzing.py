"""One target under libFuzzer, until its CPU time is spent. A crash is kept, and fuzzing goes on."""

import os
import time
import traceback
from collections import Counter
from pathlib import Path
from random import Random

import atheris

from . import tokens
from .ledger import Ledger
from .mutating import mutated
from .seeds import words
from .targets import TARGETS
from .watching import Stalled, place_of, watched

MAX_BYTES = 6000
_STALL_SECONDS = 5


def fuzz(name: str, cpu_seconds: float, ledger: Ledger, more: Path | None) -> None:
    """libFuzzer never returns, so this ends its process."""
    target, corpus = TARGETS[name], ledger.corpus(name)
    starts = list(target.seeds())
    if not any(corpus.iterdir()):
        for number, text in enumerate(starts):
            (corpus / f"seed-{number}").write_bytes(target.bytes_of(text))
    if more and target.files:
        starts += [target.text_of(path.read_bytes()[:MAX_BYTES]) for path in more.rglob(target.files)]
    syntax = [*tokens.ANY, *target.tokens]
    vocabulary = words(*target.code) or syntax
    began, executions = time.process_time(), 0

    def mutate(data: bytes, most: int, seed: int) -> bytes:
        random = Random(seed)
        if (chance := random.random()) < (0.8 if target.is_binary else 0.15):
            return bytes(atheris.Mutate(data, most))
        text = random.choice(starts) if chance > 0.97 else target.text_of(data)
        return target.bytes_of(mutated(text, random.choice((syntax, vocabulary)), starts, random))[:most]

    def run(data: bytes) -> None:
        nonlocal executions
        if (spent := time.process_time() - began) >= cpu_seconds:
            ledger.spend(name, "fuzz", spent, executions)
            os._exit(0)
        executions += 1
        try:
            with watched(_STALL_SECONDS, Counter()):
                target.run(target.text_of(data))
        except (Exception, Stalled) as error:
            ledger.keep(name, place_of(error), data, "".join(traceback.format_exception(error, limit=-12)))

    options = [f"-max_len={MAX_BYTES}", "-len_control=0", "-verbosity=0", f"-artifact_prefix={ledger.faults}/{name}."]
    atheris.Setup([name, str(corpus), *options], run, custom_mutator=mutate)
    atheris.Fuzz()
