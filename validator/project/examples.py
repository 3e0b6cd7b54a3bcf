"""The conversion examples in the files that paths on a command line name."""

from collections.abc import Iterable

from validator.conversions import Example, examples_in
from validator.language import InputError
from validator.project.walking import files_in
from validator.reading import read_file
from validator.report import Report


def examples_under(paths: Iterable[str]) -> tuple[list[tuple[str, Example]], list[Report]]:
    """Each with its file's path, and a report for each file or folder that could not be read."""
    found, failures = [], []
    for path in files_in(paths):
        if isinstance(path, Report):
            failures.append(path)
            continue
        try:
            found += [(path, example) for example in examples_in(path, read_file(path))]
        except InputError as error:
            failures.append(Report(path, errors=(error.reason,)))
    return found, failures
