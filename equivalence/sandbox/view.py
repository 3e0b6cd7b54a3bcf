"""Which of the machine's files a sandbox sees, and where."""

import os
import sys
import sysconfig
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib"))
INTERPRETER = "/venv/bin/python"
MACHINE = Path("/")  # where to look for a card's files

# Programs and libraries only: /usr/local and /usr/share are places where people keep data.
_SYSTEM = (
    *("/usr/bin", "/usr/sbin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/share/zoneinfo"),
    *("/bin", "/sbin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/alternatives"),
    # Maths libraries size their work by the processor's caches.
    "/sys/devices/system/cpu",
)
_DEVICES = ("/dev/null", "/dev/full", "/dev/random", "/dev/urandom")

_GPU_DEVICES = ("dev/nvidia*", "dev/dxg")
_GPU_FILES = (
    *("usr/local/nvidia", "usr/local/cuda*", "sys/module/nvidia*"),
    *("sys/bus/pci", "sys/devices/pci*", "sys/devices/system/node", "sys/devices/system/memory"),
)
_GPU_LIBRARIES = ("usr/local/nvidia/lib", "usr/local/nvidia/lib64", "usr/lib/wsl/lib")

_OWN_FOLDERS = ("PRECEDENT_DATA_DIR", "PRECEDENT_CACHE_DIR", "XDG_DATA_HOME", "XDG_CACHE_HOME", "HOME")


@dataclass
class View:
    """The keys are paths inside. Python gets new ones, so that no home folder or checkout has to exist there."""

    system: dict[str, Path] = field(default_factory=dict)
    installation: dict[str, Path] = field(default_factory=dict)  # what may be private to the owner
    devices: list[str] = field(default_factory=list)
    links: dict[str, str] = field(default_factory=dict)
    import_path: list[str] = field(default_factory=list)
    library_path: list[str] = field(default_factory=list)

    def covered(self) -> list[str]:
        """Where the owner's own folders would show because they lie within something that is bound."""
        folders = {Path(value).expanduser().resolve() for name in _OWN_FOLDERS if (value := os.environ.get(name))}
        if PACKAGE.parent not in site_folders():
            folders.add(PACKAGE.parent)  # a checkout
        places = {
            Path(inside, folder.relative_to(source))
            for inside, source in (self.system | self.installation).items()
            for folder in folders
            if source in folder.parents and folder.is_dir()
        }
        return sorted(str(place) for place in places if places.isdisjoint(place.parents))


def view_for(import_folders: Sequence[Path], *, gpu: bool) -> View:
    view = View(devices=list(_DEVICES))
    for name in _SYSTEM:
        if Path(name).is_symlink() and Path(name).resolve().is_relative_to("/usr"):
            view.links[name] = str(Path(name).resolve())
        elif Path(name).exists():
            view.system[name] = Path(name).resolve()
    view.links["/dev/fd"] = "/proc/self/fd"
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        view.links[f"/dev/{name}"] = f"/proc/self/fd/{number}"
    _add_python(view, import_folders)
    if gpu:
        _add_gpu(view)
    else:
        # Both read as zeros, but a shared mapping of the real one is memory that nothing counts.
        view.links["/dev/zero"] = "/dev/full"
    return view


def site_folders() -> list[Path]:
    """Not the rest of sys.path, which may hold a checkout or the working folder."""
    folders = (Path(entry) for entry in sys.path)
    named = (folder for folder in folders if folder.name in ("site-packages", "dist-packages") and folder.is_dir())
    return list(dict.fromkeys(folder.resolve() for folder in named))


def _add_python(view: View, import_folders: Sequence[Path]) -> None:
    base = Path(sys.base_prefix).resolve()
    view.installation["/python/bin/python"] = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
    for name in sorted({"lib", sys.platlibdir}):
        if base == Path("/usr"):
            view.links[f"/python/{name}"] = f"/usr/{name}"
        elif (base / name).is_dir():
            view.installation[f"/python/{name}"] = (base / name).resolve()
            view.library_path.append(f"/python/{name}")
    view.links[INTERPRETER] = "/python/bin/python"

    version = STANDARD_LIBRARY.name
    view.installation[f"/code/{PACKAGE.name}"] = PACKAGE
    view.import_path += [f"/python/{sys.platlibdir}/{version}", "/code"]
    places = [f"/imports/{number}" for number, _ in enumerate(import_folders)]
    # The first is where site.getsitepackages() points, which is how Paddle finds its libraries.
    sites = site_folders()
    places += [
        f"/packages/{number}" if number else f"/venv/lib/{version}/site-packages" for number in range(len(sites))
    ]
    for inside, folder in zip(places, [*import_folders, *sites], strict=True):
        view.installation[inside] = folder.resolve()
        view.import_path.append(inside)


def _add_gpu(view: View) -> None:
    def found(patterns: Sequence[str]) -> dict[str, Path]:
        paths = (path for pattern in patterns for path in sorted(MACHINE.glob(pattern)) if path.exists())
        return {f"/{path.relative_to(MACHINE)}": path.resolve() for path in paths}

    view.devices += ["/dev/zero", *found(_GPU_DEVICES)]
    view.system |= found(_GPU_FILES)
    named = (Path(entry) for entry in os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep))
    # An empty or relative entry means the working folder, and one without libraries has no business here.
    for number, folder in enumerate(path for path in named if path.is_absolute() and any(path.glob("*.so*"))):
        view.installation[inside := f"/libraries/{number}"] = folder.resolve()
        view.library_path.append(inside)
    view.library_path += found(_GPU_LIBRARIES)
