"""What a parameter item says about its default, and how that compares with a declared one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from validator.markup.passage import Passage, tokens
from validator.pages.parameter_item import ParameterItem
from validator.patterns import regex

_QUOTES = "'\"‘’“”"
_NUMBER = r"[-+−]?[ ]?(?>[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?+"
_STATEMENT = regex(
    rf"""(?:默认|缺省|(?i:\bdefault\b))(?:参数|的)?(?:值|取值|情况下|设置|设定|设|选项|使用|采用|[ ]value)*+
    [ ]?(?:为|是|等于|取|is\b)?\s*+(?:[：=]|:(?!\w+:`))?\s*+
    (?:[A-Za-z_]\w*+[ ]?=[ ]?)?  # 默认：stride = 1
    (?:
        (?::\w+:)?(?P<ticks>`{{1,2}})(?P<literal>[^`]{{1,200}})(?P=ticks)
      | (?P<bare>
            [{_QUOTES}]{{1,2}}[^{_QUOTES}\n]{{0,80}}[{_QUOTES}]{{1,2}}
          | [\[(（{{][-\w\s.,，{_QUOTES}\[\]()]{{0,80}}[\])）}}]
          | {_NUMBER}(?![0-9.]*+[A-Za-z_])(?:[ ]?[*/^]+[ ]?{_NUMBER})*
          | -?[A-Za-z_][\w]*(?:\.\w+)*(?:\(\))?
          | 空(?![格白洞间])
        )
    )?""",
    re.VERBOSE | re.ASCII,
)
_SIGN = regex("默认|缺省|def|Def|DEF")
_CONSTANTS = {"none": "None", "空": "None", "true": "True", "false": "False"}


@dataclass(slots=True)
class StatedDefault:
    """A mention of the default. `value` is empty where words follow, and no value."""

    passage: Passage
    start: int
    end: int
    value: str


def stated_defaults(item: ParameterItem) -> Iterator[StatedDefault]:
    for passage in item.passages:
        for match in tokens(_SIGN, _STATEMENT, passage.text, max(item.description_start - passage.start, 0)):
            value = (match["literal"] or match["bare"] or "").strip()
            yield StatedDefault(passage, passage.start + match.start(), passage.start + match.end(), value)


@lru_cache(maxsize=1024)
def canonical(value: str) -> str:
    """One spelling for each value: `1e-05` and `0.00001`, `'sum'` and `sum`, `(1, 1)` and `[1,1]` agree."""
    text = re.sub(rf"[\s\\`{_QUOTES}]", "", value).replace("−", "-").replace("，", ",")
    text = re.sub(r"[(（]", "[", re.sub(r",?[)）\]]", "]", text))
    text = re.sub(r"^(?:paddle|np|numpy)\.", "", text)
    return _CONSTANTS.get(text.lower()) or re.sub(rf"(?<![\w.]){_NUMBER}(?![\w.])", _plain_number, text).lower()


def _plain_number(number: re.Match[str]) -> str:
    return f"{float(number[0]):.12g}"


@lru_cache(maxsize=1024)
def is_plain_literal(value: str) -> bool:
    """Whether two different spellings of this value are surely two values, which is not so for `1/8` or `Op.SUM`."""
    if value[:1] in _QUOTES:
        return True
    element = r"(?:None|True|False|-?[0-9.]+(?:e[-+][0-9]+)?)"
    return bool(re.fullmatch(rf"{element}|\[(?:{element}(?:,{element})*)?\]", canonical(value)))
