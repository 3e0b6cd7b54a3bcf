"""What the editor's script asks for, and the same by the plain form: fixes, files, examples and kinds."""

import re
from html import unescape
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from hatchling.builders.wheel import WheelBuilder
from hypothesis import given
from hypothesis import strategies as st

from conventions.models import Convention
from drafts.models import Draft
from frontend import fixes, saved_as, starters
from frontend.draft_in_hand import DraftInHand
from tests.conventions.fixtures import COMMA_CONVENTION, COMMA_DRAFT, EXAMPLES, MARKUP
from tests.drafts.fixtures import fired, results_of, run_checks
from tests.frontend.test_check_page import text_box
from tests.server.processes import run
from validator import fixing
from validator.checks import is_checked
from validator.reading import MAX_BYTES
from validator.report import Fix, Region

pytestmark = pytest.mark.usefixtures("catalogue")
FINDINGS, FIX_ALL, READ = "/check/findings/", "/check/fix/", "/check/read/"
API_PAGE = (EXAMPLES / "api-page.rst").read_text(encoding="utf-8")
MENDED = COMMA_DRAFT.replace(",", "，")


@pytest.fixture
def visitor(browsing_as):
    return browsing_as("visitor")


def found(page):
    return re.findall(r'data-convention="(.*?)"', page)


def values(page, name):
    return [unescape(one) for one in re.findall(rf'name="{name}" value="(.*?)"', page, re.DOTALL)]


def test_a_live_check_writes_nothing_and_its_queries_do_not_grow(visitor):
    counts = []
    for text in (COMMA_DRAFT, COMMA_DRAFT, API_PAGE):
        with CaptureQueriesContext(connection) as queries:
            answer = visitor.post(FINDINGS, {"content": text, "counted": ""}).json()
        assert [query for query in queries if re.match("INSERT|UPDATE|DELETE", query["sql"])] == []
        counts.append(len(queries))
    assert counts[2] <= counts[1]
    assert (answer["mode"], answer["detected"], answer["fileName"]) == ("rst", "Detected: API page", "draft.rst")
    assert found(answer["html"]) == found(visitor.post("/check/", {"content": API_PAGE}).text)
    assert answer["html"].count("data-comment=") >= len(found(answer["html"])) > 10


def test_a_draft_counts_once_however_often_it_is_checked(visitor):
    counted = ""
    for text in (COMMA_DRAFT, COMMA_DRAFT + "\n好。", MENDED, COMMA_DRAFT, COMMA_DRAFT + "\n先读,再写。"):
        counted = visitor.post(FINDINGS, {"content": text, "counted": counted}).json()["counted"]
    visitor.post(FINDINGS, {"content": COMMA_DRAFT})
    visitor.post(FIX_ALL, {"content": COMMA_DRAFT})
    visitor.post("/check/", {"content": COMMA_DRAFT, "fix-all": ""})
    visitor.get("/check/", {"example": COMMA_CONVENTION})
    assert fired() == {COMMA_CONVENTION: 2}


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        ({"content": "a" * (MAX_BYTES + 1)}, "2 MB"),
        ({"content": "a\0"}, "NUL"),
        ({"path": "a" * 1001}, "File name"),
        ({"kind": "poem"}, "Kind of document"),
        ({"repository": "no slash"}, "Repository"),
        ({"saved_as": "rot13 lf"}, "valid"),
    ],
    ids=lambda one: one if isinstance(one, str) else "",
)
def test_a_refusal_names_its_cause(visitor, sent, cause):
    for url in (FINDINGS, FIX_ALL):
        assert cause in visitor.post(url, {"content": COMMA_DRAFT, **sent}).json()["error"]
    assert cause in visitor.post("/check/", {"content": COMMA_DRAFT, **sent}).text


def test_the_script_is_held_to_the_same_guards_as_the_form(visitor, settings):
    urls = (FINDINGS, FIX_ALL, READ)
    assert "error" in visitor.post(FINDINGS, {"content": COMMA_DRAFT, "counted": "a:-1,"}).json()
    assert {visitor.get(url).status_code for url in urls} == {405}
    assert {Client(enforce_csrf_checks=True).post(url).status_code for url in urls} == {403}
    settings.REQUIRE_SIGN_IN = True
    assert {visitor.post(url).status_code for url in urls} == {302}


