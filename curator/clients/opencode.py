"""OpenCode."""

import os
from pathlib import Path

from curator.clients.description import Client, LoadRules, TrackedFiles
from curator.clients.places import children, is_file, named_path, setting, strings_in, within

_SETTINGS_NAMES = ("opencode.json", "opencode.jsonc")
_PROJECT_SETTINGS = tuple(folder + name for folder in ("", ".opencode/") for name in _SETTINGS_NAMES)


class OpenCode(Client):
    @property
    def settings_folder(self) -> Path:
        return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "opencode"

    @property
    def user_paths(self) -> list[Path]:
        return [self.settings_folder / "AGENTS.md", Path.home() / ".claude/CLAUDE.md"]

    @property
    def mcp_paths(self) -> list[Path]:
        return [self.settings_folder / name for name in _SETTINGS_NAMES]

    def load_rules(self, root: Path | None) -> LoadRules:
        rules = super().load_rules(root)
        personal = _instructions([*self.mcp_paths])
        own = _instructions([within(root, name) for name in _PROJECT_SETTINGS])
        # Only the person's settings may lead us to a file outside the repository.
        outside = [path for path in map(named_path, personal) if path and path.is_absolute()]
        found = [
            one for path in outside for one in children(path.parent) if one.match(str(path)) and is_file(one)
        ]
        return rules._replace(
            user_paths=[*rules.user_paths, *found],
            further_globs=tuple(
                glob.removeprefix("./") for glob in (*personal, *own) if not glob.startswith(("/", "~"))
            ),
        )


def _instructions(files: list[Path | None]) -> list[str]:
    return [glob for file in files for glob in strings_in(setting(file, "instructions")) if "://" not in glob]


OPENCODE = OpenCode(
    key="opencode",
    name="OpenCode",
    folder=".local/share/opencode",
    variable="XDG_DATA_HOME",
    below_variable="opencode",
    loads_one_user_file=True,
    project_files=(("AGENTS.md",),),
    fallback_files=(("CLAUDE.md",), ("CONTEXT.md",)),
    root_only_files=("CONTEXT.md",),
    project_mcp_files=_PROJECT_SETTINGS,
    mcp_section="mcp",
    layout=TrackedFiles(on_request=(".opencode/{agent,agents,command,commands}/**/*.md",)),
)
