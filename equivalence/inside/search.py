"""Looking for inputs that the PyTorch half accepts, the likeliest first."""

import heapq
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from equivalence import rewriting
from equivalence.causes import Cause, cause_of
from equivalence.inside.common_kit import DRAWS
from equivalence.inside.execution import Half, Raised, statements_of
from equivalence.inside.roles import Role, is_tensor, role_of
from equivalence.inside.values import KINDS, Shape, buffer_source, tensor_source

# Work is counted and not timed, so that a run is repeatable. A try on small tensors costs 1.
_WORK_TO_FIND = 2500
_ELEMENTS_PER_WORK = 20_000
_MAX_ELEMENTS = 300_000
_TRIES_PER_SHAPE = 8
_OTHER_FORMS = 24
_EMPTY_BUFFER = buffer_source((0,), "float32")

# How an input's shape may follow from the main one.
_RELATIONS: dict[str, Callable[[Shape], Shape]] = {
    "same": lambda shape: shape,
    "last": lambda shape: shape[-1:],
    "channel": lambda shape: shape[1:2] or shape,
    "without_channel": lambda shape: shape[:1] + shape[2:],
    "matrix": lambda shape: shape[-1:] * 2,
    "batch": lambda shape: shape[-1:] * 3,
    "without_last": lambda shape: shape[:-1],
    "two_rows": lambda shape: (2, *shape[1:]),
    "grid": lambda shape: (*shape[:1], *(3,) * (len(shape) - 2), len(shape) - 2),
    "scalar": lambda shape: (),
}
_SHARED = (
    "real",
    "natural",
    "probability",
    "definite",
    "binary",
    "mask",
    "complex",
    "double",
    "sparse",
    "several",
    "5",
    "(3, 1)",
)
_LAST_RESORTS = ("any", "index", "3", "mask", "several", "0.5", "(2, 3)")
_IN_DOMAIN = ("positive", "probability", "above_two", "definite")
# Shapes of equal sides fit most operators, and random values still show a transposition.
_PLAIN_SHAPES: dict[Shape, float] = {(3, 3): 0, (3,): 1, (3, 3, 3): 1.1, (2, 3): 2, (3, 2): 2, (2, 3, 4): 2.5}
_PLAIN_SHAPES |= {(3, 3, 3, 3): 2, (7,): 2, (7, 7): 2.2, (1, 1, 7, 7): 3, (1, 1, 7, 7, 7): 3}
_SPARE_SHAPES: dict[Shape, float] = {(1,): 3, (3, 1): 3, (3, 3, 2): 3.5, (): 3.5, (2100,): 4}


@dataclass(frozen=True)
class Choice:
    """For each input a form and a relation to the main `shape`; `shared` is the form of the plain tensors."""

    shape: Shape
    shared: str
    forms: tuple[str, ...]
    relations: tuple[str, ...]
    dtype: str = ""
    # Whether the tensors are all drawn alike, and so are equal where their shapes are.
    are_twins: bool = False


