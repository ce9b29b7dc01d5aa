"""The `doctor` verb."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from curator.cli.options import Db, Repo
from curator.cli.output import paint, say
from curator.errors import CuratorError, NotARepositoryError
from curator.text.display import count, home_relative, one_line

if TYPE_CHECKING:
    from curator.health.doctor import Diagnosis

_SUBJECT_WIDTH = 14


def doctor(repo: Repo = None, db: Db = None) -> None:
    """Check git, the store, each source and each installed hook, and say how to mend what is wrong."""
    problems = 0
    for check in _checks(repo, db):
        problems += not check.is_fine
        mark = paint("✓", "green") if check.is_fine else paint("✗", "red")
        say(mark, paint(check.subject.ljust(_SUBJECT_WIDTH), bold=True), one_line(check.result))
    say(f"Found {count(problems, 'problem')}." if problems else "All is well.")
    if problems:
        raise typer.Exit(1)


def _checks(folder: Path | None, db: Path | None) -> Iterator["Diagnosis"]:
    from curator.agents.setup import installations
    from curator.findings.full import history_notes
    from curator.health.doctor import Diagnosis, check_programs, check_settings, check_store_and_sources
    from curator.repo.repository import Repository

    yield from check_programs()
    repo = None
    try:
        repo = Repository.open(folder or Path.cwd())
        yield Diagnosis("repository", " ".join([home_relative(str(repo.root)), *history_notes(repo)]))
    except NotARepositoryError as error:
        yield Diagnosis("repository", str(error), False)
    except CuratorError:  # git itself is missing, which has been said.
        pass
    yield check_settings(repo)
    yield from check_store_and_sources(repo, db)
    for found in installations(repo):
        if found.problem:
            yield Diagnosis(found.target, f"{found.part}: {found.problem}", False)
        elif found.program:
            yield Diagnosis(found.target, f"{found.part} installed in {home_relative(str(found.path))}")
        else:
            yield Diagnosis(
                found.target, f"{found.part} not installed; `memcurate setup {found.target}` adds it"
            )
