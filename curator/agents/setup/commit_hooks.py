"""Where a repository keeps its commit hooks, and the entries that run the audit from there.

A hook manager writes git's own hook files anew at each install, so the audit goes into the manager's settings.
"""

import json
import re
import shutil
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from curator.agents.setup import yaml_settings
from curator.agents.setup.command import own_command
from curator.agents.setup.entries import CommitHook, SettingsEntry
from curator.agents.setup.json_settings import JsonSettings
from curator.repo.repository import Repository
from curator.repo.state import hooks_folder
from curator.text.files import is_inside

EVENTS = ("pre-commit", "pre-merge-commit")
"""git runs the second for a merge without conflicts, and the first for any other commit."""

PROGRAM = "memcurate"
_COMMAND = [PROGRAM, "audit"]
TEAM_LINE = (
    "if command -v memcurate >/dev/null; then memcurate audit || exit $?; "
    "else echo Install memcurate to have your commits checked against agent memory. >&2; fi"
)
"""This line is committed, so it names no path and lets a teammate without memcurate commit."""
NOT_ON_PATH = (
    "The hook looks for memcurate on the PATH, where it is missing. Install it with pipx or `uv tool`."
)

_RUNS_AUDIT = re.compile(r"^[^#\n]*(?:\bmemcurate audit\b|\bid: *[\"']?memcurate\b)", re.MULTILINE)
_PRE_COMMIT_HOOK = f"""\
- repo: local
  hooks:
    - id: memcurate
      name: memcurate audit
      entry: sh -c '{TEAM_LINE}'
      language: system
      pass_filenames: false
      always_run: true
      verbose: true
      stages: [{", ".join(EVENTS)}]
"""
_LEFTHOOK_FILES = [
    f"{name}.{suffix}"
    for suffix in ("yml", "yaml", "json", "jsonc", "toml")
    for name in ("lefthook", ".lefthook", ".config/lefthook")
]
_SIMPLE_GIT_HOOKS_FILES = [
    f"{dot}simple-git-hooks.{suffix}" for suffix in ("cjs", "js", "mjs", "json") for dot in (".", "")
]


@dataclass(frozen=True)
class TeamHook(SettingsEntry):
    """This entry stands in a manager's settings. A call of the audit that a person wrote there counts as well."""

    part = "hook"

    def program_in(self, text: str) -> str | None:
        return PROGRAM if _RUNS_AUDIT.search(text) else None


@dataclass(frozen=True)
class PreCommitHook(TeamHook):
    def added_to(self, text: str) -> str:
        if not self.program_in(text):
            text = yaml_settings.insert_under(text, ["repos"], _PRE_COMMIT_HOOK)
        return yaml_settings.with_items(text, "default_install_hook_types", EVENTS)

    def removed_from(self, text: str) -> str:
        lines = (rf" *{re.escape(line.strip())}\n" for line in _PRE_COMMIT_HOOK.splitlines())
        rest = re.sub("".join(lines), "", text)
        return re.sub(r"(?m)^repos:\n(?!\s*[-#])", "repos: []\n", rest)


@dataclass(frozen=True)
class LefthookYaml(TeamHook):
    event: str

    def added_to(self, text: str) -> str:
        if _RUNS_AUDIT.search(yaml_settings.source_of(text, self.event)):
            return text
        return yaml_settings.insert_under(text, [self.event, "commands"], f"{PROGRAM}:\n  run: {TEAM_LINE}\n")

    def removed_from(self, text: str) -> str:
        ours = re.compile(rf"^ *{PROGRAM}:\n *run: {re.escape(TEAM_LINE)}\n", re.MULTILINE)
        return yaml_settings.without_lines(text, ours)


@dataclass(frozen=True)
class LefthookToml(TeamHook):
    event: str

    def added_to(self, text: str) -> str:
        if _RUNS_AUDIT.search(json.dumps(tomllib.loads(text).get(self.event), default=str)):
            return text
        tomllib.loads(text + self._table)
        return text + self._table

    def removed_from(self, text: str) -> str:
        return text.replace(self._table, "")

    @property
    def _table(self) -> str:
        return f'\n[{self.event}.commands.{PROGRAM}]\nrun = "{TEAM_LINE}"\n'


@dataclass(frozen=True)
class JsonHookLine(TeamHook):
    """This entry is the start of a shell line in a JSON file."""

    place: tuple[str, ...]

    def added_to(self, text: str) -> str:
        settings = JsonSettings(text)
        line = settings.get(self.place) or ""
        if not isinstance(line, str):
            raise ValueError(f"{'.'.join(self.place)} is not a command")
        if not _RUNS_AUDIT.search(line):
            settings.set(self.place, f"{TEAM_LINE}; {line}" if line.strip() else TEAM_LINE)
        return settings.text

    def removed_from(self, text: str) -> str:
        settings = JsonSettings(text)
        line = settings.get(self.place)
        if line == TEAM_LINE:
            settings.remove(self.place)
        elif isinstance(line, str):
            settings.set(self.place, line.removeprefix(f"{TEAM_LINE}; "))
        return settings.text


@dataclass(frozen=True)
class ScriptedSettings(TeamHook):
    """These settings are a program, which only a person can edit."""

    def added_to(self, text: str) -> str:
        if not self.program_in(text):
            raise ValueError(f"it is JavaScript, so begin its {' and '.join(EVENTS)} with `{TEAM_LINE};`")
        return text

    def removed_from(self, text: str) -> str:
        return text


