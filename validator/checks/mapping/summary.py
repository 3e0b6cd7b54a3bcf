"""The one sentence after the signatures."""

import re
from collections.abc import Iterator

from validator.checks.mapping.derivation import WORD, Derivation, DerivedPage, at, derive, listed
from validator.checks.mapping.vocabulary import MISMATCHES, Difference
from validator.checks.registry import Edit, Parameters, Problem, check, excerpt
from validator.document import Document
from validator.language import Text
from validator.markup.passage import Passage
from validator.patterns import regex

_MARKS = regex(r"[\W_]+")
# These deny every later difference.
_EXCLUSIVE = (Difference.NO_ARGUMENTS, Difference.SAME_ARGUMENTS, Difference.NAMES)
# A word or two beside the stock phrases is a variant; more is something else being said.
_SLACK = 4


@check("mapping-summary")
def summary(document: Document, parameters: Parameters) -> Iterator[Problem]:
    page = derive(document)
    for one in page.overloads:
        expected = _expected(page, one)
        if expected is None or expected.name.lower() not in parameters["sentences"]:
            continue
        names = one.certain.get(expected) or one.certain.get(Difference.TYPE) or ["…"]
        stock = parameters["sentences"][expected.name.lower()].replace("{}", listed(names))
        if one.summary:
            yield from _judge(page, one, expected, stock)
        elif one.overload.rows or one.overload.examples:
            side = one.overload.paddle or one.overload.torch
            if side and side.signature:
                message = Text(
                    f"签名之后缺少一句话总结：请加上「{stock}」",
                    f'The signatures are not followed by a one-sentence summary: add "{stock}"',
                )
                end = max([side.signature.end, *(last.end for last in side.signature.parameters or ())])
                start = max(document.text.rfind("\n", 0, end) + 1, side.signature.start)
                yield Problem(start, document.end_of_line(end), message, minor=True)


def _expected(page: DerivedPage, one: Derivation) -> Difference | None:
    """The difference that this overload's summary should state."""
    if len(page.overloads) > 1 and one.is_declared_missing:
        return None
    if page.is_free:
        # No stock sentence fits a composite that is built around one Paddle API.
        return None if Difference.COMPOSITE in page.means and one.overload.paddle else max(page.means)
    if page.correction is not None:
        return page.correction
    if len(page.meant) == 1 and (len(page.overloads) == 1 or page.means <= one.possible):
        return page.meant[0].means
    if not one.is_decidable:
        # An attribute has no arguments, and its signature no brackets.
        sides = (one.overload.torch, one.overload.paddle)
        is_attribute = all(side and side.signature and side.signature.parameters is None for side in sides)
        return Difference.NO_ARGUMENTS if is_attribute and not (one.overload.rows or page.meant) else None
    if not page.meant and Difference.TORCH_MORE in one.certain:
        return Difference.TORCH_MORE
    return max(one.possible & page.means & (one.claims | one.certain.keys()), default=one.difference)


def _judge(page: DerivedPage, one: Derivation, expected: Difference, stock: str) -> Iterator[Problem]:
    phrases = page.words.summary_phrases
    stating = (pair for pair in one.summary if any(found in page.words.claims for found in phrases.findall(pair[1])))
    passage, said = next(stating, one.summary[0])
    rewrite = [] if "…" in stock else [Edit(passage.start, passage.end, stock)]
    if page.correction is not None and one.claims & page.means:
        return  # It follows a wrong label, whose finding covers the summary too.
    if false := page.words.claim_spellings.get(_false_claim(one, expected, said)):
        message = Text(
            f"总结句里的「{false}」与签名和参数表不符：请写「{stock}」",
            f'The summary says "{false}", which the signatures and the table do not bear out: write "{stock}"',
        )
        yield at(passage, message, *rewrite)
    elif not _states(one, expected, said):
        message = Text(
            f"总结句没有按模板说明本页属于哪一类差异：若分类有误，请先改正分类；否则请写「{stock}」",
            "The summary does not state the kind of difference as the template does: correct the category if that is "
            f'what is wrong, or else write "{stock}"',
        )
        if page.correction is not None:
            message = Text(
                f"本页的分类有误，总结句也没有说明正确的那一类差异：改正分类后，请写「{stock}」",
                "The category is wrong, and the summary does not state the right kind of difference either: "
                f'with the category corrected, write "{stock}"',
            )
        yield at(passage, message, *rewrite, minor=True)
    elif hedge := page.words.phrases("summary", "hedges").search(said):
        message = Text(
            f"总结句里的「{hedge[0]}」太含糊：请写「{stock}」",
            f'"{hedge[0]}" is too vague for a summary: write "{stock}"',
        )
        yield at(passage, message, *rewrite, minor=True)
    elif extra := _digression(one, expected, passage, said):
        message = Text(
            f"总结只用一句套话，不介绍 API 的功能，其他差异写进备注：请写「{stock}」",
            f"The summary is one stock sentence, with no account of the API; other differences go in the remarks: "
            f'write "{stock}"',
        )
        yield at(extra, message, *(rewrite if extra is passage else []), minor=True)
    elif expected in _EXCLUSIVE and "功能" not in said and "如下" not in said:
        message = Text(
            f"总结句请用完整的固定句式：请写「{stock}」",
            f'Give the stock sentence in full: write "{stock}"',
        )
        yield at(passage, message, *rewrite, minor=True)


