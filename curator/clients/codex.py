"""Codex."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from curator.clients.description import Client, LoadRules, MemoryFile
from curator.clients.places import first_setting, is_file, setting, strings_in, within


class CodexClient(Client):
    def load_rules(self, root: Path | None) -> LoadRules:
        rules, files = super().load_rules(root), self._settings_files(root)
        fallbacks = strings_in(first_setting(files, "project_doc_fallback_filenames"))
        limit = first_setting(files, "project_doc_max_bytes")
        return rules._replace(
            project_files=tuple((*group, *fallbacks) for group in rules.project_files),
            byte_limit=limit if isinstance(limit, int) and limit >= 0 else rules.byte_limit,
        )

    def memory_files(self, root: Path, checkouts: Sequence[Path]) -> Iterator[MemoryFile]:
        for name in "memory_summary.md", "MEMORY.md":
            if is_file(path := self.root / "memories" / name):
                yield MemoryFile(path, "codex-memory", is_global=True)

    def _settings_files(self, root: Path | None) -> list[Path]:
        """A repository's own settings come first, but count only once the person has trusted it in Codex."""
        personal, own = self.root / "config.toml", within(root, ".codex/config.toml")
        if own and is_file(own) and setting(personal, "projects", str(root), "trust_level") == "trusted":
            return [own, personal]
        return [personal]


CODEX = CodexClient(
    key="codex",
    name="Codex",
    folder=".codex",
    variable="CODEX_HOME",
    user_files=("AGENTS.override.md", "AGENTS.md"),
    loads_one_user_file=True,
    project_files=(("AGENTS.override.md", "AGENTS.md"),),
    project_byte_limit=32 * 1024,
    mcp_file="config.toml",
    project_mcp_files=(".codex/config.toml",),
    mcp_section="mcp_servers",
)
