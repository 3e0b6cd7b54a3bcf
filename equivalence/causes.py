"""Whose fault an error is: the example's, the chosen inputs', or the machine's."""

import re
from enum import Enum, auto

from equivalence.program import names_framework


class Cause(Enum):
    # No input could cure it.
    SPELLING = auto()
    # The call does not fit, which is the example's fault if the inputs are of the intended types.
    ARGUMENTS = auto()
    UNDEFINED = auto()
    GPU = auto()
    ENVIRONMENT = auto()
    MEMORY = auto()
    # The process died of a signal, or left by itself.
    CRASH = auto()
    EXIT = auto()
    OTHER = auto()


_CAUSES = {
    Cause.CRASH: r"^Crash: .*SIG(SEGV|ABRT|FPE|BUS|ILL)",
    Cause.EXIT: r"^Crash: |^SystemExit",
    Cause.MEMORY: r"MemoryError|[Oo]ut of memory|can't allocate memory|Cannot allocate memory|ResourceExhausted",
    Cause.SPELLING: r"^AttributeError: module '(torch|paddle)[\w.]*' has no|unexpected keyword argument"
    r"|^(ModuleNotFound|Import)Error: .*'(torch|paddle)[.']|got multiple values for|is now removed"
    r"|'module' object is not callable|missing \d+ required (positional|keyword-only) argument"
    r"|takes (from \d+ to )?\d+ positional arguments? but",
    Cause.ENVIRONMENT: r"^(ModuleNotFound|Import|FileNotFound|Permission|OS|URL|HTTP|Connection\w*|BlockingIO)Error"
    r"|process group|does not exist|not exist|XPU|\bxpu\b|\bMPS\b|[Nn]inja|name resolution|distributed",
    Cause.GPU: r"CUDA (enabled|GPUs|driver|error)|NVIDIA driver|compiled with (CUDA|GPU)|CUDAP\w*lace|[Pp]in(ned|_)"
    r"|accelerator|on GPU|dummy base class|The kernel `\w+` is not registered|[Cc][Uu][Dd][Aa] is not",
    Cause.ARGUMENTS: r"^TypeError: .*(invalid combination|must be .*, not (list|tuple|str|int|float|bool)"
    r"|expected at most|positional argument|keyword argument|takes no)|^AttributeError: 'Tensor' object has no",
}
_ON_GPU = re.compile(r"cuda|cudnn|gpu|pin_memory|pinned|\bStream\b|\bEvent\b", re.IGNORECASE)
_ON_HOST = re.compile(r"pin_memory|pinned", re.IGNORECASE)
_OUT_OF_REACH = re.compile(r"\b(distributed|dist|fleet|xpu|mps|hub|cpp_extension)\b|XPUPlace|DataParallel|_threads")


def cause_of(error: str) -> Cause:
    """`error` is the exception's type, a colon and its message."""
    if undefined := re.match(r"NameError: name '(\w+)'", error):
        # An example may leave out its imports and its own functions.
        return Cause.SPELLING if names_framework(undefined[1]) else Cause.UNDEFINED
    return next((cause for cause, pattern in _CAUSES.items() if re.search(pattern, error)), Cause.OTHER)


def is_about_gpu(code: str) -> bool:
    """On a CPU such code fails, or answers questions about a card that is not there."""
    return bool(_ON_GPU.search(code))


def is_about_pinning(code: str) -> bool:
    """Pinned memory needs a card, but its tensors start on the host."""
    return bool(_ON_HOST.search(code))


def is_about_generator(torch_code: str) -> bool:
    """The state of a random generator, or a seed from the clock, means nothing to another framework."""
    return bool(re.search(r"rng_state|\.seed\(\)", torch_code))


def is_decomposition(torch_code: str) -> bool:
    """The signs and order of their vectors are anybody's choice."""
    return bool(re.search(r"eig(?!ht)|svd|\bqr\b|pca", torch_code))


def is_out_of_reach(code: str) -> bool:
    """Several processes, other hardware, the network, a compiler, or the threads that the sandbox fixes."""
    return bool(_OUT_OF_REACH.search(code))
