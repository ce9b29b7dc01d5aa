"""Checks of the installation. They create and change nothing."""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from curator.audit.evidence.source import has_parser
from curator.config import load_settings, store_path, user_settings
from curator.curation.projects import find_project
from curator.curation.scanning.scan import describe_loss, sources_of
from curator.errors import CuratorError
from curator.repo.git import Git
from curator.repo.repository import Repository
from curator.sources.base import Source
from curator.sources.places import is_gone
from curator.store.database import missing_features
from curator.store.origins import SourceRecord
from curator.store.schema import FORMAT_VERSION
from curator.store.scrub import scrub_is_pending
from curator.store.store import Store
from curator.text.display import count, home_relative

_OLDEST_GIT = (2, 31)
_OLDEST_SQLITE = (3, 35)
_WITHOUT_PARSER = (
    "none, so code is read by line and fewer stale symbols are found. "
    'Run `pip install ".[parser]"` in a clone of memcurate; it may need Rust.'
)


@dataclass(frozen=True, slots=True)
class Check:
    subject: str
    result: str
    """When it is not fine: the cause, then the remedy."""
    is_fine: bool = True


def check_programs() -> Iterator[Check]:
    try:
        reported = Git(Path.cwd()).value("--version") or ""
    except CuratorError as error:
        yield Check("git", str(error), False)
    else:
        yield _version_check("git", reported.removeprefix("git version "), _OLDEST_GIT, "Upgrade git.")
    remedy = "Use a Python that comes with a newer SQLite."
    yield _version_check("SQLite", sqlite3.sqlite_version, _OLDEST_SQLITE, remedy)
    if missing := missing_features():
        yield Check("SQLite", f"It was built without {' and '.join(missing)}. {remedy}", False)
    yield Check("code parser", "ast-grep" if has_parser() else _WITHOUT_PARSER)


def check_settings(repo: Repository | None) -> Check:
    try:
        if repo:
            load_settings(repo.root)
        else:
            user_settings()
    except CuratorError as error:
        return Check("settings", str(error), False)
    return Check("settings", "valid")


def check_store_and_sources(repo: Repository | None, db: Path | None) -> Iterator[Check]:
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
        else:
            yield Check("store", f"none yet; the first scan makes {home_relative(str(path))}")
    except CuratorError as error:
        yield Check("store", str(error), False)
    if repo:
        yield from map(_source_check, sources_of(repo, path, records, named))
    yield from (
        Check(record.kind, record.error, False) for record in records if record.transcript and record.error
    )


def _version_check(subject: str, version: str, oldest: tuple[int, int], remedy: str) -> Check:
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < oldest:
        return Check(subject, f"{version} is older than {oldest[0]}.{oldest[1]}. {remedy}", False)
    return Check(subject, version)


def _store_checks(store: Store) -> Iterator[Check]:
    shown = home_relative(str(store.path))
    if problems := store.db.integrity_problems():
        remedy = "Restore it from a backup, or rescue it with the `.recover` command of sqlite3."
        yield Check("store", f"{shown} is damaged: {problems[0]}. {remedy}", False)
        return
    yield Check("store", f"{shown} is whole, in format {FORMAT_VERSION}")
    if os.name == "posix" and store.path.stat().st_mode & 0o077:
        yield Check("store", f"Other users can read it. Run `chmod 600 {shown}`.", False)
    if scrub_is_pending(store.db):
        remedy = "Close the programs that have it open, then run `memcurate list`."
        yield Check("store", f"Old copies of a scrubbed text may linger in it. {remedy}", False)


def _source_check(source: Source) -> Check:
    try:
        entries = sum(1 for _ in source.read())
    except CuratorError as error:
        return Check(
            source.kind, describe_loss(source.location) if is_gone(source.location) else str(error), False
        )
    return Check(source.kind, f"{home_relative(source.location)} has {count(entries, 'entry')}")
