import pytest

from tests.validator.drafts import findings, fixed, mapping_page, marked, overload

TORCH = "https://docs.pytorch.org/docs/stable/"
PADDLE = "https://www.paddlepaddle.org.cn/documentation/docs/zh/develop/api/"
TORCH_MORE = "PyTorch 相比 Paddle 支持更多其他参数，具体如下："
CONVERT = "Paddle 无此参数，需要转写。"


def tan(torch_half, paddle_half):
    rows = [("input", "x", "仅参数名不一致。"), ("-", "mode", "PyTorch 无此参数，需设置为 1。"), ("out", "-", CONVERT)]
    return mapping_page(
        "torch.tan(input, *, out=None)",
        "paddle.tan(x, mode)",
        rows,
        [("out", torch_half, paddle_half)],
        summary=TORCH_MORE,
    )


@pytest.mark.parametrize(
    ("api", "link", "right"),
    [
        ("torch.tan", f"{TORCH}generated/torch.tan.html#torch.tan", True),
        ("torch.tan", "https://pytorch.org/docs/stable/generated/torch.tan.html?highlight=tan", True),
        ("torch.tan", "", True),
        ("torch.tan", "https://github.com/pytorch/pytorch/blob/main/torch/a.py#L1", True),
        ("torch.celu", f"{TORCH}generated/torch.nn.functional.celu.html", True),
        ("torch.nn.Module.eval", f"{TORCH}generated/torch.nn.Module.html#torch.nn.Module.eval", True),
        ("torch.distributions.Beta", f"{TORCH}distributions.html#torch.distributions.beta.Beta", True),
        ("torchvision.ops.nms", "https://pytorch.org/vision/stable/generated/torchvision.ops.nms.html", True),
        ("transformers.AutoModel", "https://huggingface.co/docs/transformers", True),
        ("torch.tan", "https://pytorch.org/docs/main/generated/torch.tan.html", False),
        ("torch.tan", f"{TORCH}generated/torch.tanh.html", False),
        ("torch.Tensor.tan", f"{TORCH}generated/torch.tan.html", False),
        ("torch.special.i0", f"{TORCH}special.html#torch.special.i1", False),
        ("torch.tan", f"{PADDLE}paddle/tan_cn.html", False),
        ("torch.tan", "http://[", False),
    ],
)
def test_the_torch_link(api, link, right):
    assert marked(mapping_page(f"{api}()", None, torch_link=link), "mapping-link") == ([] if right else [link])


@pytest.mark.parametrize(
    ("api", "link", "right"),
    [
        ("paddle.tan", f"{PADDLE}paddle/tan_cn.html#paddle.tan", True),
        ("paddle.tan\\_", f"{PADDLE}paddle/tan__en.html", True),
        ("paddle.Tensor.tan", f"{PADDLE}paddle/Tensor__upper_cn.html#id7", True),
        ("paddle.compat.nn.tan", f"{PADDLE}paddle/compat/nn_tan_cn.html", True),
        ("paddle.tan", "", True),
        ("paddle.tan", f"{PADDLE}paddle/atan_cn.html", False),
        ("paddle.tan", f"{PADDLE}index_cn.html", False),
        ("paddle.tan", "还没有", False),
        ("paddle.tan", "paddlepaddle.org.cn/api/paddle/tan_cn.html", False),
    ],
)
def test_the_paddle_link(api, link, right):
    page = mapping_page("torch.tan()", f"{api}()", paddle_link=link)
    assert marked(page, "mapping-link") == ([] if right else [link])


def test_a_pinned_link_keeps_its_host_when_mended():
    page = mapping_page("torch.tan()", None, torch_link="https://docs.pytorch.org/docs/2.1/generated/torch.tan.html")
    assert fixed(page, "mapping-link") == page.replace("2.1", "stable")


@pytest.mark.parametrize(
    ("torch_half", "paddle_half", "faults"),
    [
        ("torch.tan(x, out=y)  # 说明，不是代码", "paddle.assign(paddle.tan(x, '，'), y)", []),
        ("torch.tan(x, out=y)", "z = paddle.tan(x, mode)\nwarnings.warn(np.abs(z))", []),
        ("torch.tan(x, out=y)", "[paddle.tan(item) for item in x]", []),
        ("  torch.tan(x, out=y)", "  paddle.tan(x)", []),
        ("print('🎉'); torch.tan(x，out=y)", "paddle.tan(x)", ["，"]),
        ("torch.tan(x, out=y)", "paddle.tan(x)\n另一种情况：", ["另一种情况："]),
        ("torch.tan(x, out=y)", "x ? y : paddle.tan(x)", ["x ? y : paddle.tan(x)"]),
        ("torch.tan(x, out=y)", "print('中'); torch.special.tan(x)", ["torch.special.tan"]),
        ("torch.tanh(x, out=y)", "paddle.tan(x)", ["torch.tanh"]),
        ("torch.tan(x, out=y)", "paddle.tan(input)", ["input"]),
        ("torch.tan([[1, -2.5]], out=y)", "paddle.tan([[1, -2.5]])", ["[[1, -2.5]]"]),
    ],
)
def test_what_the_text_shows_to_be_wrong(torch_half, paddle_half, faults):
    assert marked(tan(torch_half, paddle_half), "mapping-example-wrong") == faults


def test_a_full_width_comma_in_code_is_one_finding_with_its_fix():
    page = tan("torch.tan(x，out=y)", "paddle.assign(paddle.tan(x), y)")
    assert len(findings(page, "mapping-example-wrong")) == 1
    assert fixed(page, "mapping-example-wrong") == page.replace("x，out", "x,out")