@dataclass(frozen=True)
class TeamScript(CommitHook):
    """This entry stands in a hook script that the team commits."""

    @property
    def body(self) -> str:
        return f"{TEAM_LINE}\n"

    def added_to(self, text: str) -> str:
        is_written_by_hand = _RUNS_AUDIT.search(super().removed_from(text))
        return text if is_written_by_hand else super().added_to(text)

    def program_in(self, text: str) -> str | None:
        return PROGRAM if _RUNS_AUDIT.search(text) else super().program_in(text)


class HookManager(NamedTuple):
    name: str
    entries: list[SettingsEntry]
    install_command: str
    mark: str
    """The hook files that it writes hold this text, or have it in their path."""

    def is_installed(self, repo: Repository, event: str) -> bool:
        hook = hooks_folder(repo) / event
        if not hook.is_file():
            return False
        return self.mark in hook.parent.parts[-2:] or self.mark.encode() in hook.read_bytes()


def manager_of(repo: Repository) -> HookManager | None:
    """Return the repository's hook manager. Of several, it is the one that is installed in this clone."""
    managers = [one for find in (_husky, _lefthook, _simple_git_hooks, _pre_commit) if (one := find(repo))]
    installed = [manager for manager in managers if manager.is_installed(repo, EVENTS[0])]
    return next(iter(installed or managers), None)


def commit_hooks(repo: Repository, db: Path | None) -> list[SettingsEntry]:
    manager = manager_of(repo)
    return manager.entries if manager else plain_hooks(repo, db)


def plain_hooks(repo: Repository, db: Path | None) -> list[SettingsEntry]:
    """Return the entries in the files that git itself runs."""
    folder = hooks_folder(repo)
    if is_inside(folder, repo.root) and not is_inside(folder, repo.common_dir):
        return [TeamScript(folder / event, _COMMAND) for event in EVENTS]
    return [CommitHook(folder / event, own_command("audit", db=db)) for event in EVENTS]


def pending_install(repo: Repository) -> str | None:
    """Return what to run so that the manager's settings take effect in this clone, if they have not."""
    manager = manager_of(repo)
    if manager is None or all(manager.is_installed(repo, event) for event in EVENTS):
        return None
    return f"Run `{manager.install_command}` to have {manager.name} install the hooks in this clone."


def next_steps(repo: Repository) -> list[str]:
    """Return what is left for the person to do after setup."""
    hooks = commit_hooks(repo, None)
    if hooks[0].command != _COMMAND:
        return []
    files = dict.fromkeys(hook.path.relative_to(repo.root).as_posix() for hook in hooks)
    steps = [f"Commit {' and '.join(files)}, so that your team gets the hook.", pending_install(repo)]
    return [step for step in (*steps, None if shutil.which(PROGRAM) else NOT_ON_PATH) if step]


def _husky(repo: Repository) -> HookManager | None:
    generated = hooks_folder(repo)
    folder = (
        generated.parent if (generated / "h").is_file() and generated.name == "_" else repo.root / ".husky"
    )
    if not folder.is_dir():
        return None
    entries: list[SettingsEntry] = [TeamScript(folder / event, _COMMAND) for event in EVENTS]
    return HookManager("husky", entries, "npm run prepare", folder.name)


def _lefthook(repo: Repository) -> HookManager | None:
    path = _first_file(repo, _LEFTHOOK_FILES)
    if path is None:
        return None
    entries: list[SettingsEntry] = []
    for event in EVENTS:
        if path.suffix == ".toml":
            entries.append(LefthookToml(path, _COMMAND, event))
        elif path.suffix in (".json", ".jsonc"):
            entries.append(JsonHookLine(path, _COMMAND, (event, "commands", PROGRAM, "run")))
        else:
            entries.append(LefthookYaml(path, _COMMAND, event))
    return HookManager("lefthook", entries, "lefthook install", "lefthook")


def _simple_git_hooks(repo: Repository) -> HookManager | None:
    name, package = "simple-git-hooks", repo.root / "package.json"
    entries: list[SettingsEntry]
    if path := _first_file(repo, _SIMPLE_GIT_HOOKS_FILES):
        in_json = [JsonHookLine(path, _COMMAND, (event,)) for event in EVENTS]
        entries = [*in_json] if path.suffix == ".json" else [ScriptedSettings(path, _COMMAND)]
    elif package.is_file() and re.search(rb'"simple-git-hooks"\s*:\s*\{', package.read_bytes()):
        entries = [JsonHookLine(package, _COMMAND, (name, event)) for event in EVENTS]
    else:
        return None
    # It copies each command into its hook file, so our line is there only after its next install.
    return HookManager(name, entries, f"npx {name}", " ".join(_COMMAND))


def _pre_commit(repo: Repository) -> HookManager | None:
    path = _first_file(repo, [".pre-commit-config.yaml"])
    if path is None:
        return None
    return HookManager("pre-commit", [PreCommitHook(path, _COMMAND)], "pre-commit install", path.name)


def _first_file(repo: Repository, names: list[str]) -> Path | None:
    return next((repo.root / name for name in names if (repo.root / name).is_file()), None)
