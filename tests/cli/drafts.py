"""Drafts with many kinds of fix, in the forms that editors save them in."""

from dataclasses import replace

from hypothesis import strategies as st

from validator.catalogue import shipped_rulebook
from validator.fixing import apply_safe_fixes
from validator.project.checker import Checker
from validator.project.plan import Request
from validator.report import Fix

EXAMPLES = [one for convention in shipped_rulebook().conventions for one in convention.examples if not one.good]
_PIECES = ["中", "😀", "x", "3", ",", "(甲)", " ", "  \n", "\n", "\n\n", "\u2028", "`a`", "## ", "- ", "\t", "é"]


@st.composite
def saved_drafts(draw):
    """A file's name and its text, with or without a BOM and a last line end."""
    example = draw(st.sampled_from(EXAMPLES))
    text = example.content + "".join(draw(st.lists(st.sampled_from(_PIECES), max_size=20)))
    if draw(st.booleans()):
        text = "😀共3层," + text
    newline = draw(st.sampled_from(["\n", "\r\n", "\r"]))
    return example.path, draw(st.sampled_from(["", "\ufeff"])) + text.replace("\n", newline)


def each_fix_alone(path, saved):
    """For each finding, what `--fix` would make of the text with that fix and no other. None where it has none."""
    return [
        apply_safe_fixes(saved, [replace(finding, fix=Fix(True, finding.fix.edits))])[0] if finding.fix else None
        for finding in Checker(Request()).check_bytes(path, saved.encode())[0].report.findings
    ]


def piped(project, path, saved, *arguments):
    return project.check("-", "--stdin-filename", path, *arguments, input=saved.encode())
