"""Quoted names that the repository held when they were written, and holds nowhere now, whatever they name.

This check knows no language or build tool, so it finds what the others cannot: a table, a key, a service, a
task of any runner, a slash command. It is asked last, and only about tokens on which no other check has spoken.
"""

from collections.abc import Iterator
from functools import partial
from itertools import takewhile

from curator.audit.facts.change import CodeChange
from curator.audit.facts.code import CodeQuery, mention_of
from curator.audit.facts.code_file import is_source, is_test
from curator.audit.facts.coined_names import coins, holds
from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.facts.tree import Tree, basename, folder_of
from curator.audit.facts.words import longest_word
from curator.audit.model import Claim, ClaimLocation, Outcome, Problem, claim_in
from curator.audit.rules import Example, Rule
from curator.audit.suppressions import IGNORED_BY_GIT, WRITTEN_AFTER_THE_BREAK, Suppression
from curator.clients.documents import agent_folders, is_instruction_file
from curator.language.passage import Form, Passage
from curator.language.stance import Stance, is_placeholder
from curator.model.finding import Severity
from curator.text.patterns import lazy

_OPTION = Example("Pass `--dry-run`.", {"cli.py": 'OPTIONS = ["--dry-run"]'}, {"cli.py": "pass"})
SUBJECT = "a name"
RULES = [
    Rule(
        "removed-name",
        Severity.WARNING,
        "The code held a quoted name, such as that of a table, key or service, and holds it nowhere now.",
        reports=Example(
            "Restart `mailer`.",
            {"compose.yml": "services:\n  mailer:\n  web:\n"},
            {"compose.yml": "services:\n  web:\n"},
        ),
        spares="Restart `web`.",
    ),
    Rule(
        "removed-part",
        Severity.WARNING,
        "A slash command, skill, component or the like, named after its file or folder, is gone.",
        reports=Example(
            "Run `/price-check`.",
            {".claude/commands/price-check.md": "Compare."},
            {".claude/commands/price-check.md": None},
        ),
        spares="Run `/compact`.",
    ),
]
DERIVED_FROM_A_FIELD = Suppression(
    "derived-from-a-field",
    "The code has the same words as an identifier, from which a library may derive the name.",
    _OPTION._replace(after={"cli.py": "def main(dry_run): ..."}),
)

_NAME = r"[A-Za-z_][A-Za-z0-9_]*+(?:-[A-Za-z0-9_]++)*+"
_SIMPLE = lazy(rf"(?<![\w<{{$*\\])(?<![\w*>}}]-){_NAME}(?![\w*>}}\\]|-?[<{{*])")
"""A name that touches a placeholder or a wildcard is only a piece of one."""
_JOINED = lazy(rf"{_NAME}(?:[.:]{_NAME})+")
_IMPORT_PATH = lazy(r"(?:@[\w-]+|[\w-]+(?:\.[a-z]+)+)(?:/[\w.-]+)+")
_SLASH_COMMAND = lazy(r"/(?:[\w-]+:)*([a-z][\w-]*)")
_PROGRAM = lazy(r"[a-z.][a-z0-9_./-]*")
_SHORTEST = 3
_MAX_WORDS = 7


def claims(passage: Passage) -> Iterator[Claim[None]]:
    commands = [
        (word, mention)
        for command, mention in passage.commands
        if command.words and _PROGRAM.fullmatch(command.words[0])
        # What follows a dash describes the command.
        for word in takewhile(lambda word: word != "-", command.words[1:_MAX_WORDS])
        if " " not in word
    ]
    in_commands = {mention.start for _, mention in commands}
    quoted = [
        (word, mention)
        for mention in passage.mentions
        if mention.form is Form.SPAN
        for word in mention.text.split()[: 1 if mention.start in in_commands else _MAX_WORDS]
    ]
    for word, mention in (*quoted, *commands):
        if command := _SLASH_COMMAND.fullmatch(word):
            yield claim_in(passage, mention, word, command[1], command[1], None)
        else:
            yield from (claim_in(passage, mention, name, name, name, None) for name in _names_in(word))


def touched(change: CodeChange) -> set[str]:
    return change.lost_tokens | {name.partition(".")[0] for name in change.vanished_names}


def confirms(claim: Claim[None], location: ClaimLocation, facts: RepoFacts) -> str | None:
    return None  # Any ordinary word is somewhere in the code, which bears no statement out.


