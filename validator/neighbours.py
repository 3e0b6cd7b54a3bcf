"""What the files around a draft say about it.

Checks learn of other files only by the questions of `Neighbours`. Each answer is recorded, so that a cached report
can be reused for as long as the same questions get the same answers. An answer is None where the files that would
give it are not there, as with a pasted draft or a partial checkout.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import wraps
from pathlib import PurePosixPath
from posixpath import dirname, join
from typing import Any, Concatenate, ParamSpec, TypeVar, cast
from weakref import WeakKeyDictionary

from validator.files import Files
from validator.surroundings import Surroundings

# A question's name and its arguments. Questions and answers hold only what `marshal` can store.
Question = tuple[str, ...]
Answer = bool | str | tuple[str, ...] | None

P = ParamSpec("P")
R = TypeVar("R")

API_LABEL = "cn_api_paddle_"
OVERVIEW = "Overview_cn.rst"
MAX_SIBLINGS = 200
_REFERENCE = "/api/paddle"
# Only a whole checkout of the documentation can show that no guide defines a label.
_WHOLE_CHECKOUT = frozenset({"index_cn.rst", "api/", "api_guides/", "dev_guides/", "guides/"})
# A whole API reference has the pages of nearly all the rows in its top overview.
_WHOLE_REFERENCE = 0.9

_ROW = r":ref: ?`([^`<]*+)(?:<([^`<>]*+)>\s*+)?`"
_LABEL = r"(?m)^[ \t]*+\.\. +_`?([^:`\n]+)`?:|^\(([\w-]+)\)="
_TITLE = r"\A(?:\s*+(?:\.\. |<|[-=#*]{3,}$).*)*+\s*+(?:# +(.+)|(.+)\n[-=#*]{3,} *$)"

_MEMORIES: WeakKeyDictionary[Files, dict[Question, Any]] = WeakKeyDictionary()


def label_of(name: str) -> str:
    """That of the page of the API with this dotted name."""
    return f"cn_api_{name.replace('.', '_')}"


def _remembered(read: Callable[Concatenate["_Tree", P], R]) -> Callable[Concatenate["_Tree", P], R]:
    def recall(tree: "_Tree", /, *arguments: P.args, **options: P.kwargs) -> R:
        key = cast("Question", (read.__name__, *arguments))
        if key not in tree.memory:
            tree.memory[key] = read(tree, *arguments, **options)
        return cast("R", tree.memory[key])

    return recall


class _Tree:
    """Facts about a tree of files, each worked out once for a `Files`. Paths are absolute, and strings for speed."""

    def __init__(self, files: Files) -> None:
        self.files = files
        self.memory = _MEMORIES.setdefault(files, {})

    @_remembered
    def entries(self, folder: str) -> frozenset[str]:
        return frozenset(self.files.entries(PurePosixPath(folder)))

    def read(self, path: str) -> str:
        return self.files.read(PurePosixPath(path)) or ""

    @_remembered
    def docs_root(self, folder: str) -> str | None:
        """The folder at or above this one that holds `api/paddle`."""
        if (at := f"{folder}/".rfind(f"{_REFERENCE}/")) >= 0:
            return folder[:at]
        while folder != (parent := dirname(folder)):
            if "api/" in self.entries(folder) and "paddle/" in self.entries(join(folder, "api")):
                return folder
            folder = parent
        return None

    @_remembered
    def page_labels(self, folder: str) -> frozenset[str]:
        """The labels that the paths of the API pages under a folder stand for, lower-cased and without the prefix."""
        labels: set[str] = set()
        for name in self.entries(folder):
            if name.endswith("/"):
                labels |= {f"{name[:-1].lower()}_{label}" for label in self.page_labels(join(folder, name[:-1]))}
            elif name.endswith("_cn.rst"):
                labels.add(name.removesuffix("_cn.rst").lower())
        return frozenset(labels)

    @_remembered
    def defined_labels(self, folder: str) -> frozenset[str]:
        pages = (self.read(page) for page in self._pages(folder))
        return frozenset((rst or myst).lower() for text in pages for rst, myst in re.findall(_LABEL, text))

    def _pages(self, folder: str) -> Iterator[str]:
        for name in self.entries(folder):
            if name.endswith("/") and not name.startswith("."):
                yield from self._pages(join(folder, name[:-1]))
            elif name.endswith((".rst", ".md")):
                yield join(folder, name)

    @_remembered
    def rows(self, folder: str) -> frozenset[str]:
        """The lower-cased targets of the references in a folder's overview, and the names that they show."""
        found = re.findall(_ROW, self.read(join(folder, OVERVIEW))) if OVERVIEW in self.entries(folder) else []
        shown = {text.strip().replace("\\", "") for text, target in found if target}
        return frozenset(shown | {(target or text).strip().lstrip("_").lower() for text, target in found})

    @_remembered
    def covers(self, folder: str, package: str) -> bool:
        """Whether a folder's overview has any row for a package below it."""
        label = f"{label_of(package)}_"
        return any(row.startswith((label, f"{package}.")) for row in self.rows(folder))

    @_remembered
    def has_whole_reference(self, root: str) -> bool:
        folder = root + _REFERENCE
        listed = {row.removeprefix(API_LABEL) for row in self.rows(folder) if row.startswith("cn_api_")}
        return bool(listed) and len(listed & self.page_labels(folder)) >= _WHOLE_REFERENCE * len(listed)

    @_remembered
    def guides(self, folder: str) -> Mapping[str, str]:
        names = sorted(name for name in self.entries(folder) if name.endswith((".md", ".rst")))
        return {name: self.read(join(folder, name)) for name in names} if len(names) <= MAX_SIBLINGS else {}


