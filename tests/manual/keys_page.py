"""The manual's page on the app's keys."""

from curator.tui import keymap
from curator.tui.commands import GROUPS
from tests.manual.tables import code, table

INTRODUCTION = """# Keys

These are the keys of the [review app](../reviewing.md). `?` shows them there too. A command without a key is in the
palette, which `:` opens. To choose other keys, use a command's name in the [`[keys]` table](settings.md#keys) of
your settings.
"""


def render():
    sections = [INTRODUCTION]
    for title, commands in GROUPS.items():
        rows = [[default_keys(command), command.help, f"`{command.name}`"] for command in commands]
        sections.append(f"## {title}\n\n{table(['Key', 'What it does', 'Name'], rows)}")
    return "\n".join(sections)


def default_keys(command):
    return code(keymap.shown(key) for key in command.keys.split(",") if key)
