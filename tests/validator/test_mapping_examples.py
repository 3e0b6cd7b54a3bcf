import pytest

from tests.validator.drafts import findings, fixed, mapping_page, marked

CONVERT = "Paddle 无此参数，需要转写。"
ASSIGN = "paddle.assign(paddle.tan(x), y)"


def tan(paddle_half=ASSIGN, heading="out：指定输出", remark=CONVERT, torch_half="torch.tan(x, out=y)"):
    rows = [("input", "x", "仅参数名不一致。"), ("out", "-", remark)]
    return mapping_page("torch.tan(input, *, out=None)", "paddle.tan(x)", rows, [(heading, torch_half, paddle_half)])


def composite(api, torch_half, paddle_half):
    return mapping_page(f"{api}(other)", "", (), [("", torch_half, paddle_half)], category="组合替代实现")


def broken(page):
    return [
        one.convention
        for one in findings(page)
        if one.convention.startswith(("mapping-example", "mapping-out", "typo"))
    ]


@pytest.mark.parametrize(
    ("page", "convention"),
    [
        (tan(), None),
        (tan(heading="out"), None),
        (tan(heading=""), "mapping-example-format"),
        (tan(heading="指定输出"), "mapping-example-format"),
        (tan().replace("#### ", "### "), "mapping-example-format"),
        (tan().replace("# PyTorch 写法\ntorch.tan(x, out=y)\n", ""), "mapping-example-format"),
        (tan().replace("# Paddle 写法", "# Python 写法"), "mapping-example-wrong"),
        (tan(remark="可直接删除。"), "mapping-example-unneeded"),
        (tan(remark="暂无转写方式。"), "mapping-example-orphan"),
        (tan("y = paddle.tan(x)"), "mapping-out-assign"),
        (tan("paddle.tan(x)"), "mapping-out-assign"),
        (tan("paddle.tan(x, out=y)"), None),
        (tan("y[:] = paddle.tan(x)"), None),
        (tan(f"{ASSIGN}\nprint(y)"), "mapping-example-minimal"),
        (
            tan(
                "paddle.assign(paddle.tan(paddle.to_tensor([2])), y)", torch_half="torch.tan(torch.tensor([1]), out=y)"
            ),
            "mapping-example-wrong",
        ),
        (composite("torch.Tensor.neg_", "x.neg_()", "paddle.assign(-x, x)"), "mapping-example-idiom"),
        (composite("torch.Tensor.neg_", "x.neg_()", "x = x.scale_(-1)"), None),
        (composite("torch.Tensor.copy_", "x.copy_(y)", "paddle.assign(y, x)"), None),
        (composite("torch.take", "torch.take(x, i, j)", "x[i][j]"), "mapping-example-idiom"),
        (composite("torch.can_cast", "torch.can_cast(i, j)", "table = {}\ntable[i][j]"), None),
        (composite("torch.neg", "y = torch.neg(x)", "-x"), "mapping-example-minimal"),
        (composite("torch.neg", "y = torch.neg(x)", "y = paddle.mutliply(x, x)"), "typo"),
        (
            composite("torch.neg", "x = torch.rand(2)\ntorch.neg(x)", "x = paddle.rand([2])\n-x"),
            "mapping-example-minimal",
        ),
    ],
    ids=lambda value: value if len(value or "") < 40 else "",
)
def test_one_fault_in_an_example_is_one_finding(page, convention):
    assert broken(page) == ([convention] if convention else [])


def test_a_bare_helper_is_not_also_a_missing_example():
    page = (
        mapping_page("torch.neg(input)", "", category="组合替代实现") + "```python\ndef neg(x):\n    return -x\n```\n"
    )
    assert broken(page) == ["mapping-example-format"]


def test_fixes_restore_the_template():
    assert fixed(tan("y = paddle.tan(x)"), "mapping-out-assign") == tan()
    loose = tan().replace("# PyTorch 写法", "# torch 版本").replace("# Paddle 写法", "# paddle")
    assert fixed(loose, "mapping-example-format") == tan()


def test_an_example_of_the_result_belongs_to_the_row_of_the_result():
    rows = [("dim", "axis", "仅参数名不一致。"), ("返回值", "返回值", "个数不同，需要转写。")]
    example = ("指定 dim 后的返回值", "torch.max(x, 1)", "paddle.max(x, 1), paddle.argmax(x, 1)")
    assert broken(mapping_page("torch.max(input, dim)", "paddle.max(x, axis)", rows, [example])) == []


@pytest.mark.parametrize(("paddle_size", "marks"), [("size=2", []), ("shape=[2]", ["seed"])])
def test_a_heading_need_not_name_an_argument_that_passes_unchanged(paddle_size, marks):
    rows = [("size", "size", "类型不同，需要转写。"), ("seed", "-", CONVERT)]
    example = ("seed", "torch.draw(size=2, seed=1)", f"paddle.seed(1)\npaddle.draw({paddle_size})")
    page = mapping_page("torch.draw(size, seed)", "paddle.draw(size)", rows, [example])
    assert marked(page, "mapping-example-format") == marks


def test_a_pytorch_keyword_in_the_paddle_half_is_renamed():
    def page(keyword):
        example = ("", "torch.draw(dim=1)", f"paddle.draw({keyword}=1)")
        return mapping_page("torch.draw(dim)", "paddle.draw(axis)", [("dim", "axis", "仅参数名不一致。")], [example])

    assert fixed(page("dim"), "mapping-example-wrong") == page("axis")
