"""Gemini CLI."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from curator.clients.description import (
    WORKTREE_REMOVED,
    Client,
    LoadRules,
    MemoryFile,
    MemoryIndex,
    TrackedFiles,
)
from curator.clients.places import (
    children,
    first_setting,
    is_file,
    is_folder,
    read_head,
    sha256_of,
    strings_in,
    within,
)


class GeminiCliClient(Client):
    def load_rules(self, root: Path | None) -> LoadRules:
        rules = super().load_rules(root)
        files = within(root, ".gemini/settings.json"), self.root / "settings.json"
        names = strings_in(first_setting(files, "context", "fileName"))
        personal = (within(self.root, name) for name in names)
        return rules._replace(
            user_paths=[*rules.user_paths, *(path for path in personal if path and is_file(path))],
            project_files=(*rules.project_files, *((name,) for name in names)),
        )

    def memory_index(self, main_root: Path, folder: Path) -> MemoryIndex | None:
        for project, working in self._projects():
            if working == folder:
                return MemoryIndex(project / "memory/MEMORY.md")
        return None

    def memory_files(self, root: Path, checkouts: Sequence[Path]) -> Iterator[MemoryFile]:
        for project, working in self._projects():
            if any(
                working.is_relative_to(folder) or project.name == sha256_of(folder) for folder in checkouts
            ):
                note = None if is_folder(working) else WORKTREE_REMOVED
                for path in children(project / "memory"):
                    if path.suffix.lower() == ".md":
                        yield MemoryFile(path, "gemini-memory", note=note)

    def _projects(self) -> Iterator[tuple[Path, Path]]:
        """Yield each folder that holds memory, with the working folder that it is kept for."""
        for project in children(self.root / "tmp"):
            if is_folder(project / "memory"):
                yield project, Path(os.fsdecode(read_head(project / ".project_root", 8192).strip()))


GEMINI_CLI = GeminiCliClient(
    key="gemini-cli",
    name="Gemini CLI",
    folder=".gemini",
    variable="GEMINI_CLI_HOME",
    below_variable=".gemini",
    user_files=("GEMINI.md",),
    project_files=(("GEMINI.md",),),
    import_hops=5,
    mcp_file="settings.json",
    project_mcp_files=(".gemini/settings.json",),
    layout=TrackedFiles(on_request=(".gemini/agents/*.md",)),
)
