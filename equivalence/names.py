"""Which names a snippet reads without defining them, and which it leaves behind."""

import ast
import builtins
from collections.abc import Iterator

_BUILTIN_FUNCTIONS = {name for name, value in vars(builtins).items() if isinstance(value, type(len))} | {"input"}
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


class Names:
    """`free` and `assigned` are in order of appearance. `unread` are the assigned names that nothing reads again."""

    def __init__(self, tree: ast.Module) -> None:
        calls = [node.func for node in ast.walk(tree) if isinstance(node, ast.Call)]
        self.called = {function.id for function in calls if isinstance(function, ast.Name)}
        self.assigned: list[str] = []
        self.free: list[str] = []
        self.unread: set[str] = set()
        self._defined: set[str] = set()
        self._read_later: list[str] = []
        self._visit(tree)
        for name in self._read_later:
            self._read(name)

    def _visit(self, node: ast.AST) -> None:
        match node:
            case ast.Name(name, ast.Store()):
                self._defined.add(name)
                self.unread.add(name)
                if name not in self.assigned:
                    self.assigned.append(name)
            case ast.Name(name):
                self._read(name)
            case ast.alias():
                self._defined.add(_imported(node))
            case _ if isinstance(node, _SCOPES):
                self._defined.add(getattr(node, "name", ""))
                self._read_later += _outer_reads(node)
            case _ if isinstance(node, _COMPREHENSIONS):
                for name in _outer_reads(node):
                    self._read(name)
            case _:
                if isinstance(node, ast.ExceptHandler) and node.name:
                    self._defined.add(node.name)
                if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
                    self._read(node.target.id)
                for child in _in_running_order(node):
                    self._visit(child)

    def _read(self, name: str) -> None:
        self.unread.discard(name)
        # `input` or `max` is a variable where it is never called.
        is_builtin = hasattr(builtins, name) and (name in self.called or name not in _BUILTIN_FUNCTIONS)
        if not (name in self._defined or name in self.free or is_builtin):
            self.free.append(name)


def _in_running_order(node: ast.AST) -> list[ast.AST]:
    children = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign | ast.NamedExpr) and node.value:
        return [node.value, *(child for child in children if child is not node.value)]
    if isinstance(node, ast.For):
        return [node.iter, *(child for child in children if child is not node.iter)]
    return children


def _outer_reads(scope: ast.AST) -> list[str]:
    own = set(_bound_in(scope))
    reads = [node for node in ast.walk(scope) if isinstance(node, ast.Name) and node.id not in own]
    return [node.id for node in sorted(reads, key=lambda node: (node.lineno, node.col_offset))]


def _bound_in(scope: ast.AST) -> Iterator[str]:
    for node in ast.walk(scope):
        match node:
            case ast.Name(name, ast.Store()) | ast.arg(name) | ast.FunctionDef(name) | ast.ClassDef(name):
                yield name
            case ast.ExceptHandler(name=str(name)):
                yield name
            case ast.alias():
                yield _imported(node)


def _imported(alias: ast.alias) -> str:
    return (alias.asname or alias.name).partition(".")[0]


def last_name(node: ast.AST) -> str:
    """`c` for `a.b.c` and for `c`."""
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""


def dotted_name(node: ast.AST) -> str:
    """`a.b.c` as text, or nothing for any other expression."""
    parts = []
    while isinstance(node, ast.Attribute):
        parts.append(node.attr)
        node = node.value
    return ".".join([node.id, *reversed(parts)]) if isinstance(node, ast.Name) else ""
