"""Helpers that the PyTorch half runs with; `paddle_kit` has the same names."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from equivalence.inside.common_kit import DRAWS, spread, sublayer_of, tensors_in, weights

LEAVES: dict[str, Any] = {}
DRAWN: list[Any] = []


def use_gpu(by_default: bool = True) -> None:
    torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.allow_tf32 = False
    torch.set_default_device("cuda" if by_default else None)


def seed_with(seed: int) -> None:
    torch.default_generator.manual_seed(seed)
    if torch.cuda.is_available():
        torch.cuda.manual_seed_all(seed)


def make_tensor(values: Any, dtype: str) -> Any:
    return torch.tensor(np.array(values, "float32" if dtype == "bfloat16" else dtype), dtype=getattr(torch, dtype))


def make_sparse(dense: Any) -> Any:
    return dense.to_sparse()


def make_dtype(name: str) -> Any:
    return getattr(torch, name)


def make_layer() -> Any:
    return same_weights(torch.nn.Sequential(torch.nn.Linear(3, 3)))


def same_draw(number: int, tensor: Any) -> Any:
    """Keep a random input for the other half, and for later runs."""
    DRAWN.append(number)
    kept = DRAWS.setdefault(f"{number}.{DRAWN.count(number)}", values_of(tensor))
    tensor.data.copy_(torch.as_tensor(kept))
    return tensor


def same_weights(layer: Any, but: Sequence[str] = ()) -> Any:
    """Give a new layer the weights that the other half's gets."""
    if not isinstance(layer, torch.nn.Module):
        return layer
    if any(torch.nn.parameter.is_lazy(parameter) for parameter in layer.parameters()):

        def before_first_call(layer: Any, _: Any) -> None:
            hook.remove()
            same_weights(layer)

        hook = layer.register_forward_pre_hook(before_first_call)
        return layer
    for position, parameter in enumerate(weights_of(layer)):
        if parameter.numel() and all(parameter is not getattr(layer, name, None) for name in but):
            values = torch.as_tensor(weights(position, parameter.numel())).reshape(parameter.shape)
            parameter.data.copy_(values)
    for part in layer.modules():
        if getattr(part, "padding_idx", None) is not None:
            part.weight.data[part.padding_idx] = 0
    return layer


def weights_of(layer: Any) -> list[Any]:
    """Sublayers go by name, as a class may declare them in any order."""
    named = sorted(layer.named_parameters(), key=lambda one: sublayer_of(one[0]))
    return [one for _, one in named if one.requires_grad and not torch.nn.parameter.is_lazy(one)]


def statistics_of(layer: Any) -> dict[str, Any]:
    found = {"mean": getattr(layer, "running_mean", None), "variance": getattr(layer, "running_var", None)}
    return {name: one for name, one in found.items() if one is not None and not torch.nn.parameter.is_lazy(one)}


def rates_of(scheduler: Any) -> list[float]:
    rates = []
    for _ in range(12):
        rates.append(scheduler.optimizer.param_groups[0]["lr"])
        scheduler.step()
    return rates


def tracked(name: str, tensor: Any) -> Any:
    """Not a leaf itself, so that it may be changed in place."""
    LEAVES[name] = tensor.requires_grad_()
    return tensor * 1


def gradients_of(*results: Any) -> dict[str, Any]:
    """Of a weighted sum of the results, for each tracked input."""
    parts = [one for one in tensors_in(results, torch.Tensor) if one.is_floating_point() and one.numel()]
    parts = [one for one in parts if one.layout == torch.strided]
    terms = [
        (one.double() * make_tensor(spread(1, 0.5, 1.5, one.shape), "float64").to(one.device)).sum() for one in parts
    ]
    if terms and (total := sum(terms[1:], terms[0])).requires_grad:
        total.backward()
    return {name: leaf.grad for name, leaf in LEAVES.items()}


def values_of(value: Any) -> Any:
    if not isinstance(value, torch.Tensor):
        return np.asarray(value)
    if value.is_cuda:
        torch.cuda.synchronize()
    value = value.detach().to_dense().cpu().clone()  # NumPy would otherwise lock the tensor's storage.
    return (value.float() if value.dtype == torch.bfloat16 else value).resolve_conj().resolve_neg().numpy()


def dtype_of(value: Any) -> str:
    return str(value.dtype).removeprefix("torch.") if isinstance(value, torch.Tensor) else str(type(value))


def tracks_gradient(tensor: Any) -> bool:
    return bool(tensor.requires_grad)


def place_of(tensor: Any) -> str:
    return "gpu" if tensor.is_cuda else "pinned" if tensor.is_pinned() else "cpu"