class Search:
    def __init__(self, half: Half) -> None:
        self.half, program = half, half.program
        self.roles = {name: role_of(name, parameter, program.pair.torch) for name, parameter in program.inputs.items()}
        self.first_error: Raised | None = None
        self.work = 0.0
        # What one run costs, for deciding how many can be afforded.
        self.cost = 1.0
        self.has_layers = False
        self._probe = statements_of(rewriting.without_out(program.trees["torch"], program.buffers))
        self._tried: dict[tuple[str, ...], dict[str, str] | None] = {}
        self._shapes = _PLAIN_SHAPES | _shapes_from([*program.paddle_sizes[:2], *program.sizes[:3], 3])
        # As many channels as a shuffle of pixels needs.
        self._shapes |= {(2, n * n, 4, 4): 3.2 for n in program.sizes[:1] if n < 9 and n * n not in program.sizes}
        self._candidates = self._all_choices()

    def first(self) -> Choice | None:
        for choice in self._candidates:
            if self.inputs(choice) is not None:
                return self._in_domain(choice)
            if self.work > _WORK_TO_FIND or self._is_hopeless():
                break
        return None

    def other_shapes(self, found: Choice, wide: bool) -> Iterator[Choice]:
        """The Paddle half may assume a rank or a size that PyTorch does not."""
        relations = [
            list(dict.fromkeys([own, *rest])) for own, rest in zip(found.relations, self._relations(), strict=True)
        ]
        for shape in self._shapes:
            if self.work > 2 * _WORK_TO_FIND:
                return
            picks = _cheapest_first([range(len(options)) for options in relations])
            chosen = (tuple(options[at] for options, at in zip(relations, pick, strict=True)) for pick in picks)
            tries = (
                replace(found, shape=shape, relations=one)
                for one in islice(chosen, _TRIES_PER_SHAPE * (8 if wide else 1))
            )
            yield from islice((choice for choice in tries if self.inputs(choice) is not None), 1)

    def other_forms(self, found: Choice) -> Iterator[Choice]:
        """Or a number where PyTorch also takes a tensor."""
        seen, limit = {(found.shared, found.forms)}, self.work + _WORK_TO_FIND / 2
        for choice in self._candidates:
            if len(seen) > _OTHER_FORMS or self.work > limit:
                return
            self.work += 0.1
            if (choice.shared, choice.forms) not in seen and self.inputs(choice) is not None:
                seen.add((choice.shared, choice.forms))
                yield choice

    def inputs(self, choice: Choice) -> dict[str, str] | None:
        """With the `out` buffers, or None if PyTorch rejects them."""
        self.work += 0.1
        try:
            sources = self._sources(choice)
        except (ValueError, IndexError, TypeError):
            return None
        key = tuple(sources.values())
        if key not in self._tried:
            self._tried[key] = self._accepted(sources, math.prod(choice.shape))
        return self._tried[key]

    def _accepted(self, sources: dict[str, str], elements: int) -> dict[str, str] | None:
        DRAWS.clear()
        try:
            sources |= self._buffers(sources)
            self.half.run(sources)
        except Raised as error:
            self.first_error = self.first_error or error
            return None
        finally:
            layers = [one for one in self.half.namespace.values() if isinstance(one, self.half.observer.layer)]
            weights = sum(one.numel() for layer in layers for one in self.half.kit.weights_of(layer))
            self.has_layers |= bool(layers)
            self.cost = 1 + 2 * bool(layers) + (weights + sum(one.size for one in DRAWS.values())) / _ELEMENTS_PER_WORK
            self.work += self.cost + elements / _ELEMENTS_PER_WORK
        return sources

    def _buffers(self, sources: dict[str, str]) -> dict[str, str]:
        """Each has the shape and dtype of what PyTorch returns without it."""
        names, found = self.half.program.buffers, {}

        def source_of(value: Any) -> str:
            if isinstance(value, tuple | list):
                return f"({', '.join(map(source_of, value))},)"
            return buffer_source(tuple(value.shape), self.half.kit.dtype_of(value))

        def fill_buffer(pattern: str | list[str], value: Any) -> Any:
            parts = value if isinstance(value, tuple) else [value] * len(pattern)
            for name, part in [(pattern, value)] if isinstance(pattern, str) else zip(pattern, parts, strict=False):
                if name in names:
                    self.half.namespace[name], found[name] = part, source_of(part)
            return value

        empty = dict.fromkeys(names, _EMPTY_BUFFER)
        try:
            if names:
                self.half.run(sources, statements=self._probe, fill_buffer=fill_buffer)
        except Raised as error:
            # A call may need its buffer, to take the dtype from it.
            try:
                self.half.run(sources | empty)
            except Raised:
                raise error from None
        return empty | found

    def _sources(self, choice: Choice) -> dict[str, str]:
        sources = {}
        for seed, (name, form, relation) in enumerate(zip(self.roles, choice.forms, choice.relations, strict=True)):
            form = choice.shared if form == "any" else form
            shape = _RELATIONS[relation](choice.shape)
            if not is_tensor(form):
                sources[name] = form
            elif not 0 < math.prod(shape) <= _MAX_ELEMENTS:
                raise ValueError(shape)
            else:
                dtype = choice.dtype if KINDS[form][1] == "float32" else ""
                sources[name] = tensor_source(
                    form, shape, 0 if choice.are_twins else seed, min((3, *choice.shape)), dtype
                )
        return sources

    def is_far_fetched(self, choice: Choice) -> bool:
        return any(form not in role.forms for form, role in zip(choice.forms, self.roles.values(), strict=True))

    def unchecked_inputs(self) -> dict[str, str]:
        """The likeliest inputs, for trying the other half when PyTorch's cannot run."""
        buffers = dict.fromkeys(self.half.program.buffers, _EMPTY_BUFFER)
        return self._sources(next(self._all_choices())) | buffers

    def _is_hopeless(self) -> bool:
        return bool(self.first_error and cause_of(self.first_error.text) not in (Cause.ARGUMENTS, Cause.OTHER))

    def _in_domain(self, choice: Choice) -> Choice:
        """PyTorch answers NaN outside an operator's domain, and a run on such values would compare little."""
        for shared in (choice.shared, *_IN_DOMAIN):
            if (inputs := self.inputs(other := replace(choice, shared=shared))) is not None:
                try:
                    self.half.run(inputs)
                    leaves = self.half.observe()[0].values()
                except Raised:
                    continue
                if all(np.isfinite(leaf["values"]).all() for leaf in leaves if "values" in leaf):
                    return other
        return choice

    def _relations(self) -> list[list[str]]:
        tensors = [name for name, role in self.roles.items() if is_tensor(role.forms[0])]
        return [
            ["same"]
            if name not in tensors[1:] and not role.shapes
            else list(dict.fromkeys([*role.shapes, *_RELATIONS]))
            for name, role in self.roles.items()
        ]

    def _all_choices(self) -> Iterator[Choice]:
        if not self.roles:
            yield Choice((), "real", (), ())
            return
        shapes = sorted((self._shapes | _SPARE_SHAPES).items(), key=lambda one: one[1])
        forms, relations = [_forms(role) for role in self.roles.values()], self._relations()
        costs: list[Sequence[float]] = [
            [cost for _, cost in shapes],
            [0, *(1 + at / 5 for at in range(len(_SHARED) - 1))],
        ]
        costs += [list(options.values()) for options in forms]
        costs += [[0, *(0.8 + at / 5 for at in range(len(options) - 1))] for options in relations]
        for shape, shared, *picks in _cheapest_first(costs):
            chosen = [list(options)[at] for options, at in zip([*forms, *relations], picks, strict=True)]
            yield Choice(shapes[shape][0], _SHARED[shared], tuple(chosen[: len(forms)]), tuple(chosen[len(forms) :]))


