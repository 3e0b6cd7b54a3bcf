"""Small pages for the tests, and ways to look at their findings."""

from validator.catalogue import shipped_rulebook
from validator.engine import validate


def api_page(signature, *items, rest="", directive="function"):
    name = signature.partition("(")[0]
    return (
        f".. _cn_api_paddle_{name}:\n\n{name}\n--------------------\n\n.. py:{directive}:: paddle.{signature}\n\n"
        "把输入平移若干步。\n\n参数\n::::::::::\n" + "".join(f"    - {item}\n" for item in items) + rest
    )


def overload(torch, paddle, rows=(), examples=(), torch_link="", paddle_link="", summary="两者的差异如下："):
    text = ""
    for signature, link in ((torch, torch_link), (paddle, paddle_link)):
        if signature:
            text += f"### [{signature.partition('(')[0]}]({link})\n\n```python\n{signature}\n```\n\n"
    text += f"{summary}\n\n"
    if rows:
        text += "### 参数映射\n\n| PyTorch | PaddlePaddle | 备注 |\n| --- | --- | --- |\n"
        text += "".join(f"| {' | '.join(row)} |\n" for row in rows) + "\n"
    if examples:
        text += "### 转写示例\n\n"
    for heading, torch_half, paddle_half in examples:
        text += f"#### {heading}\n\n" if heading else ""
        text += f"```python\n# PyTorch 写法\n{torch_half}\n\n# Paddle 写法\n{paddle_half}\n```\n\n"
    return text


def mapping_page(torch, paddle, *parts, category="torch 参数更多", **options):
    return f"## [ {category} ]{torch.partition('(')[0]}\n\n" + overload(torch, paddle, *parts, **options)


def findings(text, convention=None, path=""):
    report = validate(path, text, shipped_rulebook())
    assert not report.errors
    return [finding for finding in report.findings if convention in (None, finding.convention)]


def offsets(text, region):
    starts = [0]
    for line in text.split("\n"):
        starts.append(starts[-1] + len(line) + 1)
    return starts[region.line - 1] + region.column - 1, starts[region.end_line - 1] + region.end_column - 1


def marked(text, convention, path=""):
    """The text under each finding of a convention."""
    return [text[slice(*offsets(text, finding.region))] for finding in findings(text, convention, path)]


def fixed(text, convention=None, path="", safe_only=False):
    fixes = [finding.fix for finding in findings(text, convention, path) if finding.fix]
    edits = [(*offsets(text, region), new) for fix in fixes if fix.safe or not safe_only for region, new in fix.edits]
    pieces, done = [], 0
    for start, end, new in sorted(edits):
        pieces += [text[done:start], new]
        done = max(done, end)
    return "".join(pieces) + text[done:]
