import importlib
import pkgutil
import re

import validator
from validator.patterns import regex


def test_a_deferred_pattern_acts_like_a_compiled_one():
    assert regex("a+", re.IGNORECASE).findall("bAa-a", 2) == ["a", "a"]


def test_every_deferred_pattern_compiles():
    modules = [importlib.import_module(one.name) for one in pkgutil.walk_packages(validator.__path__, "validator.")]
    deferred = [value for module in modules for value in vars(module).values() if isinstance(value, type(regex("")))]
    assert len([value.groups for value in deferred]) > 100
