"""The template's chapters and header, and what is left over from it or from another RFC."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from itertools import pairwise

from validator.checks.registry import Edit, Parameters, Problem, check, excerpt
from validator.checks.rfc.reading import at, clauses, listed, says, sentences, shown
from validator.document import Document
from validator.language import Text
from validator.pages.rfc import RfcPage, key
from validator.pages.rfc_interfaces import Mention
from validator.pages.rfc_outline import Chapter, Part, subsections
from validator.patterns import regex

_FENCED_CHAPTER = regex(r"#+ *[一二三四五六七八]、")
_ADDED = regex(
    r"(?:新增|增加|添加|扩充|实现|支持|路径为)(?:用于|支持)? ?(?:API)?[ `]*(?P<name>[A-Za-z][A-Za-z0-9_.]{2,60}+)[ `]*"
)
_TESTED = regex(r"(?:测试|验证)[ `]*(paddle\.[\w.]{1,60})", re.ASCII)
_COMPARED = regex(r"\b(paddle|np|numpy|torch|scipy)\.(?:\w{1,30}\.){0,3}(\w+)", re.ASCII)


@check("rfc-template-sections")
def template_sections(document: Document, parameters: Parameters) -> Iterator[Problem]:
    rfc = document.rfc
    if not rfc.designs_api or not rfc.chapters:
        return
    if swallowed := _swallowed_chapter(rfc):
        yield swallowed
        return
    titles = dict(zip(Chapter, parameters["chapters"], strict=False))
    yield from _missing_chapters(document, titles)
    present = [chapter for chapter in rfc.chapters if chapter in titles]
    for earlier, later in pairwise(present):
        if later < earlier:
            second, first = (excerpt(rfc.chapters[one].heading.plain, 24) for one in (later, earlier))
            message = Text(
                f"按模板的顺序，「{second}」应排在「{first}」之前。",
                f'In the order of the template, "{second}" should come before "{first}".',
            )
            yield at(rfc.chapters[later].heading, message, minor=True)
    if rfc.has_whole_design:
        parts = set(rfc.parts)
        # The operators may be designed under headings of their own, inside another part.
        if subsections(rfc.chapters[Chapter.DESIGN], {"operator": ("算子", "kernel")}):
            parts.add(Part.OPERATOR)
        missing = [title for part, title in parameters["design_parts"].items() if Part(part) not in parts]
        if missing:
            names = listed(f"「{title}」" for title in missing)
            message = Text(
                f"设计一章缺少{names.zh}。请补上；不涉及的部分也保留标题，用一句话说明。",
                f"The design chapter lacks {names.en}. Add it; where a part does not apply, say so under its heading.",
            )
            yield at(rfc.chapters[Chapter.DESIGN].heading, message, minor=len(missing) == 1)


def _swallowed_chapter(rfc: RfcPage) -> Problem | None:
    for block in (block for chapter in rfc.chapters.values() for block in chapter.code):
        for start, line in block.lines:
            if _FENCED_CHAPTER.match(line) and not rfc.chapters.keys() >= set(Chapter) - {Chapter.APPENDIX}:
                message = Text(
                    "这个章标题落在代码块里，不会显示为标题：请闭合前面的代码块。",
                    "This chapter heading is inside a code block, so it is no heading: close the block before it.",
                )
                return Problem(start, start + len(line), message)
    return None


def _missing_chapters(document: Document, titles: dict[Chapter, str]) -> Iterator[Problem]:
    rfc = document.rfc
    # A fragment lacks the chapters before it, and a half-typed draft those after it.
    first = Chapter.OVERVIEW if rfc.header else min(rfc.chapters)
    last = max(rfc.chapters)
    if rfc.header and last >= Chapter.TESTS and "rfcs" in document.path.parts:
        last = Chapter.IMPACT
    if not rfc.header and len(rfc.chapters) < 4:
        return
    missing = [chapter for chapter in titles if first <= chapter <= last and chapter not in rfc.chapters]
    # The comparison is often a part of the survey.
    if any(subsections(survey, {"comparison": ("对比",)}) for survey in rfc.sections(Chapter.SURVEY)):
        missing = [chapter for chapter in missing if chapter != Chapter.COMPARISON]
    if missing:
        following = min((chapter for chapter in rfc.chapters if chapter > missing[0]), default=max(rfc.chapters))
        names = listed(f"「{titles[chapter]}」" for chapter in missing)
        message = Text(f"缺少模板中的{names.zh}，请补上。", f"Add what the template has and this lacks: {names.en}.")
        yield at(rfc.chapters[following].heading, message, minor=missing[0] > Chapter.TESTS)


@check("rfc-no-template-leftovers")
def template_leftovers(document: Document, parameters: Parameters) -> Iterator[Problem]:
    rfc = document.rfc
    if not rfc.is_proposal:
        return
    prompts = [prompt.replace(" ", "") for prompt in parameters["prompts"]]
    openings = {prompt[:2] for prompt in prompts}
    for passage in document.passages:
        if not any(opening in passage.prose for opening in openings):
            continue
        start = passage.start
        for line in shown(passage).split("\n"):
            bare = re.sub(r"[ *]", "", line)
            if any(_stands_in(bare, prompt) for prompt in prompts):
                yield _leftover(start + len(line) - len(line.lstrip()), line.strip())
            start += len(line) + 1
    samples = [(rfc.title, parameters["sample_title"])]
    samples += [(rfc.header.get(field), value) for field, value in parameters["sample_cells"].items()]
    named_on = document.path.name[:8]
    for place, value in samples:
        # The sample date may be the real one, unless the file is named after a later day.
        may_be_real = value[:1].isdigit() and named_on.isdigit() and named_on <= value.replace("-", "")
        if place and place.plain == value and not may_be_real:
            yield _leftover(place.start, place.text)


def _stands_in(line: str, prompt: str) -> bool:
    """An author may work a prompt into a sentence, or keep it as the label of the answer."""
    before, found, after = line.partition(prompt)
    return bool(found) and not before[-1:].isalpha() and not after.startswith(("：", ":"))


def _leftover(start: int, text: str) -> Problem:
    quoted = excerpt(text, 24)
    message = Text(
        f"「{quoted}」是模板的提示语或示例值，请删去，或换成本提案自己的内容。",
        f'"{quoted}" is a prompt or a sample value of the template: delete it, or put in your own content.',
    )
    return Problem(start, start + len(text), message)


@check("rfc-header-api-name")
def header_api_name(document: Document, parameters: Parameters) -> Iterator[Problem]:
    rfc = document.rfc
    if not rfc.designs_api:
        return
    cell = rfc.header.get("api")
    if cell and cell.plain.replace(" ", "") in parameters["placeholders"]:
        paths = [rfc.full_path(one) for one in rfc.interfaces if not one.is_method]
        paths = list(filter(None, paths or [one.path for one in rfc.title_names if one.path.startswith("paddle.")]))
        example = paths[0] if paths else "paddle.xxx"
        message = Text(
            f"「API 名称」一格还没有填写，请写上完整路径，如 {example}。",
            f"The API cell is not filled in: give the full path, such as {example}.",
        )
        yield Problem(cell.start, cell.end, message, (Edit(cell.start, cell.end, " / ".join(paths)),) if paths else ())
    partial: list[Problem] = []
    for names in (rfc.cell_names, rfc.title_names):
        if wrong := _wrong_name(rfc, names):
            yield wrong
        elif names and not any(one.path.startswith("paddle.") for one in names):
            partial.append(_partial_path(rfc, names[0]))
    yield from partial[:1]


def _wrong_name(rfc: RfcPage, names: Sequence[Mention]) -> Problem | None:
    for one in names:
        # A package, followed by the names of its new members.
        if any(it.path.startswith(f"{one.path}.") for it in rfc.written):
            continue
        is_known = key(one.path) in rfc.file_subject or any(_related(key(one.path), key(it.path)) for it in rfc.written)
        meant = _other_module(rfc, one) if is_known else _other_api(rfc, one, alone=len(names) == 1)
        if meant is not None:
            message = Text(
                f"这里写的是 {one.path}，而本文设计的是{f' {meant}' if meant else '别的 API'}：请改成一致的完整路径。",
                f"This says {one.path}, but the RFC designs {meant or 'another API'}: give the same full path.",
            )
            return Problem(one.start, one.end, message, (Edit(one.start, one.end, meant),) if "." in meant else ())
    return None


def _other_api(rfc: RfcPage, name: Mention, alone: bool) -> str | None:
    """The API that is designed instead: empty where that is not known, and None where the name may be right."""
    design = rfc.chapters.get(Chapter.DESIGN)
    if design is None or not (alone or "." in name.path):
        return None
    in_design = name.name.lower() in design.text
    agreed = [one for one in rfc.written if key(one.path) in rfc.file_subject or key(one.path) in rfc.announced]
    if agreed and (alone or not in_design):
        return next((one for one in agreed if one.is_class == name.name[0].isupper()), agreed[0]).path
    in_overview = key(name.path) in rfc.prose(Chapter.OVERVIEW).replace("_", "")
    return "" if rfc.file_subject and "." in name.path and not in_design and not in_overview else None


def _other_module(rfc: RfcPage, name: Mention) -> str | None:
    paths = [one.path for one in rfc.written if one.name == name.name and not one.is_method]
    paths = [path for path in paths if path.startswith("paddle.")]
    if not paths or not name.path.startswith("paddle.") or ".Tensor." in name.path:
        return None
    # A class is often written with the module that defines it, under the package that exports it.
    package = name.path.rpartition(".")[0]
    is_inside = "." in package and any(path.startswith(f"{package}.") for path in paths)
    return None if is_inside or name.path.lower() in rfc.chapters[Chapter.DESIGN].text else paths[0]


def _partial_path(rfc: RfcPage, name: Mention) -> Problem:
    if name.path.startswith("Paddle."):
        message = Text("调用路径以小写的 paddle 开头。", "A path begins with paddle in lower case.")
        return Problem(name.start, name.end, message, (Edit(name.start, name.start + 1, "p"),), minor=True)
    known = (one.path for one in (*rfc.cell_names, *rfc.title_names, *rfc.written) if one.name == name.name)
    path = next((path for path in known if path.startswith("paddle.")), "")
    example = path or "paddle.xxx"
    message = Text(
        f"{name.path} 不是完整的调用路径：标题和表头都请写全，如 {example}。",
        f"{name.path} is not the full path: give it in the title and in the header table, as in {example}.",
    )
    return Problem(name.start, name.end, message, (Edit(name.start, name.end, path),) if path else (), minor=True)


def _related(one: str, other: str) -> bool:
    """Whether two keys are of one family, as a class and its function or `i0` and `i0e` are."""
    return one in other or other in one


@check("rfc-no-foreign-leftovers")
def foreign_leftovers(document: Document, parameters: Parameters) -> Iterator[Problem]:
    rfc = document.rfc
    if not rfc.designs_api or not rfc.subjects:
        return
    own = {*rfc.subjects, *rfc.announced, *filter(None, [rfc.file_subject])}
    building = {key(word) for part in rfc.sections(Part.NAMING, Part.OPERATOR) for word in part.words}
    building |= set(parameters["general_words"])

    def is_foreign(name: str) -> bool:
        is_ours = any(_related(key(name), one) for one in own) or get_close_matches(key(name), own, 1, 0.9)
        return key(name) not in building and not is_ours

    paths = [one.path for one in (*rfc.written, *rfc.title_names, *rfc.cell_names) if one.path.startswith("paddle.")]
    module = paths[0].rpartition(".")[0] if paths else "paddle"
    for clause in clauses(rfc.passages(Part.GOALS, Part.MOTIVATION)):
        for match in () if says(clause.text, parameters["not_a_goal_phrases"]) else _ADDED.finditer(clause.text):
            name = match["name"].rstrip(".")
            # A bare word is an API only if the module of the designed one has it.
            path = name if name.startswith("paddle.") else f"{module}.{name}"
            if is_foreign(name) and _has_calls(document, path):
                yield _foreign(rfc, clause.start + match.start("name"), name)
    used = {key(word) for one in rfc.sections(Chapter.OVERVIEW, Chapter.DESIGN) for word in one.words}
    for sentence in sentences(rfc.passages(Chapter.TESTS)):
        # Paddle's API set against its namesake elsewhere is what is under test, and not a tool of the test.
        calls = list(_COMPARED.finditer(sentence.text))
        references = {call[2] for call in calls if call[1] != "paddle"}
        references |= {path.rpartition(".")[2] for path in _TESTED.findall(sentence.text) if _has_calls(document, path)}
        for call in calls:
            if call[1] == "paddle" and call[2] in references and key(call[2]) not in used and is_foreign(call[2]):
                yield _foreign(rfc, sentence.start + call.start(), call[0])
                break


def _has_calls(document: Document, path: str) -> bool:
    """Whether this is a released function or class, and not a module or a dtype."""
    api = document.rulebook.signatures.find(path)
    return bool(api and api.calls)


def _foreign(rfc: RfcPage, start: int, name: str) -> Problem:
    ours = listed(one.name for one in rfc.interfaces or rfc.title_names or rfc.cell_names or rfc.written)
    message = Text(
        f"本文设计的是 {ours.zh}，这里却写着 {name}，像是从别的提案带过来的：请改正，并在全文搜索这个名字。",
        f"The RFC designs {ours.en}, but this speaks of {name}, as if copied from another RFC: correct it, "
        "and search the whole text for that name.",
    )
    return Problem(start, start + len(name), message)
