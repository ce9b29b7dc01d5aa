"""GitHub Copilot CLI. `other_tools.py` has the files that it shares with Copilot in editors."""

from curator.clients.description import Client

COPILOT_CLI = Client(
    key="copilot-cli",
    name="Copilot CLI",
    folder=".copilot",
    variable="COPILOT_HOME",
    user_files=("copilot-instructions.md",),
    project_files=((".github/copilot-instructions.md",), ("AGENTS.md",), ("CLAUDE.md",), ("GEMINI.md",)),
    import_hops=4,  # It goes deeper, but a text that is wrongly taken for unloaded is only given twice.
    rules_folder=".github/instructions",
    mcp_file="mcp-config.json",
)
