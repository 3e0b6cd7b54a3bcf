"""From a pair to its verdict. A fault is reported only where the choice of inputs cannot be to blame."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise

from equivalence import reasons
from equivalence.causes import Cause, cause_of
from equivalence.comparison import Comparison, Difference, compare
from equivalence.halves import Halves, Reference, Stopped
from equivalence.language import Text
from equivalence.observations import Error, Trial
from equivalence.pair import FRAMEWORKS, Device, Framework, Pair
from equivalence.program import Program
from equivalence.sandbox import Sandbox
from equivalence.screening import verdict_from_text
from equivalence.script import script_for_difference, script_for_errors
from equivalence.topics import Topic, topics_of
from equivalence.verdict import Aspect, Failure, Kind, Verdict
from equivalence.witnesses import crux, difference_witness, error_witness

# On these Paddle has no excuse for raising if it took the plain inputs of the same shapes and dtypes.
_SAME_TYPES = ("positive", "zeros", "ties", "large", "nan", "infinite", "gradient")


def judge(pair: Pair, sandbox: Sandbox, device: Device) -> Verdict:
    if verdict := verdict_from_text(pair):
        return verdict
    halves = Halves(sandbox, pair, device)
    try:
        verdict = _Judgement(halves).verdict()
    except Stopped as stop:
        verdict = Verdict(Kind.INCONCLUSIVE, reasons.stopped(stop.half, stop.detail), is_transient=True)
    return replace(verdict, ran_on=halves.ran_on)


def _inconclusive(reason: Text, needs_gpu: bool = False) -> Verdict:
    return Verdict(Kind.INCONCLUSIVE, reason, needs_gpu=needs_gpu)


def _unwieldiness(trial: Trial, difference: Difference) -> tuple[bool, bool, bool, int]:
    is_plain = trial.label == "plain"
    size = sum(leaf.values.size for leaf in trial.leaves.values() if leaf.values is not None) if is_plain else 0
    return difference.aspect is Aspect.DTYPE, difference.aspect is Aspect.GRADIENT, not is_plain, size


@dataclass
class _Result:
    trial: Trial
    outcome: Comparison | Error

    @property
    def differences(self) -> list[Difference]:
        return self.outcome.differences if isinstance(self.outcome, Comparison) else []

    @property
    def is_made_for_reals(self) -> bool:
        """Such an operator may take complex numbers all the same, and keep their dtype or drop their imaginary part."""
        is_real = any(one.paddle.values is not None and not one.paddle.values.imag.any() for one in self.differences)
        return is_real or self.differs_in(Aspect.DTYPE)

    def differs_in(self, aspect: Aspect) -> bool:
        return any(one.aspect is aspect for one in self.differences)


class _Judgement:
    def __init__(self, halves: Halves) -> None:
        self._halves, self._pair = halves, halves.pair
        self._program = Program(self._pair)

    def verdict(self) -> Verdict:
        if self._program.unshared:
            return _inconclusive(reasons.unshared(self._program.unshared))
        reference = self._halves.torch()
        if reference.error:
            return self._torch_failed(reference, reference.error)
        results = self._results(reference)
        errors = [one.outcome for one in results if isinstance(one.outcome, Error)]
        is_curable = all(cause_of(error.text) in (Cause.ARGUMENTS, Cause.OTHER) for error in errors)
        wide = len(errors) == len(results) and is_curable and bool(self._program.inputs)
        if wide:
            results = self._results(reference := self._halves.torch(wide=True))
        if (fitting := self._fitting(results)) and fitting[0].trial.base:
            results = self._results(reference := self._halves.torch(fitting[0].trial.base, wide))
            fitting = self._fitting(results)

        if not results:
            return self._obstacle() or _inconclusive(reasons.nothing_compared([]))
        if not fitting:
            return self._paddle_failed(reference, results)
        return self._obstacle() or self._compared(results, fitting)

    def _results(self, reference: Reference) -> list[_Result]:
        try:
            self._program = Program(self._pair, reference.call)
        except SyntaxError:
            raise Stopped("torch", reasons.nothing_compared([])) from None
        outcomes = self._halves.paddle(reference.call, reference.trials)
        places = len(self._halves.on_gpu) == 2 and self._program.is_about(Topic.GPU)
        trials = [replace(trial, on_gpu=self._halves.on_gpu) for trial in reference.trials]
        return [
            _Result(trial, one if isinstance(one, Error) else compare(self._program, trial, one, with_places=places))
            for trial, one in zip(trials, outcomes, strict=False)
        ]

    def _fitting(self, results: list[_Result]) -> list[_Result]:
        """Without the trials that Paddle refused, or whose rank or size is not the one that its half spells out."""
        ran = [one for one in results if isinstance(one.outcome, Comparison)]
        ran = [one for one in ran if not (one.trial.label == "complex" and one.is_made_for_reals)]
        ran = [one for one in ran if not one.trial.is_far_fetched] or ran
        ran = [one for one in ran if one.trial.rank == self._program.paddle_rank] or ran
        plain = [one for one in ran if one.trial.label == "plain"]
        if self._program.paddle_sizes and not all(one.differs_in(Aspect.SHAPE) for one in plain):
            unfit = {one.trial.base for one in plain if one.differs_in(Aspect.SHAPE)}
            return [one for one in ran if one.trial.base not in unfit]
        return ran

    def _obstacle(self, *errors: tuple[Framework, Error]) -> Verdict | None:
        """What keeps this machine from deciding, whatever the halves gave."""
        causes = {cause_of(error.text): (half, error.text) for half, error in errors}
        if Cause.MEMORY in causes:
            return Verdict(Kind.INCONCLUSIVE, reasons.out_of_memory(*causes[Cause.MEMORY]), is_transient=True)
        if self._program.is_about(Topic.OUT_OF_REACH):
            return _inconclusive(reasons.OUT_OF_REACH)
        wanting = [half for half in FRAMEWORKS if Topic.GPU in self._program.topics[half]]
        wanting += [causes[Cause.GPU][0]] if Cause.GPU in causes else []
        if lacking := [half for half in wanting if half not in self._halves.on_gpu]:
            return _inconclusive(reasons.needs_gpu(lacking[0]), needs_gpu=True)
        if Topic.GENERATOR in self._program.topics["torch"]:
            return _inconclusive(reasons.GENERATOR_STATE)
        for cause in (Cause.UNDEFINED, Cause.ENVIRONMENT, Cause.GPU):
            if cause in causes:
                return _inconclusive(reasons.lacks_something(*causes[cause]))
        return None

    def _torch_failed(self, reference: Reference, error: Error) -> Verdict:
        trial = reference.trials[0]
        errors: dict[Framework, Error] = {"torch": error}
        if isinstance(theirs := self._halves.paddle(None, [trial])[0], Error):
            errors["paddle"] = theirs
        certain = {half: one for half, one in errors.items() if self._is_certain(half, one, reference)}
        if all(one.text.startswith("AssertionError") for one in errors.values()) and len(certain) == 2:
            return _inconclusive(reasons.BOTH_ASSERT)
        # On inputs that PyTorch rejects, only the plainest error of Paddle's means anything.
        if "torch" in certain or (certain and cause_of(errors["paddle"].text) is Cause.SPELLING):
            return self._broken(replace(trial, on_gpu=self._halves.on_gpu), certain)
        return self._obstacle(("torch", error)) or _inconclusive(reasons.no_inputs(error.text))

    def _is_certain(self, half: Framework, error: Error, reference: Reference) -> bool:
        cause = cause_of(error.text)
        if cause is Cause.SPELLING:
            # A build without CUDA lacks some names.
            return not (Topic.GPU in topics_of(error.text) and self._obstacle())
        if self._obstacle((half, error)) or cause is Cause.EXIT:
            return False
        has_inputs = bool(self._program.inputs) or (half == "paddle" and bool(self._program.buffers))
        return not has_inputs or (cause is Cause.ARGUMENTS and reference.are_roles_known)

    def _paddle_failed(self, reference: Reference, results: list[_Result]) -> Verdict:
        # Where Paddle refuses some shapes as well, the commonest error on the others is the telling one.
        plain = [(one.trial, one.outcome) for one in results if one.trial.label == "plain"] or [
            (results[0].trial, results[0].outcome)
        ]
        counts = Counter(str(outcome) for _, outcome in plain)
        trial, error = max(plain, key=lambda one: counts[str(one[1])])
        assert isinstance(error, Error)
        cause = cause_of(error.text)
        if cause is Cause.SPELLING and not error.in_call and self._is_certain("paddle", error, reference):
            return self._broken(trial, {"paddle": error})
        if obstacle := self._obstacle(("paddle", error)):
            return obstacle
        if self._program.guessed or not reference.are_roles_known or cause is Cause.EXIT:
            return _inconclusive(reasons.paddle_refused(error.text))
        # Neither can be pinned on a line of the example.
        if error.in_call or cause is Cause.CRASH:
            return self._raises(trial, error, len(results))
        return self._broken(trial, {"paddle": error})

    def _broken(self, trial: Trial, errors: dict[Framework, Error]) -> Verdict:
        failures = tuple(Failure(half, error.line, error.text) for half, error in errors.items())
        script = script_for_errors(self._program, trial, must_raise=list(errors))
        return Verdict(
            Kind.BROKEN, reasons.broken(self._pair, failures, self._halves.ran_on), failures=failures, script=script
        )

    def _raises(self, trial: Trial, error: Error, count: int) -> Verdict:
        witness = error_witness(self._program, trial, error, script_for_errors(self._program, trial, ["paddle"]))
        return Verdict(
            Kind.DIFFERENT,
            reasons.raises(trial.label, witness.inputs, error.text),
            Aspect.RAISES,
            witness,
            trials=count,
        )

    def _compared(self, results: list[_Result], fitting: list[_Result]) -> Verdict:
        comparisons = [one.outcome for one in fitting if isinstance(one.outcome, Comparison)]
        if any(one.has_unmatched_weights for one in comparisons):
            return _inconclusive(reasons.UNMATCHED_WEIGHTS)
        faults = [*filter(None, [self._difference(fitting), self._refusal(results, fitting)])]
        if faults and self._program.guessed:
            return _inconclusive(reasons.guessed(self._program.guessed))
        if faults and fitting[0].trial.is_far_fetched:
            return _inconclusive(reasons.FAR_FETCHED)
        if faults:
            return max(faults, key=lambda verdict: verdict.gravity)

        covered = {aspect for one in comparisons for aspect in one.covered}
        leaves = [leaf for one in fitting for leaf in one.trial.leaves.values()]
        is_random = any(leaf.is_random and leaf.of in self._program.results for leaf in leaves)
        has_result = any(leaf.values is not None for leaf in leaves)
        is_uninitialised = has_result and self._program.is_about(Topic.UNINITIALISED)
        if comparisons[0].unknown or not (covered or is_uninitialised):
            return _inconclusive(reasons.nothing_compared(comparisons[0].unknown))
        if is_random and Aspect.DISTRIBUTION not in covered:
            return _inconclusive(reasons.TOO_DEAR_TO_SAMPLE)
        labels = [one.trial.label for one in fitting]
        refused = [one.outcome.text for one in results if isinstance(one.outcome, Error)]
        reason = reasons.equivalent(self._program, labels, covered, refused, self._halves.ran_on)
        return Verdict(Kind.EQUIVALENT, reason, trials=len(fitting))

    def _difference(self, fitting: list[_Result]) -> Verdict | None:
        """Anything outranks a dtype; then the plainest and smallest trial makes the best witness."""
        found = [
            (one.trial, max(one.differences, key=lambda difference: list(Aspect).index(difference.aspect)))
            for one in fitting
            if one.differences
        ]
        if not found:
            return None
        trial, difference = min(found, key=lambda one: _unwieldiness(*one))
        witness = difference_witness(
            self._program, trial, difference, script_for_difference(self._program, trial, difference)
        )
        reason = reasons.different(trial.label, difference.aspect, witness.inputs, crux(self._program, difference))
        plain = [one for one in fitting if one.trial.label == "plain"]
        faulty = {one.trial.rank for one in plain if one.differences}
        if trial.label == "plain" and (sound := sorted({one.trial.rank for one in plain} - faulty)):
            reason = reasons.with_sound_ranks(reason, trial.rank, sound)
        return Verdict(Kind.DIFFERENT, reason, difference.aspect, witness, trials=len(fitting))

    def _refusal(self, results: list[_Result], fitting: list[_Result]) -> Verdict | None:
        """Other shapes and dtypes may be outside what the example claims. Other values, and backward, are not."""
        plain = {one.trial.base for one in fitting if one.trial.label == "plain"}
        for previous, one in pairwise(results):
            # A trial with gradients follows the same one without.
            is_comparable = one.trial.label != "gradient" or isinstance(previous.outcome, Comparison)
            is_comparable &= one.trial.label in _SAME_TYPES and one.trial.base in plain
            if isinstance(one.outcome, Error) and is_comparable:
                is_finite = all(leaf.is_finite for leaf in one.trial.leaves.values())
                if is_finite and cause_of(one.outcome.text) is Cause.OTHER:
                    return self._raises(one.trial, one.outcome, len(fitting))
        return None
