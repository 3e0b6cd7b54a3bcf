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
    r"|process group|does not exist|not exist|XPU|\bxpu\b|\bMPS\b|[Nn]inja|name resolution|distributed"
    # How `paddle.compat` answers for a name that this version lacks.
    r"|'NoneType' object is not callable",
    Cause.GPU: r"CUDA (enabled|GPUs|driver|error)|NVIDIA driver|compiled with (CUDA|GPU)|CUDAP\w*lace|[Pp]in(ned|_)"
    r"|accelerator|on GPU|dummy base class|The kernel `\w+` is not registered|[Cc][Uu][Dd][Aa] is not",
    Cause.ARGUMENTS: r"^TypeError: .*(invalid combination|must be .*, not (list|tuple|str|int|float|bool)"
    r"|expected at most|positional argument|keyword argument|takes no)"
    r"|^AttributeError: 'Tensor' object has no|values to unpack",
}


def cause_of(error: str) -> Cause:
    """`error` is the exception's type, a colon and its message."""
    if undefined := re.match(r"NameError: name '(\w+)'", error):
        # An example may leave out its imports and its own functions.
        return Cause.SPELLING if names_framework(undefined[1]) else Cause.UNDEFINED
    return next((cause for cause, pattern in _CAUSES.items() if re.search(pattern, error)), Cause.OTHER)
