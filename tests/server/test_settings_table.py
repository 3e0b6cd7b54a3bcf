"""docs/settings.md lists every variable that the code reads, and no other."""

import ast
import re
import tomllib
from functools import cache
from pathlib import Path

from precedent.environment import names

ROOT = Path(__file__).parents[2]
READ_BY_LIBRARIES = {"PGPASSWORD", "HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY", "NO_PROXY", "SSL_CERT_FILE"}
# The action reads what GitHub's runner sets, and the list of names must not vouch for itself.
LEFT_OUT = (ROOT / "precedent/action", Path(names.__file__))
NAME = r"[A-Z][A-Z0-9_]+"
READER = re.compile(r"os\.environ\.get|os\.getenv|environment\.\w+|(configured\.)?variable|secret|_inherited")


def names_read(source):
    found = set(re.findall(rf'"(PRECEDENT_{NAME})"', source))
    if not re.search(r"\bos\.(environ|getenv)|\bvariable\(|\benvironment\.", source):
        return found
    tree = ast.parse(source)
    texts = {node.targets[0].id: node.value for node in tree.body if is_naming(node)}
    for node in ast.walk(tree):
        for part in naming_parts(node):
            part = texts.get(getattr(part, "id", None), part)
            if isinstance(part, ast.Constant) and re.fullmatch(NAME, str(part.value)):
                found.add(part.value)
    return found


def is_naming(node):
    return isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)


def naming_parts(node):
    match node:
        case ast.Call(func, arguments) if READER.fullmatch(ast.unparse(func)):
            return arguments
        case ast.Subscript(value, key, ast.Load()) if ast.unparse(value) == "os.environ":
            return [key]
        case ast.Compare(left, _, [right]) if ast.unparse(right) == "os.environ":
            return [left]
        case ast.IfExp(test, one, other) if "variable(" in ast.unparse(test):
            return [one, other]
        # Names to be read in a loop.
        case ast.For(iter=ast.Tuple(parts)) | ast.Assign([ast.Name()], ast.Tuple(parts)):
            return parts
    return []


@cache
def read_by_the_code():
    packages = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"]["root_packages"]
    files = [file for package in packages for file in (ROOT / package).rglob("*.py")]
    files = [file for file in files if not any(map(file.is_relative_to, LEFT_OUT))]
    return set().union(*(names_read(file.read_text("utf-8")) for file in files))


def test_each_way_of_reading_is_seen():
    source = """
ONE = "AA"
MORE = ("BB", "CC")
os.environ.get(ONE), os.getenv("DD"), os.environ["EE"], "FF" in os.environ, environment.flag("GG")
os.environ["WRITTEN"] = helper("PRECEDENT_HH")
"""
    assert names_read(source) == {"AA", "BB", "CC", "DD", "EE", "FF", "GG", "PRECEDENT_HH"}


def test_the_table_lists_each_variable_once():
    page = (ROOT / "docs/settings.md").read_text("utf-8").partition("\n## ")[0]
    cells = [line.split("|")[1] for line in page.splitlines() if line.startswith("|")]
    listed = re.findall(rf"`({NAME})`", " ".join(cells))
    assert sorted(listed) == sorted(read_by_the_code() | READ_BY_LIBRARIES)


def test_a_name_is_known_at_the_start_if_it_is_read():
    assert read_by_the_code() >= names.KNOWN >= {name for name in read_by_the_code() if name.startswith("PRECEDENT_")}


def test_no_page_tells_of_a_variable_that_is_not_read():
    pages = [*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")]
    told = {name for page in pages for name in re.findall(r"\bPRECEDENT_[A-Z_]*[A-Z]\b", page.read_text("utf-8"))}
    assert told <= names.KNOWN