def _false_claim(one: Derivation, expected: Difference, said: str) -> str:
    if not one.is_decidable or expected is Difference.INVOCATION or expected >= Difference.COMPOSITE:
        return ""
    for phrase in dict.fromkeys(one.words.summary_phrases.findall(said)):
        claim = one.words.claims.get(phrase)
        if claim in _EXCLUSIVE:
            denies_more = claim is not Difference.NAMES or phrase.startswith("仅")
            if denies_more and claim < min(expected, one.difference) and expected not in one.claims:
                return str(phrase)
        is_checkable = claim in (Difference.NAMES, Difference.PADDLE_MORE, Difference.DEFAULTS, Difference.TORCH_MORE)
        if is_checkable and claim not in one.possible:
            return str(phrase)
        is_of_inputs = claim in (Difference.USAGE, Difference.TYPE) and "返回" not in said and "调用" not in said
        if is_of_inputs and expected < Difference.TORCH_MORE and not one.possible & MISMATCHES:
            return str(phrase)
    return ""


def _states(one: Derivation, expected: Difference, said: str) -> bool:
    if expected in MISMATCHES:
        return bool(one.claims & MISMATCHES or (one.summary and _arguments_in(one, one.summary[0][0].text)))
    if expected is Difference.INVOCATION:
        return bool(one.claims & {expected, Difference.NO_ARGUMENTS})
    if expected is Difference.SAME_ARGUMENTS and not one.claims:
        return "参数用法一致" in said
    return expected in one.claims


def _digression(one: Derivation, expected: Difference, passage: Passage, said: str) -> Passage | None:
    # These name what differs in their own words.
    if expected in MISMATCHES or one.claims & MISMATCHES:
        return passage if one.words.phrases("summary", "account_phrases").search(said) else None
    if one.summary[0][0] is not passage:
        return one.summary[0][0]
    rest = _MARKS.sub("", one.words.summary_phrases.sub("", said))
    return passage if len(rest) > _SLACK else None


def _arguments_in(one: Derivation, text: str) -> list[re.Match[str]]:
    torch, paddle = one.comparison.torch, one.comparison.paddle
    return [word for word in WORD.finditer(text) if word[0] in torch.by_name or word[0] in paddle.by_name]


@check("mapping-inline-code")
def inline_code(document: Document, parameters: Parameters) -> Iterator[Problem]:
    for one in derive(document).overloads:
        # A composite's prose is about the computation, where `input` or `tensor` is an ordinary word.
        for passage, _ in one.summary[:1] if one.overload.paddle else ():
            own_names = {side.api.rpartition(".")[2] for side in (one.comparison.torch, one.comparison.paddle)}
            words = [
                word
                for word in _arguments_in(one, passage.prose)
                if word[0] not in own_names and word[0] not in parameters["ordinary_words"]
            ]
            if words:
                names = excerpt(", ".join(dict.fromkeys(word[0] for word in words)))
                message = Text(
                    f"总结句里的参数名 {names} 请用反引号括起来。",
                    f"Put backticks round the argument names in the summary: {names}.",
                )
                edits = [
                    Edit(passage.start + word.start(), passage.start + word.end(), f"`{word[0]}`") for word in words
                ]
                yield Problem(edits[0].start, edits[0].end, message, tuple(edits))
