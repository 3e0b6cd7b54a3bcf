"""Asking the sandbox to run one half, and reading what it answers."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from equivalence import observations
from equivalence.language import Text
from equivalence.observations import Error, Outcome, Trial
from equivalence.pair import Device, Framework, Pair
from equivalence.program import LayerCall
from equivalence.sandbox import Ending, Reply, Sandbox
from equivalence.sandbox.reply import GARBAGE
from equivalence.verdict import Platform

_CRASHES = 4


class Stopped(Exception):
    """A half ended on a limit or a crash before it had shown anything."""

    def __init__(self, half: Framework, detail: Text) -> None:
        super().__init__(half, detail)
        self.half, self.detail = half, detail


@dataclass
class Reference:
    """PyTorch's trials. If it accepted no inputs it has an `error`, and one trial on the likeliest."""

    call: LayerCall | None
    are_roles_known: bool
    trials: list[Trial]
    error: Error | None = None


@dataclass
class Halves:
    sandbox: Sandbox
    pair: Pair
    device: Device
    ran_on: dict[str, Platform] = field(default_factory=dict)

    @property
    def on_gpu(self) -> list[str]:
        return [half for half, platform in self.ran_on.items() if platform.device == "gpu"]

    def torch(self, focus: int = 0, wide: bool = False) -> Reference:
        reply = self._run("torch", focus=focus, wide=wide)
        if reply.ending is not Ending.FINISHED:
            raise Stopped("torch", reply.detail)
        try:
            head, *rest = reply.messages[1:]
            found = Reference(observations.read_call(head["call"]), bool(head["are_roles_known"]), [])
            if rest and "error" in rest[0]:
                found.error = Error.read(rest[0]["error"])
                found.trials = [Trial(0, "plain", observations.read_inputs(rest[0]["inputs"]), [], {}, None)]
            else:
                found.trials = [Trial.read(message) for message in rest]
        except observations.UNREADABLE:
            raise Stopped("torch", GARBAGE) from None
        return found

    def paddle(self, call: LayerCall | None, trials: Sequence[Trial]) -> list[Outcome | Error]:
        """In order. Paddle crashes on some inputs that do not suit it; after several the rest are given up."""
        outcomes: list[Outcome | Error] = []
        for _ in range(_CRASHES):
            reply = self._run("paddle", call=call, trials=[trial.as_request() for trial in trials[len(outcomes) :]])
            try:
                outcomes += [
                    Error.read(one["error"]) if "error" in one else Outcome.read(one) for one in reply.messages[1:]
                ]
            except observations.UNREADABLE:
                raise Stopped("paddle", GARBAGE) from None
            if len(outcomes) >= len(trials):
                break
            if reply.ending is not Ending.CRASH:
                raise Stopped("paddle", reply.detail)
            crashed, rest = trials[len(outcomes)], trials[len(outcomes) + 1 :]
            # The variations of inputs that crash would crash too.
            count = 1 + sum(crashed.label == "plain" and trial.base == crashed.base for trial in rest)
            outcomes += [Error(1, f"Crash: {reply.detail.en}")] * count
            if len(outcomes) == len(trials):
                break
        return outcomes[: len(trials)]

    def _run(self, half: Framework, **request: object) -> Reply:
        reply = self.sandbox.run({"half": half, "pair": self.pair, "device": self.device, **request})
        if not reply.messages:
            raise Stopped(half, reply.detail)
        try:
            # The first message leaves before any of the snippet has run.
            self.ran_on[half] = observations.read_platform(reply.messages[0])
        except observations.UNREADABLE:
            raise Stopped(half, GARBAGE) from None
        return reply
