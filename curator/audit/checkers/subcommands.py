"""Subcommands and options that the project's own program has lost."""

import re
from collections.abc import Iterator

from curator.audit.claims import Claim, ClaimLocation, Problem, claim_in
from curator.audit.facts.change import CodeChange
from curator.audit.facts.code import CodeQuery, mention_of
from curator.audit.facts.code_file import CodeFile, is_test
from curator.audit.facts.packages import own_programs
from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.facts.words import lines_with, longest_word, positions
from curator.language.passage import Form, Passage
from curator.language.stance import Stance
from curator.model.finding import Severity
from curator.text.patterns import lazy

RULES = {
    "removed-subcommand": "The project's own program had this subcommand, and lost it.",
    "removed-option": "The project's own program had this long option, and lost it.",
}

_WORD = lazy(r"[a-z][a-z0-9]*(?:[-_:][a-z0-9]+)*")
_OPTION = lazy(r"--[a-z][a-z0-9]*(?:-[a-z0-9]+)+")
_REGISTERING = lazy(
    r"""(?:(?:(\w+)\s*\.)?(?:command|add_parser|add_typer|add_command|subcommand|Command(?:::new)?)
        \((?:\w+,\s*)?(?:name\s?=\s?)? | \b(?:Use|command):\s* )["'`]$""",
    re.VERBOSE,
)
_DECORATED = r"@(?:(\w+)\.)?(?:command|group)\(\)\n(?:[@\s)].*\n){{0,60}}?(?:async )?def {}\("
_DISPATCHING = lazy(
    r"""(?i)(?:\bname\W{1,4}|\bcase\s|(?:command|cmd|alias|argv|\bargs\[|super\().{0,60})["']$"""
)
_GENERIC_GROUPS = {
    "",
    "app",
    "cli",
    "main",
    "program",
    "parser",
    "subparsers",
    "sub",
    "root",
    "click",
    "yargs",
}
_OTHER_TOOLS = {
    "git",
    "npm",
    "pnpm",
    "yarn",
    "bun",
    "make",
    "just",
    "cargo",
    "go",
    "docker",
    "cd",
    "pip",
    "gh",
}
_REGISTERED = lazy(
    r"""(?:(?i:command|add_parser|add_typer)[\w:]{0,5}\([^"'\n]{0,30}|\b(?:Use|command):\s*)["'`]([a-z][\w:-]*)"""
)


def claims(passage: Passage) -> Iterator[Claim]:
    for mention in passage.mentions:
        if mention.form is Form.SPAN and _OPTION.fullmatch(option := mention.text.partition("=")[0]):
            yield claim_in(passage, mention, option, option, option)
    for command, mention in passage.commands:
        program, *arguments = command.launched or ("",)
        program = program.rpartition("/")[2]
        if not _WORD.fullmatch(program) or program in _OTHER_TOOLS:
            continue
        above = [program]
        for word in arguments[:3]:
            if not _WORD.fullmatch(word):
                break
            yield claim_in(passage, mention, word, word, word, " ".join(above))
            above.append(word)
        for option in filter(_OPTION.fullmatch, (word.partition("=")[0] for word in arguments)):
            yield claim_in(passage, mention, option, option, option, program)


def touched(change: CodeChange) -> set[str]:
    names: set[str] = set()
    for removed in change.removed_code():
        names.update(_OPTION.findall(removed), _REGISTERED.findall(removed))
        if "def " in removed:
            names.update(name.replace("_", "-") for name in re.findall(r"(?m)^(?:async )?def (\w+)", removed))
    return names


def confirms(claim: Claim, origin: ClaimLocation, scene: RepoFacts) -> bool:
    return (
        bool(claim.detail)
        and _is_own(claim.detail.split()[0], scene)
        and bool(scene.code.find(_registration(claim)))
    )


