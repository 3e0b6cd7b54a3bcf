import pytest

DRAFT = "共3 层,很深。"
SPACING, PUNCTUATION = "zh-latin-spacing", "zh-punctuation-fullwidth"


def conventions(project, *arguments):
    return [convention for _, _, convention in project.found(*arguments)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("precedent.toml", f'ignore = ["{SPACING}"]'),
        ("precedent.toml", f'\ufeff[tool.precedent]\r\nignore = ["{SPACING}"]\r\n'),
        ("pyproject.toml", '[project]\nname = "docs"\n[tool.precedent]\nselect = ["zh-p*"]'),
    ],
)
def test_settings_come_from_a_folder_above(project, name, content):
    project.write(name, content)
    project.write("docs/pyproject.toml", '[project]\nname = "unrelated"')
    project.write("docs/a.md", DRAFT)
    assert conventions(project, "docs/a.md") == [PUNCTUATION]


def test_the_nearest_settings_win_and_flags_overrule_them(project):
    project.write("precedent.toml", f'ignore = ["{SPACING}"]')
    project.write("docs/precedent.toml", f'ignore = ["{PUNCTUATION}"]')
    project.write("docs/a.md", DRAFT)
    assert conventions(project, "docs") == [SPACING]
    assert conventions(project, "docs", "--select", PUNCTUATION) == [PUNCTUATION]
    assert conventions(project, "docs", "--ignore", SPACING) == []


def test_settings_by_path(project):
    project.write(
        "precedent.toml",
        f'exclude = ["vendor/"]\nfail-on = "error"\nseverity = {{ {SPACING} = "error" }}\n'
        f'[[overrides]]\npaths = ["old/**", "!old/kept.md"]\nignore = ["{PUNCTUATION}"]\n'
        'severity = { "zh-*" = "note" }',
    )
    for name in ("a.md", "old/a.md", "old/kept.md", "sub/vendor/a.md"):
        project.write(name, DRAFT)
    assert [(one["path"], one["severity"]) for one in project.report(".")["findings"]] == [
        ("./a.md", "error"),
        ("./a.md", "warning"),
        ("./old/a.md", "note"),
        ("./old/kept.md", "error"),
        ("./old/kept.md", "warning"),
    ]
    assert [project.check(*arguments).exit_code for arguments in (["a.md"], ["a.md", "--ignore", SPACING])] == [1, 0]
    assert project.found("sub/vendor/a.md") == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("ignore = [", "not valid TOML"),
        ("ignor = []", "no setting is called 'ignor'. Did you mean ignore?"),
        ('ignore = "api-label"', "ignore must be a list"),
        ("ignore = [1]", "each item of ignore must be a string"),
        ('ignore = ["api-lable"]', "Did you mean api-label?"),
        ("edition = 1999", "edition is '1999', not one of 2024, 2025"),
        ('severity = { api-label = "fatal" }', "severity.api-label is 'fatal'"),
        ("[[overrides]]\nignore = []", "needs paths"),
    ],
)
def test_bad_settings_stop_the_run_before_anything_is_fixed(project, content, cause):
    first = project.write("a.md", DRAFT)
    project.write("later/precedent.toml", content)
    project.write("later/a.md", DRAFT)
    result = project.check("--fix", "--format", "json", ".")
    assert (result.exit_code, result.stdout, first.read_text("utf-8")) == (2, "", DRAFT)
    assert "precedent.toml: " in result.stderr
    assert cause in result.stderr


@pytest.mark.parametrize("key", ["signatures", "paddle-source"])
def test_a_missing_file_in_the_settings_is_named(project, key):
    project.write("precedent.toml", f'{key} = "nowhere"')
    project.write("a.md", DRAFT)
    result = project.check("a.md")
    assert (result.exit_code, "nowhere" in result.stderr) == (2, True)


def test_a_source_folder_must_hold_paddle(project):
    project.write("page_cn.rst", ".. py:function:: paddle.shift(x)\n\n平移。\n")
    project.write("Paddle/README.md", "")
    result = project.check("page_cn.rst", "--paddle-source", "Paddle")
    assert (result.exit_code, "holds no paddle package" in result.output) == (2, True)
    project.write("Paddle/python/paddle/__init__.py", "def shift(x, step=1): ...\n")
    assert "leaves out step" in project.check("page_cn.rst", "--paddle-source", "Paddle").output
