"""What all formats and all commands have in common: exit statuses, colour and help."""

import json
import shlex

import click
import pytest
from click.testing import CliRunner

from precedent.cli import main
from precedent.commands.check_options import Options
from precedent.commands.output import Output
from precedent.commands.reporting import FORMATS
from validator.catalogue import shipped_rulebook
from validator.project.checker import Checker
from validator.project.plan import Request
from validator.project.rules import Rules

FAULT = "共3 层。\n"


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_has_the_same_exit_statuses(project, name):
    project.write("good.md", "共 3 层。\n")
    project.write("bad.md", FAULT)
    runs = [["good.md"], ["bad.md"], ["bad.md", "--fail-on", "error"], ["bad.md", "gone.md"], ["bad.md", "--fix"]]
    assert [project.check("--format", name, *arguments).exit_code for arguments in runs] == [0, 1, 0, 2, 0]


@pytest.mark.parametrize("name", ["text", "github", "sarif", "rdjson"])
def test_a_teams_convention_links_to_its_page(project, capsys, name):
    rules = Rules(shipped_rulebook(), "https://team.example")
    outcome, _ = Checker(Request(rules_for=lambda _: rules)).check_bytes("a.md", FAULT.encode())
    FORMATS[name]([outcome], Output("en", statistics=False))
    assert "https://team.example/conventions/zh-latin-spacing/" in capsys.readouterr().out


@pytest.mark.parametrize("name", ["sarif", "rdjson"])
def test_counts_go_to_standard_error_where_the_format_has_no_place_for_them(project, name):
    project.write("a.md", FAULT)
    counted, fixed = (project.check("--format", name, "a.md", option) for option in ("--statistics", "--fix"))
    assert counted.stdout != fixed.stdout
    assert ("zh-latin-spacing:" in counted.stderr, "Fixed 1 finding." in fixed.stderr) == (True, True)
    empty = json.loads(fixed.stdout)
    assert (empty["runs"][0]["results"] if name == "sarif" else empty["diagnostics"]) == []


@pytest.mark.parametrize("command", [["check", "a.md"], ["explain", "zh-latin-spacing"]])
@pytest.mark.parametrize(
    ("variables", "options", "on_terminal", "in_pipe"),
    [
        ({}, [], True, False),
        ({"NO_COLOR": "0"}, [], False, False),
        ({"NO_COLOR": ""}, [], True, False),
        ({"TERM": "dumb"}, [], False, False),
        ({"FORCE_COLOR": "1"}, [], True, True),
        ({"FORCE_COLOR": "1", "NO_COLOR": "1"}, [], False, False),
        ({"NO_COLOR": "1"}, ["--color", "always"], True, True),
        ({"FORCE_COLOR": "1"}, ["--color", "never"], False, False),
    ],
)
def test_colour_follows_the_option_then_the_variables_then_the_terminal(
    project, capsys, monkeypatch, command, variables, options, on_terminal, in_pipe
):
    project.write("a.md", FAULT)
    for name, value in ({"NO_COLOR": "", "FORCE_COLOR": "", "TERM": "xterm", "GITHUB_ACTIONS": ""} | variables).items():
        monkeypatch.setenv(name, value)
    for is_terminal, is_coloured in ((True, on_terminal), (False, in_pipe)):
        monkeypatch.setattr("sys.stdout.isatty", lambda answer=is_terminal: answer)
        main([*command, *options], standalone_mode=False)
        assert ("\x1b[" in capsys.readouterr().out) == is_coloured


def commands_under(group, names=()):
    yield names
    for name in group.list_commands(None) if isinstance(group, click.Group) else ():
        if name != "manage":  # Its help is Django's.
            yield from commands_under(group.get_command(None, name), (*names, name))


def parse(command, words, parent=None):
    if isinstance(command, click.Group):
        parse(command.get_command(None, words[0]), words[1:], click.Context(command, parent))
        return
    with command.make_context(command.name, words, parent) as ctx:
        if command.name == "check":
            Options(**ctx.params)


@pytest.mark.parametrize("names", list(commands_under(main)), ids=" ".join)
def test_help_ends_with_examples_that_parse(project, names):
    project.write("draft.md", FAULT)
    project.write("precedent.jsonl.gz", "")
    shown = CliRunner().invoke(main, [*names, "--help"]).stdout
    examples = shown.partition("Examples:\n")[2].splitlines()
    assert examples
    for example in examples:
        stages = [shlex.split(stage.replace(">", "<").partition("<")[0]) for stage in example.split("|")]
        calls = [words[words.index("precedent") + 1 :] for words in stages if "precedent" in words]
        assert names in [tuple(words[: len(names)]) for words in calls]
        for words in calls:
            parse(main, words)