def judge(claim: Claim[None], location: ClaimLocation, facts: RepoFacts) -> Outcome:
    name = claim.name
    if claim.stance is Stance.DENIES or is_placeholder(name):
        return None
    if claim.ref.startswith("/") and (paths := _commands_named(name, facts.history.gone)):
        is_offered = _commands_named(name, facts.files) or facts.code.find(_held(claim.ref))
        return None if is_offered else _removed_part(claim, paths, location, facts)
    namesakes = _named(name, facts.files)
    if namesakes and claim.form is not Form.COMMAND:
        return None
    coined = CodeQuery(f"coined {name}", _held(name).word, lambda source: coins(source, name), (name,))
    breaking = facts.code.breaking_change(name, location, then=coined, now=_held(name))
    if breaking is None:
        # Some file has had the name of any plain word that another program takes.
        is_a_plain_argument = claim.form is Form.COMMAND and name.isalpha() and name.islower()
        paths = [] if namesakes or is_a_plain_argument else _parts_named(name, facts.history.gone)
        is_gone = paths and not facts.code.find(_held(name))
        return _removed_part(claim, paths, location, facts) if is_gone else None
    # A command selects a package by the name in its manifest, whatever its folder is still called.
    if namesakes and folder_of(breaking.path) not in namesakes:
        return None
    if any(facts.code.find(mention_of(identifier)) for identifier in identifiers_for(name)):
        return DERIVED_FROM_A_FIELD
    message = f"`{claim.ref}` was last in `{breaking.path}`, and is nowhere in the code now"
    held_at = partial(facts.code.held_at, coined, breaking.path)
    return Problem("removed-name", Severity.WARNING, message, breaking, held_at=held_at)


def is_present(claim: Claim[None], facts: RepoFacts) -> bool:
    """Tell whether the name needs no look at history, because the code holds it or a file is called by it."""
    if claim.ref.startswith("/"):
        return False
    has_a_namesake = claim.form is not Form.COMMAND and bool(_named(claim.name, facts.files))
    return has_a_namesake or facts.code.find(_held(claim.name)) is not None


def words_sought(name: str) -> list[str]:
    """Return the words by which the code is searched for a name."""
    return [_held(name).word, *map(longest_word, identifiers_for(name))]


def identifiers_for(name: str) -> list[str]:
    """Return the ways in which code spells a name with hyphens, such as `dry_run` for `--no-dry-run`."""
    first, *rest = name.removeprefix("--").removeprefix("no-").split("-")
    if not rest or "/" in name:
        return []
    tail = "".join(part.title() for part in rest)
    return ["_".join([first, *rest]), first + tail, first.title() + tail]


def _names_in(word: str) -> list[str]:
    """Return the whole of a name such as `order.created` first, and then each of its parts."""
    if _IMPORT_PATH.fullmatch(word):
        parts = word.split("/")
        return ["/".join(parts[:length]) for length in range(2, len(parts) + 1)]
    if "/" in word and not word.startswith("/"):
        return []  # The check of paths reads it.
    names = [*_JOINED.findall(word), *_SIMPLE.findall(word)]
    return [name for name in dict.fromkeys(names) if len(name) >= _SHORTEST]


def _held(name: str) -> CodeQuery:
    return CodeQuery(
        f"held {name}", longest_word(basename(name)), lambda source: holds(source, name), (name,)
    )


def _named(name: str, tree: Tree) -> list[str]:
    """Return the folders of that name, and the files that have it before any extension."""
    return [*tree.named(name), *tree.by_first_part.get(name, [])]


def _parts_named(name: str, tree: Tree) -> list[str]:
    paths = (path for path in _named(name, tree) if basename(path) != name or path in tree.folders)
    parts = (path for path in paths if path in tree.folders or _is_code(path) or is_instruction_file(path))
    return [path for path in parts if not is_test(path)]


def _is_code(path: str) -> bool:
    return is_source(path) and not path.endswith(".json")


def _commands_named(name: str, tree: Tree) -> list[str]:
    return [path for path in _named(name, tree) if not agent_folders().isdisjoint(path.split("/"))]


def _removed_part(claim: Claim[None], paths: list[str], location: ClaimLocation, facts: RepoFacts) -> Outcome:
    path, breaking = facts.history.last_deletion(paths)
    if not facts.references.was_cited(claim.ref, location, breaking):
        return WRITTEN_AFTER_THE_BREAK
    if facts.is_ignored(path):
        return IGNORED_BY_GIT
    place = f"`{folder_of(path)}/`" if "/" in path else "the repository"
    held_at = partial(facts.history.existed_at, path)
    return Problem(
        "removed-part", Severity.WARNING, f"`{claim.ref}` is gone from {place}", breaking, held_at=held_at
    )
