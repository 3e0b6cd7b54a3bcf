"""The stock phrases that each kind of row has in its remark."""

import re
from collections.abc import Iterator

from validator.checks.mapping.default_values import Defaults, compare_values
from validator.checks.mapping.derivation import Derivation, Remark, at, derive, listed
from validator.checks.mapping.vocabulary import MISMATCHES, Difference
from validator.checks.registry import Cue, Edit, Parameters, Problem, check, excerpt
from validator.document import Document
from validator.language import Text
from validator.pages.comparison import Shape
from validator.pages.signature import Parameter
from validator.patterns import regex

_STATED_DEFAULT = regex(r"(torch|paddle)的?默认值?[为是](-?[0-9][-0-9.e]*|true|false)(?![/*^a-z])")
_ANY_VALUE = regex(r"""[0-9'"]|true|false|none|无默认|没有""")
# What happens when an argument is left out is a difference too, though only one side be told.
_COMPARES = regex("torch|paddle|两者|二者|不同|不一|差异|区别|(?:未|不|没有)(?:指定|设置)")
_SIDE_DEFAULT = regex(r"(?:torch|paddle)[中的]?(?:参数)?无?默认值?[为是,。]")


def _is_variadic_mismatch(one: Derivation, remark: Remark) -> bool:
    pair = one.comparison.parameters(remark.entry)
    return bool(pair and pair[0].stars == "*" and not pair[1].stars)


def _differs(one: Derivation, remark: Remark) -> bool:
    """Whether the page itself shows that a pair is not used alike."""
    return (
        remark.tells_difference
        or remark.is_opposite
        or remark.entry.torch[0] in one.singled_out
        or _is_variadic_mismatch(one, remark)
    )


@check("mapping-remark-name-only")
def remark_name_only(document: Document, parameters: Parameters) -> Iterator[Problem | Cue]:
    page = derive(document)
    stock = parameters["phrase"]
    renamed, only = (page.words.phrases("remark-name-only", key) for key in ("accepted_phrases", "exclusive_phrases"))
    for one in page.overloads:
        may_hide_mismatch = page.means & MISMATCHES and not _places_its_mismatch(one)
        for remark in one.remarks:
            entry = remark.entry
            if entry.is_misnamed or entry.shape not in (Shape.PAIRED, Shape.TORCH_ONLY, Shape.PADDLE_ONLY):
                continue
            if not renamed.search(remark.said):
                if _is_mere_rename(one, remark, parameters):
                    ours, theirs = listed(entry.torch), listed(entry.paddle)
                    message = Text(
                        f"{ours} 对应 {theirs}，备注却没有说差异：若只是名字不同，请以「{stock}。」结尾；"
                        "否则请写明还有什么不同。",
                        f"{ours} is paired with {theirs}, but the remark states no difference: end it with "
                        f'"{stock}。" if only the name differs, or else say what more does.',
                    )
                    if may_hide_mismatch:
                        yield Cue(remark.cell.start, message, 0.4)
                    else:
                        yield at(remark.cell, message, remark.append(stock), minor=True)
            elif entry.torch == entry.paddle:
                message = Text(
                    f"两边都叫 {remark.name}，参数名是一致的：请删去备注里的「{stock}」。",
                    f'Both sides call it {remark.name}: take "{stock}" out of the remark.',
                )
                yield at(remark.cell, message)
            elif entry.shape is not Shape.PAIRED:
                message = Text(
                    f"{remark.name} 只有一方才有，谈不上「{stock}」：请补上对应的参数，或删去这句话。",
                    f'Only one side has {remark.name}, so "{stock}" cannot hold: name its counterpart, or drop that.',
                )
                yield at(remark.cell, message)
            elif remark.has_verdict and only.search(remark.said):
                message = Text(
                    f"{remark.name} 涉及转写，就不只是参数名不同：请删去「{stock}」，写明真正的差异。",
                    f'If {remark.name} needs converting, more than its name differs: take out "{stock}" and state '
                    "the real difference.",
                )
                yield at(remark.cell, message, minor=True)
            elif not only.search(remark.said) and _is_mere_rename(one, remark, parameters):
                message = Text(
                    f"如果 {remark.name} 只是名字不同，请用固定的说法「{stock}」。",
                    f'If only the name of {remark.name} differs, say so in the stock words, "{stock}".',
                )
                yield Problem(remark.cell.start, remark.cell.end, message, minor=True, habit="reworded")