def _question(
    answer: Callable[Concatenate["Neighbours", _Tree, P], R],
) -> Callable[Concatenate["Neighbours", P], R | None]:
    @wraps(answer)
    def ask(neighbours: "Neighbours", /, *arguments: P.args, **options: P.kwargs) -> R | None:
        said = answer(neighbours, neighbours.tree, *arguments, **options) if neighbours.tree else None
        neighbours.asked[cast("Question", (answer.__name__, *arguments))] = cast("Answer", said)
        return said

    return ask


class Neighbours:
    """The questions take strings, by position. They name no path of their own, but start from where the draft is."""

    def __init__(self, surroundings: Surroundings) -> None:
        files, location = surroundings.files, surroundings.location
        self.asked: dict[Question, Answer] = {}
        self.tree = _Tree(files) if files and location else None
        self._folder, _, self._name = str(location).rpartition("/")
        self._files, self._paddle_source = files, surroundings.paddle_source

    def definition(self, name: str, /) -> str | None:
        """What Paddle's source says of a public name: a record of the signature index, as JSON."""
        if not self._files or not self._paddle_source:
            return None
        from validator.signatures.source import definition

        said = self.asked["definition", name] = definition(self._files, self._paddle_source, name)
        return said

    @_question
    def has_page(self, tree: _Tree, name: str, /) -> bool | None:
        """Whether an API page of this file name lies beside the draft."""
        if name in tree.entries(self._folder):
            return True
        root = tree.docs_root(self._folder)
        return False if root is not None and tree.has_whole_reference(root) else None

    @_question
    def defines(self, tree: _Tree, label: str, /) -> bool | None:
        """Whether any page defines this label. Pages are read only if no API page has the path that it stands for."""
        root, label = tree.docs_root(self._folder), label.lower()
        if root is None:
            return None
        if label.startswith(API_LABEL) and label.removeprefix(API_LABEL) in tree.page_labels(root + _REFERENCE):
            return True
        if label.startswith("cn_api_"):
            return label in tree.defined_labels(f"{root}/api") if tree.has_whole_reference(root) else None
        return label in tree.defined_labels(root) if tree.entries(root) >= _WHOLE_CHECKOUT else None

    @_question
    def overview_lists(self, tree: _Tree, name: str, label: str, /) -> bool | None:
        """Whether the overview of the draft's package has a row that shows this dotted name or targets this label."""
        root = tree.docs_root(self._folder)
        if root is None or not f"{self._folder}/".startswith(f"{root}{_REFERENCE}/"):
            return None
        folder, top = self._folder, root + _REFERENCE
        while OVERVIEW not in tree.entries(folder) and top not in (folder, dirname(folder)):
            folder = dirname(folder)
        rows, parts = tree.rows(folder), name.split(".")
        if label.lower() in rows or any(".".join(parts[first:]) in rows for first in range(len(parts))):
            return True
        has_place = bool(rows) and (folder == self._folder or tree.covers(folder, ".".join(parts[:-1])))
        return False if has_place else None

    @_question
    def sibling_titles(self, tree: _Tree, /) -> tuple[str, ...]:
        """The titles of the other pages in the draft's folder, without its index and overview."""
        pages = (text for name, text in self._siblings(tree) if not name.lower().startswith(("index", "overview")))
        titles = (re.match(_TITLE, text[:2000], re.MULTILINE) for text in pages)
        return tuple((title[1] or title[2]).strip() for title in titles if title)

    @_question
    def siblings_mentioning(self, tree: _Tree, word: str, /) -> tuple[str, ...]:
        """The file names of the other pages in the draft's folder that hold this word."""
        return tuple(name for name, text in self._siblings(tree) if word in text)

    def _siblings(self, tree: _Tree) -> Iterator[tuple[str, str]]:
        return (page for page in tree.guides(self._folder).items() if page[0] != self._name)


def still_holds(surroundings: Surroundings, consulted: Mapping[Question, Answer]) -> bool:
    """Whether the files around a draft still give the answers that a report on it rests on."""
    neighbours = Neighbours(surroundings)
    return all(getattr(neighbours, name)(*arguments) == said for (name, *arguments), said in consulted.items())
