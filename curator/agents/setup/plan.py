"""Where each client takes its hook, its MCP server and its skill, and the edits that put ours there."""

import difflib
import os
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path

from curator.agents.hooks import PROTOCOLS
from curator.agents.setup import commit_hooks, entries, former_state
from curator.agents.setup.command import own_command
from curator.agents.setup.former_state import FormerState
from curator.agents.setup.skill import SKILL_FILE, Skill
from curator.clients import (
    CLAUDE_CODE,
    CLIENTS,
    CODEX,
    COPILOT_CLI,
    GEMINI_CLI,
    KIMI_CLI,
    KIMI_CODE,
    OPENCODE,
    Client,
)
from curator.errors import CuratorError, RefusedError, SettingsError
from curator.repo.repository import Repository
from curator.text.decoding import Decoded, read_text
from curator.text.files import is_inside, write_atomically
from curator.text.redaction import redact

GIT = "git"
TARGETS = (*CLIENTS, GIT)
MCP_REMEDY = 'Run `pip install ".[mcp]"` in a clone of memcurate.'

_MAX_SETTINGS_BYTES = 128 << 20
_NOTES = {
    KIMI_CLI.key: "Kimi CLI passes no hook's output to its model, so it gets memory through MCP alone.",
    OPENCODE.key: "OpenCode runs no command hooks, so it gets memory through MCP alone.",
    CODEX.key: "Codex runs a new hook only once you have trusted it there.",
}


@dataclass(frozen=True, slots=True)
class Edit:
    path: Path
    before: Decoded
    after: str
    """Empty to remove the file, unless `keeps_file` is set."""
    is_script: bool
    keeps_file: bool = False
    former: FormerState | None = None
    """What a later removal needs in order to give the file back as it was."""

    def diff(self) -> list[str]:
        """Without the lines around a change, and masked: these files hold API keys."""
        old, new = self.before.text.splitlines(), self.after.splitlines()
        lines = list(difflib.unified_diff(old, new, n=0, lineterm=""))[2:]
        return [line if line.startswith("@@") else line[0] + redact(line[1:]) for line in lines]

    def write(self) -> None:
        if _read(self.path) != self.before:
            raise RefusedError(f"{self.path} has changed since it was read", "Run setup again.")
        try:
            if self.after or self.keeps_file:
                write_atomically(self.path, self.before.encode(self.after), 0o600)
            else:
                self.path.unlink()
            former_state.remember(self.path, self.former)
            if self.is_script and self.after and not os.access(self.path, os.X_OK):
                self.path.chmod(0o755)
        except (PermissionError, UnicodeEncodeError) as error:
            cause = error.strerror if isinstance(error, OSError) else "its encoding lacks a character"
            raise RefusedError(
                f"Cannot write {self.path}: {cause}", "Make it a writable UTF-8 file."
            ) from None


@dataclass(frozen=True, slots=True)
class Installation:
    target: str
    """A client's key, or `git`."""
    part: str
    """`hook`, `MCP server` or `skill`."""
    path: Path
    program: str | None = None
    """What our entry starts; None if it is not installed."""
    problem: str | None = None
    """Why it cannot work as it stands, and what to do."""


def plan(target: str, folder: Path | None, db: Path | None, *, remove: bool = False) -> list[Edit]:
    """One edit for each file that is not yet as it should be."""
    if target not in TARGETS:
        raise CuratorError(f"There is no client {target!r}", f"Name one of {', '.join(TARGETS)}.")
    if target == GIT:
        wanted = _commit_hooks(Repository.open(folder or Path.cwd()), db, remove)
    else:
        wanted = list(_client_entries(CLIENTS[target], db))
    if not wanted:
        raise CuratorError(f"memcurate cannot set up {target}", "Add `memcurate mcp` to its MCP servers.")
    paths = dict.fromkeys(entry.path for entry in wanted)
    edits = [_edit(path, [entry for entry in wanted if entry.path == path], remove) for path in paths]
    return [edit for edit in edits if edit]


def notes_on(target: str, folder: Path | None = None) -> list[str]:
    """What a person should know after setting this up."""
    notes = [_NOTES[target]] if target in _NOTES else []
    if target == GIT:
        notes += commit_hooks.next_steps(Repository.open(folder or Path.cwd()))
    elif find_spec("mcp") is None:
        notes.append(f"The MCP server needs an extra that is not installed. {MCP_REMEDY}")
    return notes


def installations(repo: Repository | None) -> list[Installation]:
    """Each entry that setup can make, for the clients on this machine and for the repository."""
    clients = [client for client in CLIENTS.values() if client.installed or _has_settings(client)]
    found = [_inspect(client.key, entry) for client in clients for entry in _client_entries(client, None)]
    return [*found, *_commit_hook_installations(repo)] if repo else found


