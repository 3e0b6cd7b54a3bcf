import pytest

from tests.validator.drafts import fixed
from tests.validator.rfc.rfcs import PATH, SIGNATURE, broken, code, marked, rfc
from validator.catalogue import shipped_rulebook
from validator.engine import validate

FILL = {"title": "paddle.ring_fill", "naming": "`paddle.ring_fill(x, value, name=None)`"}
POOL = "paddle.nn.functional.soft_max_pool2d"
LOOP = code("def stretch(x, axis=0, name=None):\n    for i in range(batch):\n        out[i] = paddle.tile(x[i], 2)")
REGISTRATION = code('REGISTER_OP("Stretch")\n  .Input("x: T")\n  .Output("y: T")\n  .Attr("T: type");')


def named(signature, **fields):
    return {"title": signature.partition("(")[0], "naming": f"`{signature}`", **fields}


def described(line):
    return {"naming": f"{SIGNATURE}\n\n{line}"}


FAULTS = [
    ("header-api-name", {"cell": "paddle.squeeze"}, "paddle.squeeze"),
    ("header-api-name", {"cell": "paddle.linalg.stretch"}, "paddle.linalg.stretch"),
    ("header-api-name", {"title": "stretch"}, "stretch"),
    ("no-template-leftovers", {"date": "2022-03-01"}, "2022-03-01"),
    ("no-foreign-leftovers", {"goals": "增加 API `paddle.polar`，把轴拉长。"}, "paddle.polar"),
    ("internal-consistency", described("- dim (int) - 轴。"), "dim"),
    ("internal-consistency", described("- axis (int) - 轴，默认值为 `1`。"), "axis"),
    ("internal-consistency", {"tests": "检查参数 `input` 的类型。"}, "input"),
    ("internal-consistency", {"implementation": code("def stretch(x, times, name=None): ...")}, "stretch"),
    ("internal-consistency", {"tests": "dim 参数取负数。"}, "dim"),
    ("internal-consistency", described("- x: 输入。\n- dim: 轴。"), "dim"),
    ("internal-consistency", described("- keepdim (bool, 可选) - 是否保留该轴。"), "keepdim"),
    ("header-api-name", {"cell": "Paddle.stretch"}, "Paddle.stretch"),
    ("no-template-leftovers", {"survey": "调研的范围包括不限于 NumPy"}, "调研的范围包括不限于 NumPy"),
    ("no-foreign-leftovers", {"goals": "飞桨将支持 kthvalue API。"}, "kthvalue"),
    ("no-foreign-leftovers", {"tests": "测试 `paddle.kthvalue` 的结果。"}, "paddle.kthvalue"),
    ("param-naming", {"naming": "`paddle.stretch(a, b)`"}, "paddle.stretch(a, b"),
    ("name-param", {"naming": "**paddle.stretch**(x)"}, "paddle.stretch**(x"),
    ("param-semantics", described("- axis：int 类型\n\n返回拉伸的结果。"), "axis"),
    ("param-semantics", described("| 参数 | 类型 | 说明 |\n|-|-|-|\n| axis | int | |\n\n返回拉伸的结果。"), "axis"),
    ("param-semantics", described("- axis (int) - 轴。"), "命名与参数设计"),
    ("param-semantics", {"naming": "见[规范](https://example.com/a.html)。"}, "命名与参数设计"),
    ("inplace-variant", described("另有 inplace 版本。"), "把一个轴拉长。"),
    ("tensor-method-scope", described("- x: Tensor 列表。\n\n`Tensor.stretch()`"), "Tensor.stretch"),
    ("survey-depth", {"survey": f"PyTorch 有这个 API：\n\n{code('torch.stretch(input, dim)')}"}, "三、业内方案调研"),
    ("implementation-concrete", {"implementation": "仿照 `paddle.tile` 实现。"}, "API 实现方案"),
    ("implementation-concrete", {"implementation": "1. 在 math.py 实现\n2. 写文档\n3. 写单测"}, "API 实现方案"),
    (
        "param-semantics",
        {"naming": "`paddle.stretch(x, axis)`\n\n- axis (int) - 轴，默认值为 0。返回 Tensor。"},
        "axis",
    ),
    ("param-semantics", {"naming": "`paddle.stretch(x, mode='edge')`"}, "paddle.stretch"),
    ("name-param", {"naming": "`paddle.stretch(x, name)`"}, "name"),
    ("dtype-coverage", {**FILL, "tests": "测试 float32、int64"}, "测试 float32、int64"),
    ("implementation-concrete", {"implementation": "参考 PyTorch，放在 `paddle/optimizer/lr.py`。"}, "API 实现方案"),
    ("implementation-concrete", {"implementation": code("auto y = at::native::stretch(self);")}, "```python"),
    (
        "breaking-change-stated",
        named("paddle.roll(x, axis, shifts)", date="2026-06-01"),
        "paddle.roll(x, axis, shifts",
    ),
    (
        "breaking-change-stated",
        {
            "status": code("def widen(x, times, name=None): ..."),
            "naming": f"- {SIGNATURE}\n- `paddle.widen(x, length)`",
        },
        "paddle.widen(x, length",
    ),
]

