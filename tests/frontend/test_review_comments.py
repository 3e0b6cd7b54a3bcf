import html
import re
from dataclasses import replace

import pytest
from django.contrib.auth.models import AnonymousUser
from django.template import Context, Template
from django.utils import translation
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from conventions.selectors import current_rulebook
from frontend import github_markdown
from frontend.review_comments import Commenter
from frontend.suggesting import MAX_REPLACED, suggestion
from reviews.models import Repository
from tests.conventions.history.entries import QUARREL, RULE, cited, put, said
from validator.catalogue import shipped_rulebook
from validator.engine import validate
from validator.examples import validate_example
from validator.fixing import apply_safe_fixes
from validator.report import Finding, Fix, Region
from validator.rulebook import Position, Rulebook, Severity, Status

GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"])
HAZARDS = [
    *'a字 \n`*_[]()<>!|~&\\#$:"「」-+=.1',
    "```",
    "@octo",
    "#12",
    ":smile:",
    "<b>",
    "&amp;",
    "https://a.test/x_y",
]
hazards = st.lists(st.sampled_from(HAZARDS), max_size=25).map("".join)
drafts = st.lists(st.sampled_from([*"ab字 \n\n`", "```\n", "~~~"]), max_size=25).map("".join)


def posted(text, comment_markdown, first, last):
    """The file once GitHub has replaced the commented lines with the comment's suggestion."""
    [block] = [token.content for token in GITHUB.parse(comment_markdown) if token.info == "suggestion"]
    lines = re.findall(r"[^\n]*\n|[^\n]+", text)
    assert 1 <= first <= last <= len(lines)
    return "".join([*lines[: first - 1], block, *lines[last:]])


def fixed(text, fix):
    finding = Finding(fix.edits[0][0], "", Severity.NOTE, said(""), replace(fix, safe=True))
    return apply_safe_fixes(text, [finding])[0]


def ended(text):
    """A suggestion cannot say whether a file ends in a newline."""
    return text if text.endswith("\n") or not text else f"{text}\n"


@st.composite
def fixes(draw):
    text = "a" + draw(drafts)
    offsets = sorted(draw(st.lists(st.integers(0, len(text)), min_size=2, max_size=6)))
    places = [(text.count("\n", 0, at) + 1, at - text.rfind("\n", 0, at)) for at in offsets]
    regions = [Region(*start, *end) for start, end in zip(places[::2], places[1::2], strict=False)]
    return text, Fix(True, tuple((region, draw(drafts)) for region in regions))


@given(fixes())
@example(("a\nb\nc\n", Fix(True, ((Region(2, 1, 3, 1), ""),))))
@example(("a\n", Fix(True, ((Region(2, 1, 2, 1), "b\n"),))))
@example(("a\n \nc\n", Fix(True, ((Region(2, 1, 2, 2), ""),))))
def test_applying_the_suggestion_gives_what_the_fix_gives(case):
    text, fix = case
    if at := suggestion(fix, text.split("\n")):
        text = posted(text, github_markdown.fenced(at.lines, "suggestion"), at.first, at.last)
    assert ended(text) == ended(fixed(*case))


@given(hazards)
def test_a_message_shows_as_it_is_and_mentions_nobody(text):
    tokens = GITHUB.parse(github_markdown.literal(text))
    assert [token.type for token in tokens] == (["paragraph_open", "inline", "paragraph_close"] if text.strip() else [])
    parts = tokens[1].children if tokens else []
    assert {part.type for part in parts} <= {"text", "code_inline"}
    assert "".join(part.content for part in parts) == " ".join(text.split())
    assert not any(re.search(r"@\w|#\d|\$|https://", part.content) for part in parts if part.type == "text")


@given(hazards)
@example("[a](javascript:x) ![b](https://a.test/p.png) @**octo** <img src=x>\n\n```\nfence")
def test_a_rule_is_one_line_of_text_code_and_web_links(text):
    line = github_markdown.one_line(text)
    tokens = GITHUB.parse(line)
    assert "\n" not in line
    assert {token.type for token in tokens} <= {"paragraph_open", "inline", "paragraph_close"}
    for part in tokens[1].children if tokens else []:
        assert part.type in ("text", "code_inline", "link_open", "link_close")
        assert part.attrs.get("href", "https://").startswith("https://")
        assert part.type != "text" or not re.search(r"@\w|#\d", part.content)