def _client_entries(client: Client, db: Path | None) -> Iterator[entries.SettingsEntry]:
    server, hook = own_command("mcp", db=db), own_command("hook", client.key, db=db)
    events = PROTOCOLS[client.key].installed_on if client.key in PROTOCOLS else ()
    if client is KIMI_CODE:
        yield entries.TomlHooks(client.root / "config.toml", hook, events)
    if client in (KIMI_CODE, KIMI_CLI):
        yield entries.JsonServer(client.root / "mcp.json", server)
    elif client is CLAUDE_CODE:
        yield entries.JsonHooks(client.root / "settings.json", hook, events)
        folder = client.root if os.environ.get(client.variable) else Path.home()
        yield entries.JsonServer(folder / ".claude.json", server)
    elif client is CODEX:
        yield entries.JsonHooks(client.root / "hooks.json", hook, events)
        yield entries.TomlServer(client.root / "config.toml", server)
    elif client is COPILOT_CLI:
        yield entries.JsonHooks(client.root / "settings.json", hook, events)
        yield entries.JsonServer(client.root / client.mcp_file, server)
    elif client is GEMINI_CLI:
        yield entries.JsonHooks(client.root / "settings.json", hook, events)
        yield entries.JsonServer(client.root / "settings.json", server)
    elif client is OPENCODE:
        folder = OPENCODE.settings_folder
        name = "opencode.jsonc" if (folder / "opencode.jsonc").exists() else "opencode.json"
        yield entries.OpenCodeServer(folder / name, server)
    if client in (CLAUDE_CODE, CODEX, COPILOT_CLI, GEMINI_CLI, KIMI_CODE, OPENCODE):
        folder = OPENCODE.settings_folder if client is OPENCODE else client.root
        yield Skill(folder / SKILL_FILE, own_command("ask", db=db), own_command("answer", db=db), client.key)


def _has_settings(client: Client) -> bool:
    return any(entry.path.exists() for entry in _client_entries(client, None))


def _commit_hooks(repo: Repository, db: Path | None, remove: bool) -> list[entries.SettingsEntry]:
    def is_ours_to_edit(hook: entries.SettingsEntry) -> bool:
        return is_inside(hook.path, repo.common_dir) or is_inside(hook.path, repo.root)

    hooks = commit_hooks.commit_hooks(repo, db)
    for hook in hooks:
        if not is_ours_to_edit(hook):
            cause = f"git takes this hook from {hook.path.resolve()}, outside the repository"
            raise RefusedError(
                cause, "If it should run wherever that file does, add `memcurate audit` to it."
            )
    if remove:  # It may have been set up before the repository had a hook manager.
        hooks += filter(is_ours_to_edit, commit_hooks.plain_hooks(repo, db))
    return hooks


def _commit_hook_installations(repo: Repository) -> list[Installation]:
    on_commit, *on_merge = (_inspect(GIT, hook) for hook in commit_hooks.commit_hooks(repo, None))
    if on_commit.program is None:
        return [on_commit]
    on_commit = replace(on_commit, problem=on_commit.problem or commit_hooks.pending_install(repo))
    return [on_commit, *(replace(one, part="merge hook") for one in on_merge if one.program is None)]


def _edit(path: Path, wanted: list[entries.SettingsEntry], remove: bool) -> Edit | None:
    before = _read(path)
    text = original = before.text.replace("\r\n", "\n")
    former = former_state.recall(path)
    try:
        if remove:
            text = _without(wanted, text)
        else:
            for entry in wanted:
                text = entry.added_to(text)
            if _without(wanted, original) == original:  # It is not set up yet.
                former = FormerState.between(_without(wanted, text), original) if path.exists() else None
    except (ValueError, RecursionError) as error:
        raise SettingsError(
            f"Cannot edit {path}: {error}", "Correct that file, then run setup again."
        ) from None
    is_script = isinstance(wanted[0], entries.CommitHook)
    if text == original and (remove or not is_script or os.access(path, os.X_OK)):
        return None
    if not remove:
        return Edit(path, before, text.replace("\n", before.newline), is_script, former=former)
    keeps_file = former is not None or path.is_symlink()
    restored = former.restore(text) if former else None
    if restored is not None:
        text = restored
    elif keeps_file and not text and path.suffix.startswith(".json"):
        text = "{}\n"
    return Edit(path, before, text.replace("\n", before.newline), is_script, keeps_file)


def _without(unwanted: list[entries.SettingsEntry], text: str) -> str:
    for entry in unwanted:
        if entry.program_in(text) is not None:
            text = entry.removed_from(text)
    return text


def _read(path: Path) -> Decoded:
    return read_text(path, _MAX_SETTINGS_BYTES) if path.exists() else Decoded("")


def _inspect(target: str, entry: entries.SettingsEntry) -> Installation:
    try:
        program = entry.program_in(_read(entry.path).text.replace("\r\n", "\n"))
    except (CuratorError, ValueError, RecursionError) as error:
        return Installation(target, entry.part, entry.path, problem=f"Cannot read {entry.path}: {error}")
    problem = None
    if program is not None and not shutil.which(program):
        problem = f"{program} no longer exists. Run `memcurate setup {target}`."
        if program == commit_hooks.PROGRAM:
            problem = commit_hooks.NOT_ON_PATH
    elif program and isinstance(entry, entries.CommitHook) and not os.access(entry.path, os.X_OK):
        problem = f"{entry.path} is not executable. Run `memcurate setup git`."
    return Installation(target, entry.part, entry.path, program, problem)
