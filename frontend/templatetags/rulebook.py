"""Showing the rulebook's values in the reader's language."""

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

from conventions import wording
from conventions.models.patterns import MATCHERS
from validator.language import Text

register = template.Library()

_LABELS = {**wording.KINDS, **wording.SEVERITIES, **wording.STATUSES, **wording.SPECS, **wording.PLACES, **MATCHERS}
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
# Titles are shown inside links, so they may hold code and nothing else.
_CODE_SPANS = MarkdownIt("zero").enable("backticks")
# Above the texts of a rulebook in both languages.
_MOST_TEXTS = 8192


@register.filter
def plain(text: Text) -> str:
    return text[wording.active_language()]


@register.filter
def phrase(text: Text) -> SafeString:
    return _phrase(plain(text))


@register.filter
def prose(text: Text) -> SafeString:
    return _prose(plain(text))


@lru_cache(maxsize=_MOST_TEXTS)
def _phrase(markdown: str) -> SafeString:
    return SafeString(_CODE_SPANS.renderInline(markdown))


@lru_cache(maxsize=_MOST_TEXTS)
def _prose(markdown: str) -> SafeString:
    tokens = _MARKDOWN.parse(markdown)
    for token in tokens:
        # A table's alignment comes as an inline style, which the content security policy forbids.
        token.attrs.pop("style", None)
    return SafeString(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


@register.filter
def label(term: str) -> str:
    """The name of a kind, severity, status, spec, place or matcher."""
    return str(_LABELS[term])


@register.filter
def outline(value: Any) -> SafeString:
    """A convention's parameters as nested lists."""
    if isinstance(value, Mapping):
        rows = format_html_join("", "<dt>{}</dt><dd>{}</dd>", ((key, outline(item)) for key, item in value.items()))
        return format_html("<dl>{}</dl>", rows)
    if isinstance(value, list):
        return format_html("<ul>{}</ul>", format_html_join("", "<li>{}</li>", ((outline(item),) for item in value)))
    return format_html("<code>{}</code>", value if isinstance(value, str) else json.dumps(value))


@register.simple_tag
def section_heading(anchor: str, text: str) -> SafeString:
    """A heading that links to itself, so that a section can be shared."""
    return format_html('<h2 id="{0}" class="anchored"><a href="#{0}">{1}</a></h2>', anchor, text)
