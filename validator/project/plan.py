"""What a command line asks for, and what that comes to once a file's settings are known."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, NamedTuple

from validator.files import DiskFiles
from validator.language import InputError, Text
from validator.project.baseline import Baseline
from validator.project.cache import stamp
from validator.project.rules import Rules, without_network
from validator.project.settings import RulesFor, Settings, convention_ids
from validator.rulebook import Rulebook, Severity
from validator.signatures.index import BadIndexError, SignatureIndex, load_index

if TYPE_CHECKING:
    from equivalence.pair import Pair
    from equivalence.verdict import Verdict


class Running(NamedTuple):
    """How examples are run: all those of the files first, and then any others that --diff or --fix comes across."""

    run_all: "Callable[[Sequence[Pair]], None]"
    verdict_of: "Callable[[Pair], Verdict]"


@dataclass(frozen=True)
class Request:
    """What the command line asks for. It overrules the settings files. `select` and `ignore` may hold patterns."""

    select: frozenset[str] | None = None
    ignore: frozenset[str] = frozenset()
    edition: str | None = None
    fail_on: Severity | None = None
    baseline: Path | None = None
    signatures: Path | None = None
    paddle_source: Path | None = None
    diff: str | None = None
    fix: bool = False
    cache: Path | None = None
    wants_traces: bool = False
    running: Running | None = None
    repository: str | None = None
    rules_for: RulesFor = without_network

    def over(self, settings: Settings, rules: Rules) -> Settings:
        select = None if self.select is None else convention_ids(sorted(self.select), rules.rulebook, rules.is_whole)
        ignore = convention_ids(sorted(self.ignore), rules.rulebook, rules.is_whole)
        return replace(
            settings.amended(select, ignore, self.edition),
            repository=self.repository or settings.repository,
            fail_on=self.fail_on or settings.fail_on,
            baseline=None if self.wants_traces else self.baseline or settings.baseline,
            signatures=self.signatures or settings.signatures,
            paddle_source=self.paddle_source or settings.paddle_source,
        )


@dataclass(eq=False)
class Plan:
    """What files with the same settings share. `rulebook` is what the settings make of `rules`."""

    settings: Settings
    rules: Rules
    rulebook: Rulebook
    baseline: Baseline | None
    cache_key: str | None


class NamedFiles:
    """The baselines and indexes that settings name. Each is read once, however many plans share it."""

    def __init__(self) -> None:
        self.baseline = cache(Baseline)
        self.signatures = cache(_signatures)


def plan_for(settings: Settings, rules: Rules, files: NamedFiles) -> Plan:
    rulebook = settings.applied_to(rules.rulebook)
    if settings.signatures:
        rulebook = replace(rulebook, signatures=files.signatures(settings.signatures))
    if source := settings.paddle_source:
        _require_paddle(source)
    inputs = [sorted(rulebook.by_id), settings.select is None, settings.severity, settings.edition]
    inputs += [settings.signatures and stamp(settings.signatures), rules.digest, rules.is_whole]
    baseline = files.baseline(settings.baseline) if settings.baseline else None
    # A source tree is too large to watch for changes.
    return Plan(settings, rules, rulebook, baseline, None if settings.paddle_source else repr(inputs))


def posix(path: Path) -> PurePosixPath:
    return path if isinstance(path, PurePosixPath) else PurePosixPath(path.as_posix())


def _signatures(path: Path) -> SignatureIndex:
    try:
        return load_index(path)
    except BadIndexError as error:
        raise InputError(Text(f"签名索引无法使用：{error}", str(error))) from error


def _require_paddle(source: Path) -> None:
    from validator.signatures.source import package_folder

    if not source.is_dir():
        raise InputError(Text(f"paddle-source 不是文件夹：{source}", f"paddle-source is not a folder: {source}"))
    if not package_folder(DiskFiles(), posix(source)):
        raise InputError(
            Text(
                f"paddle-source 中没有 paddle 包（python/paddle/__init__.py）：{source}",
                f"paddle-source holds no paddle package (python/paddle/__init__.py): {source}",
            )
        )