@pytest.fixture
def button(db, rf):
    """Renders the tag in English, all for one request."""
    request = rf.get("/")
    request.user = AnonymousUser()

    def render(convention=RULE, **options):
        arguments = " ".join(f"{name}={name}" for name in options)
        template = Template(f"{{% load copying %}}{{% copy_comment convention {arguments} %}}")
        with translation.override("en"):
            return template.render(Context({"request": request, "convention": convention, **options}))

    render.request = request
    return render


def comment_in(markup):
    return html.unescape(re.search(r'data-comment="([^"]*)"', markup)[1])


def first_finding(text, rulebook=None):
    return validate("guide.md", text, rulebook or Rulebook((RULE,))).findings[0]


SOURCE = (
    "> Convention: [Use use](http://testserver/conventions/no-utilize/) · Earlier reviews:"
    " [`acme/docs#1`](https://github.com/acme/docs/pull/1#discussion_r101)"
    " [`acme/docs#2`](https://github.com/acme/docs/pull/2#discussion_r102)"
)


def test_a_finding_suggests_whole_lines_and_says_where_to_post_it(button):
    text = '# Title\n\n  We utilize "<b>" and ```` here.\n'
    markup = button(finding=first_finding(text), text=text)
    assert comment_in(markup) == f'Write use.\n\n`````suggestion\n  We use "<b>" and ```` here.\n`````\n\n{SOURCE}'
    assert "<small>on line 3</small>" in markup
    assert "<b>" not in markup


def test_a_convention_shows_a_diff_and_a_pasted_line_its_mended_form(button):
    assert (
        comment_in(button()) == f"Write use.\n\nFor example:\n\n```diff\n-We utilize it.\n+We use it.\n```\n\n{SOURCE}"
    )
    pasted = button(line="  utilize", mended="  use", fault=said("Ask @octo."))
    assert "<small>on the pasted lines</small>" in pasted
    assert comment_in(pasted) == f"Ask `@octo`.\n\n```suggestion\n  use\n```\n\n{SOURCE}"


def test_it_says_when_a_convention_is_disputed_or_not_in_force(button):
    put(RULE)
    put(QUARREL, ruling=None, ruled_on=None, positions=(Position(said("Use.")),), pairs=())
    assert "**Disputed**" in comment_in(button())
    assert "**Retired**" in comment_in(button(replace(RULE, id="old", status=Status.RETIRED)))


def test_every_shipped_fix_survives_being_posted(button):
    commenter, count = Commenter(button.request), 0
    for convention in shipped_rulebook().conventions:
        for one in convention.examples:
            for finding in validate_example(one.path, one.content, Rulebook((convention,))).findings:
                if finding.fix:
                    comment = commenter.on_finding(convention, finding, one.content)
                    at, count = comment.suggestion, count + 1
                    assert posted(one.content, comment.markdown, at.first, at.last) == fixed(one.content, finding.fix)
    assert count > 50


def test_nothing_private_is_copied_even_by_one_who_may_see_it(button, admin_user):
    Repository.objects.create(name="acme/secret", is_private=True)
    put(RULE, evidence=(cited("acme/secret"), cited()))
    sides = (Position(said("A secret side.")),)
    put(QUARREL, ruling=None, ruled_on=None, positions=sides, pairs=(), mined_from=("acme/secret",))
    button.request.user, rulebook = admin_user, current_rulebook()
    finding = first_finding("We utilize it.\n", rulebook)
    assert "secret" in finding.message.en
    comment = comment_in(button(rulebook.by_id[RULE.id], finding=finding, text="We utilize it.\n"))
    assert not re.search("secret|Disputed", comment)
    assert "acme/docs#1" in comment
    mined = button(replace(RULE, id="mined", mined_from=("ACME/secret",)))
    assert "<small>private</small>" in mined
    assert "github.com" not in mined
    scoped = replace(RULE, id="scoped", pattern=replace(RULE.pattern, repositories=("acme/secret",)))
    assert "<small>private</small>" in button(scoped)


def test_many_findings_on_one_long_line_cost_few_queries_and_little_room(button, django_assert_max_num_queries):
    text = "We utilize it. " * 1000 + "\n"
    assert len(text) > MAX_REPLACED
    findings = validate("guide.md", text, Rulebook((RULE,))).findings
    with django_assert_max_num_queries(6):
        buttons = [button(finding=finding, text=text) for finding in findings]
    assert len(buttons) == 1000
    assert max(map(len, buttons)) < 1000
