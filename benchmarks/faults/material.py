"""The drafts and the export, made from the seed."""

import json
import random
from typing import NamedTuple

from .plan import DRAFTS_A_BLOW, Plan

_FUNCTIONS = ("sin", "cos", "tanh", "abs")
_FENCE = """#### {torch}：示例

```python
# PyTorch 写法
import time; time.sleep(0.005)
y = torch.{torch}(x)

# Paddle 写法
y = paddle.{paddle}(x)
```
"""
_SENTENCES = (
    "请先安装,再运行第 {} 个示例。",
    "这个Kernel支持 {} 种布局。",
    "第 {} 步之后，结果不变。",
    "共有{}个参数。",
)
_COMMENTS_A_THREAD = 10


class Text(NamedTuple):
    path: str
    content: str


def drafts(plan: Plan) -> list[Text]:
    """In the order of sending. If examples are run, the backlog has them, and so has the first draft of each blow."""
    chance = random.Random(plan.seed)

    def has_examples(place: int) -> bool:
        return "examples" in plan.services and (place < plan.backlog or (place - plan.backlog) % DRAFTS_A_BLOW == 0)

    return [_mapping_page(chance) if has_examples(place) else _guide(chance) for place in range(plan.drafts)]


def _mapping_page(chance: random.Random) -> Text:
    """Its first example is right, and its second is wrong."""
    name, other = chance.sample(_FUNCTIONS, 2)
    fences = [_FENCE.format(torch=name, paddle=name), _FENCE.format(torch=other, paddle=name)]
    return Text(f"torch.{name}.md", f"## [ 仅参数名不一致 ]torch.{name}\n\n### 转写示例\n\n" + "\n".join(fences))


def _guide(chance: random.Random) -> Text:
    sentences = [_SENTENCES[0], *chance.choices(_SENTENCES, k=chance.randint(2, 12))]
    return Text("guide.md", "# 安装\n\n" + "\n\n".join(one.format(chance.randrange(100)) for one in sentences) + "\n")


def export(plan: Plan, repository: str) -> bytes:
    """Review comments as GitHub lists them. They are shuffled, so most threads span several transactions."""
    chance, comments = random.Random(plan.seed), []
    for place in range(plan.comments):
        thread, reply = divmod(place, _COMMENTS_A_THREAD)
        root = 1 + thread * _COMMENTS_A_THREAD
        comments.append(
            {
                "id": root + reply,
                **({"in_reply_to_id": root} if reply else {}),
                "pull_request_url": f"https://api.github.com/repos/{repository}/pulls/{1 + thread // 4}",
                "user": {"login": f"reviewer-{chance.randrange(20)}"},
                "path": f"docs/page_{thread}.md",
                "line": 3,
                "diff_hunk": "@@ -1,0 +1,12 @@\n" + f"+A line of page {thread}, as it was.\n" * 12,
                "body": f"Remark {chance.getrandbits(64):x}",
                "created_at": f"2024-01-01T00:{reply:02}:00Z",
            }
        )
    chance.shuffle(comments)
    return json.dumps(comments).encode()
