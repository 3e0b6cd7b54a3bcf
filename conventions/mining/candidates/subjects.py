"""What reviewers ask for in any project, in either language. A project's own requests are found by their words."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from conventions.mining.phrases import either
from validator.language import Text


@dataclass(frozen=True, slots=True)
class Subject:
    said: re.Pattern[str]
    # The request, for each way in which it can point.
    titles: Mapping[int, Text]
    # The way that it points when a reviewer only names it, as in "nit: typo". 0 if that does not tell.
    implied: int = 0


def _thing(chinese: str, english: str, zh: str, en: str, implied: int = 0) -> Subject:
    titles = {1: Text(f"补上{zh}", f"Add missing {en}"), -1: Text(f"去掉多余的{zh}", f"Remove needless {en}")}
    return Subject(either(chinese, english), titles, implied)


def _fault(chinese: str, english: str, zh: str, en: str) -> Subject:
    return Subject(either(chinese, english), {-1: Text(zh, en)}, -1)


def _duty(chinese: str, english: str, zh: str, en: str) -> Subject:
    return Subject(either(chinese, english), {1: Text(zh, en)}, 1)


# A clause has the first that it names, so the narrower ones come first.
SUBJECTS = {
    "typo": _duty(
        "错别?字 笔误 拼错 拼写 [打敲]错 [少多漏][打了个一]+字",
        r"typos? misspel\w+ spelling",
        "改正错别字和拼写错误",
        "Fix typos and misspelt words",
    ),
    "trailing whitespace": _fault(
        "行[尾末].{0,4}空[格白]",
        "trailing_(?:white_?)?spaces? (?:white)?spaces?_at_(?:the_)?end",
        "去掉行尾的空白",
        "Remove trailing whitespace",
    ),
    "final newline": _thing(
        "文件[末结]尾.{0,6}(?:换行|空行)",
        r"new_?lines?_at_(?:the_)?(?:end|eof) (?:final|trailing|ending|eof)_new_?line",
        "文件末尾的换行",
        "newlines at the end of files",
        implied=1,
    ),
    "indentation": _duty("缩进", r"(?:mis|un|de)?indent\w*", "改正缩进", "Fix the indentation"),
    "blank line": _thing("空一?行", "(?:blank|empty)_lines? new_?lines?", "空行", "blank lines"),
    "long line": _fault(
        "行太长 行过长 行宽",
        r"long_lines? lines?_(?:is_|are_)?(?:\w+_){0,2}long line_length",
        "拆开过长的行",
        "Wrap long lines",
    ),
    "space": _thing("空格", "(?:white.?)?spaces?", "空格", "spaces"),
    "full stop": _thing("句号", "full_stops? periods?", "句号", "full stops"),
    "comma": _thing("逗号", "commas?", "逗号", "commas"),
    "semicolon": _thing("分号", "semi-?colons?", "分号", "semicolons"),
    "braces": _thing("[大花]括号", "braces curly", "花括号", "braces"),
    "parentheses": _thing("括号", "parenthes[ie]s parens?", "括号", "parentheses"),
    "backticks": _thing("反引号", "back-?ticks?", "反引号", "backticks"),
    "quotes": _thing("引号", "quotes quotation_marks?", "引号", "quotes"),
    "outdated comment": _duty(
        "注释.{0,6}(?:过时|过期|更新|同步) (?:更新|同步).{0,4}注释",
        r"""(?:outdated|stale|obsolete|updated?|adjust)_(?:\w+_)?comments?
        comments?_(?:\w+_){0,4}(?:outdated|stale|obsolete|out_of_date|updat\w+|no_longer)""",
        "代码改了，注释也要跟着改",
        "Update comments that no longer match the code",
    ),
    "commented-out code": _fault(
        "注释掉的", "commented.out", "删掉被注释掉的代码", "Remove code that is commented out"
    ),
    "unused": _fault(
        "[没未]有?(?:被?使用|用到|用上) 无用的? 死代码",
        "unused dead_code",
        "删掉没有用到的代码",
        "Remove what is unused",
    ),
    "magic number": _fault(
        "魔[法鬼]?数 硬编码 写死",
        "(?<!the_)magic_(?:number|constant|value)s? hard-?_?cod(?:ed?|ing)",
        "不要写死数值",
        "Do not hard-code values",
    ),
    "order": _duty(
        "字母[顺排]?序 字典序",
        r"alphabeti\w+",
        "按字母顺序排列",
        "Keep lists in alphabetical order",
    ),
    "other commit": _duty(
        "(?:单独|另外?|拆).{0,5}(?:pr|commit)(?![a-z]) [与和跟][本这].{0,6}无关 无关的?[改修]",
        r"""wrong_commit unrelated_changes?
        (?:belongs?|go|be|moved?|part|split)_(?:\w+_){0,3}(?:in|to|into|of)_(?:the_|an?_|its_)?(?:next|previous|earlier|later|separate|own|different|another)_(?:commit|pr)""",
        "把改动放进它所属的提交或 PR",
        "Put a change in the commit or pull request that it belongs to",
    ),
    "changelog": _thing("更新日志 变更日志", "change_?log release_notes?", "更新日志的条目", "changelog entries"),
    "licence": _thing("版权 许可证", "copyright licen[sc]e", "版权声明", "copyright notices"),
    "type hint": _thing("类型(?:注解|标注|提示)", "type_(?:hint|annotation)s?", "类型注解", "type hints"),
    "import": _thing(
        "头文件 导入", r"imports? #include includes include(?=_?\Z|_is|_for)", "导入", "includes or imports"
    ),
    "cast": _thing("强制?转换? 类型转换", "casts?", "类型转换", "casts"),
    "duplication": _fault(
        "重复的?(?:代码|逻辑) (?:代码|逻辑)重复",
        r"de-?duplicat\w+ duplicated?_(?:code|logic) duplication",
        "不要重复同样的代码",
        "Do not duplicate code",
    ),
    "return value": _duty(
        "(?:检查|判断|校验).{0,4}返回值",
        r"check\w*_(?:the_)?return_(?:value|code)s? return_values?_(?:\w+_){0,3}checked",
        "检查返回值",
        "Check return values",
    ),
    "debug output": _fault(
        "调试(?:用的)?(?:代码|信息|输出|打印)",
        "debug(?:ging)?_(?:print|output|code|statement)s?",
        "删掉调试用的代码",
        "Remove debugging leftovers",
    ),
    "comment": Subject(
        either("注释", "comments?"),
        {
            1: Text("加注释说明代码", "Add a comment that explains the code"),
            -1: Text("去掉多余的注释", "Remove needless comments"),
        },
    ),
    # "Test" is as often a verb, or the place where something else is asked for.
    "test": _thing("单测 单元测试 测试", "(?<!n.t_)(?<!to_)(?<!in_the_)(?<!in_)tests?", "测试", "tests"),
}