def test_markup_stays_text_in_a_card_its_fix_and_its_undoing(visitor):
    sent = {"content": f'`">{MARKUP}` 请先安装,再运行 `{MARKUP}`。', "path": f'">{MARKUP}'}
    live = visitor.post(FINDINGS, sent).json()["html"]
    assert 'class="fix"' in live
    for page in (live, visitor.post("/check/", {**sent, "fix-all": ""}).text):
        assert "&lt;script&gt;" in page
        assert not re.search('<script(?! src="/static/)|<img', page)


def test_fix_all_gives_what_the_command_line_gives(visitor, tmp_path):
    (tmp_path / "precedent.toml").touch()
    (file := tmp_path / "page.rst").write_text(API_PAGE, encoding="utf-8")
    run(tmp_path, "check", str(file), "--fix")
    sent, expected = {"content": API_PAGE, "path": "page.rst"}, file.read_text(encoding="utf-8")
    assert visitor.post(FIX_ALL, sent).json()["content"] == expected != API_PAGE
    page = visitor.post("/check/", {**sent, "fix-all": ""}).text
    assert (text_box(page), 'name="fix-all"' in page, "Unsafe" in page) == (expected, False, True)


def test_fixes_that_do_not_settle_change_nothing(visitor, monkeypatch):
    monkeypatch.setattr(fixing, "_MAX_PASSES", 1)
    assert "do not settle" in visitor.post(FIX_ALL, {"content": COMMA_DRAFT}).json()["error"]
    page = visitor.post("/check/", {"content": COMMA_DRAFT, "fix-all": ""}).text
    assert ("do not settle" in page, text_box(page)) == (True, COMMA_DRAFT)


def test_one_fix_and_its_undoing_apply_only_to_the_text_that_they_were_made_for(visitor):
    draft = "😀先读,再写。\n\n" + COMMA_DRAFT
    fix = values(visitor.post("/check/", {"content": draft}).text, "fix")[0]
    page = visitor.post("/check/", {"content": draft.replace("\n", "\r\n"), "fix": fix}).text
    assert text_box(page) == draft.replace(",", "，", 1)
    undo = values(page, "undo")[0].replace("\n", "\r\n")
    assert text_box(visitor.post("/check/", {"content": text_box(page), "undo": undo}).text) == draft
    for button in ({"fix": fix}, {"undo": undo}, {"fix": ""}):
        refused = visitor.post("/check/", {"content": draft + "好。", **button}).text
        assert ('alert">The text has changed' in refused, text_box(refused)) == (True, draft + "好。")


def test_an_unsafe_fix_says_so_and_can_be_taken(visitor):
    card = visitor.post("/check/", {"content": API_PAGE}).text.split('class="card finding"')[1]
    assert (found(card), "Unsafe" in card) == (["api-label"], True)
    page = visitor.post("/check/", {"content": API_PAGE, "fix": values(card, "fix")[0]}).text
    assert "api-label" not in found(page) != []


def test_a_fix_is_previewed_briefly():
    edits = [(Region(1, 11, 2, 2), "x" * 200), *[(Region(3, 1, 3, 1), "y")] * 4]
    offer = fixes.offer(Fix(True, tuple(edits)), ["0123456789ab", "cd"], "")
    assert offer.changes[:2] == [("…23456789", "ab↵c", "x" * 160 + "…", "d"), ("", "", "y", "")]
    assert offer.more == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_a_file_comes_back_as_it_was_saved(visitor, encoding):
    data = COMMA_DRAFT.replace("\n", "\r\n").encode(encoding)
    fields = visitor.post(READ, {"file": SimpleUploadedFile("指南.md", data)}).json()
    assert (fields["path"], fields["content"]) == ("指南.md", COMMA_DRAFT)
    assert values(visitor.post("/check/", {"file": SimpleUploadedFile("a", data)}).text, "saved_as") == [
        fields["saved_as"]
    ]
    download = visitor.post("/check/", {**fields, "content": MENDED, "download": ""})
    assert download.content == MENDED.replace("\n", "\r\n").encode(encoding)
    assert download["Content-Disposition"] == "attachment; filename*=utf-8''%E6%8C%87%E5%8D%97.md"


@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")),
    st.sampled_from(["utf-8 lf", "utf-8 cr bom", "utf-16-le crlf bom", "utf-16-be lf bom"]),
)
def test_saving_and_reading_lose_nothing(text, written):
    how = saved_as.SavedAs.parse(written)
    assert (str(how), saved_as.read(how.encode(text + "\n"))) == (written, (text + "\n", how))


