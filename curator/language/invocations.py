"""Finds which task a command line asks a task runner for."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from curator.language.shell import ShellCommand
from curator.text.patterns import lazy

_TASK = lazy(r"[A-Za-z_][\w.:/-]*(?<![.:])")
_PLACE_OPTIONS = {"-C", "--dir", "--cwd", "--prefix", "--directory", "--filter", "-F", "--workspace", "-d"}
_VALUE_OPTIONS = {
    "-f",
    "--file",
    "--justfile",
    "-t",
    "--taskfile",
    "--with",
    "--group",
    "--extra",
    "--python",
    "-E",
}
_EVERYWHERE_OPTIONS = {"-r", "--recursive", "--workspaces", "-ws"}
_NODE_BUILT_INS = frozenset(
    """add audit bin cache ci config create dedupe deploy dlx env exec fetch help i import info init install
    licenses link list login ls outdated pack patch pm prune publish rebuild remove rm root setup store
    uninstall unlink up update upgrade version view why workspaces x""".split()  # noqa: SIM905
)
_RUN_WORDS = {
    ("mise", "run"): "mise",
    ("mise", "r"): "mise",
    ("deno", "task"): "deno",
    ("composer", "run"): "composer",
    ("composer", "run-script"): "composer",
    **{(tool, "run"): "pyproject" for tool in ("uv", "poetry", "pdm", "hatch", "rye", "pixi")},
}
_DIRECT = {
    "just": "just",
    "task": "task",
    "poe": "pyproject",
    "rake": "rake",
    "rails": "rake",
    "composer": "composer",
}

ANY_PACKAGE = "*"


class Invocation(NamedTuple):
    runner: str
    """A key of `task_files.RUNNERS`."""
    task: str
    place: str
    """The folder or package that it is run in, where the command says."""
    is_explicit: bool = True
    """This is false where the word may as well name a program."""


def invocations(command: ShellCommand) -> Iterator[Invocation]:
    for words in dict.fromkeys([command.words, command.launched]):
        if len(words) > 1:
            found = _invocations(words[0].rpartition("/")[2], words[1:], command.folder)
            yield from (one for one in found if _TASK.fullmatch(one.task))


def _invocations(program: str, arguments: tuple[str, ...], folder: str) -> Iterator[Invocation]:
    operands, place = _operands(program, arguments)
    place = place or folder
    if program in ("tox", "nox"):
        for option, names in pairwise(arguments):
            if option in ("-e", "-s", "--session"):
                for name in names.split(","):
                    yield Invocation(program, re.sub(r"-\d.*", "", name), place)
    elif not operands:
        return
    elif program in ("npm", "pnpm", "yarn", "bun"):
        yield from _package_script(program, operands, place)
    elif program == "make":
        yield from (Invocation("make", target, place) for target in operands if "=" not in target)
    elif (runner := _RUN_WORDS.get((program, operands[0]))) and len(operands) > 1:
        yield Invocation(runner, operands[1], place, is_explicit=runner != "pyproject")
    elif program in _DIRECT:
        yield Invocation(_DIRECT[program], operands[0], place)


def _package_script(program: str, operands: list[str], place: str) -> Iterator[Invocation]:
    if operands[0] == "workspace" and len(operands) > 2:
        _, place, *operands = operands
    first = operands[0]
    if first in ("run", "run-script"):
        if len(operands) > 1:
            # `yarn run` and `bun run` also start installed programs.
            yield Invocation("package", operands[1], place, is_explicit=program in ("npm", "pnpm"))
    elif program == "npm":
        if first in ("test", "start"):
            yield Invocation("package", first, place, is_explicit=False)
    else:
        is_built_in = first in _NODE_BUILT_INS or (program == "bun" and first in ("test", "build"))
        if not is_built_in:
            yield Invocation("package", first, place, is_explicit=":" in first)


def _operands(program: str, arguments: tuple[str, ...]) -> tuple[list[str], str]:
    """Return the arguments that are not options, and the folder or package that an option names."""
    operands, place = [], ""
    words = iter(arguments)
    for word in words:
        option, _, value = word.partition("=")
        if word == "--":
            break
        if option in _PLACE_OPTIONS or (program, option) == ("npm", "-w"):
            place = value or next(words, "")
        elif option in _EVERYWHERE_OPTIONS:
            place = place or ANY_PACKAGE
        elif word in _VALUE_OPTIONS:
            next(words, None)
        elif not word.startswith("-"):
            operands.append(word)
    return operands, place.removeprefix("./").rstrip("/")
