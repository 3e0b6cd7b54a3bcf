"""The category in a page's title: an official label, the right one, and in the right folder."""

from collections.abc import Iterator

from validator.checks.mapping.derivation import DerivedPage, derive, listed
from validator.checks.mapping.vocabulary import MISMATCHES, Difference, squeezed
from validator.checks.registry import Cue, Edit, Parameters, Problem, check, excerpt
from validator.document import Document
from validator.language import Text
from validator.pages.comparison import Shape

_EVIDENCE = {
    Difference.NO_ARGUMENTS: Text("两者都没有需要对比的参数", "neither API has an argument to compare"),
    Difference.SAME_ARGUMENTS: Text("两者的参数（{}）完全一致", "the arguments ({}) are the same"),
    Difference.NAMES: Text("{} 的参数名不一致", "Paddle has other names for {}"),
    Difference.PADDLE_MORE: Text("{} 只有 Paddle 才有", "only Paddle has {}"),
    Difference.DEFAULTS: Text("{} 的默认值不一致", "the defaults of {} differ"),
    Difference.TORCH_MORE: Text("{} 只有 PyTorch 才有", "only PyTorch has {}"),
    Difference.USAGE: Text("{} 的用法不一致", "the usage of {} differs"),
    Difference.TYPE: Text("{} 的类型不一致", "the type of {} differs"),
    Difference.RETURN: Text("返回值不一致", "the returned values differ"),
    Difference.COMPOSITE: Text("Paddle 没有对应的 API，需要组合实现", "Paddle has no such API and it is composed"),
}


def label_problem(page: DerivedPage, message: Text, label: str = "", minor: bool = False) -> Problem:
    """A finding on the title's label, with an edit where `label` is the one to write."""
    assert page.page.title
    title = page.page.title.passage
    offset = title.text.find(page.page.category)
    if offset < 0:
        return Problem(title.start, title.end, message, minor=minor)
    start, end = title.start + offset, title.start + offset + len(page.page.category)
    return Problem(start, end, message, (Edit(start, end, label),) if label else (), minor=minor)


def _either(labels: list[str]) -> Text:
    return Text("或".join(f"「{label}」" for label in labels), " or ".join(f'"{label}"' for label in labels))


@check("mapping-category-name")
def category_name(document: Document, parameters: Parameters) -> Iterator[Problem]:
    page = derive(document)
    label, editions = page.page.category, page.words.editions
    official = editions.get(page.edition or "") or page.words.categories.values()
    if not label or any(label == one.label for one in official):
        return
    if len(page.meant) > 1 and page.correction is not None:
        return  # The label is too general to be respelt, and mapping-category names the one to use.
    written = excerpt(label)
    meant = [name for one in page.meant for name in page.labels_for(one.means)]
    if page.meant and squeezed(label) in page.words.categories and page.meant[0].label not in meant:
        # Only the signatures can say what an older edition calls such a page.
        is_newer = page.meant[0].means > Difference.SAME_ARGUMENTS
        options = _either([one.label for one in official if one.has_page] if is_newer else meant)
        message = Text(
            f"{page.edition} 版的分类里没有「{written}」：请改用{options.zh}。",
            f'The {page.edition} edition has no category "{written}": use {options.en}.',
        )
        yield label_problem(page, message)
        return
    shown = {difference for one in page.overloads for difference in one.certain} & page.means
    meant = page.labels_for(max(shown)) if shown else meant or [one.label for one in official if one.has_page]
    options = _either(meant)
    message = Text(
        f"「{written}」不是规范里的分类名称，规范的写法是{options.zh}。",
        f'"{written}" is not one of the official categories; the official label is {options.en}.',
    )
    # Where the category is wrong as well, that finding gives the label to write.
    is_right = page.correction is None
    yield label_problem(page, message, meant[0] if len(meant) == 1 and is_right else "", minor=not is_right)


