"""Makes the copy of the repository that a headless client may read."""

from pathlib import Path

from curator.audit.cache import AuditCache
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
        # Looking for secrets is the slow part, so the cache names the versions that hold none.
        cache = AuditCache(workspace.repo)
        without_secrets = cache.section("without-secrets")
        for done, path in enumerate(paths):
            progress("Masking a copy of the files", done, len(paths))
            text, version = skim(files.contents[path]), files.snapshot.files[path]
            masked = text if without_secrets.get(path) == version else redact(text)
            if masked == text:
                without_secrets[path] = version
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(masked.encode(errors="replace"))
        cache.save()
