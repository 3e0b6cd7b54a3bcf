"""The signatures that an RFC proposes."""

import re
from collections.abc import Iterator
from dataclasses import replace

from validator.checks.registry import Cue, Edit, Parameters, Problem, check
from validator.checks.rfc.reading import (
    affirmed,
    at,
    chinese_length,
    clauses,
    design_heading,
    listed,
    released,
    says,
    sentences,
    words,
)
from validator.document import Document
from validator.language import Text
from validator.pages.rfc import RfcPage, key
from validator.pages.rfc_interfaces import Interface
from validator.pages.rfc_outline import Chapter, Part
from validator.patterns import regex

_CALL = regex(r"(?<=\w)[`*]* ?\([^()]*\)")
_DEFAULT = regex(r"默认值?\s*[为是：:]|默认\s*`?(?:None|True|False|[0-9])|[Dd]efault(?:s to|:| is)")
_SEQUENCE = regex(r"\s*(?:list|tuple|sequence)[^|]*(?:\|\s*(?:list|tuple|sequence)[^|]*)*", re.IGNORECASE)
_LIST_IN_WORDS = regex(r"[^或，。]{0,12}(?:Tensor|张量) ?(?:组成的|的)?(?:列表|序列)(?!或)")
_ONLY_TYPE = regex(r"(?:tensor|int|float|bool|str|list|tuple|类型|[或为|/,，、。` ])*+", re.IGNORECASE)
_RETURNS = regex(r"返回|输出|结果|得到|产生|生成|return|->|→|\bout(?:put)?\b")
_INPLACE = regex(r"(?:in-?place|原地|原位) ?的?(?:版本|形式|API|接口)", re.IGNORECASE)
_UNIT_AXIS = regex(r"(?:输出|返回)[^，。]{0,30}[\[(（] ?(?:[A-Za-z_*]{1,20} ?[,，] ?){1,5}1 ?[\])）]")
# In Chinese characters: enough to introduce the signatures, and too few to explain them.
_LONGEST_LEAD_IN = 15


def _follows_pytorch(document: Document, parameters: Parameters) -> bool:
    rfc = document.rfc
    if rfc.written_on and rfc.written_on.year < parameters["compatibility_since"]:
        return False
    opening = (rfc.title.text if rfc.title else "") + rfc.prose(Chapter.OVERVIEW, Part.NAMING)
    return says(opening.replace(" ", ""), parameters["compatibility_phrases"])


@check("rfc-param-naming")
def param_naming(document: Document, parameters: Parameters) -> Iterator[Problem]:
    rfc = document.rfc
    if _follows_pytorch(document, parameters):
        return
    reported: set[str] = set()
    for interface in rfc.interfaces:
        renames = _renames(document, interface, parameters)
        if renames.keys() <= reported:
            continue
        reported |= renames.keys()
        wrong = [one for one in interface.parameters or () if one.name in renames]
        changes = listed(f"{old} → {new}" for old, new in renames.items())
        message = Text(
            f"{interface.name} 的参数名不合飞桨的命名习惯，请连同参数说明一起改：{changes.zh}。",
            f"The parameters of {interface.name} do not have Paddle's names. Rename them here and in their "
            f"descriptions: {changes.en}.",
        )
        named = [one for one in wrong if document.text.startswith(one.name, one.start)]
        edits = tuple(Edit(one.start, one.start + len(one.name), renames[one.name]) for one in named)
        yield Problem(interface.start, interface.close, message, edits)


def _renames(document: Document, interface: Interface, parameters: Parameters) -> dict[str, str]:
    names = interface.parameter_names
    path = (document.rfc.full_path(interface) or interface.path).lower()
    if says(path, parameters["exempt_paths"]):
        return {}
    standard = dict(parameters["names"])
    if says(path, parameters["loss_words"]):
        standard = {old: new for old, new in standard.items() if new not in ("x", "y")} | parameters["loss_names"]
    elif names and names[0] in parameters["first_operand_names"] and not interface.is_method:
        standard[names[0]] = "x"
        if names[:2] in (["a", "b"], ["A", "B"]):
            standard[names[1]] = "y"
    # What Paddle has released under this name was accepted, and can no longer change.
    api = released(document, interface)
    shipped = {argument.name for argument in api.calls[0]} if api else set()
    free = [name for name in names if name not in shipped]
    renames = {name: standard[name] for name in free if name in standard and standard[name] not in names}
    if renames:
        doubtful = parameters["names_if_copied"]
        renames |= {name: doubtful[name] for name in free if name in doubtful and doubtful[name] not in names}
    return renames