SOUND = [
    ("inplace-variant", {**described("另有 inplace 版本。"), "goals": "为 Tensor 添加 `stretch_()` 方法。"}),
    (
        "inplace-variant",
        {**described("另有 inplace 版本。"), "goals": "把轴拉长。\n\n## 相关背景\n\n需要 `paddle.stretch_`。"},
    ),
    ("param-semantics", {"naming": "`paddle.stretch(x, ratio)`\n\n拉伸的比例由调用者给出，可以是任意正的浮点数。"}),
    ("param-semantics", {"naming": "`paddle.stretch(x, stop)`\n\n- end (int) - 输出的终点。"}),
    ("name-param", named("paddle.put_along_axis_(arr, indices, values, axis)")),
    ("test-plan", {"tests": "在 eager 模式下测 CPU、各数据类型和报错。"}),
    ("header-api-name", {"title": "paddle.linalg stretch", "naming": "`paddle.linalg.stretch(x)`"}),
    (
        "no-foreign-leftovers",
        {"goals": "PyTorch 新增了 `torch.tile` API。此前已经新增 `paddle.roll`，并添加 PIR API。"},
    ),
    ("no-foreign-leftovers", {"goals": "支持 `paddle.float16`。"}),
    ("internal-consistency", described("不需要 axis 参数也可以调用。")),
    ("name-param", named("paddle.enable_stretch(flag)")),
    ("name-param", {"naming": "`paddle.stretch(x, axis, name)`\n\n- axis (int, 可选) - 轴。"}),
    ("name-rationale", named("paddle.roll(x, shiftsize, axis=None, name=None)")),
    ("param-semantics", {"naming": "`paddle.stretch(x, weights)`\n\n- weight (Tensor) - 输出的权重。"}),
    ("inplace-variant", described("形状会变，不提供 `stretch_`，没有 inplace 版本。")),
    ("tensor-method-scope", described("- x (list[Tensor]) - 输入。\n\n不提供 `Tensor.stretch`。")),
    ("dtype-coverage", named("paddle.mistake_rate(x, name=None)", tests="测试 float16、float32。")),
    ("dtype-coverage", {**FILL, "tests": "下标是 int32 或 int64。"}),
    ("survey-coverage", {"survey": "PyTorch 有，TF 没有，NumPy 有。"}),
    ("survey-coverage", {"survey": "PyTorch 有，其他框架均没有。"}),
    ("survey-depth", {"survey": "PyTorch 无此 API。NumPy 的用户一般手写循环。"}),
    ("test-plan", {"operator": "新增算子，不需要反向，仅支持 CPU。", "tests": "测静态图、各数据类型和报错。"}),
    ("test-plan", {"date": "2022-05-06", "tests": "测静态图和报错。"}),
    ("matches-implementation", named("paddle.roll(x, steps, name=None)")),
    ("header-api-name", {"title": "paddle.Tensor.stretch", "cell": "paddle.[Tensor.]stretch"}),
    ("header-api-name", {"title": "paddle.distribution.Stretch", "naming": "paddle.distribution.stretch.Stretch(a)"}),
    ("no-template-leftovers", {"goals": "<!-- 集中阐述本次升级的作用和意义。 -->"}),
    ("no-template-leftovers", {"comparison": "下面对第三部分调研的方案进行对比评价。"}),
    ("no-foreign-leftovers", {"goals": "增加 API `paddle.strech`。"}),
    ("no-foreign-leftovers", {"tests": "用 `paddle.rand` 造数据，与 `np.repeat` 比较。"}),
    ("internal-consistency", {"tests": "与 PyTorch 的 `dim` 含义相同。"}),
    ("internal-consistency", {"comparison": "因此不需要新增算子。"}),
    ("internal-consistency", {"naming": "`paddle.stretch(x, p=2.0)`\n\n- p (float) - 次数，默认值为 2。"}),
    ("param-naming", named("paddle.stretch(input, x, y, name=None)")),
    ("param-naming", named("paddle.scatter_add(input, dim, index, src)")),
    ("param-naming", named("paddle.stretch(input, dim)", date="2025-08-01", goals="为兼容 PyTorch 而新增。")),
    ("param-naming", named("paddle.stretch(x, source, end, name=None)")),
    ("name-param", named("paddle.is_stretched(x)")),
    ("name-param", named("paddle.stretch(x, name=None, *, out=None)")),
    ("name-param", named("paddle.hub.stretch(url)")),
    ("param-semantics", described("- axis (int|list)\n  - 整数表示一个轴\n\n返回拉伸的结果。")),
    ("inplace-variant", named("paddle.nn.functional.stretch(x, inplace=False, name=None)")),
    ("tensor-method-scope", described("`Tensor.stretch(axis)`\n\n- x (Tensor|list[Tensor]) - 输入。")),
    ("dtype-coverage", {**FILL, "tests": "由于 set_value 的限制，只支持 float32、int64。"}),
    ("dtype-coverage", {**FILL, "tests": "覆盖 FP32、FP64 等各种类型。"}),
    ("survey-depth", {"survey": "PyTorch 和 TensorFlow 都没有这个功能。"}),
    ("survey-coverage", named(f"{POOL}(x, name=None)", survey="PyTorch 和 TensorFlow 都有。")),
    ("sibling-consistency", {"title": POOL, "naming": f"`{POOL}(x, kernel_size)`\n\n不使用 data_format，没有必要。"}),
    ("name-rationale", named("paddle.roll(x, shifts, random_u, name=None, *, seed=0)")),
    ("breaking-change-stated", {"status": code("def stretch(tensor, times): ...")}),
    ("breaking-change-stated", named("paddle.roll(x, axis, shifts, name=None)")),
    ("matches-implementation", named("paddle.roll(x, shifts, name=None)")),
    ("matches-implementation", {"title": "paddle.Tensor.set_", "naming": code("def set_(x, source=None): ...")}),
]


