"""docs/development.md has the two commands that mend a failure here."""

import re
from io import BytesIO
from pathlib import Path

from babel.messages.extract import extract
from babel.messages.mofile import read_mo
from babel.messages.pofile import read_po
from django.conf import settings
from django.utils.translation import templatize

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "precedent/locale/zh_Hans/LC_MESSAGES"
PACKAGES = ["precedent", *(app for app in settings.INSTALLED_APPS if (ROOT / app).is_dir())]


def translations(name, read):
    with (FOLDER / name).open("rb") as file:
        return {message.id: "" if message.fuzzy else message.string for message in read(file) if message.id}


def marked_texts(path):
    source = path.read_text(encoding="utf-8")
    if path.suffix == ".html":
        source = "\n".join(line.strip() for line in templatize(source).split("\n"))
    keywords = {"_": None, "gettext": None, "gettext_lazy": None, "ngettext": (1, 2)}
    return {text for _line, text, *_rest in extract("python", BytesIO(source.encode()), keywords)}


def test_the_catalogue_holds_exactly_the_marked_texts():
    files = [path for package in PACKAGES for path in (ROOT / package).rglob("*") if path.suffix in (".py", ".html")]
    assert set().union(*map(marked_texts, files)) == set(translations("django.po", read_po))


def test_every_text_is_translated_with_its_placeholders():
    for english, chinese in translations("django.po", read_po).items():
        assert chinese, english
        assert set(re.findall(r"%\(\w+\)\w", chinese)) == set(re.findall(r"%\(\w+\)\w", english))


def test_the_compiled_file_is_up_to_date():
    assert translations("django.mo", read_mo) == translations("django.po", read_po)
