"""From a file's place to its settings, its rulebook and its repository. Each is looked up once."""

from pathlib import Path
from typing import NamedTuple

from validator.project.plan import NamedFiles, Plan, Request, plan_for
from validator.project.repository import Checkout, checkout_around
from validator.project.rules import Rules
from validator.project.settings import Settings, SettingsFile, read_settings

_DEFAULTS = Settings()


class Place(NamedTuple):
    """The repository, and the path from its root."""

    repository: str | None = None
    path: str | None = None


class Planner:
    def __init__(self, request: Request) -> None:
        self._request = request
        # By the `server` of the settings. They stay as they were first given, whatever the server does meanwhile.
        self.followed: dict[str | None, Rules] = {}
        self._settings_files: dict[Path, SettingsFile | None] = {}
        self._plans: dict[Settings, Plan] = {}
        self._named_files = NamedFiles()
        self._checkouts: dict[Path, Checkout | None] = {}

    def plan(self, file: Path) -> Plan | None:
        source = self._settings_file(file.parent)
        settings = source.settings_for(file) if source else _DEFAULTS
        return self._plan_for(settings) if settings else None

    def check_request(self, folder: Path) -> None:
        """Raises for a bad id on the command line, where no file would show it."""
        source = self._settings_file(folder)
        self._request.over(_DEFAULTS, source.rules if source else self._rules(None))

    def place(self, file: Path, plan: Plan) -> Place:
        """Outside a git checkout, the folder of the settings is the root."""
        if file.parent not in self._checkouts:
            self._checkouts[file.parent] = checkout_around(file.parent)
        checkout, source = self._checkouts[file.parent], self._settings_file(file.parent)
        root = checkout.root if checkout else source.folder if source else None
        repository = plan.settings.repository or (checkout.repository if checkout else None)
        return Place(repository, file.relative_to(root).as_posix() if root else None)

    def _plan_for(self, settings: Settings) -> Plan:
        if settings not in self._plans:
            rules = self._rules(settings.server)
            self._plans[settings] = plan_for(self._request.over(settings, rules), rules, self._named_files)
        return self._plans[settings]

    def _rules(self, server: str | None) -> Rules:
        if server not in self.followed:
            self.followed[server] = self._request.rules_for(server)
        return self.followed[server]

    def _settings_file(self, folder: Path) -> SettingsFile | None:
        if folder not in self._settings_files:
            own = read_settings(folder, self._rules)
            self._settings_files[folder] = own or (self._settings_file(folder.parent) if folder.name else None)
        return self._settings_files[folder]