def test_an_example_is_never_run(tmp_path):
    findings(tan(f"torch.tan(open({str(tmp_path / 'ran')!r}, 'w'))", "paddle.tan(x)"))
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("remark", "examples", "faults"),
    [
        (CONVERT, [], ["scale"]),
        ("Paddle 无此参数，需要进行转写。", [("bias", "torch.f(x, bias=b)", "paddle.f(x) + b")], ["scale"]),
        (CONVERT, [("scale：缩放", "torch.f(x)", "paddle.f(x)")], []),
        (CONVERT, [("sclae：缩放", "torch.f(x, 2)", "paddle.f(x) * 2")], []),
        ("不需要转写。", [], []),
        ("Paddle 无此参数，暂无转写方式。", [], []),
    ],
)
def test_a_row_that_needs_converting_has_an_example(remark, examples, faults):
    page = mapping_page("torch.f(input, scale, bias)", "paddle.f(x)", [("scale", "-", remark)], examples)
    assert marked(page, "mapping-example-missing") == faults


def test_a_page_that_differs_only_in_how_it_is_called():
    parts = ("torch.Tensor.is_leaf", "paddle.Tensor.is_leaf()")
    options = {"category": "仅 API 调用方式不一致", "summary": "两者功能一致，但调用方式不一致，具体如下："}
    assert findings(mapping_page(*parts, (), [("", "result = x.is_leaf", "result = x.is_leaf()")], **options)) == []
    assert [finding.convention for finding in findings(mapping_page(*parts, **options))] == ["mapping-example-missing"]


def test_inplace_is_droppable_and_gets_no_example():
    example = ("原地计算", "torch.celu(x, True)", "paddle.assign(paddle.celu(x), x)")

    def page(paddle_name, remark, examples=()):
        return mapping_page(
            "torch.celu(inplace)", "paddle.celu()", [("inplace", paddle_name, remark)], examples, summary=TORCH_MORE
        )

    assert marked(page("-", CONVERT), "mapping-inplace") == [CONVERT]
    assert marked(page("-", "暂无转写方式。"), "mapping-inplace") == ["暂无转写方式。"]
    assert marked(page("-", "可直接删除。", [example]), "mapping-example-unneeded") == ["原地计算"]
    assert findings(page("inplace", "是否原地计算。"), "mapping-inplace") == []


@pytest.mark.parametrize(
    ("api", "arguments", "paddle_half", "severity"),
    [
        ("sort", "out=y", "paddle.assign(paddle.sort(x), y)", "error"),
        ("novel", "out=(a, b)", "paddle.assign(paddle.novel(x), output=(a, b))", "error"),
        ("max", "1, out=y", "paddle.assign(paddle.max(x, 1), y)", "error"),
        ("sort", "out=y", "y = paddle.sort(x)", "note"),
        ("max", "out=y", "paddle.assign(paddle.max(x), y)", None),
        ("sort", "out=(a, b)", "a, b = paddle.sort(x)", None),
        ("sort", "out=y", "c, d = paddle.sort(x)\npaddle.assign(c, y[0]), paddle.assign(d, y[1])", None),
    ],
)
def test_a_tuple_out(api, arguments, paddle_half, severity):
    example = ("out", f"torch.{api}(x, {arguments})", paddle_half)
    page = mapping_page(f"torch.{api}(input, dim, *, out)", f"paddle.{api}(x)", (), [example])
    assert [finding.severity for finding in findings(page, "mapping-out-tuple")] == ([severity] if severity else [])


@pytest.mark.parametrize(
    ("api", "paddle_half", "faults"),
    [
        ("sum", "paddle.sum(x.astype(t))", []),
        ("sum", "x = x.astype(t)\nx = paddle.sum(x)", []),
        ("ones", "paddle.ones(x).astype(t)", []),
        ("sum", "paddle.cast(paddle.sum(x), t)", ["paddle.cast(paddle.sum(x), t)"]),
        ("sum", "y = paddle.sum(x)\ny = y.astype(t)", ["y.astype(t)"]),
        ("sum", "x.astype(t)\npaddle.sum(x)", ["x.astype(t)"]),
        ("sum", "y = paddle.cast(x, t)\npaddle.sum(y)", ["paddle.cast(x, t)"]),
    ],
)
def test_where_dtype_is_cast(api, paddle_half, faults):
    example = ("dtype", f"torch.{api}(x, dtype=t)", paddle_half)
    page = mapping_page(f"torch.{api}(input, dtype)", f"paddle.{api}(x)", [("dtype", "-", CONVERT)], [example])
    assert marked(page, "mapping-dtype-cast") == faults


def test_each_overload_is_checked_against_its_own_api():
    example = ("out", "torch.max(a, b, out=y)", "paddle.assign(paddle.maximum(a, b), y)")
    first = mapping_page("torch.max(input, dim)", "paddle.max(x)", paddle_link=f"{PADDLE}paddle/max_cn.html")
    first = first.replace("\n\n", f"\n\n有两组重载。\n\n{'-' * 97}\n\n", 1)
    second = overload("torch.max(input, other, out)", "paddle.maximum(x, y)", [("out", "-", CONVERT)], [example])
    assert findings(f"{first}{'-' * 97}\n\n{second}", "mapping-link") == []
    assert findings(f"{first}{'-' * 97}\n\n{second}", "mapping-example-wrong") == []
    wrong = second.replace("[paddle.maximum]()", f"[paddle.maximum]({PADDLE}paddle/max_cn.html)")
    assert len(findings(f"{first}{'-' * 97}\n\n{wrong}", "mapping-link")) == 1