@check("rfc-name-param")
def name_param(document: Document, parameters: Parameters) -> Iterator[Problem]:
    reported = set()
    # A signature written without its defaults is one fault, of rfc-param-semantics.
    bare = [one.start for one in _defaults_left_out(document.rfc)]
    for interface in document.rfc.tensor_functions:
        api = released(document, interface)
        if api is None and interface.name.endswith("_"):
            # An in-place variant takes what its plain form does.
            api = released(document, replace(interface, path=interface.path.rstrip("_")))
        exempt = interface.name.startswith(tuple(parameters["exempt_prefixes"]))
        if exempt or key(interface.name) in reported or (api and "name" not in api.parameter_names):
            continue
        if problem := _name_fault(interface):
            reported.add(key(interface.name))
            if not (problem.minor and any(interface.start < start < interface.close for start in bare)):
                yield problem


def _name_fault(interface: Interface) -> Problem | None:
    every = interface.parameters or ()
    name = next((one for one in every if one.name == "name"), None)
    if name is None:
        if any(one.stars == "**" for one in every):
            return None
        message = Text(
            f"{interface.name} 缺少 name 参数：请在普通参数的最后加上 name=None。",
            f"{interface.name} has no name parameter: end its ordinary parameters with name=None.",
        )
        last = [one for one in every if not one.keyword_only][-1:]
        edits = tuple(Edit(one.end, one.end, ", name=None") for one in last)
        return Problem(interface.start, interface.close, message, edits)
    if any(one.start > name.start and not one.keyword_only and not one.stars for one in every):
        message = Text(
            "name 应是最后一个普通参数，请把它移到末尾。", "Move name to the end of the ordinary parameters."
        )
        return Problem(name.start, name.end, message)
    if name.default is None:
        message = Text("name 是可选参数，请写成 name=None。", "name is optional: write name=None.")
        return Problem(name.start, name.end, message, (Edit(name.end, name.end, "=None"),), minor=True)
    return None


@check("rfc-param-semantics")
def param_semantics(document: Document, parameters: Parameters) -> Iterator[Problem | Cue]:
    rfc = document.rfc
    if not rfc.designs_api:
        return
    explained = {one.name for one in rfc.descriptions if not _ONLY_TYPE.fullmatch(one.meaning) or one.continues}
    for one in rfc.descriptions:
        if (one.kinds or one.meaning) and one.name in rfc.parameter_names and one.name not in explained:
            explained.add(one.name)
            message = Text(
                f"{one.name} 只写了类型：请说明它的含义，以及每种取值各表示什么。",
                f"{one.name} has only a type: say what it means, for each kind of value that it accepts.",
            )
            yield Problem(one.start, one.end, message)
    yield from _defaults_left_out(rfc)
    if rfc.has_whole_design and Part.NAMING in rfc.parts:
        yield from _undescribed(rfc, parameters)
    for sentence in sentences(rfc.passages(Part.NAMING)):
        if _UNIT_AXIS.search(sentence.text):
            question = Text(
                "输出的形状里有一维恒为 1，它有用吗？没有就去掉。",
                "The output's shape has an axis that is always 1. Drop it unless it serves a purpose.",
            )
            yield Cue(sentence.start, question, 0.4)


