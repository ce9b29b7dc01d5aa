"""Subcommands and options that the project's own program has lost."""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from curator.audit.checkers.names import DERIVED_FROM_A_FIELD, identifiers_for
from curator.audit.facts.change import CodeChange
from curator.audit.facts.code import CodeQuery, mention_of
from curator.audit.facts.code_file import CodeFile, is_test
from curator.audit.facts.packages import own_programs
from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.facts.words import lines_with, longest_word, positions
from curator.audit.model import Claim, ClaimLocation, Outcome, Problem, claim_in, error_if
from curator.audit.rules import Example, Rule
from curator.audit.suppressions import Suppression
from curator.language.passage import Form, Passage
from curator.language.stance import Stance
from curator.model.finding import Severity
from curator.text.patterns import lazy

_PROGRAM = {"pyproject.toml": '[project.scripts]\nshop = "cli:main"\n'}
_SUBCOMMAND = Example(
    "Run `shop restock`.", {**_PROGRAM, "cli.py": 'sub.add_parser("restock")'}, {"cli.py": "pass"}
)
_DRY_RUN = Example("Pass `--dry-run`.", {"cli.py": 'parser.add_argument("--dry-run")'}, {"cli.py": "pass"})
SUBJECT = "a subcommand or an option"
RULES = [
    Rule(
        "removed-subcommand",
        Severity.ERROR,
        "The project's own program had this subcommand, and lost it.",
        reports=_SUBCOMMAND,
        spares="Run `shop refund`.",
    ),
    Rule(
        "removed-option",
        Severity.WARNING,
        "The project's own program had this long option, and lost it.",
        reports=_DRY_RUN,
        spares="Pass `--no-cache`.",
    ),
]
REGISTERED_OTHERWISE = Suppression(
    "registered-otherwise",
    "The code still quotes the subcommand, and may register it in a way that we do not recognise.",
    _SUBCOMMAND._replace(after={"cli.py": 'if command == "restock": run()'}),
)
STILL_ADVISED = Suppression(
    "still-advised",
    "The program still tells its user to run the subcommand, and may hand it on to a library.",
    _SUBCOMMAND._replace(after={"cli.py": 'print("Try shop restock first")'}),
)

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


class Detail(NamedTuple):
    program: str = ""
    """This is empty for an option that is quoted alone."""
    groups: tuple[str, ...] = ()
    """The subcommands between the program and the one that is claimed."""

    def __str__(self) -> str:
        return " ".join([self.program, *self.groups])


def claims(passage: Passage) -> Iterator[Claim[Detail]]:
    for mention in passage.mentions:
        if mention.form is Form.SPAN and _OPTION.fullmatch(option := mention.text.partition("=")[0]):
            yield claim_in(passage, mention, option, option, option, Detail())
    for command, mention in passage.commands:
        program, *arguments = command.launched or ("",)
        program = program.rpartition("/")[2]
        if not _WORD.fullmatch(program) or program in _OTHER_TOOLS:
            continue
        groups: list[str] = []
        for word in arguments[:3]:
            if not _WORD.fullmatch(word):
                break
            yield claim_in(passage, mention, word, word, word, Detail(program, tuple(groups)))
            groups.append(word)
        for option in filter(_OPTION.fullmatch, (word.partition("=")[0] for word in arguments)):
            yield claim_in(passage, mention, option, option, option, Detail(program))


def touched(change: CodeChange) -> set[str]:
    names: set[str] = set()
    for removed in change.removed_code():
        names.update(_OPTION.findall(removed), _REGISTERED.findall(removed))
        if "def " in removed:
            names.update(name.replace("_", "-") for name in re.findall(r"(?m)^(?:async )?def (\w+)", removed))
    return names


def confirms(claim: Claim[Detail], location: ClaimLocation, facts: RepoFacts) -> str | None:
    program = claim.about.program
    if not program or not _is_own(program, facts):
        return None
    return facts.code.find(_registration(claim))


def judge(claim: Claim[Detail], location: ClaimLocation, facts: RepoFacts) -> Outcome:
    program = claim.about.program
    if claim.stance is Stance.DENIES or (program and not _is_own(program, facts)):
        return None
    if claim.name.startswith("--"):
        return _removed_option(claim, location, facts)
    name, registered = claim.name, _registration(claim)
    breaking = facts.code.breaking_change(name, location, then=registered, now=registered)
    if breaking is None:
        return None
    quoted = CodeQuery(
        f"unplaced {name}", longest_word(claim.name), lambda source: _may_register(source, name)
    )
    if facts.code.find(quoted):
        return REGISTERED_OTHERWISE
    if facts.code.find(_advice_to_run(claim)):
        return STILL_ADVISED
    message = f"`{claim.about}` no longer has the subcommand `{name}`"
    severity = error_if(len(facts.code.holders_before(registered, breaking)) == 1)
    held_at = partial(facts.code.held_at, registered, breaking.path)
    return Problem("removed-subcommand", severity, message, breaking, held_at=held_at)


def _registration(claim: Claim[Detail]) -> CodeQuery:
    name = claim.name
    group = claim.about.groups[-1] if claim.about.groups else ""
    return CodeQuery(
        f"command {group} {name}", longest_word(claim.name), lambda source: _registers(source, group, name)
    )


def _advice_to_run(claim: Claim[Detail]) -> CodeQuery:
    command = f"{claim.about} {claim.name}"
    return CodeQuery(
        f"advice {command}",
        longest_word(claim.name),
        lambda source: _is_product(source) and source.mentions(command),
    )


def _is_own(program: str, facts: RepoFacts) -> bool:
    return program in facts.cached(own_programs)


def _removed_option(claim: Claim[Detail], location: ClaimLocation, facts: RepoFacts) -> Outcome:
    option = claim.name
    declared = re.compile(
        rf"""(?i)(?:option|argument|flag)\w*\(\s*[^()]{{0,60}}["'`](?:-\w,\s)?{option}[\s"'`]"""
    )
    then = CodeQuery(
        f"option {option}",
        longest_word(claim.name),
        lambda source: _may_declare_options(source) and bool(declared.search(source.code)),
    )
    now = CodeQuery(f"spelled {option}", longest_word(claim.name), lambda source: source.mentions(option[2:]))
    breaking = facts.code.breaking_change(option, location, then=then, now=now)
    if breaking is None:
        return None
    if any(facts.code.find(mention_of(field)) for field in identifiers_for(option)):
        return DERIVED_FROM_A_FIELD
    return Problem("removed-option", Severity.WARNING, f"The option `{option}` was removed", breaking)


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
    """Return the name of each object on which the subcommand is registered."""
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
