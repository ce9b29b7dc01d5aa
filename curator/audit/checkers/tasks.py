"""Package scripts, make targets and the tasks of other runners."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from curator.audit.facts.change import CodeChange
from curator.audit.facts.code_file import is_source
from curator.audit.facts.history import Fact
from curator.audit.facts.packages import own_files
from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.facts.tree import basename, folder_of, upwards
from curator.audit.facts.words import has_word, plain_names, text_of
from curator.audit.model import BreakingChange, Claim, ClaimLocation, Outcome, Problem, claim_in
from curator.audit.rules import Example, Rule
from curator.audit.suppressions import Suppression
from curator.ecosystems.manifests import dependencies_in, is_malformed, parse_json
from curator.ecosystems.task_files import RUNNERS, Tasks
from curator.language.invocations import invocations
from curator.language.passage import Form, Passage
from curator.language.stance import Stance, is_placeholder, weaker
from curator.model.finding import Severity
from curator.text.patterns import lazy

_MAKEFILE = {"Makefile": "seed:\n\tpython seed.py\nlint:\n\truff check\n"}
SUBJECT = "a task"
RULES = [
    Rule(
        "removed-task",
        Severity.ERROR,
        "A package script, make target or other task was defined, and no longer is.",
        reports=Example("Run `make seed`.", _MAKEFILE, {"Makefile": "lint:\n\truff check\n"}),
        spares="Run `make lint`.",
    ),
    Rule(
        "renamed-task",
        Severity.ERROR,
        "A task is gone, and the same commit gave its command another name.",
        reports=Example("Run `make seed`.", _MAKEFILE, {"Makefile": "fill:\n\tpython seed.py\n"}),
        spares="Run `make fill`.",
    ),
    Rule(
        "missing-task",
        Severity.WARNING,
        "A task is not defined, and history does not show it.",
        reports=Example("Run `make deploy`.", _MAKEFILE),
        spares="Never run `make deploy`.",
    ),
]
TASK_FROM_ELSEWHERE = Suppression(
    "task-from-elsewhere",
    "The word names a dependency's program, a file, or a task under a namespace.",
    Example("Run `yarn eslint`.", {"package.json": '{"devDependencies": {"eslint": "9"}}'}),
)
TASK_IN_A_BROKEN_FILE = Suppression(
    "task-in-a-broken-file",
    "A task file with a syntax error still has the name.",
    Example("Run `npm run seed`.", {"package.json": '{"scripts": {"seed": "a" "lint": "b"}}'}),
)
COMPUTED_TASK = Suppression(
    "computed-task",
    "The task file includes others, computes its targets, or has the word somewhere.",
    Example("Run `make deploy`.", {"Makefile": "include ../common.mk\nlint:\n"}),
)

_COMPUTED_TARGETS = lazy(r"^(?:-?include\s|[^\s#:=]*\$[({][^=\n]*:(?!=)|import\s|%:)", re.MULTILINE)


class Detail(NamedTuple):
    runner: str
    """A key of `RUNNERS`."""
    place: str
    """The folder or workspace package in which the command runs the task, if it names one."""

    def __str__(self) -> str:
        return f"{self.runner} {self.place}"


def claims(passage: Passage) -> Iterator[Claim[Detail]]:
    for command, mention in passage.commands:
        for runner, task, place, is_explicit in invocations(command):
            claim = claim_in(passage, mention, task, task, _last_part(task), Detail(runner, place))
            # In a code block of no language, "make sure" and "just run" may be prose.
            is_sure = is_explicit and (
                runner == "package" or passage.language != "" or len(command.words) == 2
            )
            stance = claim.stance if is_sure else weaker(claim.stance, Stance.EXAMPLE)
            yield claim._replace(
                stance=stance, places=(*passage.places_beside(mention), *passage.places_before(mention.start))
            )


def touched(change: CodeChange) -> set[str]:
    names: set[str] = set()
    for runner in RUNNERS.values():
        for one in change.files:
            if one.old and runner.files.fullmatch(basename(one.path)):
                before, after = (runner.read(text_of(data)) for data in change.contents(one))
                names.update(map(_last_part, before.keys() - after.keys()))
    return names


def confirms(claim: Claim[Detail], location: ClaimLocation, facts: RepoFacts) -> str | None:
    runner = claim.about.runner
    files = facts.cached(_files, runner)
    return next((path for path in files if claim.name in facts.cached(_tasks, runner, path)), None)


def judge(claim: Claim[Detail], location: ClaimLocation, facts: RepoFacts) -> Outcome:
    runner, place = claim.about
    files = facts.cached(_files, runner)
    if claim.stance is Stance.DENIES or is_placeholder(claim.name):
        return None
    meant = _files_meant(files, place, location, facts)
    if any(_defines(facts.cached(_tasks, runner, path), claim.name) for path in meant):
        return None
    others = [path for path in files if _defines(facts.cached(_tasks, runner, path), claim.name)]
    if others and (runner != "package" or not meant or _is_named_nearby(others, claim)):
        return None
    if _has_another_source(claim.name, runner, meant, facts):
        return TASK_FROM_ELSEWHERE
    if has_word(facts.cached(_unparsed, runner), claim.name):
        return TASK_IN_A_BROKEN_FILE
    breaking = _breaking_change(
        claim.name, runner, meant if others else facts.cached(_files_ever, runner), facts
    )
    if breaking and facts.references.was_cited(claim.ref, location, breaking):
        return _removed(claim, runner, breaking, facts)
    if others or claim.stance is not Stance.STATES:
        return None
    if breaking:
        return _removed(claim, runner, breaking, facts)
    return _missing(claim, runner, meant, facts)


def _files(facts: RepoFacts, runner: str) -> list[str]:
    return own_files(facts.files, RUNNERS[runner].files.fullmatch)


def _files_ever(facts: RepoFacts, runner: str) -> list[str]:
    return [*facts.cached(_files, runner), *own_files(facts.history.gone, RUNNERS[runner].files.fullmatch)]


def _dropped(facts: RepoFacts, runner: str) -> set[str]:
    """Return the names that ever left a task file. Any other name then costs no walk through history."""
    names = facts.history.dropped_names(runner, set(facts.cached(_files_ever, runner)))
    return {part for name in names for part in (name, name.rpartition(".")[2])}


def _tasks(facts: RepoFacts, runner: str, path: str) -> Tasks:
    return RUNNERS[runner].read(facts.text(path))


def _unparsed(facts: RepoFacts, runner: str) -> str:
    """Return the text of files with a syntax error, which may still define a task."""
    texts = (
        (path, facts.text(path))
        for path in facts.cached(_files, runner)
        if not facts.cached(_tasks, runner, path)
    )
    return "\n".join(text for path, text in texts if is_malformed(path, text))


def _files_meant(files: list[str], place: str, location: ClaimLocation, facts: RepoFacts) -> list[str]:
    if not place:
        return [path for path in files if folder_of(path) in upwards(location.folder)]
    return [
        path
        for path in files
        if f"/{folder_of(path)}".endswith(f"/{place}") or _package(path, facts) == place
    ]


def _package(path: str, facts: RepoFacts) -> object:
    return parse_json(facts.text(path)).get("name") if path.endswith(".json") else None


def _defines(tasks: Tasks, name: str) -> bool:
    """Tell whether the task is defined by its name or by a pattern rule."""
    patterns = (task.replace("%", "*") for task in tasks if ("%" in task or "*" in task) and task != "%")
    return name in tasks or any(fnmatchcase(name, pattern) for pattern in patterns)


def _last_part(name: str) -> str:
    return name.rpartition(":")[2]


def _is_named_nearby(files: list[str], claim: Claim[Detail]) -> bool:
    return any(f"/{place}/" in f"/{path}" for path in files for place in claim.places)


def _has_another_source(name: str, runner: str, files: list[str], facts: RepoFacts) -> bool:
    if runner in ("package", "pyproject"):
        is_dependency = any(name in dependencies_in(path, facts.text(path)) for path in files)
        return is_dependency or ("." in name and bool(facts.files.ending_in(name)))
    if runner == "mise":
        script = name.replace(":", "/")
        is_a_script = any(
            "tasks/" in path for path in facts.files.ending_in(script) + facts.files.with_stem(script)
        )
        return is_a_script or has_word(facts.cached(_script_aliases), name)
    if runner == "make":
        return name in facts.files or "/" in name or "." in name
    tasks = (facts.cached(_tasks, runner, path) for path in facts.cached(_files, runner))
    return ":" in name and any(_last_part(name) in defined for defined in tasks)


def _script_aliases(facts: RepoFacts) -> str:
    """Return the header lines in which mise's script tasks give themselves other names."""
    scripts = (facts.text(path) for path in facts.snapshot.files if "tasks/" in path and is_source(path))
    return "\n".join(line for text in scripts for line in text[:1000].splitlines() if "alias" in line)