def _defaults_left_out(rfc: RfcPage) -> Iterator[Problem]:
    optional = [
        (one.name, bool(_DEFAULT.search(one.meaning)) or says(one.kinds, ("可选", "optional")))
        for one in rfc.descriptions
    ]
    described = {name for name, is_so in optional if is_so} - {name for name, is_so in optional if not is_so}
    reported = {"name"}
    for interface in rfc.interfaces:
        again = [one for one in rfc.written if one.name == interface.name and one.is_definition]
        defined = {one.name for other in again for one in other.parameters or () if one.default}
        bare = [one for one in interface.parameters or () if one.default is None and not one.stars]
        lacking = [one for one in bare if (one.name in described or one.name in defined) and one.name not in reported]
        if lacking:
            reported |= {one.name for one in lacking}
            names = listed(one.name for one in lacking)
            message = Text(
                f"按参数说明或实现代码，{names.zh} 有默认值，签名里却没有：请在签名中写出。",
                f"The description or the code gives {names.en} a default that this signature lacks: write it here.",
            )
            yield Problem(lacking[0].start, lacking[-1].end, message, minor=True)


def _undescribed(rfc: RfcPage, parameters: Parameters) -> Iterator[Problem | Cue]:
    naming = rfc.parts[Part.NAMING]
    about_signature = (
        one.text for one in sentences(naming.passages) if says(one.text, ("参数", "签名", "接口", "api"))
    )
    if any(says(text, parameters["unchanged_phrases"]) for text in about_signature):
        return
    if not rfc.written:
        if rfc.title and says(rfc.title.text, parameters["tuning_words"]):
            return
        # Sparse APIs are declared in YAML, and an enhancement may leave the signature as it is.
        if (
            not naming.code
            and not re.search(r"[a-z0-9_][`*]* ?[(（]", naming.text)
            and not says(naming.text, parameters["unchanged_phrases"])
        ):
            message = Text(
                "这里没有给出 API 的签名：请写出完整的签名，再逐个说明参数和返回值。",
                "No signature is given: write it in full, then describe each parameter and the return value.",
            )
            yield at(design_heading(rfc, Part.NAMING), message, minor=True)
        return
    design = rfc.chapters[Chapter.DESIGN]
    if any(says(block.text, ("args:", "parameters", "参数")) or not block.text.isascii() for block in naming.code):
        return
    if any("args:" in one.text.lower() for one in design.code):
        return
    if rfc.tensor_functions and rfc.descriptions and not _RETURNS.search(design.text):
        message = Text(
            "说明了参数，却没有说明返回值：请写出它的形状、数据类型和含义。",
            "The parameters are described, but not the return value: give its shape, dtype and meaning.",
        )
        yield at(naming.heading, message, minor=True)
    told = words(_CALL.sub(" ", rfc.prose(Chapter.DESIGN, Part.GOALS))) | {one.name.lower() for one in rfc.descriptions}
    told |= set(parameters["self_explanatory"])
    # A description under a misspelt name is a fault of rfc-internal-consistency.
    told |= {name for one in rfc.descriptions for name in (f"{one.name}s", one.name.removesuffix("s"))}
    may_be_told = _has_free_prose(rfc)
    for interface in rfc.interfaces:
        if silent := [name for name in interface.parameter_names if name.lower() not in told and len(name) > 1]:
            told |= {name.lower() for name in silent}
            names = listed(silent)
            if may_be_told:
                question = Text(
                    f"说明里没有出现 {names.zh}：是漏写了，还是用了与签名不同的叫法？",
                    f"The description never names {names.en}. Left out, or not called as in the signature?",
                )
                yield Cue(interface.start, question, 0.5)
                continue
            message = Text(
                f"参数设计一节没有说明 {names.zh}：请写出可接受的类型、形状、默认值和含义。",
                f"This section does not describe {names.en}: give the accepted kinds, the shape, the default "
                "and the meaning.",
            )
            yield at(interface, message, minor=True)


def _has_free_prose(rfc: RfcPage) -> bool:
    """Whether text beside the items of known parameters could describe one in Chinese, or under another name."""
    items = [one for one in rfc.descriptions if one.name in rfc.parameter_names]
    if len(items) < len(rfc.descriptions):
        return True
    free = chinese_length(rfc.prose(Part.NAMING)) - sum(chinese_length(one.kinds + one.meaning) for one in items)
    return free > _LONGEST_LEAD_IN


