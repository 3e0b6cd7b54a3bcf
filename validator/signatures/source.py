"""Finding a public API's definition in Paddle's source, which is parsed and never imported."""

import ast
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from weakref import WeakKeyDictionary

from validator.files import Files
from validator.signatures.definitions import Function, call_of, is_decorated, is_telling, parse, without_receiver
from validator.signatures.docstring import example_names, read_english
from validator.signatures.index import Record, encode_call
from validator.signatures.model import Call

# How many imports, aliases and base classes one lookup may follow. Paddle's longest chains need under 100.
_MOST_STEPS = 2000
_MOST_DEPTH = 60


@dataclass
class _Module:
    name: str
    # A string is the absolute dotted name of what was imported, or, after a dot, an alias within the module.
    bindings: dict[str, "_Definition | str"] = field(default_factory=dict)
    star_imports: list[str] = field(default_factory=list)
    # The module's lists of strings, such as `__all__`.
    lists: dict[str, list[str]] = field(default_factory=dict)


@dataclass
class _Definition:
    """A class, or a function with its overloads before it."""

    module: _Module
    nodes: list[Function | ast.ClassDef]
    is_member: bool = False


_MODULES: WeakKeyDictionary[Files, dict[tuple[PurePosixPath, str], _Module | None]] = WeakKeyDictionary()


def package_folder(files: Files, root: PurePosixPath) -> PurePosixPath | None:
    """The `paddle` package of a checkout, of its `python` folder or of site-packages, or the package itself."""
    folders = (root / "python" / "paddle", root / "paddle", root)
    return next((folder for folder in folders if "__init__.py" in files.entries(folder)), None)


def definition(files: Files, root: PurePosixPath, name: str) -> str | None:
    """The index's record of a name, as JSON, or None where Python's syntax alone does not lead to a definition."""
    folder = package_folder(files, root)
    try:
        record = _Lookup(files, folder).record(name) if folder else None
    except RecursionError:  # An expression too deep to print.
        return None
    return json.dumps(record) if record else None


class _Lookup:
    def __init__(self, files: Files, folder: PurePosixPath) -> None:
        self.files, self.folder = files, folder
        self.modules = _MODULES.setdefault(files, {})
        self.pending: set[tuple[str, str]] = set()
        self.steps = 0

    def record(self, name: str) -> Record | None:
        method = name.removeprefix("paddle.Tensor.")
        tensor = self.module("paddle.tensor") if method != name else None
        # These functions are patched onto the class, which is written in C++.
        is_patched = tensor is not None and method in tensor.lists.get("tensor_method_func", ())
        found = self.resolve(f"paddle.tensor.{method}" if is_patched else name)
        if not isinstance(found, _Definition):
            return None
        node = found.nodes[-1]
        docstring = next(filter(None, map(ast.get_docstring, reversed(found.nodes))), "")
        record: Record = {"examples": example_names(docstring), "english": read_english(docstring)}
        if isinstance(node, ast.ClassDef):
            # A dataclass's constructor is not written out.
            constructor = None if is_decorated(node, "dataclass") else self.member(found, "__init__")
            return record | {"kind": "class"} | (_callable(constructor, True) if constructor else {})
        if is_decorated(node, "property", "cached_property", "setter"):
            return record | {"kind": "attribute"}
        is_method = is_patched or found.is_member
        has_receiver = is_method and not is_decorated(node, "staticmethod")
        return record | {"kind": "method" if is_method else "function"} | _callable(found, has_receiver)

    def resolve(self, dotted: str, within: _Module | None = None) -> _Module | _Definition | None:
        first, *rest = dotted.split(".")
        found = self.attribute(within, first) if within else self.module(first)
        for name in rest:
            if found is None:
                break
            found = self.attribute(found, name) if isinstance(found, _Module) else self.member(found, name)
        return found

    def attribute(self, module: _Module, name: str) -> _Module | _Definition | None:
        found = None
        if self._enter(key := (module.name, name)):
            found = self._bound(module, name)
            self.pending.remove(key)
        return found or self.module(f"{module.name}.{name}")

    def _enter(self, key: tuple[str, str]) -> bool:
        """False for a name that is being resolved already, as `from . import name` makes it."""
        self.steps += 1
        if key in self.pending or len(self.pending) > _MOST_DEPTH or self.steps > _MOST_STEPS:
            return False
        self.pending.add(key)
        return True

    def _bound(self, module: _Module, name: str) -> _Module | _Definition | None:
        binding = module.bindings.get(name)
        if isinstance(binding, _Definition):
            return binding
        if binding:
            return self.resolve(binding[1:], module) if binding.startswith(".") else self._imported(binding)
        for other in filter(None, map(self.module, reversed(module.star_imports))):
            if name in other.lists.get("__all__", [name]) and (found := self.attribute(other, name)):
                return found
        return None

    def _imported(self, dotted: str) -> _Module | _Definition | None:
        """An import's path goes by files, even where a function has taken its module's name."""
        path, _, name = dotted.rpartition(".")
        module = self.module(path or name)
        return self.attribute(module, name) if module and path else module

    def member(self, owner: _Definition, name: str) -> _Definition | None:
        node = owner.nodes[-1]
        if not isinstance(node, ast.ClassDef):
            return None
        if own := [one for one in node.body if isinstance(one, Function) and one.name == name]:
            return _Definition(owner.module, [*own], is_member=True)
        if not self._enter(key := (owner.module.name, f"{node.name}.{name}")):
            return None
        paths = (ast.unparse(base).partition("[")[0] for base in node.bases)
        bases = (self.resolve(path, owner.module) for path in paths)
        found = next(filter(None, (self.member(base, name) for base in bases if isinstance(base, _Definition))), None)
        self.pending.remove(key)
        return found

    def module(self, name: str) -> _Module | None:
        if (self.folder, name) not in self.modules:
            self.modules[self.folder, name] = self._read(name)
        return self.modules[self.folder, name]

    def _read(self, name: str) -> _Module | None:
        first, *parts = name.split(".")
        if first != "paddle" or not all(part.isidentifier() for part in parts):
            return None
        path = self.folder.joinpath(*parts)
        for file, package in ((path / "__init__.py", name), (path.parent / f"{path.name}.py", name.rpartition(".")[0])):
            # Listed first, because a file system may ignore case, and Python does not.
            if file.name in self.files.entries(file.parent) and (not parts or self._is_listed(path)):
                tree = parse(self.files.read(file) or "")
                return _summarise(tree, name, package) if tree else None
        return None

    def _is_listed(self, path: PurePosixPath) -> bool:
        return not {path.name, f"{path.name}/", f"{path.name}.py"}.isdisjoint(self.files.entries(path.parent))


