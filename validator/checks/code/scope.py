"""Whose code a draft is. Paddle's conventions say nothing about anyone else's."""

import re
from collections.abc import Callable, Iterator
from functools import wraps

from validator.checks.registry import Check, Cue, Parameters, Problem, check
from validator.document import Document
from validator.patterns import regex

_LICENCE = regex(r"\A.{0,600}?^[-+ ]?(?:#|//|/\*| \*)[^\n]{0,40}PaddlePaddle Authors", re.DOTALL | re.MULTILINE)
_CPP_FOLDER = regex(r"/paddle/(?:phi|fluid|pir|cinn|common|ap|utils)/")
_PACKAGE_FOLDER = regex(r"/(?:python|site-packages|dist-packages)/paddle/|\A/paddle/")
_PADDLE_NAMES = ("DenseTensor", "PADDLE_THROW", "PADDLE_ENFORCE", "PD_REGISTER_KERNEL")


def full_path(document: Document) -> str:
    return "/" + str(document.surroundings.location or document.path).lstrip("/")


def cpp_check(convention_id: str) -> Callable[[Check], Check]:
    """Register a check that runs on Paddle's own C++ only."""

    def register(function: Check) -> Check:
        @wraps(function)
        def guarded(document: Document, parameters: Parameters) -> Iterator[Problem | Cue]:
            if _is_paddle_cpp(document):
                yield from function(document, parameters)

        return check(convention_id)(guarded)

    return register


def _is_paddle_cpp(document: Document) -> bool:
    if _CPP_FOLDER.search(full_path(document)):
        return "/third_party/" not in full_path(document)
    is_claimed = _is_unclaimed_paste(document) or _has_licence(document)
    if not is_claimed and not any(sign in document.text for sign in ("paddle/", "phi", "PADDLE_", "DenseTensor")):
        return False
    source = document.cpp
    headers = [include.text[1:-1] for include in source.includes]
    # A custom operator or an application uses Paddle from outside, where its macros and contexts are not on offer.
    if any(header == "paddle/extension.h" or header.endswith("paddle_inference_api.h") for header in headers):
        return False
    return (
        is_claimed
        or "phi" in source.namespaces
        or any(header.startswith("paddle/") for header in headers)
        or any(word.startswith(_PADDLE_NAMES) for word in source.places)
    )


def is_paddle_package(document: Document) -> bool:
    """Whether Python code may define Paddle's public API."""
    if _PACKAGE_FOLDER.search(full_path(document)):
        return True
    # A copy outside any checkout has no folder to tell by.
    return _is_unclaimed_paste(document) or (_has_licence(document) and "paddle." in document.text)


def is_paddle_test(document: Document) -> bool:
    if _is_unclaimed_paste(document) or "/test/legacy_test/" in full_path(document):
        return True
    if _has_licence(document) or _PACKAGE_FOLDER.search(full_path(document)):
        return document.path.name.startswith("test") or "unittest" in document.python.imported
    if "paddle" not in document.text and "op_test" not in document.text:
        return False
    return "op_test" in document.python.imported or {"paddle", "unittest"} <= document.python.imported


def _has_licence(document: Document) -> bool:
    return bool(_LICENCE.match(document.text))


def _is_unclaimed_paste(document: Document) -> bool:
    """Whoever pastes a few lines here means them for Paddle, unless they bear someone else's copyright."""
    is_paste = document.path.suffix.lower() in ("", ".txt", ".diff", ".patch")
    return is_paste and (_has_licence(document) or "Copyright" not in document.text[:600])
