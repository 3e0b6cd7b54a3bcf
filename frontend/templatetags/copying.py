"""Buttons that copy.js serves."""

from django import template
from django.template import Context
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from conventions.remembering import derived
from frontend.review_comments import Commenter, ReviewComment
from validator.language import Text
from validator.report import Finding, Reminder
from validator.rulebook import Convention

register = template.Library()

_COMMENT_BUTTON = (
    '<button type="button" class="copy quiet small" data-comment="{}" data-copied="{}" data-announce="{}"'
    ' data-copy-failed="{}"><span>{}</span>{}<kbd class="shortcut" aria-hidden="true">c</kbd></button>'
)


@register.simple_tag(takes_context=True)
def copy_comment(
    context: Context,
    convention: Convention,
    *,
    finding: Finding | Reminder | None = None,
    text: str = "",
    line: str = "",
    mended: str | None = None,
    fault: Text | None = None,
) -> SafeString:
    """For a convention, a `finding` in the draft `text`, or a pasted `line` with its `fault` and `mended` form."""
    commenter = Commenter.of(context["request"])
    if finding:
        comment = commenter.on_finding(convention, finding, text)
    elif line and (fault or mended is not None):
        comment = commenter.on_pasted(convention, line, mended, fault)
    else:
        comment = commenter.on_convention(convention)
        return derived(convention, (comment, get_language()), lambda: _button(comment))
    return _button(comment)


def _button(comment: ReviewComment) -> SafeString:
    notes = " · ".join(filter(None, (_place(comment), _("private") if comment.is_private else "")))
    return format_html(
        _COMMENT_BUTTON,
        comment.markdown,
        _("Copied"),
        _advice(comment),
        _failure(),
        _("Copy as review comment"),
        format_html(" <small>{}</small>", notes) if notes else "",
    )


@register.simple_tag
def copy_feedback() -> SafeString:
    """The attributes that a button with `data-copy-text` or `data-copy-from` needs to speak the page's language."""
    return format_html('data-copied="{}" data-copy-failed="{}"', _("Copied"), _failure())


def _failure() -> str:
    return _("The browser refused to copy. Copy the selected text yourself.")


def _place(comment: ReviewComment) -> str:
    if comment.is_for_pasted:
        return _("on the pasted lines")
    if not (at := comment.suggestion):
        return ""
    if at.first == at.last:
        return _("on line %(line)s") % {"line": at.first}
    return _("on lines %(first)s–%(last)s") % {"first": at.first, "last": at.last}


def _advice(comment: ReviewComment) -> str:
    if comment.is_private:
        return _("Copied. This convention comes from a private repository: post it only there.")
    if place := _place(comment):
        return _("Copied. Post it %(place)s: the suggestion replaces whole lines.") % {"place": place}
    return _("Copied as a review comment.")
