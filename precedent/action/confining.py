"""A copy of a stranger's checkout from which neither a link nor a setting leads anywhere else."""

import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import rtoml

from precedent.action.repository import Repository
from validator.language import InputError, Text
from validator.project.settings import FILE_NAMES, PATH_SETTINGS, table_in
from validator.reading import read_file


def copy_checkout(repository: Repository, copy: Path) -> None:
    """Only what is committed, so that no link finds the credentials in .git or what an earlier step left."""
    for name in repository.files():
        source, target = repository.root / name, copy / name
        target.parent.mkdir(parents=True, exist_ok=True)
        if source.is_symlink():
            if inside := _inside(source, repository.root):
                target.symlink_to(copy / inside)
        elif source.is_file():
            try:
                target.hardlink_to(source)
            except OSError:
                shutil.copyfile(source, target)
    (copy / ".git").write_bytes(b"gitdir: " + os.fsencode(repository.git_folder))


def confine_settings(copy: Path, pages: Iterable[str], has_server: bool) -> Iterator[Text]:
    """Take the server and outside paths out of the settings that these pages would read, with a notice for each."""
    for folder in sorted({folder for page in pages for folder in Path(page).parents}):
        for name in FILE_NAMES:
            file, label = copy / folder / name, (folder / name).as_posix()
            table = _settings_in(file)
            outside = [key for key in PATH_SETTINGS if _leads_outside(table.get(key), file.parent, copy)]
            if "server" in table and not has_server:
                yield Text(
                    f"已忽略 {label} 中的 server：服务器只能由工作流的输入 server 指定。",
                    f"server in {label} is ignored: only the workflow's input server can name one.",
                )
            for key in outside:
                yield Text(
                    f"已忽略 {label} 中的 {key}：它指向的不是仓库里的文件。",
                    f"{key} in {label} is ignored: it names nothing that is committed to the repository.",
                )
            if outside or "server" in table:
                kept = {key: value for key, value in table.items() if key not in ("server", *outside)}
                file.unlink()  # It is a link to the checkout's own.
                file.write_text(rtoml.dumps({"tool": {"precedent": kept}}), encoding="utf-8")


def _settings_in(file: Path) -> Mapping[str, Any]:
    """Empty for a file that cannot be read, which the check itself reports."""
    try:
        return table_in(file.name, rtoml.loads(read_file(file))) or {}
    except (InputError, rtoml.TomlParsingError):
        return {}


def _leads_outside(value: object, folder: Path, root: Path) -> bool:
    if not value or not isinstance(value, str):
        return False
    # As a Path, "./~" is "~" too.
    return str(Path(value)).startswith("~") or not _inside(folder / value, root)


def _inside(path: Path, root: Path) -> Path | None:
    """Where a path really leads, from the root. None if that is nowhere, outside, or git's own."""
    try:
        inside = path.resolve(strict=True).relative_to(root)
    except (OSError, RuntimeError, ValueError):
        return None
    return None if ".git" in inside.parts else inside
