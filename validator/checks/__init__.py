"""The coded checks, each a small function registered under its convention's id."""

from validator.checks import (  # noqa: F401 - importing a module registers its checks
    api_defaults,
    api_optional,
    api_structure,
    guides,
    mapping_arguments,
    mapping_examples,
    mapping_links,
    zh_punctuation,
    zh_sentences,
)
from validator.checks.registry import CHECKS

__all__ = ["CHECKS", "has_check"]


def has_check(convention_id: str) -> bool:
    return convention_id in CHECKS