def _forms(role: Role) -> dict[str, float]:
    forms = {form: at * 0.5 for at, form in enumerate(role.forms)}
    dear = max(forms.values()) + (3 if role.is_known else 1)
    return forms | {form: dear + at / 5 for at, form in enumerate(_LAST_RESORTS) if form not in forms}


def _shapes_from(sizes: Sequence[int]) -> dict[Shape, float]:
    """A number in the code may be a length, a feature count or a channel count."""
    found: dict[Shape, float] = {}
    for at, n in enumerate(sizes):
        shapes = [(3, 3, n), (2, n, 4), (2, n, 4, 4), (2, n, 4, 4, 4), (3, n), (n,), (2, n, n), (n, n)]
        for rank, shape in enumerate(shapes):
            if shape not in _PLAIN_SHAPES:
                found.setdefault(shape, 1.5 + at / 3 + rank / 20)
    return found


def _cheapest_first(costs: Sequence[Sequence[float]]) -> Iterator[tuple[int, ...]]:
    """Every way to pick one position from each ascending list, by rising total cost."""
    waiting = [(0.0, (0,) * len(costs), 0)]
    while waiting:
        total, pick, start = heapq.heappop(waiting)
        yield pick
        for axis in range(start, len(costs)):
            if (at := pick[axis] + 1) < len(costs[axis]):
                step = costs[axis][at] - costs[axis][at - 1]
                heapq.heappush(waiting, (total + step, (*pick[:axis], at, *pick[axis + 1 :]), axis))