def _statements(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """In an order that lets the likelier branch bind a name last."""
    for node in body:
        if isinstance(node, ast.If):
            yield from _statements([*node.orelse, *node.body])
        elif isinstance(node, ast.Try):
            yield from _statements([*node.body, *node.orelse])
        else:
            yield node


def _summarise(tree: ast.Module, name: str, package: str) -> _Module:
    module = _Module(name)
    for node in _statements(tree.body):
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                _drop_bodies(node)
                earlier = module.bindings.get(node.name)
                if isinstance(earlier, _Definition) and is_decorated(earlier.nodes[-1], "overload"):
                    earlier.nodes.append(node)
                else:
                    module.bindings[node.name] = _Definition(module, [node])
            case ast.Import():
                for alias in node.names:
                    first = alias.name.partition(".")[0]
                    module.bindings[alias.asname or first] = alias.name if alias.asname else first
            case ast.ImportFrom():
                base = package.rsplit(".", node.level - 1)[0] if node.level else None
                origin = ".".join(filter(None, (base, node.module)))
                for alias in node.names:
                    if alias.name == "*":
                        module.star_imports.append(origin)
                    else:
                        module.bindings[alias.asname or alias.name] = f"{origin}.{alias.name}"
            case ast.Assign(targets=[ast.Name(id=target)], value=ast.Name() | ast.Attribute()):
                module.bindings[target] = f".{ast.unparse(node.value)}"
            case (
                ast.Assign(targets=[ast.Name(id=target)], value=ast.List(elts=items) | ast.Tuple(elts=items))
                | ast.AugAssign(target=ast.Name(id=target), value=ast.List(elts=items))
            ):
                strings = (item.value for item in items if isinstance(item, ast.Constant))
                module.lists.setdefault(target, []).extend(map(str, strings))
    return module


def _drop_bodies(node: Function | ast.ClassDef) -> None:
    """Modules stay in memory, and only docstrings and members are read from a body."""
    members = [one for one in node.body if isinstance(node, ast.ClassDef) and isinstance(one, Function)]
    node.body = [one for one in node.body[:1] if isinstance(one, ast.Expr)] + [*members]
    for member in members:
        _drop_bodies(member)


def _callable(found: _Definition, has_receiver: bool) -> Record:
    functions = [node for node in (found.nodes[-1], *found.nodes[:-1]) if isinstance(node, Function)]
    calls: list[Call] = [without_receiver(call_of(one)) if has_receiver else call_of(one) for one in functions]
    telling = [call for call in calls if is_telling(call)]
    aliases = {alias: name for function in functions for alias, name in _aliases(function)}
    return {"calls": [encode_call(call) for call in telling], "aliases": aliases}


def _aliases(function: Function) -> Iterator[tuple[str, str]]:
    """From decorators such as `param_one_alias(["x", "input"])` and `ParamAliasDecorator({"x": ["input"]})`."""
    for decorator in function.decorator_list:
        if isinstance(decorator, ast.Call) and "alias" in ast.unparse(decorator.func).lower():
            for argument in decorator.args:
                match argument:
                    case ast.List(elts=[ast.Constant(value=str(name)), ast.Constant(value=str(alias))]):
                        yield alias, name
                    case ast.Dict():
                        for key, value in zip(argument.keys, argument.values, strict=True):
                            if isinstance(key, ast.Constant) and isinstance(value, ast.List):
                                names = (one.value for one in value.elts if isinstance(one, ast.Constant))
                                yield from ((str(one), str(key.value)) for one in names)
