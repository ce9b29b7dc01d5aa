"""Package scripts, make targets and the tasks of other runners."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from curator.audit.claims import BreakingChange, Claim, ClaimLocation, Problem, claim_in
from curator.audit.facts.change import CodeChange
from curator.audit.facts.code_file import is_source
from curator.audit.facts.history import Fact
from curator.audit.facts.packages import own_files
from curator.audit.facts.repo_facts import RepoFacts
from curator.audit.facts.tree import basename, folder_of, upwards
from curator.audit.facts.words import has_word, plain_names, text_of
from curator.ecosystems.manifests import dependencies_in, is_malformed, parse_json
from curator.ecosystems.task_files import RUNNERS, Tasks
from curator.language.invocations import invocations
from curator.language.passage import Form, Passage
from curator.language.stance import Stance, is_placeholder, weaker
from curator.model.finding import Severity
from curator.text.patterns import lazy

RULES = {
    "removed-task": "A package script, make target or other task was defined, and no longer is.",
    "renamed-task": "The same, where one commit gave the same command another name.",
    "missing-task": "A task is not defined, and history does not show it.",
}

_COMPUTED_TARGETS = lazy(r"^(?:-?include\s|[^\s#:=]*\$[({][^=\n]*:(?!=)|import\s|%:)", re.MULTILINE)


def claims(passage: Passage) -> Iterator[Claim]:
    for command, mention in passage.commands:
        for runner, task, place, is_explicit in invocations(command):
            claim = claim_in(passage, mention, task, task, _last_part(task), f"{runner} {place}")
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


def confirms(claim: Claim, origin: ClaimLocation, scene: RepoFacts) -> bool:
    runner = claim.detail.partition(" ")[0]
    return any(claim.name in scene.once(_tasks, runner, path) for path in scene.once(_files, runner))


def judge(claim: Claim, origin: ClaimLocation, scene: RepoFacts) -> Problem | None:
    runner, _, place = claim.detail.partition(" ")
    files = scene.once(_files, runner)
    if claim.stance is Stance.DENIES or is_placeholder(claim.name):
        return None
    meant = _files_meant(files, place, origin, scene)
    if any(_defines(scene.once(_tasks, runner, path), claim.name) for path in meant):
        return None
    others = [path for path in files if _defines(scene.once(_tasks, runner, path), claim.name)]
    if others and (runner != "package" or not meant or _is_named_nearby(others, claim)):
        return None
    if _has_another_source(claim.name, runner, meant, scene) or has_word(
        scene.once(_unparsed, runner), claim.name
    ):
        return None
    loss = _loss(claim.name, runner, meant if others else scene.once(_files_ever, runner), scene)
    if loss and scene.dating.was_cited(claim.ref, origin, loss):
        return _removed(claim, runner, loss, scene)
    if others or claim.stance is not Stance.STATES:
        return None
    if loss:
        return _removed(claim, runner, loss, scene)
    return _missing(claim, runner, meant, scene)


def _files(scene: RepoFacts, runner: str) -> list[str]:
    return own_files(scene.files, RUNNERS[runner].files.fullmatch)


def _files_ever(scene: RepoFacts, runner: str) -> list[str]:
    return [*scene.once(_files, runner), *own_files(scene.past.gone, RUNNERS[runner].files.fullmatch)]


def _dropped(scene: RepoFacts, runner: str) -> set[str]:
    """Asked first, so that a name that never was a task costs no walk through history."""
    names = scene.past.dropped_names(runner, set(scene.once(_files_ever, runner)))
    return {part for name in names for part in (name, name.rpartition(".")[2])}


def _tasks(scene: RepoFacts, runner: str, path: str) -> Tasks:
    return RUNNERS[runner].read(scene.text(path))


def _unparsed(scene: RepoFacts, runner: str) -> str:
    """The text of files with a syntax error, which may still define a task."""
    texts = (
        (path, scene.text(path))
        for path in scene.once(_files, runner)
        if not scene.once(_tasks, runner, path)
    )
    return "\n".join(text for path, text in texts if is_malformed(path, text))


def _files_meant(files: list[str], place: str, origin: ClaimLocation, scene: RepoFacts) -> list[str]:
    if not place:
        return [path for path in files if folder_of(path) in upwards(origin.folder)]
    return [
        path
        for path in files
        if f"/{folder_of(path)}".endswith(f"/{place}") or _package(path, scene) == place
    ]


def _package(path: str, scene: RepoFacts) -> object:
    return parse_json(scene.text(path)).get("name") if path.endswith(".json") else None


def _defines(tasks: Tasks, name: str) -> bool:
    """Also through a pattern rule."""
    patterns = (task.replace("%", "*") for task in tasks if ("%" in task or "*" in task) and task != "%")
    return name in tasks or any(fnmatchcase(name, pattern) for pattern in patterns)


def _last_part(name: str) -> str:
    return name.rpartition(":")[2]


def _is_named_nearby(files: list[str], claim: Claim) -> bool:
    return any(f"/{place}/" in f"/{path}" for path in files for place in claim.places)


def _has_another_source(name: str, runner: str, files: list[str], scene: RepoFacts) -> bool:
    """Whether the word names a dependency's program, a file, or a task under a namespace."""
    if runner in ("package", "pyproject"):
        is_dependency = any(name in dependencies_in(path, scene.text(path)) for path in files)
        return is_dependency or ("." in name and bool(scene.files.ending_in(name)))
    if runner == "mise":
        script = name.replace(":", "/")
        is_a_script = any(
            "tasks/" in path for path in scene.files.ending_in(script) + scene.files.with_stem(script)
        )
        return is_a_script or has_word(scene.once(_script_aliases), name)
    if runner == "make":
        return name in scene.files or "/" in name or "." in name
    tasks = (scene.once(_tasks, runner, path) for path in scene.once(_files, runner))
    return ":" in name and any(_last_part(name) in defined for defined in tasks)


