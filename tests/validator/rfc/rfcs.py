"""Small RFCs for the tests."""

from tests.validator import drafts

PATH = "rfcs/APIs/20240506_api_design_for_stretch.md"
SIGNATURE = "`paddle.stretch(x, axis=0, name=None)`"


def rfc(
    naming=SIGNATURE,
    *,
    title="paddle.stretch",
    cell=None,
    date="2024-05-06",
    goals="把一个轴拉长。",
    status="还没有这个功能。",
    survey="各框架都没有。",
    comparison="无从比较。",
    operator="不涉及。",
    implementation="用 `paddle.tile` 和 `paddle.flatten` 实现。",
    tests="略。",
):
    return (
        f"# {title} 设计文档\n\n| API 名称 | {title if cell is None else cell} |\n| - | - |\n| 提交时间 | {date} |\n\n"
        f"# 一、概述\n\n## 2、功能目标\n\n{goals}\n\n# 二、飞桨现状\n\n{status}\n\n# 三、业内方案调研\n\n{survey}\n\n"
        f"# 四、对比分析\n\n{comparison}\n\n# 五、设计思路与实现方案\n\n## 命名与参数设计\n\n{naming}\n\n"
        f"## 底层 OP 设计\n\n{operator}\n\n## API 实现方案\n\n{implementation}\n\n# 六、测试和验收的考量\n\n{tests}\n\n"
        "# 七、可行性分析和排期规划\n\n两周。\n\n# 八、影响面\n\n无。\n"
    )


def code(text):
    return f"```python\n{text}\n```"


def marked(text, convention, path=PATH):
    return drafts.marked(text, f"rfc-{convention}", path)


def broken(text, path=PATH):
    """The RFC conventions that have a finding."""
    found = (finding.convention for finding in drafts.findings(text, path=path))
    return {name.removeprefix("rfc-") for name in found if name.startswith("rfc-")}
