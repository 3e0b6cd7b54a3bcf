"""Rendering a part of a page once for each language."""

from uuid import uuid4

from django import template
from django.template.base import FilterExpression, NodeList, Parser, Token
from django.utils.translation import get_language

from conventions.remembering import derived

register = template.Library()


@register.tag
def kept(parser: Parser, token: Token) -> template.Node:
    """`{% kept value %}` … `{% endkept %}` may show only what follows from that immutable value, or with none, nothing.

    In particular, nothing of the request or the user.
    """
    _name, *value = token.split_contents()
    nodes = parser.parse(("endkept",))
    parser.delete_first_token()
    return _Kept(nodes, parser.compile_filter(*value) if value else None)


class _Kept(template.Node):
    def __init__(self, nodelist: NodeList, value: FilterExpression | None) -> None:
        self.nodelist, self._value, self._name = nodelist, value, uuid4().hex

    def render(self, context: template.Context) -> str:
        value = self._value.resolve(context) if self._value else self
        return derived(value, (self._name, get_language()), lambda: self.nodelist.render(context))
