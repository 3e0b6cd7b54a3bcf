"""Imports one library and writes what introspection shows of its public names, as JSON.

Run as a script, `survey.py LIBRARY FILE`, by an interpreter that may lack Precedent: only the standard library is used.
"""

from __future__ import annotations

import contextlib
import importlib
import importlib.util
import inspect
import json
import sys
import typing
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

NOT_INSTALLED = 3
# PyTorch's `__all__` lists do not tell its documented modules from the rest.
_TORCH_MODULES = """
    amp autograd autograd.forward_ad autograd.function autograd.functional autograd.graph autograd.profiler
    backends.cuda backends.cudnn cpu cpu.amp cuda cuda.amp cuda.comm cuda.nvtx distributed distributed.optim
    distributed.rpc distributions fft func hub jit linalg nn nn.attention nn.functional nn.init nn.parallel
    nn.parameter nn.utils nn.utils.parametrizations nn.utils.rnn onnx optim optim.lr_scheduler profiler random
    signal.windows sparse special testing utils.checkpoint utils.cpp_extension utils.data utils.data.distributed
    utils.dlpack
"""
# Public modules that importing Paddle does not load, and loaded ones that are not public.
_PADDLE_MODULES = "utils.cpp_extension utils.dlpack distributed.rpc distributed.sharding nn.quant amp.debugging"
_PADDLE_INTERNALS = ("paddle.base", "paddle.jit.sot", "paddle.pir", "paddle.tensor.", "paddle.framework.")


def _modules(library: str) -> list[str]:
    listed = [f"{library}.{name}" for name in (_TORCH_MODULES if library == "torch" else _PADDLE_MODULES).split()]
    for name in listed:
        with contextlib.suppress(Exception):  # Not every version and build has each of them.
            importlib.import_module(name)

    def is_public(name: str) -> bool:
        if name == library or name in listed:
            return True
        if not name.startswith(f"{library}.") or "._" in name:
            return False
        if library == "torch":
            return name.startswith("torch.distributions.")
        return bool(getattr(sys.modules[name], "__all__", None)) and not name.startswith(_PADDLE_INTERNALS)

    return sorted(filter(is_public, list(sys.modules)), key=lambda name: (name.count("."), name))


def _public(library: str) -> Iterator[tuple[str, Any]]:
    """Names in an `__all__` come first, so that a class is filed under its documented name."""
    modules = [(name, sys.modules[name]) for name in _modules(library)]
    for exported in (True, False):
        for path, module in modules:
            declared = set(getattr(module, "__all__", ()))
            for name in sorted(declared if exported else set(vars(module)) - declared):
                value = getattr(module, name, None)
                if name.startswith("_") or value is None or inspect.ismodule(value):
                    continue
                home = getattr(value, "__module__", None) or ""
                # What a leaf module merely imports is not part of its interface.
                is_own = hasattr(module, "__path__") or home == path or inspect.isbuiltin(value)
                if exported or (callable(value) and is_own and str(home).startswith(library)):
                    yield f"{path}.{name}", value


def _default(value: Any) -> str:
    if isinstance(value, (tuple, list)):
        return repr(value) if all(_default(item) != "..." for item in value) else "..."
    return repr(value) if value is None or type(value) in (bool, int, float, str) else "..."


def _parameters(value: Any) -> list[list[Any]] | None:
    try:
        parameters = inspect.signature(value).parameters.values()
    except (TypeError, ValueError):
        return None
    return [
        [
            one.name,
            None if one.default is one.empty else _default(one.default),
            one.annotation if isinstance(one.annotation, str) else None,
            "*" if one.kind is one.VAR_POSITIONAL else "**" if one.kind is one.VAR_KEYWORD else "",
            one.kind is one.KEYWORD_ONLY,
        ]
        for one in parameters
    ]


def _overloads(function: Any) -> list[Any]:
    try:
        return list(typing.get_overloads(function))
    except AttributeError:  # A callable without a name, or a Python older than 3.11.
        return []


