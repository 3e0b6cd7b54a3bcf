"""Verdicts in words. None holds a line number, so that a finding stays the same one when its example moves."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from equivalence.language import Text
from equivalence.pair import Pair
from equivalence.program import Program
from equivalence.sandbox.reply import printable
from equivalence.verdict import Aspect, Failure, Platform
from equivalence.witnesses import Crux

_LONGEST_INPUTS = 110
_NAMES = {"torch": "PyTorch", "paddle": "Paddle"}
_INPUTS = {
    "plain": Text("普通数值", "ordinary values"),
    "arguments": Text("其他参数值", "other arguments"),
    "float64": Text("float64", "float64"),
    "positive": Text("正数", "positive values"),
    "zeros": Text("零和整数值", "zeros and whole numbers"),
    "ties": Text("相等的元素", "equal elements"),
    "large": Text("较大的数", "large values"),
    "matrix": Text("较大的矩阵", "a larger matrix"),
    "integers": Text("int64", "int64"),
    "complex": Text("复数", "complex values"),
    "nan": Text("NaN", "NaN"),
    "infinite": Text("无穷大", "infinities"),
    "cancelling": Text("相互抵消的数", "values that cancel"),
    "broadcast": Text("需要广播的形状", "shapes that broadcast"),
    "gradient": Text("需要梯度的 Tensor", "tensors that need gradients"),
}
_ASPECTS = {
    Aspect.DTYPE: Text("数据类型", "dtype"),
    Aspect.DEVICE: Text("所在设备", "device"),
    Aspect.REQUIRES_GRAD: Text("求导设置", "whether it needs a gradient"),
    Aspect.GRADIENT: Text("梯度", "gradient"),
    Aspect.DISTRIBUTION: Text("分布", "distribution"),
    Aspect.VALUE: Text("数值", "value"),
    Aspect.SHAPE: Text("形状", "shape"),
}

NO_CODE = Text("有一边没有代码，无法比较。", "One half has no code, so there is nothing to compare.")
OUT_OF_REACH = Text(
    "示例涉及多进程、多卡、其他硬件、网络、编译器或线程设置，沙箱里无法验证。",
    "The example is about several processes or cards, other hardware, the network, a compiler or thread settings, "
    "which the sandbox cannot try.",
)
GENERATOR_STATE = Text(
    "示例涉及随机数生成器的内部状态，两个框架的状态无法比较。",
    "The example is about a random generator's state, which cannot be compared across frameworks.",
)
SKETCH = Text(
    "示例只是片段：含有省略号，或者是函数体的一部分。",
    "The example is a sketch: it has an ellipsis, or is part of a function's body.",
)
FAR_FETCHED = Text(
    "只有给输入换成不太像作者本意的类型，示例才能运行；在这样的输入上结果不同，说明不了问题。",
    "The example ran only on inputs of types that the author can hardly have meant, so their differing shows nothing.",
)
BOTH_ASSERT = Text(
    "两种写法都因断言不成立而结束，这可能正是示例的本意。",
    "Both halves end on a failed assertion, which may be the example's point.",
)
UNMATCHED_WEIGHTS = Text(
    "两边的层以不同的方式存放权重，无法给它们相同的权重，所以没有比较。",
    "The two layers lay out their weights differently, so they could not be given the same ones and were not compared.",
)
TOO_DEAR_TO_SAMPLE = Text(
    "结果是随机的，而每次运行的开销太大，无法多次采样；形状和数据类型一致。",
    "The result is random, and too costly to draw often enough. Shape and dtype agree.",
)


def equivalent(
    program: Program,
    labels: Sequence[str],
    covered: Collection[Aspect],
    refused: Sequence[str],
    ran_on: Mapping[str, Platform],
) -> Text:
    aspects = _listed(_ASPECTS[one] for one in reversed(Aspect) if one in (*covered, Aspect.SHAPE, Aspect.DTYPE))
    if program.inputs:
        tried, count = _listed(_INPUTS[label] for label in _INPUTS if label in labels), len(labels)
        zh = f"在 {count} 组输入（{tried.zh}）上，两种写法的{aspects.zh}一致。"
        en = f"The halves agree in {aspects.en} on {count} set{'s' * (count != 1)} of inputs ({tried.en})."
    else:
        zh = f"在示例自带的数据上，两种写法的{aspects.zh}一致。"
        en = f"The halves agree in {aspects.en} on the example's own data."
    if program.call:
        zh, en = (
            f"{zh}两边的层都调用过，权重（如果有）相同。",
            f"{en} The layers were called, with any weights made the same.",
        )
    if program.aliases:
        names = ", ".join(f"{alias} = {name}" for alias, name in program.aliases.items())
        zh, en = (
            f"{zh}两边的变量名不同，按 {names} 对应。",
            f"{en} They name their inputs differently; it took {names}.",
        )
    if refused:
        first = refused[0].rstrip(".")
        first = first if len(first) <= 160 else f"{first[:159]}…"
        zh += f"另有 {len(refused)} 组其他形状、类型或参数的输入只适用于 PyTorch 写法（Paddle：{first}）。"
        en += (
            f" {len(refused)} more, of other shapes, dtypes or arguments, suit only the PyTorch half (Paddle: {first})."
        )
    places = _listed(
        Text(f"{half} {one.version}（{one.card or 'CPU'}）", f"{half} {one.version} ({one.card or 'CPU'})")
        for half, one in ran_on.items()
    )
    return Text(f"{zh}运行环境：{places.zh}。", f"{en} Run with {places.en}.")


def different(label: str, aspect: Aspect, inputs: Mapping[str, str], crux: Crux) -> Text:
    name = Text(f" {crux.subject} ", crux.subject) if crux.subject else Text("结果", "the result")
    if aspect is Aspect.MUTATION:
        zh, en = f"只有一种写法改动了{name.zh.rstrip()}", f"only one half changes {name.en}"
    elif aspect is Aspect.GRADIENT:
        zh, en = f"两种写法的梯度{name.zh}不同", f"the gradient {name.en} differs"
    else:
        zh, en = f"两种写法的{name.zh}{_ASPECTS[aspect].zh}不同", f"{name.en} differs in {_ASPECTS[aspect].en}"
    when, place = _when(label, inputs), Text(f"{crux.place} 处，", f"at {crux.place}, ") if crux.place else Text("", "")
    return Text(
        f"{when.zh}{zh}：{place.zh}PyTorch 为 {crux.torch}，Paddle 为 {crux.paddle}。",
        f"{when.en}, {en}: {place.en}PyTorch gives {crux.torch} and Paddle {crux.paddle}.",
    )


def with_sound_ranks(reason: Text, rank: int, sound: Sequence[int]) -> Text:
    ranks = _listed(Text(str(one), str(one)) for one in sound)
    return Text(
        f"{reason.zh}这是 {rank} 维输入的结果；{ranks.zh} 维的输入没有差异。",
        f"{reason.en} That is for an input of rank {rank}; those of rank {ranks.en} agree.",
    )


def raises(label: str, inputs: Mapping[str, str], error: str) -> Text:
    when = _when(label, inputs)
    return Text(
        f"{when.zh}PyTorch 写法能运行，Paddle 写法报错：{error}",
        f"{when.en}, the PyTorch half runs and the Paddle half raises {error}",
    )


def _when(label: str, inputs: Mapping[str, str]) -> Text:
    if not inputs or label not in _INPUTS:
        return Text("运行后，", "When run")
    spelt = ", ".join(f"{name} = {value}" for name, value in inputs.items())
    if len(spelt) <= _LONGEST_INPUTS and label != "gradient":
        return Text(f"当 {spelt} 时，", f"With {spelt}")
    return Text(f"输入为{_spaced(_INPUTS[label].zh)}时，", f"On {_INPUTS[label].en}")


def _spaced(words: str) -> str:
    return " " * words[0].isascii() + words + " " * words[-1].isascii()


def broken(pair: Pair, failures: Sequence[Failure], ran_on: Mapping[str, Platform]) -> Text:
    zh, en = [], []
    for failure in failures:
        lines = pair.code(failure.half).split("\n")
        line = printable(lines[min(failure.line, len(lines)) - 1])
        line = line if len(line) <= 80 else f"{line[:79]}…"
        # A page may be written for a later release.
        version = ran_on[failure.half].version.partition("+")[0] if failure.half in ran_on else ""
        on = Text(f"在 {version} 版上", f" on {version}") if version else Text("", "")
        zh.append(f"{_NAMES[failure.half]} 写法{on.zh}无法运行，「{line}」报错：{failure.error}")
        en.append(f"The {_NAMES[failure.half]} half cannot run{on.en}: “{line}” raises {failure.error.rstrip('.')}.")
    return Text("；".join(zh), " ".join(en))


def stopped(half: str, detail: Text) -> Text:
    return Text(f"{_NAMES[half]} 写法没有运行完：{detail.zh}", f"The {_NAMES[half]} half did not finish. {detail.en}")


def too_large(half: str, characters: int, nesting: int) -> Text:
    return Text(
        f"{_NAMES[half]} 写法超过了上限（{characters:,} 个字符，{nesting} 层嵌套），没有运行。",
        f"The {_NAMES[half]} half is over the limit of {characters:,} characters or {nesting} levels, and was not run.",
    )


def unshared(names: Sequence[str]) -> Text:
    listed = ", ".join(names)
    return Text(
        f"Paddle 写法用到的 {listed} 只在 PyTorch 写法里定义，两边没有相同的输入。",
        f"The Paddle half uses {listed}, which only the PyTorch half defines, so the halves have no common input.",
    )


def guessed(names: Sequence[str]) -> Text:
    listed = ", ".join(names)
    return Text(
        f"只有 Paddle 写法用到 {listed}，无从得知它的值；用猜测的值得到了不同的结果。",
        f"Only the Paddle half uses {listed}. Its value had to be guessed, and with the guess the results differ.",
    )


def nothing_compared(names: Sequence[str]) -> Text:
    if not names:
        return Text("两种写法都能运行，但没有留下可比较的值。", "Both halves run, but leave no value to compare.")
    return Text(
        f"两种写法都能运行，但 {names[0]} 不是可以比较的值。",
        f"Both halves run, but {names[0]} is not a value that can be compared.",
    )


def needs_gpu(half: str) -> Text:
    return Text(
        f"{_NAMES[half]} 写法需要 GPU 或锁页内存，而它是在 CPU 上运行的。",
        f"The {_NAMES[half]} half is about a GPU or pinned memory, and it ran on a CPU.",
    )


def out_of_memory(half: str, error: str) -> Text:
    return Text(f"{_NAMES[half]} 写法耗尽了内存或显存：{error}", f"The {_NAMES[half]} half ran out of memory: {error}")


def lacks_something(half: str, error: str) -> Text:
    return Text(
        f"{_NAMES[half]} 写法需要示例和沙箱都没有提供的东西：{error}",
        f"The {_NAMES[half]} half needs something that neither the example nor the sandbox provides: {error}",
    )


def no_inputs(error: str) -> Text:
    return Text(
        f"没有找到 PyTorch 写法能接受的输入。这未必是示例的问题。第一次尝试得到：{error}",
        f"No inputs were found that the PyTorch half accepts, which need not be its fault. The first try gave {error}",
    )


def paddle_refused(error: str) -> Text:
    return Text(
        f"Paddle 写法在试过的输入上都失败了，但这些输入未必是作者的本意：{error}",
        f"The Paddle half failed on all the inputs tried, which may not be what the author meant: {error}",
    )


def _listed(items: Iterable[Text]) -> Text:
    *rest, last = list(items) or [Text("", "")]
    en = f"{', '.join(one.en for one in rest)} and {last.en}" if rest else last.en
    return Text("、".join(one.zh for one in (*rest, last)), en)
