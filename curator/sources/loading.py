"""Whether any coding agent on this machine reads a given file."""

from pathlib import Path

from curator.clients import CLIENTS, Client
from curator.sources.files.source import read_head
from curator.sources.places import is_file, within

NOT_LOADED = "no installed client loads this file"

_OTHER_TOOLS = (".cursor", ".clinerules", ".windsurf", ".roo/", ".github/", ".serena/", "memory-bank/")
_IMPORTER_BYTES = 1 << 18


def project_note(root: Path, name: str) -> str | None:
    """For an instruction file, named relative to its repository. Silent about tools that we cannot detect."""
    if any(mark in name for mark in _OTHER_TOOLS) or name.lower().endswith("skill.md"):
        return None
    installed = [client for client in CLIENTS.values() if client.installed]
    loaded = any(_loads(client, root, name) or _imports(client, root, name) for client in installed)
    return None if loaded else NOT_LOADED


def user_note(path: Path) -> str | None:
    loaded = any(client.installed and path in client.user_paths for client in CLIENTS.values())
    return None if loaded else NOT_LOADED


def _loads(client: Client, root: Path, name: str) -> bool:
    if f"/{client.folder}/rules/" in f"/{name}":
        return True
    for group in client.project_files:
        for place, candidate in enumerate(group):
            if not f"/{name}".endswith(f"/{candidate}"):
                continue
            folder = root / name.removesuffix(candidate)
            in_agent_folder = folder != root and folder.name.startswith(".")
            if not in_agent_folder and not any(is_file(folder / rival) for rival in group[:place]):
                return True
    return False


def _imports(client: Client, root: Path, name: str) -> bool:
    if not client.import_hops:
        return False
    importers = (within(root, candidate) for group in client.project_files for candidate in group)
    texts = [read_head(path, _IMPORTER_BYTES) for path in importers if path]
    spellings = [f"@{prefix}{name}".encode(errors="replace") for prefix in ("", "./", "../")]
    return any(spelling in text for text in texts for spelling in spellings)