def judge(claim: Claim, origin: ClaimLocation, scene: RepoFacts) -> Problem | None:
    program = claim.detail.partition(" ")[0]
    if claim.stance is Stance.DENIES or (program and not _is_own(program, scene)):
        return None
    if claim.name.startswith("--"):
        return _removed_option(claim, origin, scene)
    name, registered = claim.name, _registration(claim)
    loss = scene.code.loss(name, origin, then=registered, now=registered)
    if loss is None:
        return None
    # It may be registered in a way that is not recognised.
    quoted = CodeQuery(
        f"unplaced {name}", longest_word(claim.name), lambda source: _may_register(source, name)
    )
    if scene.code.find(quoted) or scene.code.find(_advice_to_run(claim)):
        return None
    message = f"`{claim.detail}` no longer has the subcommand `{name}`"
    return Problem("removed-subcommand", Severity.ERROR, message, loss)


def _registration(claim: Claim) -> CodeQuery:
    name, group = claim.name, claim.detail.partition(" ")[2].rpartition(" ")[2]
    return CodeQuery(
        f"command {group} {name}", longest_word(claim.name), lambda source: _registers(source, group, name)
    )


def _advice_to_run(claim: Claim) -> CodeQuery:
    """A program that still tells its user to run a subcommand may hand it on to a library."""
    command = f"{claim.detail} {claim.name}"
    return CodeQuery(
        f"advice {command}",
        longest_word(claim.name),
        lambda source: _is_product(source) and source.mentions(command),
    )


def _is_own(program: str, scene: RepoFacts) -> bool:
    return program in scene.once(own_programs)


def _removed_option(claim: Claim, origin: ClaimLocation, scene: RepoFacts) -> Problem | None:
    option = claim.name
    first, *rest = option.removeprefix("--").removeprefix("no-").split("-")
    declared = re.compile(
        rf"""(?i)(?:option|argument|flag)\w*\(\s*[^()]{{0,60}}["'`](?:-\w,\s)?{option}[\s"'`]"""
    )
    then = CodeQuery(
        f"option {option}",
        longest_word(claim.name),
        lambda source: _may_declare_options(source) and bool(declared.search(source.code)),
    )
    now = CodeQuery(f"spelled {option}", longest_word(claim.name), lambda source: source.mentions(option[2:]))
    loss = scene.code.loss(option, origin, then=then, now=now)
    # Many libraries derive an option from the name of a field.
    fields = ("_".join([first, *rest]), first + "".join(part.title() for part in rest))
    if loss is None or any(scene.code.find(mention_of(field)) for field in fields):
        return None
    return Problem("removed-option", Severity.ERROR, f"The option `{option}` was removed", loss)


def _is_product(source: CodeFile) -> bool:
    return source.language is not None and not is_test(source.path)


def _may_declare_options(source: CodeFile) -> bool:
    """A test script, or pytest's configuration, can have options of its own."""
    return _is_product(source) or any(call in source.text for call in (".add_argument(", ".addoption("))


def _registers(source: CodeFile, group: str, name: str) -> bool:
    return any(
        owner.lower() in _GENERIC_GROUPS
        or not group
        or group.replace("-", "") in owner.lower().replace("_", "")
        for owner in _registering_groups(source, name)
    )


def _registering_groups(source: CodeFile, name: str) -> list[str]:
    """For each registration of a subcommand, the name of the object that it is registered on."""
    if not _is_product(source):
        return []
    literal = (
        _REGISTERING.search(source.text[max(0, start - 100) : start])
        for start in positions(source.text, name)
        if source.text[start + len(name) : start + len(name) + 1] in "\"'` "
    )
    decorated = (
        re.findall(_DECORATED.format(name.replace("-", "_")), source.text)
        if source.language == "python"
        else []
    )
    return [found[1] or "" for found in literal if found] + decorated


def _may_register(source: CodeFile, name: str) -> bool:
    if not _is_product(source) or _registering_groups(source, name) or not source.quotes(name):
        return False
    return "-" in name or any(_DISPATCHING.search(before) for before, _ in lines_with(source.code, name))
