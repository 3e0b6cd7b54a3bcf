"""Every link in the READMEs and the manual leads somewhere, and every page is listed."""

import re
from collections import Counter
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
CONTENTS = ROOT / "docs/README.md"
READMES = sorted(ROOT.glob("README*.md"))
PAGES = sorted(ROOT.glob("docs/*.md"))


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def links(page):
    """The file and the anchor of each relative link or image."""
    inline = [child for token in tokens(page) for child in token.children or ()]
    addresses = [urlsplit(address) for one in inline if (address := one.attrGet("href") or one.attrGet("src"))]
    return [
        ((page.parent / unquote(one.path)).resolve() if one.path else page, unquote(one.fragment))
        for one in addresses
        if not one.scheme
    ]


def anchors(page):
    """As GitHub makes them from the headings."""
    titles = [tokens(page)[at + 1] for at, token in enumerate(tokens(page)) if token.type == "heading_open"]
    texts = ("".join(child.content for child in title.children) for title in titles)
    counts = Counter(re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in texts)
    return {f"{slug}-{number}" if number else slug for slug, count in counts.items() for number in range(count)}


def broken_links(page):
    return [
        f"{target.name}#{anchor}"
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]


def listed(page):
    return {target for target, _anchor in links(page)}


def test_a_broken_link_is_seen(tmp_path):
    page = tmp_path / "a.md"
    page.write_text("# In `.env`\n\n[a](#in-env) [b](a.md#env) ![c](c.png) `[d](d.md)` [e](https://e.example)", "utf-8")
    assert broken_links(page) == ["a.md#env", "c.png#"]


@pytest.mark.parametrize("page", [*READMES, *PAGES], ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_resolve(page):
    assert broken_links(page) == []


@pytest.mark.parametrize("page", [CONTENTS, *READMES], ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_page_is_listed(page):
    assert {one.resolve() for one in PAGES if one != page} - listed(page) == set()
