"""A package manager that the project has left for another."""

from collections.abc import Iterator
from typing import NamedTuple

from curator.audit.facts.change import CodeChange
from curator.audit.facts.history import Fact
from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.facts.tree import basename, upwards
from curator.audit.facts.words import has_word, text_of
from curator.audit.model import BreakingChange, Claim, ClaimLocation, Outcome, Problem, claim_in, error_if
from curator.audit.rules import Example, Rule
from curator.audit.suppressions import Suppression
from curator.ecosystems.manifests import parse_json, table
from curator.ecosystems.tools import LOCKFILES, NODE_LOCKFILES, PYTHON_LOCKFILES, declared_manager
from curator.language.passage import Form, Mention, Passage
from curator.language.stance import Stance
from curator.model.finding import Severity
from curator.text.rules import WordingRule

_TO_PNPM = Example(
    "Run `npm install`.", {"package-lock.json": "{}"}, {"package-lock.json": None, "pnpm-lock.yaml": "a"}
)
SUBJECT = "a package manager"
RULES = [
    Rule(
        "wrong-package-manager",
        Severity.ERROR,
        "The lockfiles or `packageManager` name another package manager.",
        reports=_TO_PNPM,
        spares="Run `npm install -g pnpm`.",
    ),
]
RUN_BY_THE_SCRIPTS = Suppression(
    "run-by-the-scripts",
    "The project's own scripts still run tasks with this manager, whatever installs its packages.",
    _TO_PNPM._replace(
        text="Run `npm run ci`.",
        before={**_TO_PNPM.before, "package.json": '{"scripts": {"ci": "npm run lint"}}'},
    ),
)

_INSTALLING = {"install", "i", "ci", "add", "sync", "lock"}
_OF_ANY_PACKAGE = _INSTALLING - {"add"} | {"update", "upgrade", "uninstall"}
"""With a package's name, these may be what a user of that package runs."""
# These work whichever manager the project uses.
_INDEPENDENT = {
    *("-g", "--global", "global", "publish", "view", "info", "pack", "version", "login", "whoami", "dlx"),
    *("create", "init", "link", "tool", "pip", "venv", "python", "dist-tag", "x", "--version"),
}
_CHOSEN = WordingRule(
    "chosen-package-manager",
    "The text says which package manager the project uses.",
    rf"""(?:\buses?|\busing|\bmanaged (?:with|by)|package manage(?:r|ment)\W{{0,5}}(?: is)?|\binstall\w* with|使用|用)
    \s?[`*]{{0,2}}({"|".join(LOCKFILES)})
    (?![A-Za-z/-]|\.\w|['’]s| (?:packages?|registry|publish|scripts?|link|pack)\b)""",
    matches=["We use pnpm.", "Package manager: uv", "请使用 yarn"],
    spares=["Use npm scripts for chores.", "It uses bundler."],
)


class Detail(NamedTuple):
    is_choice: bool
    """This is true if the text chooses the manager, and does not only run something with it."""

    def __str__(self) -> str:
        return "choice" if self.is_choice else ""


def claims(passage: Passage) -> Iterator[Claim[Detail]]:
    # A passage that gives the commands of several managers leaves the choice to its reader.
    commanded = {
        command.words[0]
        for command, _ in passage.commands
        if command.words and _INDEPENDENT.isdisjoint(command.words)
    }
    for command, mention in passage.commands:
        manager, *arguments = command.words or ("",)
        if manager == "bun" and _is_a_runtime(arguments):
            continue
        if manager in LOCKFILES and arguments and _INDEPENDENT.isdisjoint(arguments):
            is_bare = all(word.startswith("-") for word in arguments[1:])
            is_choice = is_bare and arguments[0] in _INSTALLING
            if is_bare or arguments[0] not in _OF_ANY_PACKAGE:
                claim = claim_in(passage, mention, manager, manager, manager, Detail(is_choice))
                places = (
                    command.folder,
                    *passage.places_beside(mention),
                    *passage.places_before(mention.start),
                )
                # Beside its own lockfile, it is what to run in a project that has one.
                is_conditional = any(place in LOCKFILES[manager] for place in places)
                rivals = (
                    commanded & (NODE_LOCKFILES if manager in NODE_LOCKFILES else PYTHON_LOCKFILES).keys()
                )
                if len(rivals) == 1 and not is_conditional:
                    yield claim._replace(places=places)
    if passage.language is None:
        for found in _CHOSEN.finditer(passage.text):
            name = found[1].lower()
            yield claim_in(
                passage,
                Mention(found[1], Form.PROSE, *found.span(1)),
                found[1],
                name,
                name,
                Detail(is_choice=True),
            )