@pytest.mark.parametrize(("convention", "fields", "place"), FAULTS)
def test_a_fault_is_marked_where_it_is(convention, fields, place):
    assert marked(rfc(**fields), convention) == [place]


@pytest.mark.parametrize(("convention", "fields"), SOUND)
def test_what_only_looks_like_a_fault_passes(convention, fields):
    assert marked(rfc(**fields), convention) == []


def test_one_wrong_name_is_one_finding_however_many_variants_repeat_it():
    text = rfc("- `paddle.stretch(x, dim, name=None)`\n- `paddle.stretch_(x, dim, name=None)`\n- `Tensor.stretch(dim)`")
    assert len(marked(text, "param-naming")) == 1
    assert "matches-implementation" not in broken(rfc(**named("paddle.roll(input, shifts, dims, name=None)")))


def test_the_offered_fixes_give_paddles_signature():
    text = rfc("`paddle.stretch(input, dim=0)`", cell="新增API名称")
    for convention in ("rfc-header-api-name", "rfc-param-naming", "rfc-name-param"):
        text = fixed(text, convention, PATH)
    assert text == rfc()


def test_a_comparison_inside_the_survey_is_not_missing():
    assert marked(rfc().replace("# 四、对比分析", "### 对比分析"), "template-sections") == []


def test_the_sample_date_may_be_the_real_one():
    assert marked(rfc(date="2022-03-01"), "no-template-leftovers", PATH.replace("20240506", "20220225")) == []


def test_an_unclosed_fence_is_one_finding_and_not_a_missing_chapter_each():
    assert marked(rfc(survey="```python\nimport torch"), "template-sections") == ["# 四、对比分析"]


@pytest.mark.parametrize(
    ("convention", "fields"),
    [
        ("rfc-compose-first", {"operator": "无需新的算子", "implementation": LOOP}),
        ("rfc-survey-depth", {"survey": f"## TensorFlow\n\nTensorFlow 有这个 API，输入不限。\n\n{REGISTRATION}"}),
        ("rfc-survey-depth", {"survey": f"PyTorch 的实现：\n\n{code('return a.tile(2)')}"}),
        ("rfc-implementation-concrete", {"operator": "仿照 tile 的 kernel"}),
        ("rfc-dtype-coverage", {"tests": "测试 float32 和 float64。"}),
        ("rfc-dtype-coverage", {**FILL, "tests": "bool、float16、float32、float64、int32、int64"}),
        ("rfc-matches-implementation", named("paddle.roll(x, steps, name=None)")),
        ("rfc-name-rationale", named("paddle.roll(x, steps, axis, name=None)", comparison="steps 即 shifts。")),
        ("rfc-breaking-change-stated", {"goals": "同时修改现有的 `paddle.tile`。"}),
        (
            "rfc-internal-consistency",
            {"comparison": "因此 stretch 通过 `tile` 实现。", "implementation": "本次 stretch 通过 `expand` 实现。"},
        ),
        (
            "rfc-sibling-consistency",
            named("paddle.even_split(x, num_or_sections, axis=0, name=None)", status="已有 `paddle.split`。"),
        ),
        ("rfc-compose-first", {"operator": "新增 stretch 算子。"}),
        ("rfc-compose-first", {"operator": "为了性能新增 kernel，用 Eigen 编写。"}),
        ("rfc-breaking-change-stated", {"title": "paddle.stretch 增强"}),
        ("rfc-tensor-method-scope", {"naming": "- `paddle.stretch(*inputs, name=None)`\n- `Tensor.stretch()`"}),
    ],
)
def test_what_needs_judgement_is_a_reminder_only_on_a_cue(convention, fields):
    def reminded(text):
        return {reminder.convention for reminder in validate(PATH, text, shipped_rulebook()).reminders}

    assert convention in reminded(rfc(**fields)) - reminded(rfc())


@pytest.mark.parametrize(("heading", "count"), [("### 反向算子", 0), ("### 其他", 1)])
def test_operators_may_be_designed_under_headings_of_their_own(heading, count):
    text = rfc(implementation=f"{heading}\n\n逐元素计算。").replace("## 底层 OP 设计\n\n", "")
    assert len(marked(text, "template-sections")) == count
