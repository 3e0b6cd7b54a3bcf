"""What the sandbox calls: once to warm up, and then for each half."""

import base64
import importlib
import io
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from equivalence.inside.common_kit import DRAWS
from equivalence.inside.execution import Half, Raised
from equivalence.inside.observing import as_json
from equivalence.pair import Framework, Pair
from equivalence.program import LayerCall, Program
from equivalence.topics import Topic


def warm() -> None:
    """Import both frameworks, and pay once for what each sets up on first use. Only a CPU sandbox does this."""
    importlib.import_module("torch.fx.experimental.symbolic_shapes")  # Many losses would, taking a second each time.
    pair = Pair("torch.nn.Conv1d(3, 2, 1)(x).sum()", "paddle.nn.Conv1D(3, 2, 1)(x).sum()")
    found = list(run_half({"half": "torch", "pair": pair, "device": "cpu", "focus": 0, "wide": False}))
    trials = [{**trial, "sampled": [], "repeats": 0} for trial in found[2:]]
    list(run_half({"half": "paddle", "pair": pair, "device": "cpu", "call": None, "trials": trials}))


def run_half(request: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """The first message says where the half runs."""
    warnings.simplefilter("ignore")
    np.seterr(all="ignore")
    call = request.get("call")
    program = Program(Pair(*request["pair"]), LayerCall(*call) if call else None)
    yield _choose_device(request["half"], request["device"], program.is_about(Topic.PINNING))
    if request["half"] == "torch":
        from equivalence.inside.reference import trials

        yield from trials(program, request["focus"], request["wide"])
    else:
        yield from _converted(Half(program, "paddle"), request["trials"])


def _choose_device(half: Framework, device: str, starts_on_host: bool) -> dict[str, str]:
    framework = importlib.import_module(half)
    cuda = framework.cuda if half == "torch" else framework.device.cuda
    if device == "cpu" or not cuda.device_count():
        return {"version": str(framework.__version__), "device": "cpu", "card": ""}
    importlib.import_module(f"equivalence.inside.{half}_kit").use_gpu(by_default=not starts_on_host)
    return {"version": str(framework.__version__), "device": "gpu", "card": cuda.get_device_name(0)}


def _converted(half: Half, trials: Sequence[Mapping[str, Any]]) -> Iterator[dict[str, Any]]:
    """One message for each trial."""
    for trial in trials:
        DRAWS.clear()
        for key, packed in trial["draws"].items():
            DRAWS[key] = np.load(io.BytesIO(base64.b64decode(packed)), allow_pickle=False)
        try:
            half.run(trial["inputs"], watch=True)
            names = trial["differentiated"]
            leaves, changed = half.observe(half.program.gradients("paddle", names) if names else "")
            random = {path: leaves[path] for path in trial["sampled"] if "values" in leaves.get(path, ())}
            half.sample(trial["inputs"], random, trial["repeats"] if random else 0)
        except Raised as error:
            yield {"error": error.as_json()}
        else:
            yield {"leaves": {path: as_json(leaf) for path, leaf in leaves.items()}, "changed": changed}
