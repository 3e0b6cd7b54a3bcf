"""What a remark should leave out, and whether its verdict is the right one. Text decides only the plain cases."""

from collections.abc import Iterator

from validator.checks.mapping.category import label_problem
from validator.checks.mapping.derivation import Derivation, Remark, at, derive
from validator.checks.mapping.vocabulary import Difference
from validator.checks.registry import Cue, Parameters, Problem, check
from validator.document import Document
from validator.language import Text
from validator.pages.comparison import Shape
from validator.patterns import regex

_DTYPE = regex(r"(?:float|int|complex)[0-9]{1,3}")
# A type in brackets before a dash, or a role of reStructuredText.
_REFERENCE_MARKUP = regex(r"^\([^()]{1,80}\)[-–]|:(?:ref|attr|math|code):")
_DEFAULT_GIVEN = regex(r"默认(?:值|为|是|选|取|使用)|若未指定|如果未指定")
_SEVERAL_FORMS = regex("可变参数?,?(?:也|或)|(?:或者?|也可以[是为]|也支持)可变参")
_CONDITION = regex("对于|时|情况|若|如果")
# More data types than this are a list copied from the reference.
_MAX_DTYPES = 1


@check("mapping-remark-wording")
def remark_wording(document: Document, parameters: Parameters) -> Iterator[Problem]:
    for one in derive(document).overloads:
        for remark in one.shaped(Shape.PAIRED):
            if message := _needless(one, remark, parameters):
                yield at(remark.cell, message)
            elif remark.has_verdict and _SEVERAL_FORMS.search(remark.said) and not _CONDITION.search(remark.said):
                message = Text(
                    f"{remark.name} 有多种用法：如果只有其中一种需要转写，请写明是哪一种。",
                    f"{remark.name} can be passed in several ways: if only one needs converting, say which.",
                )
                yield at(remark.cell, message)


def _needless(one: Derivation, remark: Remark, parameters: Parameters) -> Text | None:
    said, entry = remark.said, remark.entry
    if not said and entry.torch == entry.paddle:
        return Text(
            f"{remark.name} 的备注是空的：请用一句话说明它的含义。", f"Say in a few words what {remark.name} is."
        )
    if one.words.phrases("remark-wording", "torch_lacks_phrases").search(said):
        return Text(
            f"{remark.name} 的备注在讲 PyTorch 做不到的事：只需写 PyTorch 的用法里有哪些是 Paddle 做不到的。",
            f"The remark on {remark.name} reports what PyTorch lacks: say only what Paddle cannot do for PyTorch code.",
        )
    # What follows applies to a remark that compares nothing.
    if remark.has_verdict or remark.tells_difference or "torch" in said or "默认值不" in said:
        return None
    if one.words.phrases("remark-wording", "paddle_gains_phrases").search(said):
        return Text(
            f"{remark.name} 的备注在讲 Paddle 多出的用法：Paddle 能覆盖 PyTorch 的用法就算一致，不必写出。",
            f"The remark on {remark.name} says what else Paddle accepts: leave that out, as it is no difference.",
        )
    pair = one.comparison.parameters(entry)
    if pair and pair[0].default is None and not pair[0].stars and _DEFAULT_GIVEN.search(said):
        return Text(
            f"按签名，{remark.name} 在 PyTorch 中必须传入，默认值用不上：请从 PyTorch 的角度写，删去关于默认值的说明。",
            f"By its signature PyTorch requires {remark.name}, so no default comes into play: write from PyTorch's "
            "side, and leave the default out.",
        )
    is_pasted = "paddle." in said or _REFERENCE_MARKUP.search(said)
    if is_pasted or len(said) > parameters["longest"] or len(_DTYPE.findall(said)) > _MAX_DTYPES:
        return Text(
            f"{remark.name} 的备注像是照搬了 API 文档，却没有讲差异：请用一句与框架无关的短话说明它的含义。",
            f"The remark on {remark.name} reads like the API reference and states no difference: say what it is in "
            "one short sentence that fits both frameworks.",
        )
    return None


@check("mapping-convertibility")
def convertibility(document: Document, parameters: Parameters) -> Iterator[Problem | Cue]:
    page = derive(document)
    if Difference.MISSING in page.means:
        message = Text(
            "「功能缺失」只用于必须新增 Paddle API 的情形，而且不写映射文档：请先在 Paddle 源码里找对应的 API，"
            "或尝试组合实现；确实没有，就删除本页，只在映射表中标注。",
            "功能缺失 is only for what needs a new Paddle API, and gets no page: look for a counterpart in Paddle's "
            "source, or compose one; if neither works, remove this page and mark the API in the index.",
        )
        yield label_problem(page, message)
    impossible = page.words.phrases("convertibility", "impossible_phrases")
    droppable = page.words.phrases("remark-convert", "droppable_phrases")
    for one in page.overloads:
        for remark in one.shaped(Shape.TORCH_ONLY):
            name, is_dropped = remark.entry.torch[0], droppable.search(remark.said)
            if name in parameters["harmless_arguments"] and remark.has_verdict and not is_dropped:
                drop = page.words.of("remark-convert")["drop"]
                message = Text(
                    f"{name} 不改变计算结果，不必转写：请写「{drop}」。",
                    f'{name} cannot change the result, so it needs no conversion: write "{drop}".',
                )
                yield at(remark.cell, message, minor=True)
            elif (
                name in parameters["recipes"]
                and (is_dropped or impossible.search(remark.said))
                and "若" not in remark.said
            ):
                recipe = parameters["recipes"][name]
                message = Text(
                    f"{name} 会影响结果，而且可以用 {recipe} 转写：请标注「需要转写」并给出示例。",
                    f"{name} affects the result, and {recipe} converts it: mark it 需要转写 and give an example.",
                )
                yield at(remark.cell, message, minor=True)
            elif impossible.search(remark.said):
                message = Text(
                    f"{remark.name} 标为「暂无转写方式」：请确认组合几个 Paddle API 也做不到；"
                    "若它不影响结果，应标为「可直接删除」。",
                    f"{remark.name} is marked 暂无转写方式: make sure that no combination of Paddle calls will do, and "
                    "mark it 可直接删除 if it cannot change the result.",
                )
                yield Cue(remark.cell.start, message, 0.15)
