"""The manual's page on the commands, made from their help."""

from enum import EnumType

from curator.cli.main import VERBS, LazyVerbs
from tests.manual.tables import table

INTRODUCTION = """# Commands

`memcurate` with no command opens the review app. `memcurate COMMAND --help` prints what this page says of a command,
and `memcurate --install-completion` adds completion to your shell.

Every command takes `--repo DIR` for another repository than the current one, and `--db FILE` for another store than
yours. Data goes to standard output, and progress and errors go to standard error.

| Exit code | Meaning |
|--:|---|
| 0 | The command succeeded |
| 1 | The audit found an error, or a write or an answer was refused |
| 2 | The command was used wrongly, or it failed. The message names the cause and the remedy |
| 130 | You pressed Ctrl-C |
"""


def render():
    sections = [INTRODUCTION]
    for panel, verbs in VERBS.items():
        sections += [f"## {panel}\n", *map(section, verbs)]
    return "\n".join(sections)


def section(verb):
    command = LazyVerbs().get_command(None, verb)
    parameters = [one for one in command.params if one.name not in ("repo", "db") and not one.hidden]
    text = f"### memcurate {verb}\n\n{command.help}\n"
    if parameters:
        text += "\n" + table(["Takes", "Meaning"], [[f"`{usage(one)}`", one.help] for one in parameters])
    return text


def usage(parameter):
    if not parameter.opts[0].startswith("-"):
        return parameter.metavar
    names = ", ".join([*parameter.opts, *parameter.secondary_opts])
    if parameter.is_flag:
        return names
    if isinstance(type(parameter.default), EnumType):
        return f"{names} {'|'.join(type(parameter.default))}"
    return f"{names} {parameter.metavar}"