def _script_aliases(scene: RepoFacts) -> str:
    """The header lines in which mise's script tasks give themselves other names."""
    scripts = (scene.text(path) for path in scene.now.files if "tasks/" in path and is_source(path))
    return "\n".join(line for text in scripts for line in text[:1000].splitlines() if "alias" in line)


def _loss(name: str, runner: str, files: list[str], scene: RepoFacts) -> BreakingChange | None:
    if not plain_names(_last_part(name)) & scene.once(_dropped, runner):
        return None

    def defines(_: str, data: bytes) -> bool:
        return name in RUNNERS[runner].read(text_of(data))

    return (
        scene.past.last_loss(set(files), Fact(f"task {runner} {name}", _last_part(name), defines))
        if files
        else None
    )


def _removed(claim: Claim, runner: str, loss: BreakingChange, scene: RepoFacts) -> Problem:
    subject = f"The {RUNNERS[runner].noun} `{claim.name}`"
    before, after = (RUNNERS[runner].read(text_of(data)) for data in scene.past.around(loss))
    body = before.get(claim.name)
    heirs = [name for name in after.keys() - before.keys() if body and after[name] == body]
    if len(heirs) == 1 and heirs[0] in scene.once(_tasks, runner, loss.path):
        message = f"{subject} was renamed to `{heirs[0]}`"
        return Problem("renamed-task", Severity.ERROR, message, loss, heirs[0], heirs[0])
    return Problem("removed-task", Severity.ERROR, f"{subject} was removed from `{loss.path}`", loss)


def _missing(claim: Claim, runner: str, files: list[str], scene: RepoFacts) -> Problem | None:
    if not files or not RUNNERS[runner].is_listed_whole or claim.form is Form.PROSE:
        return None
    texts = [scene.text(path) for path in files]
    if runner in ("make", "just") and any(
        has_word(text, claim.name) or _COMPUTED_TARGETS.search(text) for text in texts
    ):
        return None
    if not any(scene.once(_tasks, runner, path) for path in files):
        return None  # A file that does not parse says nothing.
    message = f"There is no {RUNNERS[runner].noun} `{claim.name}` in `{max(files, key=len)}`"
    return Problem("missing-task", Severity.WARNING, message)