def _aliases(function: Any) -> dict[str, str]:
    """Paddle's decorators keep the keywords that they rename in their closures."""
    aliases: dict[str, str] = {}
    while inspect.isfunction(function) and hasattr(function, "__wrapped__"):
        with contextlib.suppress(ValueError):
            for name, value in inspect.getclosurevars(function).nonlocals.items():
                if name.startswith("alias_list"):
                    aliases[value[1]] = value[0]
                aliases.update(getattr(value, "alias_mapping", {}) if name == "self" else {})
        function = function.__wrapped__
    return aliases


def _describe(value: Any, kind: str, has_receiver: bool = False) -> dict[str, Any]:
    if kind == "attribute":
        return {"kind": kind, "doc": value.__doc__ if isinstance(value, property) else None}
    function = value
    if kind == "class" and inspect.isfunction(value.__init__):
        function, has_receiver = value.__init__, True
    return {
        "kind": kind,
        "doc": value.__doc__ if isinstance(value.__doc__, str) else None,
        "own_name": str(getattr(value, "__name__", "")),
        "parameters": _parameters(function),
        "overloads": [_parameters(overload) for overload in _overloads(function)],
        "has_receiver": has_receiver,
        "aliases": _aliases(function),
    }


def _members(owner: type, library: str, listed: dict[int, str]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Those that no listed base class accounts for."""
    covered = {base for parent in owner.__mro__[1:] if id(parent) in listed for base in parent.__mro__}
    seen: set[str] = set()
    for base in owner.__mro__:
        is_wanted = base is owner or (base not in covered and getattr(base, "__module__", "").startswith(library))
        for name, raw in sorted(vars(base).items()):
            if is_wanted and name not in seen and not name.startswith("_") and not _is_removed(raw):
                is_unbound = isinstance(raw, (staticmethod, classmethod))
                value = getattr(owner, name) if is_unbound else raw
                kind = "method" if callable(value) and not inspect.isclass(value) else "attribute"
                yield name, _describe(value, kind, has_receiver=not is_unbound)
            seen.add(name)


def _is_removed(value: Any) -> bool:
    """Whether this is the stub that a removed API leaves behind, which only raises an error that says so."""
    if not inspect.isfunction(value) or value.__doc__:
        return False
    code = value.__code__
    # A method's stub imports the function's and calls it.
    homes = (sys.modules[name] for name in code.co_names if "." in name and name in sys.modules)
    called = (getattr(home, code.co_name, None) or getattr(home, f"_{code.co_name}", None) for home in homes)
    constants = (
        one for function in filter(inspect.isfunction, (value, *called)) for one in function.__code__.co_consts
    )
    return any(isinstance(one, str) and "is now removed" in one for one in constants)


def survey(library: str) -> dict[str, Any]:
    package = importlib.import_module(library)
    public = [(name, value) for name, value in _public(library) if not _is_removed(value)]
    classes = {id(value): name for name, value in reversed(public) if inspect.isclass(value)}
    apis: dict[str, dict[str, Any]] = {}
    for name, value in public:
        if not inspect.isclass(value):
            apis[name] = _describe(value, "function" if callable(value) else "attribute")
        elif classes[id(value)] != name:
            apis[name] = {"same": classes[id(value)]}
        else:
            bases = [classes[id(base)] for base in value.__mro__[1:] if id(base) in classes]
            apis[name] = {**_describe(value, "class"), "bases": bases}
            # Each of PyTorch's typed tensors repeats all of Tensor's methods.
            if type(value).__name__ != "tensortype":
                apis.update((f"{name}.{member}", facts) for member, facts in _members(value, library, classes))
    return {"version": str(package.__version__), "folder": next(iter(package.__path__)), "apis": apis}


if __name__ == "__main__":
    # This folder's modules must not shadow the library's imports.
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != Path(__file__).resolve().parent]
    if importlib.util.find_spec(sys.argv[1]) is None:
        sys.exit(NOT_INSTALLED)
    warnings.simplefilter("ignore")
    Path(sys.argv[2]).write_text(json.dumps(survey(sys.argv[1])), encoding="utf-8")
