"""Checks of the installation. They create and change nothing."""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from curator.config import load_settings, store_path, user_settings
from curator.errors import CuratorError
from curator.inference.installed_model import EXTRA_REMEDY, has_extra, installed_model
from curator.ingest.scan import describe_loss, sources_of
from curator.repo.git import Git
from curator.repo.repository import Repository
from curator.rules_version import has_parser
from curator.sources.base import Source
from curator.sources.places import is_gone
from curator.store.database import missing_features
from curator.store.origins import SourceRecord
from curator.store.project_identity import find_project, open_question
from curator.store.scrub import scrub_is_pending
from curator.store.store import Store
from curator.text.display import count, home_relative

_OLDEST_GIT = (2, 31)
_OLDEST_SQLITE = (3, 35)
_WITHOUT_MODEL = "by words; `memcurate embed` adds search by meaning"
_WITHOUT_PARSER = (
    "none, so code is read by line and fewer stale symbols are found. "
    'Run `pip install ".[parser]"` in a clone of memcurate; it may need Rust.'
)


@dataclass(frozen=True, slots=True)
class Diagnosis:
    subject: str
    result: str
    """When it is not fine: the cause, then the remedy."""
    is_fine: bool = True


def check_programs() -> Iterator[Diagnosis]:
    try:
        reported = Git(Path.cwd()).value("--version") or ""
    except CuratorError as error:
        yield Diagnosis("git", str(error), False)
    else:
        yield _version_check("git", reported.removeprefix("git version "), _OLDEST_GIT, "Upgrade git.")
    remedy = "Use a Python that comes with a newer SQLite."
    yield _version_check("SQLite", sqlite3.sqlite_version, _OLDEST_SQLITE, remedy)
    if missing := missing_features():
        yield Diagnosis("SQLite", f"It was built without {' and '.join(missing)}. {remedy}", False)
    yield Diagnosis("code parser", "ast-grep" if has_parser() else _WITHOUT_PARSER)
    if (model := installed_model()) and not has_extra():
        yield Diagnosis(
            "search", f"Its model is installed, but not the `search` extra. {EXTRA_REMEDY}", False
        )
    else:
        yield Diagnosis("search", f"by meaning, with {model.name}" if model else _WITHOUT_MODEL)


def check_settings(repo: Repository | None) -> Diagnosis:
    try:
        if repo:
            load_settings(repo.root)
        else:
            user_settings()
    except CuratorError as error:
        return Diagnosis("settings", str(error), False)
    return Diagnosis("settings", "valid")


def check_store_and_sources(repo: Repository | None, db: Path | None) -> Iterator[Diagnosis]:
    path = store_path(db)
    records: list[SourceRecord] = []
    named: list[SourceRecord] = []
    try:
        if store := Store.open_to_read(path):
            with closing(store):
                yield from _store_checks(store)
                if project := find_project(store, repo) if repo else None:
                    records = store.origins.of_project(project.id)
                    named = store.origins.of_project(project.id, named_only=True)
                if repo and (question := open_question(store, repo)):
                    yield Diagnosis("project", question, False)
        else:
            yield Diagnosis("store", f"none yet; the first scan makes {home_relative(str(path))}")
    except CuratorError as error:
        yield Diagnosis("store", str(error), False)
    if repo:
        yield from map(_source_check, sources_of(repo, path, records, named))
    yield from (
        Diagnosis(record.kind, record.error, False)
        for record in records
        if record.transcript and record.error
    )


def _version_check(subject: str, version: str, oldest: tuple[int, int], remedy: str) -> Diagnosis:
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < oldest:
        return Diagnosis(subject, f"{version} is older than {oldest[0]}.{oldest[1]}. {remedy}", False)
    return Diagnosis(subject, version)


def _store_checks(store: Store) -> Iterator[Diagnosis]:
    shown = home_relative(str(store.path))
    if problems := store.db.integrity_problems():
        remedy = "Restore it from a backup, or rescue it with the `.recover` command of sqlite3."
        yield Diagnosis("store", f"{shown} is damaged: {problems[0]}. {remedy}", False)
        return
    yield Diagnosis("store", f"{shown} is whole, in format {store.db.value('PRAGMA user_version')}")
    if os.name == "posix" and store.path.stat().st_mode & 0o077:
        yield Diagnosis("store", f"Other users can read it. Run `chmod 600 {shown}`.", False)
    if scrub_is_pending(store.db):
        remedy = "Close the programs that have it open, then run `memcurate list`."
        yield Diagnosis("store", f"Old copies of a scrubbed text may linger in it. {remedy}", False)


def _source_check(source: Source) -> Diagnosis:
    try:
        entries = sum(1 for _ in source.read())
    except CuratorError as error:
        return Diagnosis(
            source.kind, describe_loss(source.location) if is_gone(source.location) else str(error), False
        )
    return Diagnosis(source.kind, f"{home_relative(source.location)} has {count(entries, 'entry')}")
