"""What an example is about, as far as its words show. That decides what is tried and compared, never the verdict."""

import re
from enum import Enum


class Topic(Enum):
    # On a CPU such code fails, or answers questions about a card that is not there.
    GPU = r"(?i)cuda|cudnn|gpu|pin_memory|pinned|\b(Stream|Event)\("
    # Pinned memory needs a card, but its tensors start on the host.
    PINNING = r"pin_memory|pinned"
    # Several processes, other hardware, the network, a compiler, or the threads that the sandbox fixes.
    OUT_OF_REACH = (
        r"\b(distributed|fleet|xpu|mps|hub|cpp_extension)\b|XPUPlace|DataParallel|_threads"
        r"|\bdist\.(init_|is_|get_|all_|new_|broadcast|reduce|barrier|send|recv|isend|irecv)"
    )
    # The state of a random generator, or a seed from the clock, means nothing to another framework.
    GENERATOR = r"rng_state|\.seed\(\)"
    DRAWS_ELSEWHERE = r"\brandom\.\w+\("
    # The signs and order of their vectors are anybody's choice, until they are multiplied together again.
    DECOMPOSITION = r"(?s)\A(?!.*(@|matmul|mm\()).*\b(\w*eig(h|vals|valsh)?|svd\w*|qr|pca\w*)\("
    UNINITIALISED = r"empty|Tensor\(|resize_|\.new\("
    INITIAL_VALUES = r"\binit\.|\binit=|initializer|fill_|copy_"
    NAN = r"nan|fm(in|ax)"
    INFINITY = r"inf\b|finite|nan_to_num"
    CAST = r"dtype=|\.(to|type|double|float)\("
    GRADIENT_FLAG = r"requires_grad|stop_gradient"
    # The frameworks flag a gradient itself differently.
    GRADIENT = r"\.grad\b"
    NO_GRADIENT = r"no_grad|detach|inference_mode|set_grad_enabled"


def topics_of(code: str) -> frozenset[Topic]:
    """`code` has no comments."""
    return frozenset(topic for topic in Topic if re.search(topic.value, code))