def _places_its_mismatch(one: Derivation) -> bool:
    """Whether the page says where the usage or type differs. If not, any renamed pair may be the place."""
    return Difference.RETURN in one.claims or any(
        remark.has_verdict or (remark.entry.shape is Shape.PAIRED and _differs(one, remark)) for remark in one.remarks
    )


def _is_mere_rename(one: Derivation, remark: Remark, parameters: Parameters) -> bool:
    entry = remark.entry
    return (
        len(entry.torch) == len(entry.paddle) == 1
        and entry.torch != entry.paddle
        and entry.paddle[0] not in parameters["never_mere_renames"]
        and remark.defaults is not Defaults.DIFFERENT
        and not remark.has_verdict
        # A remark that names a framework is describing some other difference.
        and not ("torch" in remark.said or "paddle" in remark.said or "默认值不" in remark.said)
        and not _differs(one, remark)
    )


@check("mapping-remark-paddle-only")
def remark_paddle_only(document: Document, parameters: Parameters) -> Iterator[Problem]:
    page = derive(document)
    absent, keep, setting = (
        page.words.phrases("remark-paddle-only", key) for key in ("absent_phrases", "keep_phrases", "setting_phrases")
    )
    for one in page.overloads:
        for remark in one.shaped(Shape.PADDLE_ONLY):
            if remark.entry.is_misnamed:
                continue
            name, said = remark.name, remark.said
            declared = one.comparison.paddle.by_name.get(remark.entry.paddle[0])
            is_required = bool(declared and declared.default is None and not declared.stars)
            advice = parameters["set" if is_required else "keep"]
            stock = f"{parameters['absent']}，{advice}"
            if is_required and keep.search(said):
                message = Text(
                    f"按签名，{name} 没有默认值，无法「保持默认」：请写「{advice}」。",
                    f'By the signature {name} has no default to keep: write "{advice}".',
                )
                yield at(remark.cell, message)
            elif "torch保持默认" in said:
                message = Text(
                    f"{name} 只有 Paddle 才有，要保持默认的是 Paddle：请写「{stock}」。",
                    f'Only Paddle has {name}, so the default to keep is Paddle\'s: write "{stock}".',
                )
                yield at(remark.cell, message)
            elif not (keep.search(said) or setting.search(said) or remark.has_verdict):
                message = Text(
                    f"{name} 只有 Paddle 才有，备注要说明怎么设置：「{stock}」，或写明要设成的值。",
                    f'Only Paddle has {name}, so say how to set it: "{stock}", or give the value to set.',
                )
                ending = advice if absent.search(said) else stock
                yield at(remark.cell, message, *([] if is_required else [remark.append(ending)]))
            elif not absent.search(said) and not re.search("torch(?!无|没有)", said):
                message = Text(
                    f"{name} 只有 Paddle 才有：备注请先写「{parameters['absent']}」，再说明怎么设置。",
                    f'Only Paddle has {name}: say "{parameters["absent"]}" before how to set it.',
                )
                yield at(remark.cell, message, minor=True)