def _is_a_runtime(arguments: list[str]) -> bool:
    """Bun runs, tests and bundles files whichever manager installed the packages."""
    operands = [word for word in arguments if not word.startswith("-")] or ["test"]
    target = operands[1] if operands[0] == "run" and len(operands) > 1 else operands[0]
    return operands[0] in ("test", "build") or "." in target or "/" in target


def touched(change: CodeChange) -> set[str]:
    names = {name for name, files in LOCKFILES.items() if not change.vanished_names.isdisjoint(files)}
    for one in change.files:
        if basename(one.path) == "package.json":
            before, after = (declared_manager(text_of(data)) for data in change.contents(one))
            names |= {before} - {after, ""}
    return names


def confirms(claim: Claim[Detail], location: ClaimLocation, facts: RepoFacts) -> str | None:
    for folder in upwards(location.folder):
        if path := facts.cached(_managers, folder, claim.name in NODE_LOCKFILES).get(claim.name):
            return path
    return None


def judge(claim: Claim[Detail], location: ClaimLocation, facts: RepoFacts) -> Outcome:
    if claim.stance is Stance.DENIES:
        return None
    name = claim.name
    named = (folder for place in claim.places if place for folder in facts.files.ending_in(place))
    if any(name in facts.cached(_managers, folder, name in NODE_LOCKFILES) for folder in named):
        return None
    for folder in upwards(location.folder):
        if managers := facts.cached(_managers, folder, name in NODE_LOCKFILES):
            return None if name in managers else _conflict(claim, location, folder, managers, facts)
    return None


def _managers(facts: RepoFacts, folder: str, is_node: bool) -> dict[str, str]:
    """Return the managers in use in a folder, each with the file that shows it."""
    manifest = _inside(folder, "package.json")
    if is_node and manifest in facts.snapshot.files and (declared := declared_manager(facts.text(manifest))):
        return {declared: manifest}
    family = NODE_LOCKFILES if is_node else PYTHON_LOCKFILES
    lockfiles = ((name, _inside(folder, lockfile)) for name in family for lockfile in family[name])
    return {name: path for name, path in lockfiles if path in facts.snapshot.files}


def _conflict(
    claim: Claim[Detail], location: ClaimLocation, folder: str, managers: dict[str, str], facts: RepoFacts
) -> Outcome:
    manager, evidence = next(iter(managers.items()))
    if not claim.about.is_choice and _is_run_by_the_scripts(claim.name, folder, facts):
        return RUN_BY_THE_SCRIPTS
    breaking = facts.cached(_departure, claim.name, folder)
    if breaking and not facts.references.was_cited(claim.ref, location, breaking):
        breaking = None
    if breaking is None:
        is_used_elsewhere = any(facts.files.named(lockfile) for lockfile in LOCKFILES[claim.name])
        if not claim.about.is_choice or claim.stance is not Stance.STATES or is_used_elsewhere:
            return None
    message = f"This project uses {manager}, not {claim.name}: see `{evidence}`"
    # In a skill or a subfolder's guide, a command that was never right here may be a sample of text.
    is_meant = breaking is not None or claim.form is Form.PROSE or "/" not in (location.file or "")
    severity = error_if(is_meant and claim.stance is not Stance.EXAMPLE)
    return Problem("wrong-package-manager", severity, message, breaking, manager)


def _is_run_by_the_scripts(name: str, folder: str, facts: RepoFacts) -> bool:
    scripts = table(parse_json(facts.text(_inside(folder, "package.json"))), "scripts")
    return any(has_word(str(script), f"{name} run") for script in scripts.values())


def _departure(facts: RepoFacts, name: str, folder: str) -> BreakingChange | None:
    for lockfile in LOCKFILES[name]:
        path = _inside(folder, lockfile)
        if path not in facts.snapshot.files and path in facts.history.gone:
            return facts.history.deletion(path)
    manifest = _inside(folder, "package.json")
    return facts.history.last_break(
        [manifest],
        Fact(f"manager {name}", "packageManager", lambda _, data: declared_manager(text_of(data)) == name),
    )


def _inside(folder: str, name: str) -> str:
    return f"{folder}/{name}".lstrip("/")
