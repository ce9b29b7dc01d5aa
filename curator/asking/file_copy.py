"""Makes the copy of the repository that a headless client may read."""

from pathlib import Path

from curator.findings.full import MemoryChecker
from curator.model.progress import Progress
from curator.text.decoding import skim
from curator.text.redaction import redact
from curator.workspace import Workspace

_CLIENTS_OWN_NAMES = {
    *(".agents", ".claude", ".codex", ".gemini", ".kimi", ".kimi-code", ".opencode"),
    *(".claude.json", ".mcp.json", "opencode.json", "opencode.jsonc", ".git"),
}


def copy_tracked_files(workspace: Workspace, folder: Path, progress: Progress) -> None:
    """Write the tracked text files, masked. Links, memories and whatever a client would obey are left out."""
    with MemoryChecker(workspace.repo, workspace.settings) as checker:
        files = checker.opinions.files
        paths = [
            path
            for path in files.tracked
            if path in files.contents
            and path not in files.snapshot.links
            and _CLIENTS_OWN_NAMES.isdisjoint(path.lower().split("/"))
        ]
        for done, path in enumerate(paths):
            progress("Masking a copy of the files", done, len(paths))
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(redact(skim(files.contents[path])).encode(errors="replace"))