@check("mapping-remark-convert")
def remark_convert(document: Document, parameters: Parameters) -> Iterator[Problem]:
    page = derive(document)
    absent, deprecated, stock_verdict, droppable, former = (
        page.words.phrases("remark-convert", key)
        for key in ("absent_phrases", "deprecated_phrases", "accepted_verdicts", "droppable_phrases", "former_verdicts")
    )
    convert, impossible, drop = parameters["convert"], parameters["impossible"], parameters["drop"]
    options = Text(f"「{convert}」「{impossible}」或「{drop}」", f'"{convert}", "{impossible}" or "{drop}"')
    is_composite = Difference.COMPOSITE in page.means
    for one in page.overloads:
        for remark in one.remarks:
            entry, said = remark.entry, remark.said
            has_ruling = remark.has_verdict or droppable.search(said)
            if document.surroundings.edition and former.search(said):
                message = Text(f"这是旧的写法：请写「{convert}」。", f'This is the former wording: write "{convert}".')
                yield at(remark.cell, message, minor=True)
            elif is_composite and not one.overload.paddle and entry.shape is Shape.TORCH_ONLY:
                continue  # With no one Paddle API to compare with, a dash does not mean that Paddle lacks it.
            elif entry.shape is Shape.TORCH_ONLY and not has_ruling:
                # mapping-inplace gives that row its one right ending.
                if entry.torch != ["inplace"]:
                    message = Text(
                        f"{remark.name} 只有 PyTorch 才有：备注请写「{parameters['absent']}」，再接{options.zh}。",
                        f'Only PyTorch has {remark.name}: say "{parameters["absent"]}" and then {options.en}.',
                    )
                    yield at(remark.cell, message, minor=is_composite)
            elif entry.shape is Shape.TORCH_ONLY and not (
                (absent.search(said) or deprecated.search(said)) and stock_verdict.search(said)
            ):
                message = Text(
                    f"{remark.name} 的备注请用固定的说法：先写「{parameters['absent']}」，再接{options.zh}。",
                    f'Use the stock wording for {remark.name}: "{parameters["absent"]}" and then {options.en}.',
                )
                yield at(remark.cell, message, minor=True)
            elif not is_composite and lacks_ruling(one, remark):
                how = Text("在两边不一致", "differs between the two")
                if remark.is_opposite:
                    how = Text("的取值在两边含义相反", "has the reverse meaning in Paddle")
                message = Text(
                    f"{remark.name} {how.zh}：备注请先写明差异，再以「{convert}」或「{impossible}」结尾。",
                    f'{remark.name} {how.en}: state the difference, and end with "{convert}" or "{impossible}".',
                )
                yield at(remark.cell, message, remark.append(convert))
            elif entry.shape is Shape.PAIRED and remark.has_verdict and _states_no_difference(remark):
                message = Text(
                    f"{remark.name} 的备注只有结论：请先写明两边的用法或类型有什么不同。",
                    f"The remark on {remark.name} gives only a verdict: first say how the usage or the type differs.",
                )
                yield at(remark.cell, message, minor=True)


def _states_no_difference(remark: Remark) -> bool:
    return not (remark.tells_difference or _COMPARES.search(remark.said) or remark.entry.is_misnamed)


def lacks_ruling(one: Derivation, remark: Remark) -> bool:
    """Whether a pair or the result differs, and its remark does not say what to do about that."""
    if remark.has_verdict or one.words.phrases("remark-convert", "droppable_phrases").search(remark.said):
        return False
    if one.words.phrases("remark-convert", "no_verdict").search(remark.said):
        return False
    if remark.entry.shape is Shape.RETURN:
        return "torch" in remark.said or remark.tells_difference
    if remark.entry.shape is not Shape.PAIRED or not _differs(one, remark):
        return False
    # A differing default is settled by saying what to set.
    return not ("默认" in remark.said and one.words.phrases("default-value", "setting_phrases").search(remark.said))


@check("mapping-default-value")
def default_value(document: Document, parameters: Parameters) -> Iterator[Problem | Cue]:
    for one in derive(document).overloads:
        for remark in one.shaped(Shape.PAIRED):
            if remark.defaults in (Defaults.SAME, Defaults.UNUSED) and "默认" not in remark.said:
                continue
            if (pair := one.comparison.parameters(remark.entry)) and not remark.entry.is_misnamed:
                yield from _defaults(one, remark, *pair, parameters)


