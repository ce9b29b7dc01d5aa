"""Kimi Code, and Kimi CLI, which came before it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from curator.clients.description import NOT_LOADED, Client, MemoryFile
from curator.clients.places import children, markdown_below, sha256_of, slug_of


class KimiCodeClient(Client):
    def memory_files(self, root: Path, checkouts: Sequence[Path]) -> Iterator[MemoryFile]:
        """People and plug-ins keep memory in its folder, although Kimi Code itself loads none of it."""
        for path in children(self.root):
            if path.name.lower() == "memory.md":
                yield MemoryFile(path, "kimi-memory", is_global=True, note=NOT_LOADED)
        names = {
            name
            for folder in checkouts
            for name in (folder.name, slug_of(folder), f"wd_{folder.name}_{sha256_of(folder)[:12]}")
        }
        for project in children(self.root / "memories"):
            if project.name in names:
                yield from (
                    MemoryFile(path, "kimi-memory", note=NOT_LOADED) for path in markdown_below(project)
                )


KIMI_CODE = KimiCodeClient(
    key="kimi-code",
    name="Kimi Code",
    folder=".kimi-code",
    variable="KIMI_CODE_HOME",
    user_files=("AGENTS.md", "~/.agents/AGENTS.md"),
    project_files=((".kimi-code/AGENTS.md",), ("AGENTS.md", "agents.md")),
    project_mcp_files=(".kimi-code/mcp.json",),
)
KIMI_CLI = Client(
    key="kimi-cli",
    name="Kimi CLI",
    folder=".kimi",
    variable="KIMI_SHARE_DIR",
    project_files=((".kimi/AGENTS.md",), ("AGENTS.md", "agents.md")),
    project_byte_limit=32 * 1024,
    cuts_root_first=True,
)