def test_odd_files_and_names(visitor):
    for data, cause in [(b"\x89PNG\xff\xff", "binary"), (b"a" * (MAX_BYTES + 1), "2 MB"), (b"", "nothing to check")]:
        assert cause in visitor.post(READ, {"file": SimpleUploadedFile("a.md", data)}).json()["error"]
    download = visitor.post("/check/", {"content": "a", "path": '..\\x/a"\r\nb.md', "download": ""})
    assert download["Content-Disposition"] == 'attachment; filename="a\\"b.md"'


def test_every_sample_has_findings_and_is_in_the_wheel(visitor):
    assert set(starters.SAMPLES) == {file.name for file in EXAMPLES.iterdir()}
    shipped = {one.distribution_path for one in WheelBuilder(str(EXAMPLES.parent)).recurse_included_files()}
    for name in starters.SAMPLES:
        page = visitor.get("/check/", {"sample": name}).text
        assert (text_box(page), bool(found(page))) == ((EXAMPLES / name).read_text(encoding="utf-8"), True)
        assert str(Path("frontend/examples", name)) in shipped


def test_trying_any_convention_shows_it(catalogue):
    for convention in catalogue.conventions:
        if convention.in_force and is_checked(convention):
            report = DraftInHand.of(starters.example(catalogue, convention.id, ""), catalogue).report
            assert convention.id in {one.convention for one in (*report.findings, *report.reminders)}


def test_an_example_keeps_its_further_files_while_it_is_edited(visitor, catalogue):
    convention, number = next(
        (one, number)
        for one in catalogue.conventions
        for number, example in enumerate(one.examples, 1)
        if "-- python/paddle/__init__.py --" in example.content and not example.good and one.id.startswith("api-p")
    )
    page = visitor.get("/check/", {"example": convention.id, "number": number}).text
    assert ("-- python" in text_box(page), "python/paddle/__init__.py" in page) == (False, True)
    sent = {"content": text_box(page) + "\n", "path": values(page, "path")[0]}
    assert convention.id in found(visitor.post(FINDINGS, {**sent, "example": values(page, "example")}).json()["html"])
    assert convention.id not in found(visitor.post(FINDINGS, {**sent, "example": "gone/1"}).json()["html"])


def test_examples_by_number_and_those_that_are_not_there(visitor, catalogue):
    examples = catalogue.by_id[COMMA_CONVENTION].examples
    for number, example in enumerate(examples, 1):
        page = visitor.get("/check/", {"example": COMMA_CONVENTION, "number": number}).text
        assert (text_box(page), COMMA_CONVENTION in found(page)) == (example.content, not example.good)
    missing = [{"example": COMMA_CONVENTION, "number": number} for number in (0, -1, len(examples) + 1, "²")]
    for query in [*missing, {"example": MARKUP}, {"sample": "../pyproject.toml"}]:
        response = visitor.get("/check/", query)
        assert (response.status_code, "no such example" in response.text, text_box(response.text)) == (404, True, "")
    Convention.objects.filter(slug=COMMA_CONVENTION).update(status="retired")
    assert "not in force" in visitor.get("/check/", {"example": COMMA_CONVENTION}).text


def test_a_chosen_kind_holds_for_checking_fixing_and_submitting(visitor, author):
    sent = {"content": COMMA_DRAFT, "kind": "python"}
    answer = visitor.post(FINDINGS, sent).json()
    assert (answer["mode"], answer["detected"], found(answer["html"])) == ("python", "Detected: Guide", [])
    assert visitor.post(FIX_ALL, sent).json() == {"content": COMMA_DRAFT, "count": 0}
    visitor.force_login(author)
    revise = visitor.post("/drafts/new/", sent).url + "revise/"
    run_checks()
    assert results_of(Draft.objects.get()).report.findings == ()
    assert 'value="python" selected' in visitor.get(revise).text
    visitor.post(revise, {**sent, "kind": ""})
    run_checks()
    assert len(results_of(Draft.objects.get()).report.findings) == 1


@pytest.mark.parametrize(("side", "cut"), [("12345678", ""), ("123456789", "…")])
def test_a_fix_shows_where_its_context_cuts_the_line(side, cut):
    fix = Fix(safe=True, edits=((Region(1, len(side) + 1, 1, len(side) + 2), "，"),))
    assert fixes.offer(fix, [f"{side},{side}"], "").changes == [(cut + side[-8:], ",", "，", side[:8] + cut)]