def _defaults(
    one: Derivation, remark: Remark, torch: Parameter, paddle: Parameter, parameters: Parameters
) -> Iterator[Problem | Cue]:
    name, said, cell = remark.name, remark.said, remark.cell
    ours, theirs = (excerpt(side.default or "").replace("- ", "-") for side in (torch, paddle))
    values = f"PyTorch 默认为 `{ours}`，" + (f"Paddle 默认为 `{theirs}`" if theirs else "Paddle 无默认值")
    claims = one.words.phrases("default-value", "difference_phrases").search(said)
    is_settled = remark.has_verdict or one.words.phrases("default-value", "setting_phrases").search(said)
    is_equivalent = any(
        [torch.default, paddle.default] in (pair, [value.replace("'", '"') for value in pair])
        for pair in parameters["equivalent"].get(torch.name, ())
    )
    is_harmless = remark.defaults is Defaults.SAME or is_equivalent
    keeps = one.words.phrases("remark-paddle-only", "keep_phrases").search(said)
    if claims and remark.defaults is Defaults.SAME and ours:
        message = Text(
            f"按签名，{name} 在两边都默认为 {ours}，备注却说默认值不同：请删去这个说法，或改正签名。",
            f"Both signatures default {name} to {ours}, yet the remark calls the defaults different: take that out, "
            "or correct the signature.",
        )
        yield at(cell, message)
    elif claims and (is_harmless or (keeps and not is_settled)):
        message = Text(
            f"不传 {name} 时两边的行为一样，就不算默认值不一致：请删去这个说法；若确实不同，请写明 Paddle 应设置的值。",
            f"If both behave alike when {name} is left out, the defaults do not differ: take that claim out, or else "
            "say what Paddle must be set to.",
        )
        yield at(cell, message)
    elif misquoted := _misquoted(said, torch, paddle):
        yield at(cell, misquoted, minor=True)
    elif claims and remark.defaults is Defaults.DIFFERENT and is_settled and not _is_concrete(remark, ours):
        message = Text(
            f"{name} 的备注没有写出默认值：请写明「{values}」。",
            f'The remark on {name} does not give the defaults: add "{values}".',
        )
        yield at(cell, message, minor=True)
    elif is_harmless or is_settled or keeps or remark.defaults is Defaults.UNUSED or _differs(one, remark):
        return
    elif remark.real_default:
        real = excerpt(remark.real_default)
        message = Text(
            f"按本页的签名，{name} 的默认值不一致，而 Paddle 目前默认为 {real}：请改正签名；"
            "若签名对本页所写的版本无误，请在备注里写明两边的默认值和 Paddle 应如何设置。",
            f"By this page's signatures the defaults of {name} differ, while Paddle's is now {real}: correct the "
            "signature or, if it is right for the page's release, give both defaults and what to set in the remark.",
        )
        # A signature that gives no default has most likely just left it out.
        yield at(cell, message, minor=True) if theirs else Cue(cell.start, message, 0.6)
    elif len(_SIDE_DEFAULT.findall(said)) > 1:
        ending = parameters["advice"] if claims else f"{parameters['differ']}，{parameters['advice']}"
        message = Text(
            f"{name} 的备注给出了两边的默认值，却没有说 Paddle 应如何设置：请补上「{ending}。」",
            f'The remark on {name} gives both defaults, but not what Paddle must be set to: add "{ending}。"',
        )
        yield at(cell, message, remark.append(ending), minor=not theirs or remark.defaults is Defaults.UNSURE)
    elif remark.defaults is Defaults.DIFFERENT or claims or _SIDE_DEFAULT.search(said):
        stock = f"{parameters['differ']}，{values}，{parameters['advice']}"
        message = Text(
            f"{name} 的默认值不一致，备注要写明两边的默认值和 Paddle 应如何设置：「{stock}。」",
            f'The defaults of {name} differ, so give both and say what Paddle must be set to: "{stock}。"',
        )
        edits: list[Edit] = [] if "默认" in said or "仅" in said else [remark.append(stock)]
        yield at(cell, message, *edits, minor=not theirs or remark.defaults is Defaults.UNSURE)
    elif torch.default == "None" and theirs:
        message = Text(
            f"{name} 在 PyTorch 默认为 None，在 Paddle 默认为 {theirs}：请确认不传时效果相同，否则要在备注里说明。",
            f"{name} defaults to None in PyTorch and to {theirs} in Paddle: make sure that they act alike, or say in "
            "the remark that they differ.",
        )
        yield Cue(cell.start, message, 0.35)


def _is_concrete(remark: Remark, default: str) -> bool:
    return remark.has_verdict or bool(_ANY_VALUE.search(remark.said)) or default.strip("'\"").lower() in remark.said


def _misquoted(said: str, torch: Parameter, paddle: Parameter) -> Text | None:
    for side, value in _STATED_DEFAULT.findall(said):
        framework, declared = ("PyTorch", torch.default) if side == "torch" else ("Paddle", paddle.default)
        if declared and compare_values(value.rstrip("."), declared) is Defaults.DIFFERENT:
            name, value, declared = excerpt(torch.name), excerpt(value), excerpt(declared)
            return Text(
                f"备注说 {name} 在 {framework} 默认为 {value}，签名里却是 {declared}：请核对后改正。",
                f"The remark gives {value} as {framework}'s default for {name}, but the signature has {declared}: "
                "correct whichever is wrong.",
            )
    return None