@check("mapping-category")
def category(document: Document, parameters: Parameters) -> Iterator[Problem | Cue]:
    page = derive(document)
    right = page.correction
    if right is None:
        yield from _method_with_out(page)
        yield from _composite_of_one(page)
        return
    names = list(dict.fromkeys(name for one in page.overloads for name in one.certain.get(right, ())))
    labels = page.labels_for(right)
    options, evidence, written = _either(labels), _EVIDENCE[right], excerpt(page.page.category)
    zh, en = evidence.zh.format(listed(names)), evidence.en.format(listed(names))
    if len(page.meant) > 1 and right is Difference.TORCH_MORE:
        zh, en = f"{zh}，而「{written}」已不是规范里的分类", f'{en}, and "{written}" is no longer a category'
    elif right < min(page.means):
        zh, en = f"{zh}，看不出「{written}」所说的差异", f'{en}, and nothing shows what "{written}" claims'
        if Difference.PADDLE_MORE in page.means:
            zh, en = f"{zh}（name 和调用方法的对象不算）", f"{en} (name and a method's receiver do not count)"
    message = Text(
        f"按签名和参数表，{zh}：分类应为{options.zh}，总结句也要与之相符。",
        f"By the signatures and the table, {en}: the category is {options.en}, and the summary must agree.",
    )
    yield label_problem(page, message, labels[0] if len(labels) == 1 else "", minor=_is_often_let_pass(page, right))


def _is_often_let_pass(page: DerivedPage, right: Difference) -> bool:
    if right is Difference.DEFAULTS or page.means <= MISMATCHES:
        return len(page.meant) == 1
    droppable = page.words.phrases("remark-convert", "droppable_phrases")
    extras = [remark for one in page.overloads for remark in one.shaped(Shape.TORCH_ONLY)]
    return right is Difference.TORCH_MORE and bool(extras) and all(droppable.search(one.said) for one in extras)


def _method_with_out(page: DerivedPage) -> Iterator[Problem]:
    """A signature copied from the free function brings an `out` with it, and the category follows."""
    first = page.overloads[0]
    if (
        page.means == {Difference.TORCH_MORE}
        and len(page.overloads) == 1
        and first.comparison.torch.api.startswith("torch.Tensor.")
        and first.certain.get(Difference.TORCH_MORE) == ["out"]
    ):
        options = _either(page.labels_for(max(first.certain.keys() - {Difference.TORCH_MORE})))
        message = Text(
            f"Tensor 的方法没有 out 参数，去掉它之后 PyTorch 并没有多出参数：分类应为{options.zh}。",
            f"A Tensor method has no out, and without it PyTorch has no extra argument: the category is {options.en}.",
        )
        yield label_problem(page, message, minor=True)


def _composite_of_one(page: DerivedPage) -> Iterator[Cue]:
    overload = page.overloads[0].overload
    if page.page.title and Difference.COMPOSITE in page.means and overload.paddle and overload.rows:
        api = excerpt(overload.paddle.name)
        message = Text(
            f"本页已经与 {api} 逐个对比参数：如果它一个 API 就能对应，请按参数的差异分类，而不是组合实现。",
            f"The page compares arguments with {api}: if that one API will do, file it by how the arguments differ, "
            "not as a composite.",
        )
        yield Cue(page.page.title.start, message, 0.3)


@check("mapping-folder")
def folder(document: Document, parameters: Parameters) -> Iterator[Problem]:
    page = derive(document)
    if len(page.meant) != 1 or page.correction is not None:
        return
    (category,) = page.meant
    # A missing API raises a further question, which mapping-convertibility asks.
    if not category.has_page and category.means is not Difference.MISSING:
        message = Text(
            f"「{category.label}」类的 API 不写映射文档：请删除本页，只在映射表中标注。",
            f'An API of the category "{category.label}" gets no page: remove this one, and mark it in the index.',
        )
        yield label_problem(page, message)
    here = page.path.parent
    is_filed = here.name in page.words.folders or here.parent.name in parameters["roots"]
    rows = page.words.editions.get(page.edition or "", ())
    home = next((one.folder for one in rows if one.label == category.label), "")
    if is_filed and home and home != here.name:
        message = Text(
            f"「{category.label}」类的文档应放在 {home}/ 下，而本页在 {excerpt(here.name)}/：请移动文件。",
            f'A page of the category "{category.label}" belongs in {home}/, not {excerpt(here.name)}/: move the file.',
        )
        yield label_problem(page, message)
