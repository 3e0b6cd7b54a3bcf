"""Helpers that the Paddle half runs with; `torch_kit` has the same names."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import paddle

from equivalence.inside.common_kit import DRAWS, spread, sublayer_of, tensors_in, weights

LEAVES: dict[str, Any] = {}
DRAWN: list[Any] = []


def use_gpu(by_default: bool = True) -> None:
    paddle.base.core.set_cublas_switch(False)  # These two are TF32.
    paddle.base.core.set_cudnn_switch(False)
    paddle.set_device("gpu" if by_default else "cpu")


def seed_with(seed: int) -> None:
    paddle.seed(seed)


def make_tensor(values: Any, dtype: str) -> Any:
    return paddle.to_tensor(np.array(values, "float32" if dtype == "bfloat16" else dtype), dtype=dtype)


def make_sparse(dense: Any) -> Any:
    return dense.to_sparse_coo(dense.ndim)


def make_dtype(name: str) -> Any:
    return getattr(paddle, name)


def make_layer() -> Any:
    return same_weights(paddle.nn.Sequential(paddle.nn.Linear(3, 3)))


def same_draw(number: int, tensor: Any) -> Any:
    """In place of a random input, the one that the other half drew."""
    DRAWN.append(number)
    kept = DRAWS.get(f"{number}.{DRAWN.count(number)}")
    if kept is not None and kept.size == tensor.size:
        return make_tensor(kept.reshape(tensor.shape), dtype_of(tensor))
    return tensor


def same_weights(layer: Any, but: Sequence[str] = ()) -> Any:
    """Give a new layer the weights that the other half's gets."""
    if isinstance(layer, paddle.nn.Layer):
        for position, (parameter, is_transposed) in enumerate(trainable(layer)):
            count = int(np.prod(parameter.shape))
            # A PReLU keeps its weight under a private name.
            if not count or any(parameter is getattr(layer, name, getattr(layer, f"_{name}", None)) for name in but):
                continue
            values = weights(position, count)
            values = values.reshape(parameter.shape[::-1]).T if is_transposed else values.reshape(parameter.shape)
            if parameter.name.startswith("embedding"):
                values = values * values_of(parameter).any(-1, keepdims=True)  # A row of zeros is its padding.
            parameter.set_value(make_tensor(np.ascontiguousarray(values), dtype_of(parameter)))
    return layer


def trainable(layer: Any) -> list[tuple[Any, bool]]:
    """Each parameter, and whether it is a Linear's weight, which is the transpose of PyTorch's."""
    linear = {id(one.weight) for one in layer.sublayers(include_self=True) if isinstance(one, paddle.nn.Linear)}
    named = sorted(layer.named_parameters(), key=lambda one: sublayer_of(one[0]))
    return [(one, id(one) in linear) for _, one in named if not one.stop_gradient]


def weights_of(layer: Any) -> list[Any]:
    return [parameter.T if is_transposed else parameter for parameter, is_transposed in trainable(layer)]


def statistics_of(layer: Any) -> dict[str, Any]:
    found = {"mean": getattr(layer, "_mean", None), "variance": getattr(layer, "_variance", None)}
    return {name: one for name, one in found.items() if one is not None}


def rates_of(scheduler: Any) -> list[float]:
    rates = []
    for _ in range(12):
        rates.append(scheduler())
        scheduler.step()
    return rates


def tracked(name: str, tensor: Any) -> Any:
    """Not a leaf itself, so that it may be changed in place."""
    tensor.stop_gradient = False
    LEAVES[name] = tensor
    return tensor * 1


def gradients_of(*results: Any) -> dict[str, Any]:
    """Of a weighted sum of the results, for each tracked input."""
    parts = [one for one in tensors_in(results, paddle.Tensor) if one.is_floating_point() and one.size]
    parts = [one for one in parts if not one.is_sparse()]
    terms = [(one.cast("float64") * make_tensor(spread(1, 0.5, 1.5, one.shape), "float64")).sum() for one in parts]
    if terms and not (total := sum(terms[1:], terms[0])).stop_gradient:
        total.backward()
    return {name: leaf.grad for name, leaf in LEAVES.items()}


def values_of(value: Any) -> Any:
    if not isinstance(value, paddle.Tensor):
        return np.asarray(value)
    if value.place.is_gpu_place():
        paddle.device.synchronize()
    if value.is_sparse():
        # Repeated indices must be summed, but coalescing corrupts a tensor that has dense dimensions.
        may_repeat = value.is_sparse_coo() and value.indices().shape[0] == value.ndim
        value = (paddle.sparse.coalesce(value) if may_repeat else value).to_dense()
    return (value.cast("float32") if value.dtype == paddle.bfloat16 else value).numpy()


def dtype_of(value: Any) -> str:
    return str(value.dtype).removeprefix("paddle.") if isinstance(value, paddle.Tensor) else str(type(value))


def tracks_gradient(tensor: Any) -> bool:
    return not tensor.stop_gradient


def place_of(tensor: Any) -> str:
    return "gpu" if tensor.place.is_gpu_place() else "pinned" if tensor.place.is_cuda_pinned_place() else "cpu"