def _breaking_change(name: str, runner: str, files: list[str], facts: RepoFacts) -> BreakingChange | None:
    if not plain_names(_last_part(name)) & facts.cached(_dropped, runner):
        return None

    def defines(_: str, data: bytes) -> bool:
        return name in RUNNERS[runner].read(text_of(data))

    if not files:
        return None
    return facts.history.last_break(set(files), Fact(f"task {runner} {name}", _last_part(name), defines))


def _removed(claim: Claim[Detail], runner: str, breaking: BreakingChange, facts: RepoFacts) -> Problem:
    subject = f"The {RUNNERS[runner].noun} `{claim.name}`"
    before, after = (RUNNERS[runner].read(text_of(data)) for data in facts.history.around(breaking))
    body = before.get(claim.name)
    heirs = [name for name in after.keys() - before.keys() if body and after[name] == body]

    def held_at(commit: str) -> bool:
        paths = [breaking.path, *facts.cached(_files_ever, runner)]
        texts = (text_of(facts.snapshot.objects.read_at(commit, path)) for path in paths)
        return any(claim.name in RUNNERS[runner].read(text) for text in texts)

    if len(heirs) == 1 and heirs[0] in facts.cached(_tasks, runner, breaking.path):
        message = f"{subject} was renamed to `{heirs[0]}`"
        return Problem("renamed-task", Severity.ERROR, message, breaking, heirs[0], heirs[0], held_at=held_at)
    message = f"{subject} was removed from `{breaking.path}`"
    return Problem("removed-task", Severity.ERROR, message, breaking, held_at=held_at)


def _missing(claim: Claim[Detail], runner: str, files: list[str], facts: RepoFacts) -> Outcome:
    if not files or not RUNNERS[runner].is_listed_whole or claim.form is Form.PROSE:
        return None
    texts = [facts.text(path) for path in files]
    if runner in ("make", "just") and any(
        has_word(text, claim.name) or _COMPUTED_TARGETS.search(text) for text in texts
    ):
        return COMPUTED_TASK
    if not any(facts.cached(_tasks, runner, path) for path in files):
        return None  # A file that does not parse says nothing.
    message = f"There is no {RUNNERS[runner].noun} `{claim.name}` in `{max(files, key=len)}`"
    return Problem("missing-task", Severity.WARNING, message)
