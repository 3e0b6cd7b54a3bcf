"""Each thing that is fuzzed: what runs, what it starts from, and the pieces of its syntax."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from reviews.records import SourceError
from reviews.sources.fields import BadRecord
from reviews.text import suggestion_in
from validator.language import InputError
from validator.rulebook import Kind

from . import drafts, records, seeds, tokens

REFUSALS = (InputError, SourceError, BadRecord)


def encoded(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


@dataclass(frozen=True)
class Target:
    read: Callable[[str], object]
    seeds: Callable[[], Iterable[str]]
    tokens: Sequence[str]
    # The code whose literals are worth inserting too.
    code: Sequence[str] = ()
    # Which files of a further folder of seeds suit it.
    files: str = ""
    # Its part of the time.
    share: int = 1
    # It reads bytes, each of which is one character here.
    is_binary: bool = False

    def run(self, text: str) -> None:
        with suppress(*REFUSALS):
            self.read(text)

    def text_of(self, data: bytes) -> str:
        if self.is_binary:
            return data.decode("latin-1")
        try:
            return data.decode(errors="surrogatepass")
        except UnicodeDecodeError:
            return data.decode(errors="ignore")

    def bytes_of(self, text: str) -> bytes:
        return text.encode("latin-1", "ignore") if self.is_binary else encoded(text)


def _checks(path: str, kind: Kind, pieces: Sequence[str], folder: str, files: str = "", share: int = 4) -> Target:
    code = [f"validator/checks/{folder}/*.py"] + ["validator/pages/*.py", "validator/checks/prose/*.py"] * bool(files)
    return Target(partial(drafts.check, path, kind), partial(seeds.drafts, kind), pieces, code, files, share)


_SOURCES = ["reviews/sources/*.py"]
TARGETS = {
    "rst": Target(
        drafts.read_rst,
        partial(seeds.drafts, *Kind, suffix=".rst"),
        tokens.RST,
        ["validator/markup/rst*.py"],
        "*.rst",
        2,
    ),
    "markdown": Target(
        drafts.read_markdown, partial(seeds.drafts, *Kind, suffix=".md"), tokens.MARKDOWN, (), "*.md", share=2
    ),
    "api-page": _checks("docs/api/paddle/add_cn.rst", Kind.API, tokens.RST, "api", "*_cn.rst", 6),
    "mapping-page": _checks("api_difference/torch.add.md", Kind.MAPPING, tokens.MAPPING, "mapping", "torch.*.md", 6),
    "rfc": _checks("rfcs/APIs/20240301_api_design_for_add.md", Kind.RFC, tokens.RFC, "rfc", "*design*.md"),
    "paste": Target(
        partial(drafts.check, "draft", None),
        partial(seeds.drafts, Kind.GUIDE, Kind.OTHER),
        tuple(dict.fromkeys(tokens.MARKDOWN + tokens.RST)),
        ["validator/checks/guide/*.py", "validator/checks/prose/*.py", "validator/source/sniffing.py"],
        "*_cn.md",
        share=4,
    ),
    "python": _checks("python/paddle/tensor/math.py", Kind.PYTHON, tokens.PYTHON, "code", share=2),
    "cpp": _checks("paddle/phi/kernels/cpu/add_kernel.cc", Kind.CPP, tokens.CPP, "code", share=2),
    "signature": Target(drafts.read_signatures, seeds.signatures, tokens.PYTHON, ["validator/signatures/doc*.py"]),
    "example-pair": Target(drafts.read_pair, seeds.pairs, tokens.PYTHON, ["equivalence/*.py"], share=2),
    "saved-page": Target(
        records.read_saved_page, seeds.saved_pages, tokens.PAGE, ["reviews/sources/saved_page/*.py"], share=3
    ),
    "export": Target(records.read_export, seeds.exports, tokens.JSON, _SOURCES, share=2),
    "packed-export": Target(
        lambda text: records.read_file(text.encode("latin-1", "ignore")),
        lambda: [data.decode("latin-1") for data in seeds.packed()],
        ("\x1f\x8b\x08", "\xff\xfe", "\xfe\xff", "\xef\xbb\xbf", "PK\x03\x04", "\xff", "\0"),
        is_binary=True,
    ),
    "webhook": Target(records.read_webhook, seeds.webhooks, tokens.JSON, _SOURCES),
    "rulebook": Target(records.read_rulebook, seeds.rulebooks, tokens.JSON, ["validator/catalogue/*.py"]),
    "comment": Target(suggestion_in, seeds.comments, (*tokens.MARKDOWN, "```suggestion\n")),
    "diff": Target(records.read_diff, seeds.diffs, tokens.DIFF),
}