@check("rfc-inplace-variant")
def inplace_variant(document: Document, parameters: Parameters) -> Iterator[Problem]:
    rfc = document.rfc
    reported = set()
    for interface in rfc.interfaces:
        path = rfc.full_path(interface) or interface.path
        if interface.is_class or says(path, parameters["exempt_paths"]) or key(path) in reported:
            continue
        for one in interface.parameters or ():
            if one.name in parameters["flags"]:
                reported.add(key(path))
                variant = f"{interface.name.rstrip('_')}_"
                message = Text(
                    f"原地操作不用 {one.name} 参数表示：请删去它，另提供 {variant}。",
                    f"In-place behaviour is not a parameter: remove {one.name}, and offer {variant} instead.",
                )
                yield Problem(one.start, one.end, message)
    goals = rfc.parts.get(Part.GOALS)
    if not (goals and goals.passages and Chapter.DESIGN in rfc.chapters):
        return
    named = affirmed(rfc.passages(Chapter.DESIGN))
    variants = [one.name for one in (*rfc.written, *named) if one.name.endswith("_") and key(one.name) in rfc.subjects]
    said = (one.text for one in clauses(rfc.passages(Part.NAMING)))
    if not variants and any(_INPLACE.search(text) and not says(text, "不无没") for text in said):
        variants = [f"{one.name}_" for one in rfc.tensor_functions[:1]]
    # The paths are often listed just above the goals, and a method of Tensor needs none.
    overview = rfc.chapters[Chapter.OVERVIEW].text.replace("\\", "")
    about_methods = (one.text for one in clauses(goals.passages) if "方法" in one.text and says(one.text, ("tensor",)))
    methods = words(" ".join(about_methods))
    missing = [
        name for name in dict.fromkeys(variants[:200]) if f".{name.lower()}" not in overview and name not in methods
    ]
    # Where the in-place API is all that the RFC designs, the goals can be about nothing else.
    plain = {one.name for one in rfc.written}
    if missing := [name for name in missing if name.rstrip("_") in plain]:
        names = listed(missing)
        message = Text(
            f"设计中有原地版本 {names.zh}，功能目标里却没有它的完整路径：请逐个列出。",
            f"The design has the in-place {names.en}, but the goals lack its full path: list each one.",
        )
        yield at(goals.passages[0], message, minor=True)


@check("rfc-tensor-method-scope")
def tensor_method_scope(document: Document, parameters: Parameters) -> Iterator[Problem | Cue]:
    rfc = document.rfc
    functions = {one.name: one for one in rfc.interfaces if one.parameters and not one.is_method}
    methods = affirmed(rfc.passages(Chapter.OVERVIEW, Chapter.DESIGN))
    offered = {one.name: one for one in reversed([*rfc.written, *methods]) if one.path.endswith(f"Tensor.{one.name}")}
    for name, method in offered.items():
        if name not in functions or not (every := functions[name].parameters):
            continue
        first = every[0]
        described = [one for one in rfc.descriptions if one.name == first.name]
        kinds = [*filter(None, [first.annotation, *(one.kinds for one in described)])]
        is_list = (
            all(map(_SEQUENCE.fullmatch, kinds))
            if kinds
            else any(_LIST_IN_WORDS.match(one.meaning) for one in described)
        )
        if first.stars:
            question = Text(
                f"{name} 接受任意多个 Tensor，作为方法调用时只有一个：请说明为什么需要 Tensor.{name}。",
                f"{name} takes any number of tensors, and a method has only one: say why Tensor.{name} is needed.",
            )
            yield Cue(method.start, question, 0.4)
        elif first.name in parameters["list_names"] or is_list:
            message = Text(
                f"{name} 的第一个参数是一组 Tensor，作为单个 Tensor 的方法没有意义：请去掉 Tensor.{name}。",
                f"The first argument of {name} is a list of tensors, so it makes no sense as a method of one: "
                f"remove Tensor.{name}.",
            )
            yield Problem(method.start, method.end, message)
