"""Reading C++ with tree-sitter. Nothing here recurses, so any depth of nesting is safe."""

import time
from bisect import bisect_left
from collections.abc import Iterator
from typing import Literal

import tree_sitter_cpp
from tree_sitter import Language, Node, Parser, Point, Tree

from validator.language import Text
from validator.reading import UnreadableError
from validator.source.cpp import CppSource, Function, Token, Variable
from validator.source.hunk import is_diff, new_side

# The parser's error recovery is quadratic on some text that is not C++. Two megabytes of real code take under 1 s.
MAX_PARSE_SECONDS = 5
_CHUNK_BYTES = 512
_LANGUAGE = Language(tree_sitter_cpp.language())
_LITERALS = frozenset({"string_literal", "raw_string_literal", "char_literal"})
_DECLARING = frozenset({"function_definition", "for_range_loop", "declaration"})
_INDIRECT = frozenset({"pointer_declarator", "reference_declarator"})


def read_cpp(text: str) -> CppSource:
    code = new_side(text) if is_diff(text) else text
    source = CppSource(code)
    # One byte for each character, so that the parser's offsets are ours.
    tree = _parse(code.encode("ascii", "replace"))
    declaring = _collect(tree, source)
    reader = _DeclarationReader(source)
    for node, holder in declaring:
        reader.read(node, holder)
    return source


def _parse(data: bytes) -> Tree:
    deadline = time.thread_time() + MAX_PARSE_SECONDS

    def read(offset: int, _: Point) -> bytes:
        return data[offset : offset + _CHUNK_BYTES] if time.thread_time() < deadline else b""

    tree = Parser(_LANGUAGE).parse(read)
    if time.thread_time() >= deadline:
        raise UnreadableError(
            Text(
                f"按 C++ 解析超过了 {MAX_PARSE_SECONDS} 秒的上限，未检查：请查找没有闭合的注释或括号。",
                f"Reading this as C++ passed the limit of {MAX_PARSE_SECONDS} seconds, so it was not checked: "
                "look for comments or brackets that are never closed.",
            )
        )
    return tree


def _collect(tree: Tree, source: CppSource) -> list[tuple[Node, Node]]:
    """Fill in the tokens and comments, and return each node that declares something, with its parent."""
    declaring = []
    cursor = tree.walk()
    parents = [(tree.root_node, "")]
    while (node := cursor.node) is not None:
        kind = node.type
        if kind in _DECLARING:
            declaring.append((node, parents[-1][0]))
        if kind not in _LITERALS and cursor.goto_first_child():
            parents.append((node, kind))
            continue
        start, end = node.start_byte, node.end_byte
        if start < end and len(parents) > 1:
            token = Token(source.text[start:end], start, end, kind, parents[-1][1])
            (source.comments if kind == "comment" else source.tokens).append(token)
        while not cursor.goto_next_sibling():
            if not cursor.goto_parent():
                return declaring
            parents.pop()
    return declaring


class _DeclarationReader:
    def __init__(self, source: CppSource) -> None:
        self.source = source
        self._starts = [token.start for token in source.tokens]

    def read(self, node: Node, holder: Node) -> None:
        if node.type == "function_definition":
            self._function(node)
        elif node.type == "for_range_loop":
            if body := node.child_by_field_name("body"):
                self._variable("element", node, node.child_by_field_name("declarator"), None, self._run(body))
        elif holder.type == "compound_statement" and not node.has_error:
            scope = range(self._run(node).stop, self._run(holder).stop)
            declarators = node.children_by_field_name("declarator")
            if len(declarators) == 1 and declarators[0].type == "init_declarator" and self._is_closed(scope):
                name, value = (declarators[0].child_by_field_name(part) for part in ("declarator", "value"))
                self._variable("local", node, name, value, scope)

    def _run(self, node: Node) -> range:
        return range(bisect_left(self._starts, node.start_byte), bisect_left(self._starts, node.end_byte))

    def _is_closed(self, scope: range) -> bool:
        """A hunk may end before the block does, and then what becomes of a variable is unknown."""
        return bool(scope) and self.source.word(scope.stop - 1) == "}"

    def _function(self, node: Node) -> None:
        *_, declarator = _unwrapped(node.child_by_field_name("declarator"))
        parameters = declarator and declarator.child_by_field_name("parameters")
        body = node.child_by_field_name("body")
        if not parameters or not body:
            return
        source, whole, listed = self.source, self._run(node), self._run(parameters)
        head, rest = range(whole.start, listed.start), range(listed.stop, whole.stop)
        if source.functions and head.start < source.functions[-1].rest.stop:
            return
        is_virtual = source.holds(("virtual", "override", "final"), range(head.start, self._run(body).start))
        source.functions.append(Function(source.word(listed.start - 1), head, rest, is_virtual))
        for parameter in parameters.named_children if self._is_closed(rest) else ():
            if not parameter.has_error:
                self._variable("parameter", parameter, parameter.child_by_field_name("declarator"), None, rest)

    def _variable(
        self,
        role: Literal["parameter", "element", "local"],
        node: Node,
        declarator: Node | None,
        value: Node | None,
        scope: range,
    ) -> None:
        *wrappers, name = _unwrapped(declarator)
        written = node.child_by_field_name("type")
        if not name or not written or name.type != "identifier" or name.is_missing or not (typed := self._run(written)):
            return
        source, at = self.source, self._run(name).start
        first = typed.start - (source.word(typed.start - 1) == "const")
        if source.holds(("static",), range(self._run(node).start, at)):
            return
        # In `std::vector<int>::iterator` the type is the last name, not the template.
        is_template = source.word(typed.stop - 1) == ">" and source.holds(("<",), typed)
        type_name = source.word(source.find("<", typed, 1)[0] - 1 if is_template else typed.stop - 1)
        is_const = first < typed.start or source.word(typed.stop) == "const"
        indirection = source.word(self._run(wrappers[0]).start) if wrappers and wrappers[0] else ""
        initial = self._run(value) if value else range(0)
        source.variables.append(
            Variable(role, at, range(first, at + 1), type_name, is_const, indirection, initial, scope)
        )


def _unwrapped(declarator: Node | None) -> Iterator[Node | None]:
    """Each `*` or `&` declarator around a name or function, and then that."""
    while declarator and declarator.type in _INDIRECT:
        yield declarator
        declarator = declarator.named_children[-1] if declarator.named_child_count else None
    yield declarator
