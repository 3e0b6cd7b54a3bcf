"""The pieces of each syntax, for the fuzzer to insert and for the growth probe to repeat."""


def _split(text: str) -> tuple[str, ...]:
    return tuple(text.split("¦"))


ANY = _split(
    " ¦\t¦\n¦\u3000¦\xa0¦\u2028¦\x0c¦\x1f¦a¦A¦1¦²¦٣¦İ¦ß¦中¦😀¦\u0301¦\ufdd0¦\ufdd3¦\ufdd5¦\ufeff¦\r¦\x00¦\ud800"
)
BRACKETS = _split("(¦)¦[¦]¦{¦}¦（¦）¦'¦\"¦\\¦,¦，¦.¦=¦:¦*¦_¦-¦a.¦a,¦a=¦a(¦a_¦1.¦a ")
PROSE = BRACKETS + _split(
    "。¦：¦、¦；¦“¦”¦【¦<¦>¦`¦``¦**¦$¦|¦#¦/¦中a¦中,¦中 ¦的¦`a`¦**a**¦http://¦https://a.b/¦paddle.¦paddle.add "
    "¦torch.add ¦Tensor¦默认值为 ¦默认值为 1。¦可选¦None¦参数¦如果¦- ¦1. ¦- a\n"
)
RST = PROSE + _split(
    ".. ¦::¦::\n\n ¦.. note::\n¦.. note:: ¦.. code-block:: python\n\n    ¦.. math::\n\n    a\n¦.. _a:\n¦:ref:`"
    "¦:math:`¦:ref:`a <b>`¦`a <b>`_¦``a``¦`_¦:a:¦:a: b\n¦参数\n::::\n¦返回\n::::\n¦代码示例\n::::\n¦方法\n::::\n"
    "¦a(b)\n''''\n¦====¦== ¦+--¦+--+\n|a |\n¦.. csv-table::\n\n    ¦.. list-table::\n\n    * - "
    "¦- **x** (int) - 中。\n¦- **x** (¦COPY-FROM: paddle.add\n¦.. py:function:: paddle.add(x)\n"
    "¦.. py:method:: a(x)\n¦>>> ¦.. precedent: off\n¦.. precedent: skip-line a-*\n"
)
MARKDOWN = PROSE + _split(
    "> ¦# ¦## a\n¦```¦```\n¦```python\n¦~~~¦$$¦![¦](¦[a](¦[a](b)¦[a]¦[a]: b\n¦<a ¦<a>¦</a>¦<!--¦-->¦<br>¦<table>"
    "¦<td>¦&¦&#¦---\n¦| a ¦|-¦| a | b |\n|-|-|\n¦| a | b | 中。 |\n¦<!-- precedent: skip-line -->¦    "
)
MAPPING = MARKDOWN + _split(
    "## [ 参数完全一致 ]torch.add\n¦### [torch.add](https://pytorch.org/a)\n¦### [paddle.add](https://a.b)\n"
    "¦### 参数映射\n¦### 转写示例\n¦#### x：中\n¦# PyTorch 写法\n¦# Paddle 写法\n¦torch.add(x, y)\n"
    "¦paddle.add(x=1)\n¦| input | x | 仅参数名不一致。 |\n¦| out | - | Paddle 无此参数，需要转写。 |\n"
    "¦```python\ntorch.add(x)\n```\n¦x = 1\n"
)
RFC = MARKDOWN + _split(
    "# 一、概述\n¦# 三、业内方案调研\n¦# 五、设计思路与实现方案\n¦## 命名与参数设计\n¦# 六、测试和验收的考量\n"
    "¦`paddle.a(x, name=None)`¦paddle.a(x)\n¦- x (Tensor): 中\n¦def a(x):\n¦PyTorch¦float32、"
)
PYTHON = BRACKETS + _split(
    '#¦"""¦@a\n¦def a(x):\n ¦class A:\n ¦if a:\n ¦lambda:¦not ¦a+¦a if a else ¦a|¦a[¦.a¦()¦f"{¦assert a\n'
    "¦assert a, \"b\"\n¦raise ValueError('a')\n¦import paddle\n¦from a import b\n¦x = 1\n¦x = x\n¦print(x)\n"
    "¦torch.rand(2)\n¦Args:\n¦    x (int): a\n¦paddle.enable_static()\n¦elif a: b\n¦'a' ¦a;¦->¦>>> "
)
CPP = BRACKETS + _split(
    '<¦>¦;¦::¦a::¦/*¦*/¦//¦R"(¦#if a\n¦#endif\n¦#define a \\\n¦#include "a.h"\n¦namespace phi {'
    "¦template <typename T>¦void a() {¦void AKernel(const Context& dev_ctx, ¦PADDLE_ENFORCE_EQ(¦PADDLE_THROW("
    '¦phi::errors::InvalidArgument(¦"a" ¦"%d"¦%¦new A¦int a = 1;¦auto a = b;¦const A& a,¦if (a) ¦else ¦a<<¦a->¦&'
    "¦CHECK(a);¦std::vector<"
)
PAGE = _split(
    "|¦| ¦||¦|\n¦| a | ||\n¦| a |\n¦|---¦@¦#¦#12¦a/¦a.py\n¦@@ -1 +1 @@¦Conversation\n"
    "¦There was a problem hiding this comment.\n¦a commented ¦a commented 2 days ago\n¦@a\n¦Member\n¦Outdated\n"
    "¦Suggested change\n¦Comment on lines +3 to +5\n¦a ¦, ¦1 ¦•"
)
JSON = _split(
    '[¦]¦{¦}¦"¦,¦:¦\\¦\\"¦{}¦[]¦{}\n¦{"a":¦{"a":1},¦{"a"\n¦"a",¦null¦-¦1e999¦NaN¦\\u0000¦\\ud800¦a/¦/pull/¦/pulls/1'
)
DIFF = _split("+¦-¦+a\n¦-a\n¦ a\n¦\\ a\n¦@@ ¦@@ -1 +1 @@\n¦@@ -0,0 +0,0 @@\n¦+++ a\n¦diff ")
