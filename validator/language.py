"""The two languages that Precedent speaks."""

from collections.abc import Iterable

from equivalence.language import Language as Language
from equivalence.language import Text as Text
from validator.patterns import regex

LANGUAGES: tuple[Language, ...] = ("zh", "en")
DEFAULT_LANGUAGE: Language = "zh"
# As HTTP and Django name them.
TAGS: dict[Language, str] = {"zh": "zh-hans", "en": "en"}
# What would move a terminal's cursor, recolour it or reorder a line, and what UTF-8 cannot carry.
_CONTROLS = regex("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]|\r(?!\n)")


class InputError(Exception):
    """Something that the user gave cannot be used; `reason` says why, in one line."""

    def __init__(self, reason: Text) -> None:
        super().__init__(reason)
        self.reason = reason

    def __str__(self) -> str:
        return self.reason.en


def language_for(tag: str | None) -> Language:
    """The language for a locale name or language tag: Chinese when it names none, English for any other."""
    name = (tag or "").lower().split(".")[0]
    if name in ("", "c", "posix", "*"):
        return DEFAULT_LANGUAGE
    # Windows spells its locales out, as in "Chinese (Simplified)_China".
    return "zh" if name.startswith(("zh", "chinese")) else "en"


def joined(*sentences: Text) -> Text:
    return Text("".join(one.zh for one in sentences), " ".join(one.en for one in sentences))


def printable(text: str) -> str:
    """Someone else's text, with its lines and tabs, fit for a terminal."""
    return _CONTROLS.sub("\ufffd", text)


def unknown_name(what: Text, name: str, known: Iterable[str]) -> Text:
    import difflib

    near = difflib.get_close_matches(name, list(known), 1)
    hint = Text(f"是不是 {near[0]}？", f" Did you mean {near[0]}?") if near else Text("", "")
    return Text(f"没有名为 {name!r} 的{what.zh}。{hint.zh}", f"no {what.en} is called {name!r}.{hint.en}")
